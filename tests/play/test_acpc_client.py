"""The dealers here listen on loopback. PokerKit runs their games, so it judges every answer."""

import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from pokerkit import Automation, FixedLimitTexasHoldem, NoLimitTexasHoldem
from typer.testing import CliRunner

from tellwise.cards.card import CARD_NAMES
from tellwise.cli.app import app
from tellwise.errors import InputError, TellwiseError
from tellwise.play.acpc_client import play_acpc

BY_HAND = {Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING}
AUTOMATIONS = tuple(set(Automation) - BY_HAND)


@contextlib.contextmanager
def dealer(script):
    """Yield the port of a dealer that runs ``script(file)`` for one client, and the script's future."""

    def serve():
        connection, _ = server.accept()
        connection.settimeout(300)
        with connection, connection.makefile("rw", encoding="ascii", newline="") as file:
            assert file.readline() == "VERSION:2.0.0\r\n"
            return script(file)

    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as thread:
        server.settimeout(600)
        yield server.getsockname()[1], thread.submit(serve)


def send(file, line):
    file.write(f"{line}\r\n")
    file.flush()


def deal_hand(file, number, n_seats, limit, random):
    """Play one hand between the client and random players, and return the client's net."""
    stack, seat, deck = 20_000, number % n_seats, random.sample(CARD_NAMES, 52)
    if limit:
        state = FixedLimitTexasHoldem.create_state(AUTOMATIONS, True, 0, (5, 10), 10, 20, stack, n_seats)
    else:
        state = NoLimitTexasHoldem.create_state(AUTOMATIONS, True, 0, (50, 100), 100, stack, n_seats)
    holes = [deck.pop() + deck.pop() for _ in range(n_seats)]
    for hole in holes:
        state.deal_hole(hole)
    betting, board, live = "", "", set(range(n_seats))
    while True:
        while state.can_burn_card("??"):
            state.burn_card("??")
            cards = "".join(deck.pop() for _ in range(1 if board else 3))
            state.deal_board(cards)
            betting, board = f"{betting}/", f"{board}/{cards}"
        shown = live | {seat} if not state.status and len(live) > 1 else {seat}
        seen = "|".join(hole * (at in shown) for at, hole in enumerate(holes))
        line = f"MATCHSTATE:{seat}:{number}:{betting}:{seen}{board}"
        send(file, line)
        if not state.status:
            return state.stacks[seat] - stack
        actor = state.actor_index
        earlier = stack - state.stacks[actor] - state.bets[actor]
        capped = limit and betting.split("/")[-1].count("r") >= (4 if board else 3)
        may_raise = state.can_complete_bet_or_raise_to() and not capped
        if actor == seat:
            echo, _, action = file.readline().removesuffix("\r\n").rpartition(":")
            assert echo == line
        else:
            action = random.choice("ccc" + "f" * bool(state.checking_or_calling_amount) + "rr" * may_raise)
            if action == "r" and not limit:
                low, high = state.min_completion_betting_or_raising_to_amount, stack - earlier
                action += str(
                    earlier + random.choice([low, low, min(high, 2 * low), min(high, 3 * low), high])
                )
        if action == "f":
            assert state.checking_or_calling_amount
            live.remove(actor)
            state.fold()
        elif action == "c":
            state.check_or_call()
        else:
            assert may_raise
            assert (action == "r") == limit
            state.complete_bet_or_raise_to(None if limit else int(action[1:]) - earlier)
        betting += action


@pytest.mark.parametrize("game", ["nolimit", "limit"])
@pytest.mark.parametrize(
    ("bot", "n_seats", "hands"), [("maniac", 2, 25), ("maniac", 3, 20), ("plan:0", 2, 2)]
)
def test_a_match_comes_to_the_dealers_score(game, bot, n_seats, hands):
    def script(file):
        send(file, "# a comment\r\n; and another")
        random = Random(0)
        return sum(deal_hand(file, number, n_seats, game == "limit", random) for number in range(hands))

    with dealer(script) as (port, score):
        arguments = ["acpc", "127.0.0.1", str(port), "--game", game, "--bot", bot, "--json"]
        result = CliRunner().invoke(app, arguments)
        chips = score.result()
    document = json.loads(result.stdout)
    assert document["hands"] == hands
    assert document["chips"] == pytest.approx(chips, abs=2)  # odd chips


@pytest.mark.parametrize(
    ("lines", "error", "message"),
    [
        ([], TellwiseError, "closed the connection before dealing"),
        (["MATCHSTATE:0:0::TdAs|"], TellwiseError, "closed the connection in the middle of a hand"),
        (["MATCHSTATE:1:0::|TdAs"], TellwiseError, "closed the connection in the middle of a hand"),
        (["hello"], InputError, "not an ACPC match state"),
        (["MATCHSTATE:0:0:r:TdAs|"], InputError, "fixed-limit raise.*`game`"),
        (["MATCHSTATE:0:0:r90000:TdAs|"], InputError, "`stack`"),
        (["MATCHSTATE:0:0:cc/:TdAs|/Td2c3c"], InputError, "cards"),
    ],
)
def test_a_dealer_that_stops_or_deals_another_game_is_explained(lines, error, message):
    with (
        dealer(lambda file: [send(file, line) for line in lines]) as (port, _),
        pytest.raises(error, match=message),
    ):
        play_acpc("127.0.0.1", port, "nit")


def test_no_dealer():
    with socket.socket() as idle:
        idle.bind(("127.0.0.1", 0))
        with pytest.raises(TellwiseError, match="No dealer answers"):
            play_acpc("127.0.0.1", idle.getsockname()[1], "nit")

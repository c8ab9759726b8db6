import json
import sys
import warnings

import numpy as np
import pytest
from pokerkit import HandHistory
from typer.testing import CliRunner

from tellwise.cli.app import app
from tellwise.errors import IllegalActionError, InputError, NotFoundError, TellwiseError
from tellwise.game.hand import Move
from tellwise.library.library import Library
from tellwise.play.arena import play_match
from tellwise.play.bot import Decision
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand
from tellwise.play.luck import board_luck
from tellwise.play.roster import NAMES
from tellwise.play.styles import MANIAC, STATION

pytest_plugins = ["tests.cluster"]

FAST = [name for name in NAMES if name not in ("plan", "adaptive", "static")]


class Folder:
    def act(self, view):
        return view.fold()


class Raiser:
    def act(self, view):
        return view.raise_to(10**9)


@pytest.mark.parametrize("game", ["nolimit", "limit"])
@pytest.mark.parametrize("bots", [FAST, ["maniac", "station"], ["maniac"] * 9], ids=["all", "two", "nine"])
def test_hands_import_and_pokerkit_replays_them_to_the_same_stacks(game, bots, tmp_path):
    out, library = tmp_path / "match.phhs", Library(tmp_path / "library")
    match = play_match(bots, game=game, hands=32, stack_bb=30, out=out)
    assert library.import_paths(out).imported == match.hands
    hands = {hand.hand_id: hand for hand in library.hands()}
    assert {hand.site for hand in hands.values()} == {"simulated"}
    first = bots[0] if bots[0] != bots[1] else f"{bots[0]} 1"
    won = sum(hand.seats[hand.seat_of(first)].net for hand in hands.values())
    assert won / match.hands == pytest.approx(match.seats[0].won_bb_per_100)
    assert sum(seat.bb_per_100 for seat in match.seats) == pytest.approx(0, abs=1e-6)

    with out.open("rb") as file, warnings.catch_warnings(action="ignore"):
        for history in HandHistory.load_all(file):
            *_, end = history
            assert not end.status
            # PokerKit splits a pot into fractions of a cent.
            assert end.stacks == pytest.approx(history.finishing_stacks, abs=0.011)


def test_a_known_result_with_no_error():
    raiser, folder = play_match([Raiser, Folder], hands=20).seats
    assert (raiser.bot, raiser.bb_per_100, raiser.ci95, folder.won_bb_per_100) == (
        "Raiser",
        75,
        (75, 75),
        -75,
    )


def test_duplicate_deals_cancel_the_cards():
    assert play_match(["maniac", "maniac"], hands=40).seats[0].ci95 == pytest.approx((0, 0), abs=1e-9)


def test_board_luck_has_mean_zero_and_takes_out_variance():
    random = np.random.default_rng(0)
    seated = [Entrant("p1", STATION, random), Entrant("p2", MANIAC, random)]
    start = new_table("limit", 2)
    hands = [play_hand(start, seated, Deal.shuffled(random, 2)) for _ in range(500)]
    luck, nets = np.array([(board_luck(hand)[0], hand.seats[0].net) for hand in hands]).T
    assert abs(luck.mean()) < 3 * luck.std() / np.sqrt(len(luck))
    assert (nets - luck).var() < 0.7 * nets.var()


def test_a_bot_sees_only_what_its_seat_may():
    views = []

    class Spy:
        def act(self, view):
            views.append((view, len(view.past)))
            return view.call()

    play_match([Spy, "nit", "station"], hands=45)
    assert max(seen for _, seen in views) == 14  # never the same deal in another rotation
    for view, _ in views:
        assert len(view.board) == (0, 3, 4, 5)[view.street]
        assert view.hand.board == view.board
        assert [seat.cards for seat in view.hand.seats if seat.cards] == [view.cards]
    seats = [seat for hand in views[-1][0].past for seat in hand.seats]
    assert all(bool(seat.cards) == (seat.name == "Spy" or seat.showdown) for seat in seats)
    assert not all(seat.cards for seat in seats)


def test_the_result_depends_on_the_seed_alone(cluster, tmp_path):
    def play(name, **options):
        match = play_match(["rules", "maniac"], hands=16, sitting=4, out=tmp_path / name, **options)
        return match, (tmp_path / name).read_bytes()

    alone = play("alone")
    assert play("processes", jobs=2) == alone
    assert play("cluster", scheduler=cluster) == alone
    assert play("other", seed=1)[0] != alone[0]


def test_a_users_own_bot(tmp_path, monkeypatch):
    source = "class Mine:\n  def act(self, view):\n    return view.call()\nready = Mine()\nnumber = 3\n"
    (tmp_path / "my_own_bot.py").write_text(source, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    seats = "my_own_bot:Mine, my_own_bot.py:ready,Fit_or_Fold"
    arguments = ["arena", "--seats", seats, "--game", "Fixed-Limit", "--hands", "10", "--jobs", "1"]
    document = json.loads(CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False).stdout)
    assert document["hands"] == 12
    assert document["seats"][0]["bot"] == "my_own_bot:Mine"
    assert all(seat["ci95"][0] <= seat["bb_per_100"] <= seat["ci95"][1] for seat in document["seats"])
    for name in ("my_own_bot:Other", "my_own_bot:number", "no_such_module:Bot"):
        with pytest.raises(InputError, match=name):
            play_match([name, "nit"])


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (lambda view: "call", IllegalActionError, "must return"),
        (lambda view: Decision(Move.RAISE, 1), IllegalActionError, "between 200 and 10000"),
        (lambda view: 1 / 0, TellwiseError, r"ZeroDivisionError.*test_arena.py, line"),
    ],
)
def test_a_faulty_bot_is_named(answer, error, message):
    faulty = type("Faulty", (), {"act": staticmethod(answer)})
    with pytest.raises(error, match=f"Faulty.*{message}"):
        play_match([faulty, faulty], hands=4)


@pytest.mark.parametrize(
    ("bots", "options"),
    [(["nit"], {}), (["nit"] * 10, {}), (["nit", "shark"], {}), (["nit", "nit"], {"game": "omaha"})],
)
def test_an_impossible_match_is_refused(bots, options):
    with pytest.raises((InputError, NotFoundError)):
        play_match(bots, **options)

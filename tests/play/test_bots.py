import json

import numpy as np
import pytest
from typer.testing import CliRunner

from tellwise.cards.card import parse_cards
from tellwise.cli.app import app
from tellwise.errors import NotFoundError
from tellwise.game.hand import Move
from tellwise.game.table import Table
from tellwise.library.library import Library, load_batch
from tellwise.models.model import Model
from tellwise.play.arena import play_match
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand
from tellwise.play.model_bots import Observer
from tellwise.play.roster import find_bot
from tellwise.play.simulated import HERO, simulated_hands
from tellwise.play.styles import MANIAC, NIT, REGULAR, STATION
from tellwise.play.tree_bot import TreeBot, learn_trees


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    library.add(simulated_hands(600))
    return library


def river_answer(bot, game, cards):
    """What a bot does when it has checked all the way and the other bets the river."""
    start = new_table(game, 2)
    table = Table(start)
    for _ in range(7):
        table.check_or_call()
    table.bet_or_raise(200)
    entrant = Entrant("p1", bot, np.random.default_rng(0))
    return entrant.decide(start, table, parse_cards(cards), parse_cards("AhKhQh9s7d")).move


@pytest.mark.parametrize("game", ["nolimit", "limit"])
@pytest.mark.parametrize("name", ["plan", "plan:0", "static", "rules", "tree"])
def test_the_nuts_are_raised_and_the_worst_hand_never_calls(name, game):
    make = find_bot(name, game)
    assert river_answer(make(), game, "JhTh") == Move.RAISE
    assert river_answer(make(), game, "3c2d") != Move.CALL


def test_only_an_adaptive_bot_tells_its_opponents_apart():
    def expected_folds(rival, reads_rivals):
        observer, folds = Observer(Model.bundled(), reads_rivals=reads_rivals), []

        class Watcher:
            def act(self, view):
                if len(view.past) >= 100 and not view.actions:
                    follower = observer.follow(view).copy()
                    table = Table(view.hand)
                    follower.observe(table.bet_or_raise(300))
                    folds.append(follower.predict().fold)
                return view.raise_pot(1) if not view.actions else view.call()

        random, start = np.random.default_rng(0), new_table("nolimit", 2)
        seated = [Entrant("p1", rival, random), Entrant("p2", Watcher(), random)]
        for _ in range(102):
            play_hand(start, seated, Deal.shuffled(random, 2))
        return np.mean(folds)

    assert expected_folds(NIT, True) - expected_folds(STATION, True) > 0.25
    assert abs(expected_folds(NIT, False) - expected_folds(STATION, False)) < 0.15


def test_clones_play_like_their_players(library, tmp_path):
    bots = ["clone:sim hero", "clone:Sim Station", "nit", "nit", "nit", "nit"]
    play_match(bots, hands=150, library=library, out=tmp_path / "clones.phhs")
    played = Library(tmp_path / "played")
    played.import_paths(tmp_path / "clones.phhs")
    tight, loose = (
        np.mean(
            [
                hand.seats[hand.seat_of(name)].put_in > hand.seats[hand.seat_of(name)].blind
                for hand in played.hands()
            ]
        )
        for name in bots[:2]
    )
    assert tight < 0.3
    assert loose > 0.4
    with pytest.raises(NotFoundError, match="no fixed-limit hand"):
        find_bot("clone:Sim Hero", "limit", library=library)


def test_trees_can_be_learned_anew():
    trees = learn_trees("limit", decisions=300)
    assert river_answer(TreeBot(trees), "limit", "JhTh") != Move.FOLD
    assert any("strength" in str(rule) for rule in trees["call"].rules())


def test_the_styles_are_what_their_names_say():
    random, start = np.random.default_rng(0), new_table("nolimit", 4)
    seated = [
        Entrant(f"p{index}", style, random) for index, style in enumerate((NIT, STATION, MANIAC, REGULAR), 1)
    ]
    actions = [
        each for _ in range(200) for each in play_hand(start, seated, Deal.shuffled(random, 4)).actions
    ]
    for seat, move in enumerate((Move.FOLD, Move.CALL, Move.RAISE)):
        shares = [
            np.mean([each.move == move for each in actions if each.seat == other]) for other in range(4)
        ]
        assert np.argmax(shares) == seat


def test_simulated_hands_are_a_heros_record(library):
    hands = simulated_hands(60)
    assert hands == list(load_batch(library, stop=60))
    assert hands != simulated_hands(60, seed=1)
    for hand in hands:
        assert [seat.name for seat in hand.seats if seat.hero] == [HERO]
        assert all(bool(seat.cards) == (seat.hero or seat.showdown) for seat in hand.seats)


def test_the_demo_keeps_its_hands_only_in_an_empty_library(tmp_path):
    arguments = [
        "demo",
        "--hands",
        "100",
        "--out",
        str(tmp_path / "demo.html"),
        "--keep",
        str(tmp_path / "kept"),
    ]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert "already holds hands" in str(CliRunner().invoke(app, [*arguments, "--seed", "1"]).exception)
    assert len(Library(tmp_path / "kept")) == 100


def test_the_demo_leaves_the_users_library_alone(tmp_path):
    out, own = tmp_path / "demo.html", tmp_path / "own"
    arguments = ["--library", str(own), "demo", "--hands", "200", "--out", str(out), "--json"]
    document = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    page = out.read_text(encoding="utf-8")
    assert document["player"] in page
    assert "simulated" in page.lower()
    assert [path.name for path in tmp_path.iterdir()] == ["demo.html"]

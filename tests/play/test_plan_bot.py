import numpy as np
import pytest

from tellwise.analysis.advice.planning import Planning
from tellwise.cards.card import parse_cards
from tellwise.errors import InputError
from tellwise.game.hand import Move
from tellwise.game.table import Table
from tellwise.models.model import Model
from tellwise.play.arena import play_match
from tellwise.play.dealer import Deal, Entrant, new_table, play_hand
from tellwise.play.model_bots import Observer
from tellwise.play.roster import find_bot
from tellwise.play.styles import NIT, REGULAR
from tests.analysis.advice.made_up import advise_at


def opens(entrant, game, cards):
    start = new_table(game, 2)
    return entrant.decide(start, Table(start), parse_cards(cards), ()).move


@pytest.mark.parametrize("game", ["nolimit", "limit"])
def test_it_plays_whole_hands_in_both_games(game):
    match = play_match(["plan", "station"], game=game, hands=4, stack_bb=2)
    assert [seat.bot for seat in match.seats] == ["plan", "station"]
    assert sum(seat.won_bb_per_100 for seat in match.seats) == pytest.approx(0)


def test_it_learns_to_steal_from_a_nit_unless_its_trust_is_0():
    random, start = np.random.default_rng(0), new_table("nolimit", 2)
    seated = [Entrant("p1", NIT, random), Entrant("p2", REGULAR, random)]
    for _ in range(300):
        play_hand(start, seated, Deal.shuffled(random, 2))

    def moves(name):
        entrant = Entrant("p2", find_bot(name, "nolimit")(), random, seated[1].hands)
        return [opens(entrant, "nolimit", "3c2d") for _ in range(5)]

    assert Move.RAISE not in moves("plan:0")
    assert Move.RAISE in moves("plan")


def test_it_draws_from_what_advise_says():
    seen = []

    class Asker:
        def act(self, view):
            seen.append(Observer(Model.bundled()).spot(view))
            return view.fold()

    opens(Entrant("p2", Asker(), np.random.default_rng(0)), "nolimit", "AcAd")
    advice = advise_at(seen[0], "AcAd", quick=True)
    assert advice.trust == Planning(seen[0]).dial.evidence.trust
    played = {option.action for option in advice.options if option.frequency}
    entrant = Entrant("p2", find_bot("plan", "nolimit")(), np.random.default_rng(0))
    assert {opens(entrant, "nolimit", "AcAd").name.lower() for _ in range(4)} <= played <= {"call", "raise"}


@pytest.mark.parametrize("name", ["plan:2", "plan:-0.1", "plan:", "plan:0,5"])
def test_a_trust_that_is_none_is_refused(name):
    with pytest.raises(InputError, match="from 0"):
        find_bot(name, "nolimit")

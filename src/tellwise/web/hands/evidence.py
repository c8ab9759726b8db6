"""The hands behind a read: how often the opponent has really made, or faced, a bet of this size."""

from datetime import timedelta
from typing import NamedTuple

from tellwise.analysis.advice.records import Advice
from tellwise.analysis.spots.spot import Spot
from tellwise.analysis.spots.stand_ins import names_group
from tellwise.features.sizes import NO_SIZE, size_of
from tellwise.game.hand import Move
from tellwise.library.questions.lines import BAND_OF_SIZE, BANDS
from tellwise.report import words
from tellwise.web.queries import url
from tellwise.web.research import api as research_api
from tellwise.web.workspace import Workspace

_BETS = dict(zip(BANDS, ("a small", "a medium", "a large", "an overbet", "an all-in"), strict=True))


class Cited(NamedTuple):
    sentence: str
    link: str | None
    """To the hands, if there are any."""


def evidence_of(work: Workspace, spot: Spot, advice: Advice) -> list[Cited]:
    """Count a lone opponent's earlier hands with the bet that is faced, and with the one that is advised."""
    node, hand, best = spot.node, spot.hand, advice.options[advice.best]
    if not node.street or len(node.rivals) != 1 or not spot.reads.hands_seen(node.rivals[0]):
        return []
    if names_group(spot.players[node.rivals[0]].name):
        return []
    player, street, found = spot.players[node.rivals[0]], node.street.name.lower(), []
    step = len(hand.decisions) if spot.step is None else spot.step
    last, bets = hand.decisions[step - 1], []
    if last.street == node.street and last.move >= Move.BET and last.seat == node.rivals[0]:
        bets.append((True, last.move.name.lower(), size_of(spot.at(step - 1).node.state, last.to)))
    if best.fold_chance is not None:
        bets.append((False, best.action, size_of(node.state, best.to)))
    for made, move, size in bets:
        band = "" if size == NO_SIZE else BANDS[BAND_OF_SIZE[size]]
        asked = {
            "name": player.name,
            "site": player.site,
            street: f"…, {'' if made else 'opp '}{move} {band}",
        }
        if spot.position is not None and hand.time:
            asked["until"] = f"{hand.time - timedelta(seconds=1):%Y-%m-%dT%H:%M:%S}Z"  # inclusive
        findings = research_api.get_research(work, research_api.LineQuery.model_validate(asked))
        sentence = (
            f"{player.name} has {'made' if made else 'faced'} {_BETS.get(band, 'a')} {move} on the {street} "
            f"{words.count(findings.count, 'time')} before"
        ).replace("overbet bet", "overbet")
        if findings.count and not made:
            sentence += (
                f", and folded to {sum(each.count for each in findings.moves if each.move == 'fold'):,}"
            )
        found.append(Cited(f"{sentence}.", url("/research/hands", **asked) if findings.count else None))
    return found

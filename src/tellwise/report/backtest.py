"""A backtest in plain words, for the Model page and the command."""

from typing import NamedTuple

from tellwise.analysis.backtest.backtest import Backtest, Proof
from tellwise.report import words

FEW_BETS = 30
"""With fewer, an interval cannot be relied on, so no verdict is given."""


class Finding(NamedTuple):
    title: str
    proof: Proof
    verdict: str
    sentence: str


def findings(backtest: Backtest) -> list[Finding]:
    """One for each kind of decision that the hands had."""
    parts = (
        ("River calls", "called river bet", backtest.calls),
        ("All-in calls before the river", "called all-in", backtest.all_ins),
        ("River bets", "river bet", backtest.bets),
    )
    return [
        Finding(title, proof, _verdict(proof), _sentence(proof, noun))
        for title, noun, proof in parts
        if proof.bets
    ]


def _verdict(proof: Proof) -> str:
    if proof.margin is None or proof.bets < FEW_BETS:
        return "Too few to tell"
    if proof.real < -proof.margin:
        return "It lost"
    if proof.real <= proof.margin:
        return "Short of its claim" if proof.claimed > proof.real + proof.margin else "Too close to tell"
    return "It won, but less than it claimed" if proof.claimed > proof.real + proof.margin else "It won"


def _sentence(proof: Proof, noun: str) -> str:
    totals = [f"{words.signed(proof.real_bb, 0)} bb"]
    totals += [words.money(total, currency) for currency, total in proof.real_money.items()]
    margin = "" if proof.margin is None else f", give or take {words.percent(proof.margin, 1)}"
    share = words.percent(abs(proof.real), 1)
    result = f"lost {share} of the pot beside" if proof.real < 0 else f"won {share} of the pot beyond"
    return (
        f"Over {words.count(proof.bets, noun)}, the advice {result} sound play{margin}. "
        f"It claimed {words.percent(proof.claimed, 1)}. Over all of them that is {', or '.join(totals)}."
    )

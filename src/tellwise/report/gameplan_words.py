"""The figures of a game plan, as the command and the pages write them."""

from tellwise.analysis.gameplan.gameplan import TESTED
from tellwise.analysis.gameplan.records import GamePlan, GamePlanSpot
from tellwise.library.questions.question import fields_of
from tellwise.report.words import number, signed

METHOD = (
    "Follow the first rule that fits. Gains are against the model's read, and risks against an opponent who "
    f"knows your play. Both are measured on {TESTED} flops that played no part in choosing the rules."
)


def figures_of(spot: GamePlanSpot) -> list[tuple[str, str, str]]:
    """Give rows of a label, the rules' figure and the full plan's."""
    gain = f"{signed(spot.gain_bb, 2)} ±{number(spot.margin_bb, 2)}"
    return [
        ("Gain, with the plan for the rest of the hand", gain, signed(spot.full_gain_bb, 2)),
        ("Its risk", number(spot.risk_bb, 2), number(spot.full_risk_bb, 2)),
        (
            "Gain, with sound play for the rest",
            signed(spot.alone_gain_bb, 2),
            signed(spot.full_alone_gain_bb, 2),
        ),
    ]


def drill_query(plan: GamePlan, spot: GamePlanSpot) -> dict[str, str | None]:
    return {**fields_of(spot.question), "site": plan.site, "name": plan.player, "kind": plan.kind}

"""Messages from below name an argument in backticks, as Python calls it. The command line shows its flag."""

import re

_FLAGS = {
    **{
        name: f"--{name}"
        for name in (
            "cards",
            "encoding",
            "game",
            "ignore",
            "jobs",
            "numeric",
            "site",
            "stack",
            "symbolic",
            "token",
        )
    },
    "add_all_in_below": "--add-all-in-below",
    "all_in_above": "--all-in-above",
    "payouts": "--payouts",
    "stacks": "--stacks",
    "min_bet": "--min-bet",
    "big_blind": "--big-blind",
    "day_first": "--day-first or --month-first",
    "decimal": "--decimal point or --decimal comma",
    "first=0.7, from_scratch=True": "--first 0.7 --from-scratch",
    "last=0.3": "--last 0.3",
}


def with_flags(message: str) -> str:
    return re.sub(r"`([^`]+)`", lambda match: _FLAGS.get(match[1], match[0]), message)

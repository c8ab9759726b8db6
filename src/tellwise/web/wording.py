"""Messages from below name Python's arguments in backticks. The app says what its own user can do."""

import re

_ADVICE = {
    r"The library needs a check\.": "Check the library: the link is at the foot of the page.",
    r"Give `site` \((.*?)\), or ask": r"Choose the site (\1), or ask",
    r"Give `site` or `player`\.": "Open it from the list of tournaments.",
    r"Give them with `cards`\.": "Choose them in the spot lab.",
    r"try fewer `jobs`\.": "close other programs and try again.",
    r"`all_in_above` is": "The size that turns into an all-in is",
    r"`add_all_in_below` one": "the stack below which an all-in is added is one",
    r", as `min_bet`": "",
    r"the `payouts`": "the payouts",
}


def for_the_app(message: str) -> str:
    for pattern, advice in _ADVICE.items():
        message = re.sub(pattern, advice, message)
    return message

"""PHH as people type it or paste it from a page, brought to the TOML that it stands for."""

import difflib
import re

from tellwise.errors import InputError
from tellwise.formats.readers import without_markup

_NEEDED = ("variant", "antes", "blinds_or_straddles", "min_bet", "starting_stacks", "actions", "players")
_RESPELLINGS = (
    (r"[\ufeff\u200b]", ""),
    (r"\r\n?", "\n"),
    (r"[\xa0\u202f\u2009]", " "),
    (r"(?m)^[ \t>]+", ""),
    # Curly quotation marks around a string. An apostrophe within a name stays.
    (r"""(?m)(^|[=\[,] *)[“„‘]([^“”„\n]{0,200}?)[”“’](?= *(?:[,\]#]|$))""", r'\1"\2"'),
)
_KEY = re.compile(r"^(\w{1,40}) *=", re.MULTILINE)
_START = re.compile(r"""^(?:["']?\w{1,40}["']? *=|\[[^\]\n]{1,40}\] *$)""", re.MULTILINE)
_NUMBERS = re.compile(r"\w+ *= *\[([\d., ]*)\]")


def as_toml(text: str) -> str:
    """Mend the spelling, keeping each line's number. Refuse what TOML would read as other than was meant."""
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = without_markup(text)
    if start := _START.search(text):  # a title, or a question to a forum
        text = "\n" * text.count("\n", 0, start.start()) + text[start.start() :]
    text = _KEY.sub(lambda key: key[0].lower(), text)
    for number, line in enumerate(text.split("\n"), 1):
        if doubt := _doubt(line):
            raise InputError(f"This is no PHH spot (line {number}). {doubt}")
    return text


def _doubt(line: str) -> str | None:
    key = _KEY.match(line)
    if key and key[1] not in _NEEDED and key[1][0] != "_":
        meant = [name for name in _NEEDED if name.startswith(key[1] + "_") or name.endswith("_" + key[1])]
        if meant := meant or difflib.get_close_matches(key[1], _NEEDED, cutoff=0.85):
            return f"There is no field {key[1]}. Write {meant[0]}."
    if (numbers := _NUMBERS.match(line)) and ", " in numbers[1] and re.search(r"\d,\d", numbers[1]):
        return "A comma between digits would start a new entry. Write amounts like 0.5 and 1000."
    return None

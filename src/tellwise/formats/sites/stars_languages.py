"""PokerStars histories in other languages, put into English line for line by a table of words.

A further language is one more entry in ``LANGUAGES``. Each pair is a wording and its English. A wording is
matched at the start of a line. The keys of ``_KEPT``, in braces, stand for what is kept, and come in the
English as ``{0}``, ``{1}`` and so on. The pairs are applied in order, so several may each translate a part
of one line. Lines with no bearing on a hand need no pair.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tellwise.formats.amounts import AMOUNT
from tellwise.formats.unread import UNREAD


class Language(NamedTuple):
    mark: str
    """Plain ASCII that is in the first line of each hand."""
    wordings: tuple[tuple[str, str], ...]


_SPANISH = Language(
    " de PokerStars:",
    (
        ("Mano n.º {number} de Zoom de PokerStars:", "PokerStars Zoom Hand #{0}:"),
        ("Mano n.º {number} de PokerStars:", "PokerStars Hand #{0}:"),
        ("Mano n.º {number} de {any} de PokerStars:", "PokerStars Hand #{0}:"),
        ("PokerStars {any}Torneo n.º {number}", "PokerStars {0}Tournament #{1}"),
        ("PokerStars {any} - Nivel ", "PokerStars {0} - Level "),
        ("PokerStars {any} - {date} {any}[{date}", "PokerStars {0} - {1} {2}[{3}"),
        ("PokerStars {any} - {date} ", "PokerStars {0} - {1} "),
        ('Mesa "{any}" {any}El asiento n.º {number} es el botón', "Table '{0}' {1}Seat #{2} is the button"),
        ("Table {any}(dinero ficticio)", "Table {0}(Play Money)"),
        ("Asiento {number}: {name} ({amount} en fichas, {amount} de recompensa)",
         "Seat {0}: {1} ({2} in chips, {3} bounty)"),
        ("Asiento {number}: {name} ({amount} en fichas", "Seat {0}: {1} ({2} in chips"),
        ("Asiento {number}: {any} muestra [", "Seat {0}: {1} showed ["),
        ("Asiento {number}: {any} descartó sin mostrar [", "Seat {0}: {1} mucked ["),
        ("*** CARTAS DE MANO ***", "*** HOLE CARDS ***"),
        ("*** RESUMEN ***", "*** SUMMARY ***"),
        ("Repartidas a {name} [", "Dealt to {0} ["),
        ("{name}: pone la ciega pequeña {amount}", "{0}: posts small blind {1}"),
        ("{name}: pone la ciega grande {amount}", "{0}: posts big blind {1}"),
        ("{name}: pone las ciegas pequeña y grande {amount}", "{0}: posts small & big blinds {1}"),
        ("{name}: pone el ante {amount}", "{0}: posts the ante {1}"),
        ("{name}: se retira{end}", "{0}: folds{1}"),
        ("{name}: pasa{end}", "{0}: checks"),
        ("{name}: iguala {amount}", "{0}: calls {1}"),
        ("{name}: apuesta {amount}", "{0}: bets {1}"),
        ("{name}: sube {amount} a {amount}", "{0}: raises {1} to {2}"),
        ("{name}: muestra [", "{0}: shows ["),
        ("{any} y está all-in{end}", "{0} and is all-in"),
        ("La apuesta no igualada ({amount}) ha sido devuelta a ", "Uncalled bet ({0}) returned to "),
        ("{name} se lleva {amount} del bote{rest}", "{0} collected {1} from pot"),
        ("{name} ha finalizado el torneo{end}", "{0} finished the tournament"),
        ('{name} dijo{any}"', '{0} said, "'),
        ("Bote total {any}| Comisión ", "Total pot {0}| Rake "),
    ),
)  # fmt: skip
LANGUAGES = (_SPANISH,)

_KEPT = {
    "name": "(.{1,80})",
    "amount": f"({AMOUNT})",
    "number": r"(\d{1,30})",
    "date": r"(\d\d?[-/.]\d\d?[-/.]\d{4})",
    "any": "(.{0,200}?)",
    "rest": "(.*)",
    "end": r"( *$| (?=\[))",  # of a phrase, where only cards may follow
}
_PLACEHOLDER = re.compile(rf"{{({'|'.join(_KEPT)})}}")


def to_english(text: str) -> str:
    """Translate the hands of each language that the text holds. Every line keeps its number."""
    for language in LANGUAGES:
        if language.mark in text:
            for pattern, english in _compiled(language):
                text = pattern.sub(english, text)
    return text


@cache
def _compiled(language: Language) -> list[tuple[re.Pattern[str], Callable[[re.Match[str]], str]]]:
    return [_compile(*pair) for pair in language.wordings]


def _compile(wording: str, english: str) -> tuple[re.Pattern[str], Callable[[re.Match[str]], str]]:
    parts = _PLACEHOLDER.split(wording)
    kinds = parts[1::2]
    # A letter beyond ASCII may have been lost to a wrong encoding, or be split from its accent.
    letter = f"(?:{UNREAD.pattern}|.)[\u0300-\u036f]?"
    parts[::2] = [re.sub(r"[^\x00-\x7f]", letter, re.escape(words)) for words in parts[::2]]
    parts[1::2] = [_KEPT[kind] for kind in kinds]

    def translate(found: re.Match[str]) -> str:
        pairs = zip(kinds, found.groups(), strict=True)
        return english.format(*(_year_first(kept) if kind == "date" else kept for kind, kept in pairs))

    return re.compile("^" + "".join(parts), re.MULTILINE), translate


def _year_first(date: str) -> str:
    return "/".join(reversed(re.split(r"[-/.]", date)))

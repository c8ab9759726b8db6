"""The table of readers, and the way from a file's bytes to hands that are ready to verify."""

import contextlib
import importlib
import re
from collections.abc import Iterator
from types import ModuleType

import webencodings

from tellwise.errors import InputError, TellwiseError
from tellwise.formats.skips import IN_ENGLISH
from tellwise.formats.unread import SPELL_OUT
from tellwise.game.draft import Draft, Skip

# Modules of this package, each with ``recognises(text)`` and ``read(text, *, file_name)``.
# The first to recognise a text reads it. Later ones are not even imported.
READERS = (
    "sites.pokerstars",
    "sites.ignition",
    "sites.unibet",
    "sites.betclic",
    "sites.pokertracker",
    "sites.ggpoker",
    "sites.coinpoker",
    "sites.winamax",
    "sites.wpn",
    "sites.pacific",
    "sites.partypoker",
    "sites.ipoker",
    "irc",
    "phh",
    "ohh",
    "acpc",
    "sites.pokernow",
    "summaries",
    "sites.lookalikes",
    "unsupported",
)
_WITHOUT_LINES = ("ipoker", "ohh", "phh")
"""XML, JSON and TOML, where a whole hand or file may stand on one line."""
MAX_LINE_LENGTH = 20_000
_FEW_BYTES = 10_000
_MANGLED_SIGNS = tuple(sign.encode().decode("cp1252") for sign in "€£₮₹")
_MARKUP = re.compile(r"^```\w*$|^\[(?:code|quote)\]|\[/(?:code|quote)\]$", re.MULTILINE)


def check_encoding(label: str) -> None:
    if webencodings.lookup(label) is None:
        raise InputError(f"{label!r} is not a known encoding. Try one like cp1252, cp1251, gbk or utf-16.")


def decode(content: bytes, *, encoding: str = "utf-8") -> str:
    """Decode as a BOM says, else by ``encoding``, and end lines in ``\\n``. Bad bytes are spelt out."""
    text: str = webencodings.decode(content, encoding)[0]
    # Where a third is bad, the file is no text, and spelling out a film would take minutes.
    if "\ufffd" in text and text.count("\ufffd") < _FEW_BYTES + len(text) / 3:
        text = webencodings.decode(content, encoding, errors=SPELL_OUT)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(text: str, *, file_name: str) -> Iterator[Draft | Skip]:
    """Yield a draft or a skip for each hand, in whichever format the text is. Never nothing."""
    text = _mend_mojibake(without_markup(text))
    if not text or text.isspace():
        yield Skip("no_hands", "The file is empty.")
    elif (reader := _reader_for(text)) is None:
        yield Skip("unknown_format", _why_unknown(text))
    else:
        if reader.__name__.rpartition(".")[2] not in _WITHOUT_LINES:
            text, skips = _blank_long_lines(text)
            yield from skips
        found = _guarded(reader.read(text, file_name=file_name))
        yield next(found, Skip("no_hands", "The file holds no hands."))
        yield from found


def without_markup(text: str) -> str:
    """Drop what a forum puts around pasted text, and the BOMs of files that were joined into one."""
    if "```" in text or "[/code]" in text or "[/quote]" in text:
        text = _MARKUP.sub("", text)
    return text.replace("\n\ufeff", "\n")


def _mend_mojibake(text: str) -> str:
    """Undo what mail programs do that take UTF-8 for Windows text, which shows in ``â‚¬`` for the euro."""
    if text.isascii() or not any(map(text.__contains__, _MANGLED_SIGNS)):
        return text

    def mend(found: re.Match[str]) -> str:
        with contextlib.suppress(UnicodeError):
            return found[0].encode("cp1252").decode()
        return found[0]

    return re.sub(r"[^\x00-\x7f]+", mend, text)


def _reader_for(text: str) -> ModuleType | None:
    readers = (importlib.import_module(f"tellwise.formats.{name}") for name in READERS)
    return next((reader for reader in readers if reader.recognises(text)), None)


def _why_unknown(text: str) -> str:
    if "\0" in text[:200]:
        return "This is not UTF-8 text. If it is a hand history, choose the encoding utf-16."
    return f"This is no hand history in a format that Tellwise reads. {IN_ENGLISH}"


def _blank_long_lines(text: str) -> tuple[str, list[Skip]]:
    start = 0
    while start + MAX_LINE_LENGTH < len(text):
        start = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1) + 1
        if not start:
            lines = text.split("\n")
            long = [number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH]
            detail = f"A line may hold {MAX_LINE_LENGTH:,} characters. This one was left out."
            kept = "\n".join("" if len(line) > MAX_LINE_LENGTH else line for line in lines)
            return kept, [Skip("past_limit", detail, line=number) for number in long]
    return text, []


def _guarded(found: Iterator[Draft | Skip]) -> Iterator[Draft | Skip]:
    """A fault in a reader must cost the rest of one file, not an import of thousands."""
    line = 0
    try:
        for item in found:
            line = item.line
            yield item
    except TellwiseError as error:
        yield Skip("malformed", str(error), line=line)
    except Exception as error:
        yield Skip(
            "reader_error", f"The rest of the file was not read ({error!r}). Please report this.", line=line
        )

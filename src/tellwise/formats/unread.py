"""Bytes that are not of a file's encoding. Each is spelt out, as in ``Zo‹EB›``, so that nothing is lost.

With one sign for all such bytes, any two Cyrillic names of one length would be one player.
"""

import codecs
import re

SPELL_OUT = "tellwise.spell_out"
"""The name of the handler of decoding errors."""
UNREAD = re.compile("‹[0-9A-F]{2}›|\ufffd")
"""A byte that could not be decoded: here, or earlier by another program."""

_MONEY_SIGNS = {b"\x80": "€", b"\x88": "€", b"\xa4": "€", b"\xa3": "£", b"\xa5": "¥", b"\xa0": "\xa0"}
"""Beside a number these can be little else, and the amounts must stay legible."""
_BESIDE_NUMBER = re.compile(rb"(?<=\d)|(?<=\d[ \xa0])|.[ \xa0]?\d", re.DOTALL)


def has_unread(text: str) -> bool:
    return ("‹" in text or "\ufffd" in text) and UNREAD.search(text) is not None


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    unread = error.object[error.start : error.start + 1]
    if unread in _MONEY_SIGNS and _BESIDE_NUMBER.match(error.object, error.start):
        return _MONEY_SIGNS[unread], error.start + 1
    return "".join(f"‹{byte:02X}›" for byte in error.object[error.start : error.end]), error.end


codecs.register_error(SPELL_OUT, _spell_out)

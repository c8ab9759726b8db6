"""Amounts and currencies, as poker sites write them in any locale."""

import re
from decimal import Decimal

from tellwise.errors import InputError

# Longer signs come first, since they end in a shorter one.
_CURRENCY_OF_SIGN = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "R$": "BRL", "HK$": "HKD",
    "$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY", "￥": "CNY", "₽": "RUB", "₩": "KRW",
    "₱": "PHP", "₴": "UAH", "₺": "TRY", "₪": "ILS", "฿": "THB", "₫": "VND", "₸": "KZT", "₦": "NGN",
    "₮": "USDT", "₿": "BTC", "Rs.": "INR", "zł": "PLN", "Kč": "CZK",
}  # fmt: skip
_OTHER_CODES = "ARS BGN CHF DKK HUF JPY MXN MYR NOK NZD RON RSD SEK SGD ZAR"
_CODES = "|".join(sorted({*_CURRENCY_OF_SIGN.values(), *_OTHER_CODES.split()}, reverse=True))
_SIGNS = "|".join(map(re.escape, _CURRENCY_OF_SIGN))
_GAPS = " \xa0\u202f\u2009'’"

UNIT = rf"(?:{_SIGNS}|{_CODES}|\ufffd)"
"""A pattern for a currency's sign or code, or for what is left of a sign that could not be decoded."""
NUMBER = rf"[0-9]{{1,18}}(?:[.,][0-9]{{1,8}}|[{_GAPS}][0-9]{{3}}){{0,6}}"
AMOUNT = rf"(?:{UNIT}[ \xa0]?)?{NUMBER}(?:[ \xa0]?{UNIT})?"
"""A pattern, without groups, for what ``parse_amount`` reads."""

_AMOUNT = re.compile(AMOUNT)
_NUMBER = re.compile(NUMBER)
_PARTS = re.compile(
    rf"([0-9]+|[1-9][0-9]{{0,2}}([.,{_GAPS}])(?:[0-9]{{2,3}}\2)*[0-9]{{3}})(?:(?!\2)[.,]([0-9]+))?"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_CODE = re.compile(rf"\b(?:{_CODES})\b")
_SIGN = re.compile(_SIGNS)


class FractionError(InputError):
    """An amount is not a whole number of chips."""


def parse_amount(text: str) -> Decimal:
    """Read ``$1,480.50``, ``1 480``, ``1'000`` or ``368,55 €``.

    No site deals in thousandths, so one mark before exactly three digits groups thousands.
    """
    number = _NUMBER.search(text) if _AMOUNT.fullmatch(text.strip()) else None
    parts = _PARTS.fullmatch(number[0]) if number else None
    if parts is None:
        raise InputError(f"{text[:40]!r} is not an amount.")
    whole, fraction = (parts[0], "") if _THOUSANDS.fullmatch(parts[0]) else (parts[1], parts[3] or "")
    return Decimal(f"{''.join(filter(str.isdigit, whole))}.{fraction}")


def parse_chips(text: str, decimals: int = 2) -> int:
    """Read an amount as chips of ``10 ** -decimals``. Nothing is ever rounded."""
    chips = parse_amount(text).scaleb(decimals)
    if chips != int(chips):
        raise FractionError(f"{text} has more than {decimals} decimal places.")
    return int(chips)


def find_currency(text: str) -> str:
    """Return the code of the currency that the text names, or else shows the sign of; empty if none."""
    if code := _CODE.search(text):
        return code[0]
    sign = _SIGN.search(text)
    return _CURRENCY_OF_SIGN[sign[0]] if sign else ""

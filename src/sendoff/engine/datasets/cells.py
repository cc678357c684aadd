"""A cell's text, with the value that a script is given for it."""

import re
from decimal import Decimal

from sendoff.engine.variables import TypedText
from sendoff.model import exact_json
from sendoff.model.exact_json import NUMBER, Json

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,15})(?:\.[0-9]+)?")  # no exponent: `12e3` is often a code
_NUMERIC = re.compile(r"\s*-?\d[\d.,:/ -]*")


def cell_of(value: Json) -> str:
    return TypedText.of(exact_json.text_of(value), value)


def maybe_number(text: str) -> str:
    """Unquoted text. A script gets it as a number only if JavaScript would lose none of its digits."""
    if _PLAIN_NUMBER.fullmatch(text) and Decimal(repr(float(text))) == Decimal(text):
        return TypedText.of(text, exact_json.number(text))
    return text


def looks_numeric(text: str) -> bool:
    """A number, a date or a time, in any region's way of writing it."""
    return bool(_NUMERIC.fullmatch(text))


def database_number(text: str) -> Json:
    """What a database prints for a number. `NaN` and a zero-filled `007` are not JSON, and stay text."""
    return exact_json.number(text) if NUMBER.fullmatch(text) else text

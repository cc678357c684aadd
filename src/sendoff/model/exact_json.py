"""JSON whose numbers keep the digits they were written with."""

import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NoReturn, Self, TypeAlias

Json: TypeAlias = Any
"""None, a bool, an int, a `Number`, a str, or a list or dict of these."""

Location = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_ENCODER = json.JSONEncoder(ensure_ascii=False)  # `json.dumps` would make one for every value
_LONGEST_INTEGER = 4000  # Python refuses to convert much longer ones
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|\{\s*\}|\[\s*\]|[{}\[\],:]|[^\s{}\[\],:"]+')


class Number(float):
    """A float that remembers its text, so that `1.10` and `1e400` are written and compared as they came."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        made = super().__new__(cls, text)
        made.text = text
        return made

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.text,)


def number(text: str) -> int | Number:
    """The value of a JSON number. It is an `int` only where that gives the same text back."""
    is_integer = text.lstrip("-").isdigit() and text != "-0" and len(text) < _LONGEST_INTEGER
    return int(text) if is_integer else Number(text)


def loads(source: str | bytes) -> Json:
    """Parse strict JSON, raising `ValueError` for anything else."""
    try:
        return json.loads(source, parse_int=number, parse_float=Number, parse_constant=_refuse_constant)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def dumps(value: Json) -> str:
    """Compact JSON text."""
    if isinstance(value, str):  # the commonest first, and not by `match`, which is slower
        return _ENCODER.encode(value)
    if isinstance(value, dict):
        members = [f"{_ENCODER.encode(str(key))}:{dumps(item)}" for key, item in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    return value.text if isinstance(value, Number) else _ENCODER.encode(value)


def indent(source: str) -> str:
    """Lay valid JSON text out over lines. Only white space changes."""
    pieces: list[str] = []
    depth = 0
    for token in _TOKEN.findall(source):
        if token in ("{", "["):
            depth += 1
            pieces.append(token + "\n" + "  " * depth)
        elif token in ("}", "]"):
            depth -= 1
            pieces.append("\n" + "  " * depth + token)
        elif token == ",":
            pieces.append(",\n" + "  " * depth)
        else:
            pieces.append(": " if token == ":" else token)
    return "".join(pieces)


def text_of(value: Json) -> str:
    """A string as it is, and any other value as JSON."""
    return value if isinstance(value, str) else dumps(value)


def decimal_of(value: Json) -> Decimal | None:
    """The exact value of a number, or None for anything else. `true` is not a number."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return Decimal(value if isinstance(value, int) else dumps(value))


def with_decimals(value: Json) -> Json:
    """For a validator, which would take a `Number` for the float that it also is."""
    if isinstance(value, dict):
        return {key: with_decimals(item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_decimals(item) for item in value]
    return Decimal(value.text) if isinstance(value, Number) else value


def equal(left: Json, right: Json) -> bool:
    """Equality as JSON means it: `1.0` equals `1`, `true` does not, and key order is ignored."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(item, right[key]) for key, item in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if (exact := decimal_of(left)) is not None:
        return exact == decimal_of(right)
    return decimal_of(right) is None and bool(left == right)


def identical(left: Json, right: Json) -> bool:
    """Whether two values would be written the same way."""
    if left is right:
        return True
    if isinstance(left, str) or isinstance(right, str):
        return bool(left == right)
    if isinstance(left, dict) and isinstance(right, dict):
        has_same_keys = list(map(str, left)) == list(map(str, right))
        return has_same_keys and all(map(identical, left.values(), right.values()))
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(identical, left, right))
    return dumps(left) == dumps(right)


def strings_in(value: Json, *, keys: bool = False) -> list[str]:
    """Every string at any depth, and the object keys if asked."""
    found: list[str] = []
    map_strings(value, found.append, keys=keys)
    return found


def map_strings(value: Json, change: Callable[[str], Json], *, keys: bool = False) -> Json:
    """A copy of `value` with `change` applied to every string, and to object keys if asked."""
    if isinstance(value, str):  # not `match`, which is slower, and every result passes through here
        return change(value)
    if isinstance(value, dict):
        return {
            change(key) if keys else key: map_strings(item, change, keys=keys) for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [map_strings(item, change, keys=keys) for item in value]
    return value

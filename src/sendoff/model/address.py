"""A request's address and its table of parameters, as two views of the same `url` and `params`.

A file can hold a parameter in its `url`, where it is sent as typed, or under `params`, where it is encoded
and can be turned off. An edit in either view leaves each parameter where it was, for as long as it can.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple
from urllib.parse import quote

from sendoff.model.entries import Entry
from sendoff.model.templates import PLACEHOLDER

_PATH_VARIABLE = re.compile(r"(?<=/):([A-Za-z_][\w-]*)")
_ENDS_A_VALUE = "&#\r\n"


class Query(NamedTuple):
    url: str
    params: tuple[Entry, ...]


class Inline(Entry):
    """A parameter that stands in the `url`."""

    has_equals_sign: bool = True


class _Address(NamedTuple):
    start: str
    pairs: list[str]
    fragment: str

    def __str__(self) -> str:
        return self.start + ("?" + "&".join(self.pairs) if self.pairs else "") + self.fragment


def address_of(query: Query) -> str:
    """The `url` with the parameters that will be added to it."""
    added = [_pair_of(param) for param in query.params if _is_sent(param)]
    if not added:
        return query.url
    address = _parsed(query.url)
    return str(address._replace(pairs=_without_open_end(address.pairs) + added))


def rows_of(query: Query) -> tuple[Entry, ...]:
    return (*(_inline(pair) for pair in _parsed(query.url).pairs if pair), *query.params)


def path_variables_in(url: str) -> list[str]:
    return list(dict.fromkeys(_PATH_VARIABLE.findall(_parsed(url).start)))


def with_rows(query: Query, rows: Iterable[Entry]) -> Query:
    """`query` after its table was edited."""
    address = _parsed(query.url)
    in_url, params = _divided([row for row in rows if row.name or row.value or row in _blank_rows(address)])
    if in_url == [pair for pair in address.pairs if pair]:
        return Query(query.url, params)
    return Query(str(address._replace(pairs=in_url)), params)


def with_address(query: Query, typed: str) -> Query:
    """`query` after its address was edited. `address_of` the result is what was typed."""
    if not any(map(_is_sent, query.params)):
        return Query(typed, query.params)

    address = _parsed(typed)
    in_url, params = _divided(list(_realigned(rows_of(query), address.pairs)))
    result = Query(str(address._replace(pairs=in_url)), params)
    if address_of(result) == typed:
        return result
    return Query(typed, tuple(param for param in query.params if not _is_sent(param)))


def _blank_rows(address: _Address) -> list[Entry]:
    """A lone `=` was typed on purpose, unlike a row that was emptied."""
    return [_inline(pair) for pair in address.pairs if pair == "="]


def _realigned(rows: Sequence[Entry], pairs: list[str]) -> Iterator[Entry]:
    """A row for each pair, with what a pair cannot say taken from the row that it was. Unsent rows stay."""
    places = [place for place, row in enumerate(rows) if _is_sent(row)]
    new_rows = [[] if _is_sent(row) else [row] for row in rows] + [[]]
    matcher = SequenceMatcher(None, [_pair_of(rows[place]) for place in places], pairs, autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        following = places[old_end] if old_end < len(places) else len(rows)
        for offset, pair in enumerate(pairs[start:end], start=old_start):
            if offset < old_end:
                new_rows[places[offset]].append(_rewritten(rows[places[offset]], pair))
            else:
                new_rows[following].append(_rewritten(Entry(name=""), pair))
    return (row for group in new_rows for row in group)


def _rewritten(row: Entry, pair: str) -> Entry:
    if _is_sent(row) and _pair_of(row) == pair:
        return row
    inline = _inline(pair)
    listed = Entry(name=inline.name, value=inline.value, description=row.description)
    can_be_listed = not isinstance(row, Inline) and _is_sent(listed) and _pair_of(listed) == pair
    return listed if can_be_listed else inline


def _divided(rows: Sequence[Entry]) -> tuple[list[str], tuple[Entry, ...]]:
    """`params` are sent after the `url`'s own, so all that comes before one of those has to join it."""
    last = max(
        (place for place, row in enumerate(rows) if isinstance(row, Inline) and row.enabled), default=-1
    )
    in_url: list[str] = []
    params: list[Entry] = []
    for place, row in enumerate(rows):
        if place <= last and _is_sent(row):
            in_url.append(_pair_of(row))
        else:
            params.append(_listed(row))
    return in_url, tuple(params)


def _listed(row: Entry) -> Entry:
    if not isinstance(row, Inline):
        return row
    name, value = (_replaced(text, "+", "%20") for text in (row.name, row.value))  # in a URL it is a space
    return Entry(name=name, value=value, enabled=row.enabled)


def _is_sent(row: Entry) -> bool:
    return row.enabled and (isinstance(row, Inline) or bool(row.name))


def _inline(pair: str) -> Inline:
    name, equals_sign, value = _partition(pair, "=")
    return Inline(name=name, value=value, has_equals_sign=bool(equals_sign))


def _pair_of(row: Entry) -> str:
    """Only what would change the meaning of the address is escaped."""
    special = _ENDS_A_VALUE if isinstance(row, Inline) else _ENDS_A_VALUE + "+"
    name, value = _escaped(row.name, special + "="), _escaped(row.value, special)
    is_bare = isinstance(row, Inline) and not row.has_equals_sign and not value
    return name if is_bare else f"{name}={value}"


def _escaped(text: str, characters: str) -> str:
    for character in set(characters).intersection(text):
        text = _replaced(text, character, quote(character))
    return text


def _without_open_end(pairs: list[str]) -> list[str]:
    return pairs[:-1] if pairs and not pairs[-1] else pairs


def _parsed(url: str) -> _Address:
    rest, hash_sign, fragment = _partition(url, "#")
    start, question_mark, query = _partition(rest, "?")
    return _Address(start, _split(query, "&") if question_mark else [], hash_sign + fragment)


def _split(text: str, separator: str) -> list[str]:
    """As `str.split`, but never inside a `{{variable}}`."""
    if "{{" not in text:
        return text.split(separator)
    pieces, start = [], 0
    for match in re.finditer(f"{PLACEHOLDER.pattern}|{re.escape(separator)}", text):
        if match[0] == separator:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]


def _partition(text: str, separator: str) -> tuple[str, str, str]:
    first, *others = _split(text, separator)
    return first, separator if others else "", separator.join(others)


def _replaced(text: str, character: str, replacement: str) -> str:
    return replacement.join(_split(text, character))

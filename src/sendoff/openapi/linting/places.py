"""Where each key and item stands in a text of JSON or YAML, which is known to parse."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import yaml

from sendoff.model.exact_json import Location
from sendoff.workspace.yaml_reader import events_in

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|\r\n?|[{}\[\]\n]|[^\s{}\[\],:"]+')


class Position(NamedTuple):
    line: int = 1
    column: int = 1


class _Token(NamedTuple):
    kind: Literal["mapping", "list", "end", "scalar"]
    position: Position
    text: str = ""


@dataclass
class _Open:
    location: Location
    is_mapping: bool
    key: str | None = None
    items: int = 0


class Places:
    def __init__(self, text: str, *, is_json: bool) -> None:
        self.repeated: list[Location] = []
        """Keys that a mapping has twice. The position is that of the later, which wins."""

        self._positions: dict[Location, Position] = {}
        self._open: list[_Open] = []
        for token in _json_tokens(text) if is_json else _yaml_tokens(text):
            self._take(token)

    def of(self, location: Location) -> Position:
        """Of the deepest key on the way there, since the rest may be in an alias or in another file."""
        starts = (location[:length] for length in range(len(location), -1, -1))
        return next((self._positions[it] for it in starts if it in self._positions), Position())

    def _take(self, token: _Token) -> None:
        if token.kind == "end":
            self._open.pop()
            return

        parent = self._open[-1] if self._open else None
        if parent is None:
            location: Location = ()
            self._positions.setdefault(location, token.position)
        elif not parent.is_mapping:
            location = (*parent.location, parent.items)
            parent.items += 1
            self._positions[location] = token.position
        elif parent.key is None:
            parent.key, location = token.text, (*parent.location, token.text)
            if location in self._positions and not any(it == location[: len(it)] for it in self.repeated):
                self.repeated.append(location)
            self._positions[location] = token.position
        else:
            location = (*parent.location, parent.key)
            parent.key = None

        if token.kind != "scalar":
            self._open.append(_Open(location, token.kind == "mapping"))


def _json_tokens(text: str) -> Iterator[_Token]:
    """YAML's parser would refuse some JSON, such as an escaped emoji."""
    line, line_start = 1, 0
    for match in _JSON_TOKEN.finditer(text):
        token = match[0]
        if token[0] in "\r\n":
            line, line_start = line + 1, match.end()
            continue
        position = Position(line, match.start() - line_start + 1)
        if token in ("{", "["):
            yield _Token("mapping" if token == "{" else "list", position)
        elif token in ("}", "]"):
            yield _Token("end", position)
        else:
            yield _Token("scalar", position, json.loads(token) if "\\" in token else token[1:-1])


def _yaml_tokens(text: str) -> Iterator[_Token]:
    for event in events_in(text):
        position = Position(event.start_mark.line + 1, event.start_mark.column + 1)
        if isinstance(event, yaml.CollectionStartEvent):
            yield _Token("mapping" if isinstance(event, yaml.MappingStartEvent) else "list", position)
        elif isinstance(event, yaml.CollectionEndEvent):
            yield _Token("end", position)
        elif isinstance(event, yaml.NodeEvent):
            yield _Token("scalar", position, getattr(event, "value", f"*{event.anchor}"))

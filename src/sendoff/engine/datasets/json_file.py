"""A JSON list of objects, read one object at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from sendoff.engine.datasets.cells import cell_of
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.text import SAMPLE_SIZE, opened_as_text
from sendoff.model.errors import BrokenFileError
from sendoff.model.settings import Limits
from sendoff.workspace.files import read_json

_SPACE = re.compile(r"[ \t\r\n]*")
_FINDS_ENDS = json.JSONDecoder(parse_int=str)  # Python refuses to convert a very long integer


class _MalformedError(Exception):
    pass


def read(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    with opened_as_text(path) as file:
        try:
            for text in _Scanner(file).objects():
                yield {key: cell_of(value) for key, value in read_json(text, path.name, limits).items()}
        except _MalformedError:
            file.seek(0)
            read_json(file.read(), path.name, limits)  # names the line and the slip, if it is not JSON
            hint = 'Write it like [{"id": 1}, {"id": 2}].'
            raise BrokenFileError(path.name, None, "It is not a list of objects.", hint) from None


class _Scanner:
    """Cuts the list into the text of its objects. Streaming parsers would respell `1.10` and `1e3`."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._text = ""
        self._position = 0

    def objects(self) -> Iterator[str]:
        self._skip("[")
        if self._peek() != "]":
            yield self._object()
            while self._peek() == ",":
                self._skip(",")
                yield self._object()
        self._skip("]")
        if self._peek():
            raise _MalformedError

    def _object(self) -> str:
        if self._peek() != "{":
            raise _MalformedError
        while True:
            try:
                start = self._position
                _, self._position = _FINDS_ENDS.raw_decode(self._text, start)
                return self._text[start : self._position]
            except (ValueError, RecursionError):
                if not self._read_more():
                    raise _MalformedError from None

    def _skip(self, punctuation: str) -> None:
        if self._peek() != punctuation:
            raise _MalformedError
        self._position += 1

    def _peek(self) -> str:
        """The next character that is not white space, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._text, self._position):
                self._position = space.end()
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _read_more(self) -> bool:
        unread = self._text[self._position :]
        more = self._file.read(max(SAMPLE_SIZE, len(unread)))  # doubling keeps a huge object linear
        self._text, self._position = unread + more, 0
        return bool(more)

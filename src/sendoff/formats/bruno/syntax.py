"""The syntax of a `.bru` file: named blocks that hold text, `name: value` pairs, or a list of names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from textwrap import dedent
from typing import NamedTuple

from sendoff.model.errors import BrokenFileError

_SPACE = re.compile(r"\s*")
_INDENT = re.compile(r"^  ", re.MULTILINE)
_VALUE_INDENT = re.compile(r"^ {1,4}", re.MULTILINE)
_BLOCK_START = re.compile(r"(?P<name>[\w-]+(?::[\w-]+)*):?[ \t]*(?P<bracket>\{(?!\{)|\[)[ \t]*")
_QUOTED = r'"(?:\\.|[^"\\])*+"'
_ARGUMENT = rf"'''(?:(?!'''(?!')).)*+'''|'[^']*'|{_QUOTED}|[^)\n]*"
_ANNOTATION = re.compile(rf"@(?P<name>[^\s():]+)(?:\((?P<argument>{_ARGUMENT})\))?[ \t]*\n\s*", re.DOTALL)
_KEY = re.compile(r'(?P<off>~?)(?:"(?P<quoted>(?:\\"|[^"\n])*+)"[ \t]*|(?P<bare>[^:\n]*+)):[ \t]*')
_LONG_VALUE = re.compile(
    r"'''(?P<text>.*?)'''[ \t]*(?P<type>@contentType\([^()\n]*\))?[ \t]*(?=\n|\Z)", re.DOTALL
)
_LIST_VALUE = re.compile(r"\[\n(?P<items>(?:[^\n:\]]*\n)*?)[ \t]*\]")
_LINE = re.compile(r".*")
_LISTED_NAME = re.compile(rf"(?P<off>~?)(?P<name>{_QUOTED}|[^,\n]+),?")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Pair(NamedTuple):
    name: str
    value: str = ""
    """A list has an item on each line."""

    enabled: bool = True
    description: str = ""


@dataclass(frozen=True)
class Block:
    content: str
    file: str
    line: int = 1

    @property
    def text(self) -> str:
        return _INDENT.sub("", self.content.lstrip("\n"))

    def pairs(self) -> list[Pair]:
        cursor = _Cursor(self)
        return [cursor.pair() for _ in cursor.entries()]

    def values(self) -> dict[str, str]:
        return {pair.name: pair.value for pair in self.pairs() if pair.enabled}

    def names(self) -> list[Pair]:
        """Of a block in square brackets."""
        cursor = _Cursor(self)
        return [cursor.listed_name() for _ in cursor.entries()]

    def nested(self) -> "Bru":
        """A saved example is blocks within a block."""
        return _Cursor(replace(self, content=_INDENT.sub("", self.content))).document()


@dataclass
class Bru:
    file: str
    blocks: list[tuple[str, Block]] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    """The pairs that stand outside any block."""

    def __contains__(self, name: str) -> bool:
        return bool(self.each(name))

    def __getitem__(self, name: str) -> Block:
        """The last of that name, or an empty one."""
        return next(reversed(self.each(name)), Block("", self.file))

    def each(self, name: str) -> list[Block]:
        return [block for found, block in self.blocks if found == name]

    def pairs(self, name: str) -> list[Pair]:
        return [pair for block in self.each(name) for pair in block.pairs()]


def parse_bru(text: str, file: str) -> Bru:
    return _Cursor(Block(re.sub(r"\r\n?", "\n", text), file)).document()


class _Cursor:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._text = block.content
        self._position = 0
        self._may_have_long_values = True
        self._counted = 0, block.line
        """A position and its line, from which counting goes on."""

    def entries(self) -> Iterator[None]:
        """Stops at the start of each, for the caller to read it."""
        while self._take(_SPACE) and self._position < len(self._text):
            yield

    def document(self) -> Bru:
        document = Bru(self._block.file)
        for _ in self.entries():
            if start := self._take(_BLOCK_START):
                document.blocks.append((start["name"], self._rest_of_block(start["name"], start["bracket"])))
            else:
                pair = self.pair("a block, such as `headers {`")
                document.values[pair.name] = pair.value
        return document

    def pair(self, expected: str = "`name: value`") -> Pair:
        description = self._description()
        if not (key := self._take(_KEY)):
            raise self._error(f"Expected {expected}.")
        name = key["bare"].strip() if key["quoted"] is None else key["quoted"].replace('\\"', '"')
        return Pair(name, self._value(), not key["off"], description)

    def listed_name(self) -> Pair:
        description = self._description()
        if not (listed := self._take(_LISTED_NAME)):
            raise self._error("Expected a name.")
        return Pair(listed["name"].strip(' \t"'), "", not listed["off"], description)

    def _rest_of_block(self, name: str, bracket: str) -> Block:
        """Only a brace at the start of a line ends a block."""
        closer = "\n}" if bracket == "{" else "]"
        end = self._text.find(closer, self._position)
        if end < 0:
            raise self._error(
                f'The block "{name}" is never closed.', f"Is the file cut short? It needs a {closer[-1]}."
            )
        block = replace(self._block, content=self._text[self._position : end], line=self._line)
        self._position = end + len(closer)
        return block

    def _value(self) -> str:
        if self._may_have_long_values and (long := self._take(_LONG_VALUE)):
            return f"{_VALUE_INDENT.sub('', long['text']).strip()} {long['type'] or ''}".rstrip()
        if self._text.startswith("'''\n", self._position):
            raise self._error("A value that starts with ''' is never closed.")
        if self._text.startswith("'''", self._position):
            self._may_have_long_values = False  # the rest has just been searched for an end, in vain
        if listed := self._take(_LIST_VALUE):
            return dedent(listed["items"]).strip()
        line = self._take(_LINE)
        return line[0].strip() if line else ""

    def _description(self) -> str:
        """Passes over the other annotations, which give a variable's type."""
        description = ""
        while annotation := self._take(_ANNOTATION):
            if annotation["name"] == "description":
                description = _unquoted(annotation["argument"] or "")
        return description

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match

    @property
    def _line(self) -> int:
        start, line = self._counted
        self._counted = self._position, line + self._text.count("\n", start, self._position)
        return self._counted[1]

    def _error(self, cause: str, hint: str = "") -> BrokenFileError:
        return BrokenFileError(self._block.file, self._line, cause, hint)


def _unquoted(argument: str) -> str:
    if argument.startswith("'''"):
        return dedent(argument[3:-3]).strip().replace(r"\'\'\'", "'''")
    if argument.startswith('"'):
        return re.sub(r'\\([nrt"\\])', lambda escape: _ESCAPES.get(escape[1], escape[1]), argument[1:-1])
    return argument.removeprefix("'").removesuffix("'")

"""Fast, bounded reading of YAML 1.2 that keeps a person's text.

PyYAML's C parser supplies events, and the values are built here. Its own loader follows YAML 1.1
(`no` is false, `010` is 8), rewrites dates and `1.10`, and recurses without a limit.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from sendoff.model.base import Spelling
from sendoff.model.errors import BrokenFileError, LimitError
from sendoff.model.exact_json import NUMBER, Json, Location, number
from sendoff.model.settings import Limits

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_QUOTE_HINT = 'A value that starts with {{ needs quotes, as in url: "{{baseUrl}}/orders".'
_NO_BREAK_SPACE = re.compile(r" *(?:[^:]*:|-)?\xa0")
_SLIPS = (
    (re.compile(r" *\t"), "It is indented with a tab.", "Indent YAML with spaces."),
    (re.compile(r"```"), "It is inside a Markdown code fence.", "Remove the lines of backticks."),
    (_NO_BREAK_SPACE, "It has a no-break space.", "Type an ordinary space there."),
)
_TAG_PREFIX = "tag:yaml.org,2002:"
_TEXT_TAGS = ("!", f"{_TAG_PREFIX}str", f"{_TAG_PREFIX}timestamp")
_VALUE_TAGS = tuple(_TAG_PREFIX + kind for kind in ("int", "float", "bool", "null", "map", "seq"))
_CHARACTERS_IN_A_NODE = 64  # so that aliases of one long text reach the limit too
_WORDS: dict[str, Json] = {
    "": None,
    "true": True,
    "false": False,
    **{word: Spelling.of(word, None) for word in ("null", "Null", "NULL", "~")},
    **{word: Spelling.of(word, True) for word in ("True", "TRUE")},
    **{word: Spelling.of(word, False) for word in ("False", "FALSE")},
}


def plain_value(text: str) -> Json:
    """The meaning of an unquoted scalar. Only what JSON would call a number is one, so `007` stays text."""
    if text in _WORDS:
        return _WORDS[text]
    return number(text) if NUMBER.fullmatch(text) else text


def events_in(text: str) -> Iterator[Any]:
    return iter(yaml.parse(text, Loader=_Loader))


def read_yaml(text: str, name: str, limits: Limits) -> Json:
    """The one document in `text`. `name` is how errors refer to the file."""
    builder = _Builder(name, limits)
    try:
        for event in events_in(text):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # the parser reads ahead, and has a limit of its own
            raise _too_deep(name, limits) from None
        raise _syntax_error(error, text, name) from None
    except yaml.YAMLError:
        found = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, found.start()) + 1 if found else None
        hint = 'Remove it, or write it as an escape inside double quotes, such as "\\e".'
        raise BrokenFileError(name, line, "It holds a control character, which YAML forbids.", hint) from None
    return builder.documents[0] if builder.documents else None


class LineFinder:
    def __init__(self, text: str) -> None:
        self._root = None
        with suppress(yaml.YAMLError):
            self._root = yaml.compose(text, Loader=_Loader)

    def of(self, location: Location) -> int | None:
        """The line of the deepest key on the way to `location`."""
        if (node := self._root) is None:
            return None

        line = 0
        for key in location:
            children = node.value if isinstance(node, yaml.CollectionNode) else []
            if isinstance(key, int) and key < len(children):
                found = [children[key]]
            else:
                found = [pair for pair in children if isinstance(pair, tuple) and pair[0].value == key]
            if not found:
                break
            label, node = found[0] if isinstance(found[0], tuple) else (found[0], found[0])
            line = label.start_mark.line
        return int(line) + 1


def line_of(text: str, location: Location) -> int | None:
    return LineFinder(text).of(location)


def merge_conflict_in(text: str, name: str) -> BrokenFileError | None:
    """The likely cause, when a file does not parse and has git's markers in it."""
    marker = re.search(r"^(?:<{7} |={7}\r?$|>{7} )", text, re.MULTILINE)
    if not marker:
        return None
    line = text.count("\n", 0, marker.start()) + 1
    hint = "Settle it in the Git view, or with `sendoff git resolve`."
    if name == "workspace.json":  # without which no command can open the workspace
        hint = "Settle it in an editor, or give the merge up with git and run `sendoff git sync` instead."
    return BrokenFileError(name, line, "It has an unresolved merge conflict.", hint)


def _too_deep(name: str, limits: Limits) -> LimitError:
    return LimitError(f"The nesting in {name}", "nesting", limits.nesting)


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> BrokenFileError:
    line = error.problem_mark.line if error.problem_mark else 0
    lines = text.splitlines()
    if conflict := merge_conflict_in(text, name):
        return conflict

    # A colon that lacks its ordinary space is noticed only on the next line.
    if 0 < line <= len(lines) and _NO_BREAK_SPACE.match(lines[line - 1]):
        line -= 1
    for pattern, cause, hint in _SLIPS:
        if pattern.match("".join(lines[line : line + 1])):
            return BrokenFileError(name, line + 1, cause, hint)
    hint = "Check the indentation and the quotes on and above that line."
    column = error.problem_mark.column + 1 if error.problem_mark else 0
    return BrokenFileError(name, line + 1, f"It is not valid YAML: {error.problem}.", hint, column)


class _Built(NamedTuple):
    """A finished value, measured as it would be with its aliases written out."""

    value: Json
    nodes: int = 1
    depth: int = 0


@dataclass
class _Open:
    """A list or mapping whose end has not been reached yet."""

    value: Any
    anchor: str | None
    nodes_before: int
    depth: int = 1
    key: str | None = None
    has_merge_key: bool = False


class _Builder:
    def __init__(self, name: str, limits: Limits) -> None:
        self.documents: list[Json] = []
        self._name = name
        self._limits = limits
        self._open: list[_Open] = []
        self._anchors: dict[str, _Built] = {}
        self._nodes = 0
        self._document_start: Any = None

    def take(self, event: Any) -> None:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            self._scalar(event)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            self._start(event, {} if kind is yaml.MappingStartEvent else [])
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._end(event)
        elif kind is yaml.AliasEvent:
            self._alias(event)
        elif kind is yaml.DocumentStartEvent:
            self._document_start = event

    def _scalar(self, event: Any) -> None:
        self._check_tag(event)
        is_text = event.tag in _TEXT_TAGS if event.tag else bool(event.style)
        if self._wants_key():
            self._open[-1].has_merge_key |= event.value == "<<" and not is_text
            is_text = True

        value = event.value if is_text else plain_value(event.value)
        nodes = 1 + len(event.value) // _CHARACTERS_IN_A_NODE
        self._nodes += nodes
        if event.anchor:
            self._anchors[event.anchor] = _Built(value, nodes)
        self._place(value, 0, event)

    def _start(self, event: Any, empty: Json) -> None:
        if self._wants_key():
            raise self._broken(event, "YAML reads an unquoted {{…}} as a mapping.", _QUOTE_HINT)
        self._check_tag(event)
        self._check_depth(1)
        self._open.append(_Open(empty, event.anchor, self._nodes))
        self._nodes += 1

    def _end(self, event: Any) -> None:
        closed = self._open.pop()
        value = _with_merge_key_applied(closed.value) if closed.has_merge_key else closed.value
        if closed.anchor:
            self._anchors[closed.anchor] = _Built(value, self._nodes - closed.nodes_before, closed.depth)
        self._place(value, closed.depth, event)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            hint = "Put quotes around text that starts with *."
            raise self._broken(event, "An alias names no anchor.", hint)

        anchored = self._anchors[event.anchor]
        self._check_depth(anchored.depth)
        self._nodes += anchored.nodes
        if self._nodes > self._limits.yaml_nodes:
            what = f"The expansion of aliases in {self._name}"
            raise LimitError(what, "yamlNodes", self._limits.yaml_nodes)
        self._place(anchored.value, anchored.depth, event)

    def _check_tag(self, event: Any) -> None:
        if event.tag and event.tag not in _TEXT_TAGS + _VALUE_TAGS:
            hint = "Put quotes around text that starts with !."
            raise self._broken(event, "It has a YAML tag that Sendoff does not know.", hint)

    def _check_depth(self, added: int) -> None:
        if len(self._open) + added > self._limits.nesting:
            raise _too_deep(self._name, self._limits)

    def _wants_key(self) -> bool:
        return bool(self._open) and type(self._open[-1].value) is dict and self._open[-1].key is None

    def _place(self, value: Json, depth: int, event: Any) -> None:
        if not self._open:
            if self.documents and value is not None:
                raise self._broken(
                    self._document_start, "It holds a second document.", "Keep one item in each file."
                )
            self.documents += [] if value is None else [value]
            return

        parent = self._open[-1]
        parent.depth = max(parent.depth, depth + 1)
        if type(parent.value) is list:
            parent.value.append(value)
        elif parent.key is not None:
            parent.value[parent.key] = value
            parent.key = None
        elif str(value) in parent.value:
            hint = "Remove one. To repeat a header or a parameter, write a list of {name, value}."
            raise self._broken(event, f'The key "{value}" appears twice.', hint)
        else:
            parent.key = str(value)

    def _broken(self, event: Any, cause: str, hint: str) -> BrokenFileError:
        return BrokenFileError(self._name, event.start_mark.line + 1, cause, hint)


def _with_merge_key_applied(mapping: dict[str, Json]) -> dict[str, Json]:
    shared = mapping.get("<<")
    sources: list[Json] = shared if isinstance(shared, list) else [shared]
    if not all(isinstance(source, dict) for source in sources):
        return mapping
    inherited = {key: value for source in reversed(sources) for key, value in source.items()}
    return inherited | {key: value for key, value in mapping.items() if key != "<<"}

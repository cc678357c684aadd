"""Fast, bounded reading of YAML 1.2 that keeps a person's text.

PyYAML's C parser supplies events, and the values are built here. Its own loader follows YAML 1.1
(`no` is false, `010` is 8), rewrites dates and `1.10`, and recurses without a limit.
"""

from dataclasses import dataclass
from typing import Any

import yaml

from sendoff.model.base import Spelling
from sendoff.model.errors import BrokenFileError, LimitError
from sendoff.model.exact_json import NUMBER, Json, Location, Number
from sendoff.model.settings import Limits

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_QUOTE_HINT = 'A value that starts with {{ needs quotes, as in url: "{{baseUrl}}/orders".'
_LONGEST_INTEGER = 4000  # Python refuses to convert much longer ones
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
    if not NUMBER.fullmatch(text):
        return text
    is_integer = text.lstrip("-").isdigit() and text != "-0" and len(text) < _LONGEST_INTEGER
    return int(text) if is_integer else Number(text)


def read_yaml(text: str, name: str, limits: Limits) -> Json:
    """The one document in `text`. `name` is how errors refer to the file."""
    builder = _Builder(name, limits)
    try:
        for event in yaml.parse(text, Loader=_Loader):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, name) from None
    except yaml.YAMLError:
        raise BrokenFileError(name, None, "It holds a control character, which YAML forbids.") from None
    return builder.documents[0] if builder.documents else None


def line_of(text: str, location: Location) -> int | None:
    """The line of the deepest key on the way to `location`."""
    try:
        node = yaml.compose(text, Loader=_Loader)
    except yaml.YAMLError:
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
    return line + 1


def _syntax_error(error: yaml.MarkedYAMLError, text: str, name: str) -> BrokenFileError:
    line = error.problem_mark.line if error.problem_mark else 0
    source = "".join(text.splitlines()[line : line + 1])
    if source.startswith(("<<<<<<<", "=======", ">>>>>>>")) or "\n<<<<<<< " in f"\n{text}":
        return BrokenFileError(
            name, line + 1, "It has an unresolved merge conflict.", "Resolve the conflict."
        )
    if source.lstrip(" ").startswith("\t"):
        return BrokenFileError(name, line + 1, "It is indented with a tab.", "Indent YAML with spaces.")
    hint = "Check the indentation and the quotes on and above that line."
    return BrokenFileError(name, line + 1, f"It is not valid YAML: {error.problem}.", hint)


@dataclass
class _Open:
    """A list or mapping whose end has not been reached yet."""

    value: Any
    anchor: str | None
    nodes_before: int
    key: str | None = None


class _Builder:
    def __init__(self, name: str, limits: Limits) -> None:
        self.documents: list[Json] = []
        self._name = name
        self._limits = limits
        self._open: list[_Open] = []
        self._anchors: dict[str, tuple[Json, int]] = {}
        self._nodes = 0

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

    def _scalar(self, event: Any) -> None:
        self._nodes += 1
        is_plain = not event.style and event.tag is None
        value = plain_value(event.value) if is_plain and not self._wants_key() else event.value
        if event.anchor:
            self._anchors[event.anchor] = value, 1
        self._place(value, event)

    def _start(self, event: Any, empty: Json) -> None:
        if self._wants_key():
            raise self._broken(event, "YAML reads an unquoted {{…}} as a mapping.", _QUOTE_HINT)
        if len(self._open) >= self._limits.nesting:
            raise LimitError(f"The nesting in {self._name}", "nesting", self._limits.nesting)
        self._open.append(_Open(empty, event.anchor, self._nodes))
        self._nodes += 1

    def _end(self, event: Any) -> None:
        closed = self._open.pop()
        value = _with_merge_key_applied(closed.value) if isinstance(closed.value, dict) else closed.value
        if closed.anchor:
            self._anchors[closed.anchor] = value, self._nodes - closed.nodes_before
        self._place(value, event)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self._anchors:
            raise self._broken(
                event, "An alias names no anchor.", "Put quotes around text that starts with *."
            )
        value, size = self._anchors[event.anchor]
        self._nodes += size
        if self._nodes > self._limits.yaml_nodes:
            raise LimitError(
                f"The expansion of aliases in {self._name}", "yamlNodes", self._limits.yaml_nodes
            )
        self._place(value, event)

    def _wants_key(self) -> bool:
        return bool(self._open) and type(self._open[-1].value) is dict and self._open[-1].key is None

    def _place(self, value: Json, event: Any) -> None:
        if not self._open:
            if self.documents and value is not None:
                raise self._broken(event, "It holds a second document.", "Keep one item in each file.")
            self.documents.append(value)
            return

        parent = self._open[-1]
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

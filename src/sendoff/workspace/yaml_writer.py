"""Spell values through ruamel.yaml's emitter, so that every reader of YAML 1.1 or 1.2 takes them alike."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import StringIO

from ruamel.yaml import YAML, events
from ruamel.yaml.emitter import RoundTripEmitter, ScalarAnalysis
from ruamel.yaml.tag import Tag

from sendoff.model import exact_json
from sendoff.model.exact_json import Json

_IMPLIED_TAG = Tag(suffix="tag:yaml.org,2002:str")  # the emitter wants one, and never writes it
_NEVER_FOLD = 2**31
_LONG_TEXT = 200
_DOCUMENT_END = re.compile(r"\n(?:\.\.\.\n)?\Z")
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_STARTS_LIKE_TEXT = re.compile(r"[^\W\d_]|[$/(]")
_NOT_PLAIN = re.compile(r"[\n\t]|: | #|[:\s]$|^(?i:y|n|yes|no|on|off|true|false|null)$")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,?\[\]{}]")


@dataclass(frozen=True)
class Writer:
    literal_blocks: bool = True
    """Whether text of several lines is written under a `|`, or in quotes with escapes."""

    def document(self, data: dict[str, Json]) -> str:
        return _emit(self._events(data)) + "\n" if data else ""

    def member(self, key: str | None, value: Json, margin: str) -> str:
        """`key: value`, or `- value` without a key. Every line but the first starts with `margin`."""
        text = _emit(self._events([value] if key is None else {key: value}))
        if key is None:  # the emitter indents every list, also the outermost
            text = re.sub(r"(?m)^  ", "", text)
        return re.sub(r"\n(?=.)", f"\n{margin}", text)

    def flow_member(self, key: str | None, value: Json, margin: str) -> str:
        """A member for the inside of `{ }` or `[ ]`."""
        return _emit(self._events([value] if key is None else {key: value}, in_flow=True))[1:-1]

    def inline(self, value: Json, margin: str = "", *, in_flow: bool = False, quote: str = "") -> str:
        """A value on one line. Text goes inside `quote` where that can hold it."""
        if isinstance(value, str):
            return _emit([_scalar(value, _quotes_for(value, in_flow, quote))])
        return _emit(self._events(value, in_flow=True))

    def takes_lines(self, value: Json) -> bool:
        """Whether `member` would write this value below its key."""
        if isinstance(value, str):
            # Some parsers take a tab at the start of a block for indentation.
            is_awkward = _UNPRINTABLE.search(value) or value.startswith("\t") or value.isspace()
            return self.literal_blocks and "\n" in value and not is_awkward
        return isinstance(value, dict | list | tuple) and bool(value) and not _is_point(value)

    def _events(self, value: Json, *, in_flow: bool = False) -> Iterator[events.Event]:
        match value:
            case dict():
                yield events.MappingStartEvent(None, None, True, flow_style=in_flow)
                for key, item in value.items():
                    yield _scalar(key, _quotes_for(key, in_flow))
                    yield from self._events(item, in_flow=in_flow)
                yield events.MappingEndEvent()
            case list() | tuple():
                yield events.SequenceStartEvent(None, None, True, flow_style=in_flow or _is_point(value))
                for item in value:
                    yield from self._events(item, in_flow=in_flow)
                yield events.SequenceEndEvent()
            case str():
                is_block = not in_flow and self.takes_lines(value)
                yield _scalar(value, "|" if is_block else _quotes_for(value, in_flow))
            case _:
                yield _scalar(exact_json.dumps(value), None)


class JsonWriter(Writer):
    """For a file that has to stay JSON, which is YAML in flow style."""

    def document(self, data: dict[str, Json]) -> str:
        return self.inline(data) + "\n"

    def flow_member(self, key: str | None, value: Json, margin: str) -> str:
        return ("" if key is None else f"{self.inline(key)}: ") + self.inline(value, margin)

    def inline(self, value: Json, margin: str = "", *, in_flow: bool = False, quote: str = "") -> str:
        return exact_json.indent(exact_json.dumps(value)).replace("\n", f"\n{margin}")


def _is_point(value: Json) -> bool:
    """Such as a step's place on the canvas, which reads best on one line."""
    return isinstance(value, tuple) and [type(item) for item in value] == [int, int]


def _quotes_for(text: str, in_flow: bool, wanted: str = "") -> str | None:
    """None for text that is safe without. Left to itself, the emitter would prefer single quotes."""
    if _UNPRINTABLE.search(text) or "\n" in text:
        return '"'
    is_plain = _STARTS_LIKE_TEXT.match(text) and not _NOT_PLAIN.search(text)
    return wanted or (None if is_plain and not (in_flow and _NOT_PLAIN_IN_FLOW.search(text)) else '"')


def _scalar(text: str, style: str | None) -> events.Event:
    return events.ScalarEvent(None, _IMPLIED_TAG, (style is None, True, True), text, style=style)


class _Emitter(RoundTripEmitter):
    """ruamel.yaml takes a text one character at a time, twice, which is slow for a saved response."""

    def analyze_scalar(self, scalar: str) -> ScalarAnalysis:
        """What it finds chooses a style, so it does not matter once one is given."""
        is_settled = self.event.style in ('"', "|")
        analysis: ScalarAnalysis = super().analyze_scalar(scalar[:_LONG_TEXT] if is_settled else scalar)
        analysis.scalar = scalar
        return analysis

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        if text.isprintable():  # which JSON and YAML quote alike
            self.write_indicator(json.dumps(text, ensure_ascii=False), True)
        else:
            super().write_double_quoted(text, split)


class _Yaml(YAML):
    def official_plug_ins(self) -> list[str]:
        return []  # it would search the disk for them, for each value that is written


def _emit(content: Iterable[events.Event]) -> str:
    """The text of one value, without the line break or the `...` that would end a document."""
    yaml = _Yaml()
    yaml.Emitter = _Emitter
    yaml.width = _NEVER_FOLD
    yaml.indent(mapping=2, sequence=4, offset=2)
    start = events.StreamStartEvent(), events.DocumentStartEvent()
    end = events.DocumentEndEvent(), events.StreamEndEvent()

    output = StringIO()
    yaml.emit([*start, *content, *end], output)
    return _DOCUMENT_END.sub("", output.getvalue())

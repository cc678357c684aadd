"""Where each value of a YAML document lies in its text."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from sendoff.workspace.yaml_reader import events_in

_UP_TO_THE_DASH = re.compile(r"(?:\s|#[^\r\n]*|[&!]\S*)*+")
LINE_BREAK = re.compile(r"\r\n|\r|\n")
_COMMENT = re.compile(r"#[^\r\n]*")


@dataclass
class Span:
    kind: Literal["scalar", "alias", "mapping", "list"]
    start: int
    end: int
    style: str = ""
    """A scalar's quote, `|` or `>`; and `flow` for a mapping or a list in brackets."""

    anchor: str = ""
    """The one that it has, or for an alias the one that it names."""

    members: list[Member] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return self.style in ("|", ">") or (self.kind in ("mapping", "list") and self.style != "flow")

    def leaves(self) -> Iterator[Span]:
        """The scalars and aliases, keys included, in the order of the text."""
        if self.kind in ("scalar", "alias"):
            yield self
        for member in self.members:
            yield from member.leaves()


@dataclass
class Member:
    """A key with its value, or an item of a list."""

    start: int
    """Where its key or its dash is."""

    value: Span
    key: str | None = None
    label: Span | None = None

    def leaves(self) -> Iterator[Span]:
        if self.label:
            yield self.label
        yield from self.value.leaves()


def layout_of(text: str) -> Span | None:
    """The top mapping of a document that is known to be readable, if it has one."""
    events = events_in(text)
    first = next((event for event in events if isinstance(event, yaml.MappingStartEvent)), None)
    return _span(first, events, text) if first else None


def line_end(text: str, position: int) -> int:
    found = LINE_BREAK.search(text, position)
    return found.start() if found else len(text)


def comments_in(text: str, start: int, end: int, leaves: Iterator[Span]) -> list[str]:
    """Outside a scalar, a `#` always starts a comment."""
    comments: list[str] = []
    for leaf in leaves:
        comments += _COMMENT.findall(text, start, leaf.start)
        if leaf.is_block:
            comments += _COMMENT.findall(text[leaf.start : leaf.end].partition("\n")[0])
        start = leaf.end
    return comments + _COMMENT.findall(text, start, end)


def _span(event: Any, events: Iterator[Any], text: str) -> Span:
    start, end = event.start_mark.index, _end_of(event)
    anchor = event.anchor or ""
    if isinstance(event, yaml.AliasEvent):
        return Span("alias", start, end, anchor=anchor)
    if isinstance(event, yaml.ScalarEvent):
        if event.style in ("|", ">"):
            end = start + len(_without_blank_lines_after(text[start:end], event.value))
        return Span("scalar", start, end, event.style or "", anchor)

    is_mapping = isinstance(event, yaml.MappingStartEvent)
    span = Span("mapping" if is_mapping else "list", start, start, "flow" if event.flow_style else "", anchor)
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        inner = _span(event, events, text)
        if is_mapping:
            member = Member(
                inner.start, _span(next(events), events, text), getattr(event, "value", ""), inner
            )
        else:
            member = Member(_dash_after(span.end, text) if span.is_block else inner.start, inner)
        span.members.append(member)
        span.end = member.value.end

    if not span.is_block:  # the parser ends a block only where the next thing starts
        span.end = _end_of(event)
    return span


def _end_of(event: Any) -> int:
    return int(event.end_mark.index)


def _without_blank_lines_after(source: str, value: str) -> str:
    ends_in_white_space = value.removesuffix("\n")[-1:].isspace()
    return source.removesuffix("\n").removesuffix("\r") if ends_in_white_space else source.rstrip(" \r\n")


def _dash_after(position: int, text: str) -> int:
    skipped = _UP_TO_THE_DASH.match(text, position)
    return skipped.end() if skipped else position

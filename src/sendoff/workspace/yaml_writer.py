"""Spell values as YAML that every reader, of version 1.1 or 1.2, takes the same way.

PyYAML's emitter turns a script or a body into one escaped line as soon as it holds a tab or an emoji,
and ruamel's takes seconds over one large collection.
"""

import json
import re
from dataclasses import dataclass

from sendoff.model import exact_json
from sendoff.model.exact_json import Json

_INDENT = "  "
_LONGEST_IMPLICIT_KEY = 250  # YAML looks no further than 1,024 bytes for a key's colon
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_STARTS_LIKE_TEXT = re.compile(r"[^\W\d_]|[$/(]")
_NOT_PLAIN = re.compile(r"[\n\t]|: | #|[:\s]$|^(?i:y|n|yes|no|on|off|true|false|null)$")
_NOT_PLAIN_IN_FLOW = re.compile(r"[,?\[\]{}]")


@dataclass(frozen=True)
class Writer:
    literal_blocks: bool = True
    """Whether text of several lines is written under a `|`, or in quotes with escapes."""

    def document(self, data: dict[str, Json]) -> str:
        return "".join(self.member(key, value, "") + "\n" for key, value in data.items())

    def member(self, key: str | None, value: Json, margin: str) -> str:
        """`key: value`, or `- value` without a key. Every line but the first starts with `margin`."""
        if key is not None:
            label = self.inline(key)
            is_explicit = len(label) > _LONGEST_IMPLICIT_KEY
            return (f"? {label}\n{margin}:" if is_explicit else f"{label}:") + self._below(value, margin)
        if _has_members(value):
            return "- " + self._members(value, margin + _INDENT)
        return "-" + self._below(value, margin)

    def flow_member(self, key: str | None, value: Json, margin: str) -> str:
        """A member for the inside of `{ }` or `[ ]`."""
        text = self.inline(value, margin, in_flow=True)
        if key is None:
            return text
        label = self.inline(key, in_flow=True)
        return f"{'? ' if len(label) > _LONGEST_IMPLICIT_KEY else ''}{label}: {text}"

    def inline(self, value: Json, margin: str = "", *, in_flow: bool = False, quote: str = "") -> str:
        """A value on one line. Text goes inside `quote` where that can hold it."""
        if isinstance(value, str):
            return _text(value, in_flow, quote)
        if not _has_members(value):
            return exact_json.dumps(value)
        members = ", ".join(self.flow_member(key, item, margin) for key, item in _pairs(value))
        return f"{{ {members} }}" if isinstance(value, dict) else f"[{members}]"

    def takes_lines(self, value: Json) -> bool:
        """Whether `member` would write this value below its key."""
        if isinstance(value, str):
            return self.literal_blocks and "\n" in value and bool(value.strip()) and _is_printable(value)
        return _has_members(value)

    def _below(self, value: Json, margin: str) -> str:
        inner = margin + _INDENT
        if not self.takes_lines(value):
            return " " + self.inline(value)
        return _literal(value, inner) if isinstance(value, str) else f"\n{inner}{self._members(value, inner)}"

    def _members(self, value: Json, margin: str) -> str:
        lines = [self.member(key, item, margin) for key, item in _pairs(value)]
        return f"\n{margin}".join(lines)


class JsonWriter(Writer):
    """For a file that has to stay JSON, which is YAML in flow style."""

    def document(self, data: dict[str, Json]) -> str:
        return self.inline(data) + "\n"

    def flow_member(self, key: str | None, value: Json, margin: str) -> str:
        return ("" if key is None else f"{self.inline(key)}: ") + self.inline(value, margin)

    def inline(self, value: Json, margin: str = "", *, in_flow: bool = False, quote: str = "") -> str:
        return exact_json.indent(exact_json.dumps(value)).replace("\n", f"\n{margin}")


def _has_members(value: Json) -> bool:
    return isinstance(value, dict | list | tuple) and bool(value)


def _pairs(value: Json) -> list[tuple[str | None, Json]]:
    return list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]


def _is_printable(text: str) -> bool:
    return not _UNPRINTABLE.search(text)


def _text(text: str, in_flow: bool, quote: str) -> str:
    if _is_printable(text):
        if quote == "'" and "\n" not in text:
            return "'" + text.replace("'", "''") + "'"
        is_plain = _STARTS_LIKE_TEXT.match(text) and not _NOT_PLAIN.search(text)
        if is_plain and not quote and not (in_flow and _NOT_PLAIN_IN_FLOW.search(text)):
            return text
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def _literal(text: str, margin: str) -> str:
    indentation = str(len(_INDENT)) if text[0] in " \t\n" else ""
    chomping = "+" if text.endswith("\n\n") else "" if text.endswith("\n") else "-"
    lines = text.removesuffix("\n").split("\n")
    return f" |{indentation}{chomping}" + "".join(f"\n{margin}{line}" if line else "\n" for line in lines)

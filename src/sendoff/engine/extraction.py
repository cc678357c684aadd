"""`extract`: take values from a response, and tell the secret ones from the rest."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sendoff.engine import patterns
from sendoff.engine.response import NOT_JSON, STRANGE_VALUE_ERRORS, View, strange_value
from sendoff.engine.variables import typed_text
from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.safety.redaction import MASK, Redactor


class Extracted(NamedTuple):
    text: str
    is_secret: bool


@dataclass(frozen=True)
class Extractor:
    real: View
    masked: View
    redactor: Redactor
    limits: Limits
    for_agent: bool
    keeps_types: bool = False
    """Whether a script or a condition is to get a number as a number, and a list as a list."""

    def extract(self, source: str) -> Extracted | None:
        """`source` is a JSONPath, `status`, `header:NAME`, `cookie:NAME`, `link:NAME` or `regex:PATTERN`."""
        validate_source(source)
        try:
            found = self._extract(source)
            if found:
                found.text.encode()  # text that cannot be encoded could be neither kept nor sent
        except STRANGE_VALUE_ERRORS as error:
            raise strange_value(error) from None
        return found

    def _extract(self, source: str) -> Extracted | None:
        seen = self._read(source, self.masked)
        if not self.for_agent:
            value = self._read(source, self.real)
            return None if value is None else Extracted(value, is_secret=value != seen)

        # An agent wrote the source. Whether it matches, and how much, must not depend on what is masked.
        if seen is None:
            return None
        if MASK not in seen:
            return Extracted(seen, is_secret=False)
        value = self._whole_value_behind(source)
        is_unmasked = value == seen and not self.masked.hides_something
        return Extracted(seen if value is None else value, is_secret=not is_unmasked)

    def _read(self, source: str, view: View) -> str | None:
        kind, argument = parse_source(source)
        if kind == "status":
            return self._text_of(view.status)
        if kind == "regex":
            match = patterns.search(argument, view.text, self.limits)
            return match[1 if match.re.groups else 0] if match else None
        if kind == "link":
            match = patterns.search(link_pattern(argument), ", ".join(view.header("Link")), self.limits)
            return match[1] if match else None
        if kind == "path":
            found = [] if view.json is NOT_JSON else jsonpath.values(argument, view.json)
            return self._text_of(found[0]) if found else None
        return next(iter(view.header(argument) if kind == "header" else view.cookie(argument)), None)

    def _text_of(self, value: Json) -> str:
        return typed_text(value) if self.keeps_types else exact_json.text_of(value)

    def _whole_value_behind(self, source: str) -> str | None:
        kind, argument = parse_source(source)
        if kind == "path":
            location = jsonpath.find(argument, self.masked.json)[0].location
            with suppress(LookupError, TypeError):
                if location is not None:
                    return exact_json.text_of(jsonpath.value_at(self.real.json, location))
            return None

        value = self._read(source, self.real)
        if kind == "regex" and not any(
            whole in (value or "") for whole in self.redactor.hidden_in(self.real.text)
        ):
            return None if self.masked.hides_something else value
        return value


def link_pattern(relation: str) -> str:
    """For the target in a Link header. `rel` may list several relations (RFC 8288, 3.3)."""
    return rf'<([^<>]*)>[^<]*?;\s*rel="?(?:[^";,]* )?{re.escape(relation)}(?![^\s";,])'


def validate_source(source: str) -> None:
    kind, argument = parse_source(source)
    if kind == "path":
        jsonpath.validate(argument)
    elif kind != "status" and not argument:
        hint = f"Write it like {kind}:{'PATTERN' if kind == 'regex' else 'NAME'}."
        raise UsageError("invalid_extract", f'"{source}" names no {kind}.', hint)
    elif kind == "regex":
        patterns.compile_pattern(argument)


def parse_source(source: str) -> tuple[str, str]:
    kind, colon, argument = source.partition(":")
    kind = kind.strip().lower()
    if kind == "status" and not colon:
        return kind, ""
    if colon and kind in ("header", "cookie", "link", "regex"):
        return kind, argument if kind == "regex" else argument.strip()
    return "path", source

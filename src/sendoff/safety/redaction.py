"""The one implementation of masking: by a field's name, and by a secret's value."""

import re
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from functools import cache
from typing import NamedTuple

from sendoff.model import exact_json
from sendoff.model.errors import Problem, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import RedactionRules
from sendoff.model.templates import PLACEHOLDER
from sendoff.safety.fields import credential_fields, replace_fields
from sendoff.safety.known_values import SHORTEST, KnownValue
from sendoff.safety.names import CredentialNames, split_scheme

MASK = "***"

_RECENT_VALUES = 64
_PROCESS_VARIABLE = re.compile(r"\$\{\w+\}")  # as mcp.json has them
COOKIE_VALUE = re.compile(r"(?<==)[^;]+")


class Listed(NamedTuple):
    """A value at one of a workspace's `redact.paths`."""

    path: str
    location: tuple[str | int, ...]
    value: Json


class Redactor:
    def __init__(self) -> None:
        self.names = CredentialNames()
        self.rules = RedactionRules()
        self._current: dict[Hashable, KnownValue] = {}
        self._recent: dict[str, KnownValue] = {}

    def fork(self) -> "Redactor":
        """Another that knows as much, and learns by itself from here on."""
        other = copy(self)
        other._current, other._recent = dict(self._current), dict(self._recent)
        return other

    def follow(self, rules: RedactionRules) -> None:
        self.names = CredentialNames(rules.names)
        self.rules = rules

    def learn(self, value: str, slot: Hashable | None = None) -> None:
        """Mask `value` from now on.

        A value in a `slot` is kept until another takes that slot. After that, or without a slot, it is
        kept among the most recent, so that a long run which is issued many tokens does not slow down.
        """
        value = value.strip()
        if len(value) < SHORTEST:
            return

        held = self._current.get(slot)
        if held and held.value == value:
            return
        known = self._recent.pop(value, None) or KnownValue(value)
        if slot is None:
            held = known
        else:
            self._current[slot] = known

        if held:
            self._recent[held.value] = held
        if len(self._recent) > _RECENT_VALUES:
            del self._recent[next(iter(self._recent))]

    def slots_of(self, value: str) -> list[Hashable]:
        return [slot for slot, known in self._current.items() if known.value == value]

    @property
    def knowledge(self) -> frozenset[Hashable]:
        """Its rules and its values. While they stay the same, so does what it makes of any text."""
        return frozenset((self.rules, *self._known))

    def would_mask(self, text: str, *, beyond: frozenset[Hashable]) -> bool:
        """Whether anything that it has learned since its `knowledge` was `beyond` applies to `text`."""
        if self.rules not in beyond:
            return self.text(text) != text
        lowered = text.lower()
        learned = (known for known in self._known if known not in beyond)
        return any(span for known in learned for span in known.spans(text, lowered))

    @property
    def _known(self) -> tuple[KnownValue, ...]:
        return (*self._current.values(), *self._recent.values())

    def values(self, text: str) -> str:
        """Mask known values only."""
        return _without_values(text, self._known) if self._current or self._recent else text

    def known_spans(self, text: str) -> list[tuple[int, int]]:
        """Where `values` would mask."""
        return _spans_of(self._known, text)

    def text(self, text: str) -> str:
        """Mask known values, and the value of anything in the text that is named like a credential."""
        return self._without_fields(self.values(text))

    def header(self, name: str, value: str) -> str:
        if name not in self.names:
            return self.text(value)
        value = self.values(value)
        if name.lower() in ("cookie", "set-cookie") and "=" in value:
            only_first = name.lower() == "set-cookie"  # the rest are its attributes
            return COOKIE_VALUE.sub(lambda match: _masked(match[0]), value, count=int(only_first))
        return _masked(value)

    def body(self, text: str) -> str:
        """Mask a body. One that was JSON is still JSON afterwards."""
        masked = self.text(text)
        if not text.lstrip().startswith(("{", "[")) or (masked == text and not self.rules.paths):
            return masked
        try:
            document = exact_json.loads(masked)
        except ValueError:
            return self._remask_as_json(text) or masked
        return exact_json.dumps(document) if self._mask_paths(document) else masked

    def field(self, name: str, text: str) -> str:
        """Mask a cell or a claim. A path may lead to it in its row, in a list of rows, or into its JSON."""
        text = self.header(name, text)
        if not self.rules.paths:
            return text

        row = {name: _document_in(text) or text}
        documents = [row[name], row, [row]] if name else [row[name]]
        was_masked = [self._mask_paths(document) for document in documents]
        return exact_json.text_of(row[name]) if any(was_masked) else text

    def listed_in(self, text: str) -> list[Listed]:
        """What the workspace's own JSONPaths find in a body."""
        return self._listed(_document_in(text)) if self.rules.paths else []

    def data(self, value: Json) -> Json:
        """As `text`, for every string. One look at the whole rules out most values for all of them."""
        whole = repr(value).lower()
        suspects = [known for known in self._known if known.could_be_in(whole)]
        mask = cache(lambda text: self._without_fields(_without_values(text, suspects)))
        return exact_json.map_strings(value, mask)

    def problem(self, problem: Problem) -> Problem:
        return Problem(problem.code, self.text(problem.message), self.text(problem.hint))

    def hidden_in(self, text: str) -> list[str]:
        """The whole values that masking `text` would hide."""
        named = [text[field.start : field.end] for field in credential_fields(text, self.names)]
        return [
            value for value in (*named, *(entry.value for entry in self._known)) if value and value in text
        ]

    def _without_fields(self, text: str) -> str:
        return replace_fields(text, self.names, lambda _, value: _masked(value))

    def _remask_as_json(self, text: str) -> str | None:
        """Mask value by value, for a secret that lay in a number or across an escape."""
        try:
            document = self._mask_scalars(exact_json.loads(text))
        except ValueError:
            return None
        self._mask_paths(document)
        return self._without_fields(exact_json.dumps(document))

    def _mask_scalars(self, value: Json) -> Json:
        if isinstance(value, dict):
            return {self.values(key): self._mask_scalars(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._mask_scalars(item) for item in value]
        text = exact_json.text_of(value)
        masked = self.values(text)
        return value if masked == text else masked

    def _mask_paths(self, document: Json) -> bool:
        """Mask the workspace's own JSONPaths in place, and say whether any matched."""
        if not self.rules.paths:
            return False
        from sendoff.model import jsonpath

        locations = [found.location for found in self._listed(document)]
        for location in sorted(locations, key=len, reverse=True):
            jsonpath.value_at(document, location[:-1])[location[-1]] = MASK
        return bool(locations)

    def _listed(self, document: Json) -> list[Listed]:
        from sendoff.model import jsonpath

        listed = []
        for path in self.rules.paths if isinstance(document, dict | list) else ():
            with suppress(UsageError):
                matches = jsonpath.find(path, document)
                listed += [Listed(path, match.location, match.value) for match in matches if match.location]
        return listed


def _document_in(text: str) -> Json:
    with suppress(ValueError):
        return exact_json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    return None


def _masked(value: str) -> str:
    """The mask, unless the value only names a variable. An auth scheme stays readable."""
    scheme, rest = split_scheme(value)
    is_literal = PLACEHOLDER.sub("", rest).strip() and not _PROCESS_VARIABLE.fullmatch(rest)
    return scheme + MASK if is_literal else value


def _without_values(text: str, known: Sequence[KnownValue]) -> str:
    spans = _spans_of(known, text)
    return _mask_spans(text, spans) if spans else text


def _spans_of(known: Sequence[KnownValue], text: str) -> list[tuple[int, int]]:
    if len(text) < SHORTEST or not known:
        return []
    lowered = text.lower()
    return [span for value in known for span in value.spans(text, lowered)]


def _mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Overlapping spans become one mask, so that masking one secret cannot expose the rest of another."""
    pieces: list[str] = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            pieces += text[position:start], MASK
        position = max(position, end)
    return "".join(pieces) + text[position:] if pieces else text

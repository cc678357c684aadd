"""Show a place in a text without the credentials around it.

A line that is cut out of its document has lost the name that marks a credential, so masking comes first.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from hashlib import sha256

from sendoff.engine.checks.credential_shapes import shape_spans
from sendoff.insight.documents import Source
from sendoff.insight.texts import Text
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.templates import PLACEHOLDER
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.safety.fields import credential_fields
from sendoff.safety.names import split_scheme
from sendoff.safety.redaction import COOKIE_VALUE, MASK, Redactor

Span = tuple[int, int]

_BEFORE, _AFTER, _LONGEST_MATCH = 40, 80, 200
_IN_A_SCRIPT = re.compile(
    r"""(?:\bset\w*\(\s*['"`](?P<set>[\w.-]{1,80})['"`]\s*,|\b(?P<name>[\w-]{1,80})['"]?\s?[:=])\s*"""
    r"""(?P<quote>['"`])(?P<value>(?:\\.|(?!(?P=quote)|\$\{).)*+)(?P=quote)"""
)


class Excerpt(Model):
    text: str
    start: int
    end: int
    """What lies from `start` to here is what was found."""


class Place(Model):
    """A field of a document."""

    item: str
    field: str
    file: str
    ref: Ref
    method: str | None = None
    excerpt: Excerpt | None = None


def place_of(source: Source, field: str, excerpt: Excerpt | None = None, step: str = "") -> Place:
    method = source.node.summary.method if source.node else ""
    return Place(
        item=PATH_SEPARATOR.join(filter(None, (source.title, step))),
        field=field,
        file=source.location,
        ref=source.ref.replace(step=step) if step else source.ref,
        method=method or None,
        excerpt=excerpt,
    )


def identity_of(*facts: object) -> str:
    """Names what a preview showed. Anything masked must stay out of it, or it could be guessed offline."""
    return sha256(repr(facts).encode(errors="backslashreplace")).hexdigest()[:12]


def changed_since_preview() -> UsageError:
    message = "Nothing was changed, because the files are no longer as the preview showed them."
    return UsageError("edit_conflict", message, "Look at a new preview, and try again.")


class Masking:
    """For one look at a workspace, in which the same texts come up again and again."""

    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor
        self._known: dict[tuple[object, ...], Masked] = {}

    def of(self, text: Text) -> "Masked":
        key = text.value, text.role, text.label, text.holds_credential
        if key not in self._known:
            self._known[key] = Masked(text, self._redactor)
        return self._known[key]


def _hidden_spans(text: Text, redactor: Redactor) -> list[Span]:
    """Where it has a credential, by its label, its form or its known value. None touches another."""
    value, spans = text.value, list[Span]()
    for start, end in sorted(_candidates(text, redactor)):
        if not PLACEHOLDER.sub("", split_scheme(value[start:end])[1]).strip():
            continue
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def _candidates(text: Text, redactor: Redactor) -> Iterator[Span]:
    value, names = text.value, redactor.names
    if text.role not in ("selector", "pointer") and (text.holds_credential or text.label in names):
        if text.label.lower() == "cookie" and "=" in value:
            yield from (match.span() for match in COOKIE_VALUE.finditer(value))
        else:
            yield len(split_scheme(value)[0]), len(value)

    yield from redactor.known_spans(value)
    yield from ((field.start, field.end) for field in credential_fields(value, names))
    yield from shape_spans(value)
    if text.role in ("script", "condition"):
        assignments = _IN_A_SCRIPT.finditer(value)
        yield from (match.span("value") for match in assignments if (match["set"] or match["name"]) in names)


class Masked:
    """A text as it may be shown, and the way between positions in that and in the real one."""

    def __init__(self, text: Text, redactor: Redactor) -> None:
        real, self._real = text.value, _hidden_spans(text, redactor)
        self.hidden = {span: real[span[0] : span[1]] for span in self._real}
        self._shown: list[Span] = []
        pieces, position, length = list[str](), 0, 0
        for start, end in self._real:
            pieces += real[position:start], MASK
            length += start - position + len(MASK)
            self._shown.append((length - len(MASK), length))
            position = end
        self.text = "".join(pieces) + real[position:]

    def in_real_text(self, shown: Span) -> Span | None:
        """None if it reaches into a mask."""
        return None if _overlaps(shown, self._shown) else _translated(shown, self._shown, self._real)

    def hides(self, real: Span) -> bool:
        return _overlaps(real, self._real)

    def in_shown_text(self, real: Span) -> Span:
        return _translated(real, self._real, self._shown)

    def excerpt(self, real: Span) -> Excerpt:
        """Its line, or of a long line the part around it."""
        text, (start, end) = self.text, self.in_shown_text(real)
        lead = text[max(start - _BEFORE, 0) : start]
        before = lead.rpartition("\n")[2].lstrip() if "\n" in lead or start <= _BEFORE else f"…{lead}"
        found = (
            text[start:end] if end - start <= _LONGEST_MATCH else f"{text[start : start + _LONGEST_MATCH]}…"
        )
        tail = text[end : end + _AFTER]
        after = tail.partition("\n")[0].rstrip() if "\n" in tail or len(tail) < _AFTER else f"{tail}…"
        return Excerpt(text=before + found + after, start=len(before), end=len(before) + len(found))


def _overlaps(span: Span, spans: list[Span]) -> bool:
    following = bisect_right(spans, span[0], key=lambda other: other[1])
    return following < len(spans) and spans[following][0] < span[1]


def _translated(span: Span, here: list[Span], there: list[Span]) -> Span:
    """An end that is inside a hidden part moves outwards, to take in the whole of it."""

    def position(offset: int, side: int) -> int:
        count = bisect_left(here, offset, key=lambda hidden: hidden[0])
        if count == 0:
            return offset
        past = offset - here[count - 1][1]
        return there[count - 1][side] if past < 0 else there[count - 1][1] + past

    return position(span[0], 0), position(span[1], 1)

"""How one response differs from another."""

import difflib
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.exact_json import Json, Location
from sendoff.model.locations import path_to
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange, Outcome, Verdict
from sendoff.model.wording import counted, cut_after, duration_text, size_text

MOST_CHANGES = 500
MOST_LINES = 2000

_LONGEST_VALUE = 300
_ABSENT = object()


class Change(Model):
    path: str
    """A JSONPath, or a header's name."""

    change: Literal["added", "removed", "changed"]
    before: str | None = None
    after: str | None = None


class Side(Model):
    history_id: str
    status: int | None
    duration_ms: float
    body_bytes: int


class ResponseComparison(Model):
    before: Side
    after: Side
    headers: list[Change]
    same_body: bool | None
    """Absent when too little of a body was kept to tell."""

    fields: list[Change] = []
    """When both bodies are JSON."""

    lines: list[str] = []
    """Otherwise, a unified diff."""

    notes: list[str] = []

    def as_diff(self) -> list[str]:
        """For reading. A line starts with `@` if it is a heading, and else with `-`, `+` or a space."""
        headers = [change.replace(path=f"header {change.path}") for change in self.headers]
        return [*_diff_lines(self.fields), *self.lines, *_diff_lines(headers)]

    def figures(self) -> list[tuple[str, str, str]]:
        """Each has its name, and what it was before and after."""
        before, after = self.before, self.after
        return [
            ("Status", str(before.status or "none"), str(after.status or "none")),
            ("Time", duration_text(before.duration_ms), duration_text(after.duration_ms)),
            ("Size", size_text(before.body_bytes), size_text(after.body_bytes)),
        ]

    def summary(self) -> str:
        if self.fields:
            return f"{counted(len(self.fields), 'field')} of the body changed."
        if self.same_body is None:
            return "No difference was found in what was kept of the bodies."
        return "The bodies are the same." if self.same_body else "The bodies differ."


class SendUnder(Model):
    environment: str | None
    history_id: str
    url: str
    status: int | None
    outcome: Outcome
    error: Problem | None


class ComparisonAcross(Model):
    """One request under two environments. In `comparison`, the left one is `before`."""

    name: str
    verdict: Verdict
    reason: str
    left: SendUnder
    right: SendUnder
    comparison: ResponseComparison | None
    """Absent when either had no response."""

    warnings: list[str]
    ref: Ref | None

    @property
    def exit_code(self) -> ExitCode:
        return self.verdict.exit_code


def _diff_lines(changes: list[Change]) -> Iterator[str]:
    for change in changes:
        yield f"@@ {change.path}"
        for mark, value in (("-", change.before), ("+", change.after)):
            if value is not None:
                yield from (f"{mark} {line}" for line in value.split("\n"))


def compare(before: Exchange, after: Exchange) -> ResponseComparison:
    notes: list[str] = []
    fields: list[Change] = []
    lines: list[str] = []
    states = {before.body_state, after.body_state}
    if "binary" in states:
        notes.append("History does not keep a body that is not text, so only the sizes are compared.")
    elif before.body != after.body:
        try:
            fields = _field_changes(before.body, after.body, notes)
        except (ValueError, RecursionError, ArithmeticError):
            lines = _line_changes(before.body, after.body, notes)
    if "cut" in states:
        notes.append("History kept only the start of a body, so the rest is not compared.")

    return ResponseComparison(
        before=_side(before),
        after=_side(after),
        headers=list(_header_changes(before, after)),
        same_body=False if fields or lines else _is_rest_the_same(before, after),
        fields=fields,
        lines=lines,
        notes=notes,
    )


def _is_rest_the_same(before: Exchange, after: Exchange) -> bool | None:
    if before.body_state == after.body_state == "complete":
        return True
    return None if before.body_bytes == after.body_bytes else False


def _side(exchange: Exchange) -> Side:
    return Side(
        history_id=exchange.history_id,
        status=exchange.status,
        duration_ms=exchange.timing.total_ms,
        body_bytes=exchange.body_bytes,
    )


def _header_changes(before: Exchange, after: Exchange) -> Iterator[Change]:
    old, new = _headers(before), _headers(after)
    for name in old | new:
        if old.get(name) != new.get(name):
            yield _change(name, old.get(name), new.get(name))


def _headers(exchange: Exchange) -> dict[str, str]:
    values = defaultdict[str, list[str]](list)
    for header in exchange.headers:
        values[header.name.lower()].append(header.value)
    return {name: "\n".join(repeats) for name, repeats in values.items()}


def _field_changes(before: str, after: str, notes: list[str]) -> list[Change]:
    found = _differences(exact_json.loads(before), exact_json.loads(after), ())
    changes = list(islice(found, MOST_CHANGES))
    if next(found, None):
        notes.append(f"Only the first {MOST_CHANGES} changed fields are listed.")
    return changes


def _differences(before: Json, after: Json, at: Location) -> Iterator[Change]:
    if isinstance(before, list) and isinstance(after, list):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    elif not (isinstance(before, dict) and isinstance(after, dict)):
        if (old := _written(before)) != (new := _written(after)):
            yield _change(_printable(path_to(at)), old, new)
        return
    for key in before | after:
        yield from _differences(before.get(key, _ABSENT), after.get(key, _ABSENT), (*at, key))


def _line_changes(before: str, after: str, notes: list[str]) -> list[str]:
    """difflib can take quadratic time, so it gets a bounded stretch from where the texts first differ."""
    old, new = before.split("\n"), after.split("\n")
    pairs = enumerate(zip(old, new, strict=False))
    first = next((index for index, (left, right) in pairs if left != right), min(len(old), len(new)))
    start = max(first - 2, 0)
    if max(len(old), len(new)) > start + MOST_LINES:
        notes.append(f"Only {MOST_LINES:,} lines are compared, from the first difference on.")

    old, new = old[start : start + MOST_LINES], new[start : start + MOST_LINES]
    lines = []
    for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(2):
        lines.append(f"@@ line {start + hunk[0][3] + 1}")
        for kind, old_from, old_to, new_from, new_to in hunk:
            lines += [(" " if kind == "equal" else "-") + line for line in old[old_from:old_to]]
            lines += ["+" + line for line in new[new_from:new_to] if kind != "equal"]
    return [cut_after(line, 4 * _LONGEST_VALUE) for line in lines]


def _written(value: Json) -> str | None:
    return None if value is _ABSENT else _printable(exact_json.dumps(value))


def _printable(text: str) -> str:
    """Half a surrogate pair is valid in JSON, and goes back to its escape."""
    return text.encode(errors="backslashreplace").decode()


def _change(path: str, before: str | None, after: str | None) -> Change:
    return Change(
        path=path,
        change="added" if before is None else "removed" if after is None else "changed",
        before=before and cut_after(before, _LONGEST_VALUE),
        after=after and cut_after(after, _LONGEST_VALUE),
    )

"""Changes as Markdown, for a pull request. Whatever a user typed stands in a code span, and so stays text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.versions import FieldChange, ItemChange
from sendoff.model.wording import counted
from sendoff.reports.markdown import code_span
from sendoff.safety.redaction import MASK

_LONGEST_VALUE = 80
_HEADINGS = {
    "environment": "Environments",
    "preset": "Presets",
    "test": "Tests",
    "monitor": "Monitors",
    "evaluation": "Evaluations",
    "workspace": "Workspace",
}


def as_markdown(changes: Sequence[ItemChange]) -> str:
    lines = [f"## {counted(len(changes), 'change')} to the workspace"]
    for heading, group in groupby(sorted(changes, key=_heading), key=_heading):
        lines += "", f"### {heading}", ""
        for change in group:
            lines += _item(change)
    return "\n".join(lines) + "\n"


def _heading(change: ItemChange) -> str:
    return (
        "Collections"
        if change.kind in ("collection", "folder", "request")
        else _HEADINGS.get(change.kind, "Other files")
    )


def _item(change: ItemChange) -> Iterator[str]:
    title = PATH_SEPARATOR.join(filter(None, (change.folder, change.name)))
    noun = change.kind if change.kind in ("collection", "folder", "request") else ""
    yield " ".join(filter(None, (f"- **{change.change.capitalize()}**", noun, code_span(title))))
    if change.change not in ("added", "removed"):
        if change.former_file:
            yield f"  - was in {code_span(change.former_file)}"
        yield from (f"  - {_field(field)}" for field in change.fields if field.field != "order")


def _field(field: FieldChange) -> str:
    values = [value for value in (field.before, field.after) if value is not None]
    told = f"{code_span(field.field)} {field.change}"
    if values and all(
        value not in ("", MASK) and "\n" not in value and len(value) <= _LONGEST_VALUE for value in values
    ):
        return f"{told}: {' → '.join(map(code_span, values))}"
    return told

"""Ordered name and value pairs: headers, parameters, form fields and variables."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer

from sendoff.model.base import Model, Text
from sendoff.model.exact_json import Json


class Entry(Model):
    name: Text
    value: Text = ""
    enabled: bool = True
    description: Text = ""


def as_rows(written: Json) -> Json:
    """The list form of entries that may have been written as a mapping."""
    if isinstance(written, Mapping):
        return [{"name": name, "value": value} for name, value in written.items()]
    return () if written is None else written


def _checked_rows(written: Json) -> Json:
    if isinstance(written, str | int | float):
        raise ValueError("Input should be a mapping of names to values, or a list of {name, value}")
    return as_rows(written)


def _shortest_form(entries: Iterable[Entry]) -> Json:
    """A mapping when that loses nothing, and a list otherwise."""
    rows = [entry.as_written() for entry in entries]
    mapping = {row["name"]: row.get("value", "") for row in rows}
    is_simple = len(mapping) == len(rows) and all(row.keys() <= {"name", "value"} for row in rows)
    return mapping if is_simple else rows


Entries = Annotated[
    tuple[Entry, ...],
    BeforeValidator(_checked_rows, json_schema_input_type=dict[str, str | float | bool | None] | list[Entry]),
    PlainSerializer(_shortest_form),
]


def entries_of(values: Mapping[str, str]) -> tuple[Entry, ...]:
    return tuple(Entry(name=name, value=value) for name, value in values.items())


def values_of(entries: Iterable[Entry]) -> dict[str, str]:
    """The enabled entries by name. Of two with one name, the later wins."""
    return {entry.name: entry.value for entry in entries if entry.enabled}


def with_values(entries: Iterable[Entry], values: Mapping[str, str]) -> tuple[Entry, ...]:
    """`entries` with these names set and enabled; new names go last."""
    kept = tuple(
        entry.replace(value=values[entry.name], enabled=True) if entry.name in values else entry
        for entry in entries
    )
    present = {entry.name for entry in kept}
    return kept + entries_of({name: value for name, value in values.items() if name not in present})

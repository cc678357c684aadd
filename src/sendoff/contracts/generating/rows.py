"""A dataset's rows, made from a schema, and the text of their file."""

import csv
import io
from dataclasses import dataclass, field
from typing import Literal

from sendoff.contracts.generating.shapes import Shapes
from sendoff.formats.imported import note_about
from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.openapi.model import Definition
from sendoff.openapi.references import References
from sendoff.openapi.schemas import type_of
from sendoff.openapi.validation import Deviation, Validators
from sendoff.openapi.variety import Variety
from sendoff.safety.names import CredentialNames

Format = Literal["csv", "json", "jsonl"]
Row = dict[str, Json]

_TRIES = 60
_TRIES_FOR_A_BETTER_ONE = 5
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


@dataclass
class Table:
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for row in self.rows for name in row))


def around(schema: Json) -> Definition:
    """A document of nothing but a JSON Schema, in which its `$ref`s can be followed."""
    return Definition("", "", "", "", (), (), (), (), (), {}, References(schema))


class RowMaker:
    def __init__(self, definition: Definition, schema: Json, seed: int, credentials: CredentialNames) -> None:
        shapes = Shapes(definition.references)
        is_list = type_of(flat := shapes.flat(schema)) == "array"
        self._schema = flat.get("items") if is_list else schema
        if not shapes.members(shapes.flat(self._schema)):
            hint = "A row is an object, and its properties are the columns."
            raise UsageError("invalid_schema", "The schema describes no object with properties.", hint)

        self._variety = Variety(definition.references, seed)
        self._validators = Validators(definition)
        self._credentials = credentials
        self._left_out: dict[str, None] = {}
        self._seen: set[str] = set()

    def table(self, count: int) -> Table:
        rows = [self._without_credentials(self._row()) for _ in range(count)]
        if not any(rows):
            hint = "A dataset is a tracked file, so fields that are named like a credential are left out."
            raise UsageError("invalid_schema", "The schema leaves no column to fill.", hint)
        notes = note_about("These are named like a credential, and were left out", self._left_out)
        if len(self._seen) < count:
            notes.append(f"The schema allows few rows, so only {len(self._seen):,} of them differ.")
        return Table(rows, notes)

    def _row(self) -> Row:
        """A valid one, and if that can be had, a new one with every column."""
        valid: list[Row] = []
        faults: list[Deviation] = []
        for attempt in range(_TRIES):
            row = self._variety.value(self._schema, is_full=attempt < _TRIES_FOR_A_BETTER_ONE)
            if found := self._validators.deviations(row, self._schema, "request"):
                faults = found
            elif isinstance(row, dict):
                valid.append(row)
                if exact_json.dumps(row) not in self._seen or len(valid) == _TRIES_FOR_A_BETTER_ONE:
                    break
        if not valid:
            message = (
                f"No valid row was found in {_TRIES} tries: {faults[0] if faults else 'it is no object'}."
            )
            raise UsageError("invalid_schema", message, "Loosen that rule, or give the field an enum.")
        self._seen.add(exact_json.dumps(valid[-1]))
        return valid[-1]

    def _without_credentials(self, value: Json) -> Json:
        if isinstance(value, list):
            return list(map(self._without_credentials, value))
        if not isinstance(value, dict):
            return value
        named = [name for name, it in value.items() if name in self._credentials and not isinstance(it, bool)]
        self._left_out |= dict.fromkeys(named)
        return {name: self._without_credentials(it) for name, it in value.items() if name not in named}


def file_of(table: Table, kind: Format) -> tuple[bytes, list[str]]:
    """Its content, and notes on what the format changed."""
    lines = list(map(exact_json.dumps, table.rows))
    if kind == "jsonl":
        return "".join(f"{line}\n" for line in lines).encode(), []
    if kind == "json":
        return ("[\n  " + ",\n  ".join(lines) + "\n]\n").encode(), []

    columns, output = table.columns, io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row.get(name)) for name in columns] for row in table.rows)
    guarded = (it for it in columns if _is_formula(it) or any(_is_formula(row.get(it)) for row in table.rows))
    about = "JSONL would keep these exact, but in CSV they get an apostrophe so as not to be formulas"
    return output.getvalue().encode(), note_about(about, guarded)


def _is_formula(value: Json) -> bool:
    return isinstance(value, str) and value.startswith(_STARTS_A_FORMULA)


def _cell(value: Json) -> Json:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value
    return f"'{value}" if _is_formula(value) else "" if value is None else exact_json.text_of(value)

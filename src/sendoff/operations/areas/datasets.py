"""The data that drives runs: list it, look into it, and add to it."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Annotated

from pydantic import Field

from sendoff.engine.checks.credential_shapes import masked_field
from sendoff.engine.checks.value import type_of
from sendoff.engine.datasets import Dataset, jsonl_file, open_dataset
from sendoff.engine.datasets.files import format_of, tables_in
from sendoff.engine.session import Session
from sendoff.engine.variables import TypedText
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import Problem, RefusedError, SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.operations.arguments import Arguments, Decoded, Name, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.safety.redaction import Redactor
from sendoff.workspace.datasets import FOLDER, is_data_file

__all__ = ["format_of"]  # the window asks for a query or a sheet by it


class DatasetFile(Model):
    path: str
    format: str
    size_bytes: int | None = None
    tables: list[str] | None = None
    """A database's tables, or a workbook's sheets."""

    problem: Problem | None = None


@operation(
    Effect.READS,
    example={},
    usage=Usage(
        title="List datasets",
        when="to find a file to pass to run_collection as data.",
        when_not="to see columns and rows; use read_dataset.",
        keywords="data files csv json jsonl xlsx excel sqlite iterations",
    ),
)
async def list_datasets(context: Context, arguments: Paged) -> Page[DatasetFile]:
    """Lists the data files in datasets/, with the tables of each database and the sheets of each workbook."""
    return Page[DatasetFile](items=await asyncio.to_thread(lambda: list(_files(context.session))))


def _files(session: Session) -> Iterator[DatasetFile]:
    root = session.workspace.root
    for path in sorted(session.confine(FOLDER).rglob("*")):
        kind = format_of(path)
        if kind is None or not is_data_file(path):
            continue

        name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
        try:
            tables = tables_in(session.confine(name), session.limits)
            yield DatasetFile(path=name, format=kind, size_bytes=path.stat().st_size, tables=tables)
        except SendoffError as error:
            yield DatasetFile(path=name, format=kind, problem=error.problem)


class ReadDataset(Paged):
    path: Name = Field(
        description="A data file in the workspace, or env:NAME for a variable that holds a database's URL."
    )
    query: str = Field(default="", description="For a database, one SELECT. For a workbook, a sheet's name.")
    limit: int = Field(default=20, ge=1, le=500, description="The most rows to return.")


class ReadDatasetFile(ReadDataset):
    """Its `path` is a person's own choice, and may be anywhere."""


class Column(Model):
    name: str
    kinds: list[str]
    """The JSON types that scripts get for its cells."""


class DatasetRows(Page[dict[str, str]]):
    columns: list[Column]
    warnings: list[str] | None = None
    """About rows that may not be data, such as a total."""


@operation(
    Effect.READS,
    example={"path": "datasets/orders.jsonl", "limit": 5},
    usage=Usage(
        title="Read a dataset",
        when="to learn which {{variables}} a run with this data can use, or to try a query.",
        when_not="to run with it; pass it to run_collection as data.",
        keywords="data rows columns csv xlsx excel sql sqlite postgresql mysql database query",
    ),
)
async def read_dataset(context: Context, arguments: ReadDataset) -> DatasetRows:
    """Gives a dataset's columns with their kinds of value, its number of rows, and a page of them as text.

    Cells that look like credentials are masked.
    """
    return await asyncio.to_thread(_read, context, arguments.path, arguments)


@operation(Effect.READS | Effect.PERSON_ONLY, example={"path": "datasets/orders.jsonl"})
async def read_dataset_file(context: Context, arguments: ReadDatasetFile) -> DatasetRows:
    """As `read_dataset`, for a file that a person chose: in the current folder, or else in the workspace."""
    path = Path(arguments.path)
    in_workspace = context.workspace.root / path
    source = in_workspace if in_workspace.exists() and not path.exists() else path
    return await asyncio.to_thread(_read, context, source, arguments)


def _read(context: Context, source: str | Path, arguments: ReadDataset) -> DatasetRows:
    dataset = open_dataset(context.session, source, arguments.query, context.caller.network)
    redactor, end = context.session.redactor, arguments.position + arguments.limit

    # In a file without a line of names, the first row's cells are taken for them.
    names = {column: masked_field("", column, redactor) for column in dataset.columns}
    return DatasetRows(
        columns=[
            Column(name=names[column], kinds=sorted(kinds)) for column, kinds in _kinds(dataset).items()
        ],
        items=[
            {names[column]: masked_field(column, str(cell), redactor) for column, cell in row.items()}
            for row in islice(dataset, arguments.position, end)
        ],
        warnings=dataset.warnings or None,
        total=len(dataset),
        next_cursor=arguments.cursor_after(len(dataset)),
    )


def _kinds(dataset: Dataset) -> dict[str, set[str]]:
    kinds: dict[str, set[str]] = {column: set() for column in dataset.columns}
    for row in dataset:
        for column, cell in row.items():
            kinds[column].add(type_of(cell.data if isinstance(cell, TypedText) else cell))
    return kinds


class AddDatasetRow(Arguments):
    path: Name = Field(description="A .jsonl file in datasets/. It is made if it is missing.")
    row: Annotated[dict[str, Json], Decoded] = Field(min_length=1, description="The values, by column.")


class RowAdded(Model):
    path: str
    total: int


@operation(
    Effect.WRITES,
    example={"path": "datasets/orders.jsonl", "row": {"sku": "A-1", "quantity": 3}},
    usage=Usage(
        title="Add a row to a dataset",
        when="to keep a case, such as an input that showed a fault, for every later run.",
        when_not="for a credential, which is refused: a dataset is a tracked file.",
        keywords="data append record case jsonl",
    ),
)
async def add_dataset_row(context: Context, arguments: AddDatasetRow) -> RowAdded:
    """Adds one row at the end of a JSONL file in datasets/."""
    session = context.session
    is_bare_name = len(PurePosixPath(arguments.path).parts) == 1
    name = f"{FOLDER}/{arguments.path}" if is_bare_name else arguments.path
    path = session.confine(name)
    if format_of(path) != "jsonl" or not path.is_relative_to(session.confine(FOLDER)):
        message = f'Rows are only added to a .jsonl file in {FOLDER}/, and "{arguments.path}" is not one.'
        raise UsageError("invalid_arguments", message, f"Give a path such as {FOLDER}/cases.jsonl.")
    _refuse_credentials(arguments.row, session.redactor)

    with context.workspace.store.lock():
        return RowAdded(path=name, total=jsonl_file.append(path, arguments.row, session.limits))


def _refuse_credentials(row: dict[str, Json], redactor: Redactor) -> None:
    for column, value in row.items():
        text = exact_json.dumps({column: value})
        if masked_field("", text, redactor) != text:
            message = f'"{masked_field("", column, redactor)}" looks like a credential, so no row was added.'
            hint = (
                "Leave it out, and use a secret in the request. A person saves one with `sendoff secret set`."
            )
            raise RefusedError("secret_refused", message, hint)

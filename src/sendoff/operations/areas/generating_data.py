"""Datasets from a schema."""

import asyncio
import posixpath
from typing import Annotated, cast, get_args

from pydantic import AliasChoices, Field

from sendoff.contracts.generating.landing import Landing
from sendoff.contracts.generating.rows import Format, RowMaker, Table, around, file_of
from sendoff.contracts.generating.words import words_of
from sendoff.formats.openapi.bodies import preferred
from sendoff.model.base import as_data
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.openapi.loose import mapping, text
from sendoff.openapi.model import Definition
from sendoff.operations.arguments import AnyText, Decoded
from sendoff.operations.definition import Context, Usage, operation
from sendoff.operations.generating import GENERATES, Generated, Generates, land
from sendoff.workspace import disk
from sendoff.workspace.datasets import FOLDER
from sendoff.workspace.files import read_data
from sendoff.workspace.naming import slug

_ROWS_SHOWN = 3


class GenerateDataset(Generates):
    endpoint: AnyText = Field(default="", description="The rows are its request bodies.")
    json_schema: Annotated[dict[str, Json] | None, Decoded] = Field(
        default=None, alias="schema", description="Instead: a JSON Schema of a row."
    )
    schema_file: AnyText = Field(default="", description="Instead: a workspace file that holds one.")
    path: AnyText = Field(default="", description="Under datasets/, ending in .jsonl, .json or .csv.")
    rows: int = Field(
        default=20, ge=1, le=10_000, validation_alias=AliasChoices("rows", "count"), description="How many."
    )
    seed: int = Field(default=1, ge=0, description="The same seed gives the same rows.")

    def described(self, context: Context) -> tuple[Definition, Json, str]:
        """The schema, after the document that it is in, and then a name for the file."""
        if [bool(self.endpoint), self.json_schema is not None, bool(self.schema_file)].count(True) != 1:
            hint = "An endpoint goes by its operationId, or such as POST /orders."
            raise UsageError(
                "invalid_arguments", "Give one of an endpoint, a schema and a schema file.", hint
            )
        if self.endpoint:
            api = self.api(context)
            endpoint = api.endpoint(self.endpoint)
            if (body := preferred(endpoint.bodies)) is None:
                raise UsageError("invalid_arguments", f"{endpoint.key} takes no body.", "Name one that does.")
            return api.definition, body.schema, " ".join(words_of(endpoint.short_id)) or endpoint.key

        schema, session = self.json_schema, context.session
        if self.schema_file:
            content = disk.read_bytes(session.confine(self.schema_file), session.limits)
            schema = as_data(read_data(content, self.schema_file, session.limits))
        stem = posixpath.basename(self.schema_file).partition(".")[0]
        return around(schema), schema, stem or text(mapping(schema).get("title")) or "rows"

    def location(self, name: str) -> tuple[str, Format]:
        path = posixpath.normpath(self.path.strip().replace("\\", "/") or slug(name)).removeprefix(
            f"{FOLDER}/"
        )
        stem, extension = posixpath.splitext(path)
        kind = extension.lower().removeprefix(".") or "jsonl"
        is_astray = any(not part or part.startswith(".") or "\0" in part for part in path.split("/"))
        if is_astray or kind not in get_args(Format):
            hint = f"Give a path under {FOLDER}/ that ends in .jsonl, .json or .csv."
            raise UsageError("path_refused", f'"{self.path}" is no place for a generated dataset.', hint)
        return f"{FOLDER}/{stem}{extension or '.jsonl'}", cast("Format", kind)


class GeneratedDataset(Generated):
    columns: list[str]
    first_rows: list[dict[str, Json]]


@operation(
    GENERATES,
    usage=Usage(
        title="Generate a dataset",
        when="a run needs rows of made-up, valid test data.",
        when_not="for one row of your own; use add_dataset_row.",
        keywords="fake random sample synthetic seeded data rows records json schema body faker csv",
    ),
    example={"spec": "Shop", "endpoint": "createOrder", "rows": 5},
)
async def generate_dataset(context: Context, arguments: GenerateDataset) -> GeneratedDataset:
    """Writes varied rows that fit a JSON Schema or an endpoint's request body into datasets/."""
    landing, table = await asyncio.to_thread(_prepare, context, arguments)
    report = await land(context, "generate_dataset", arguments, landing, table.notes)
    return GeneratedDataset(**dict(report), columns=table.columns, first_rows=table.rows[:_ROWS_SHOWN])


def _prepare(context: Context, arguments: GenerateDataset) -> tuple[Landing, Table]:
    definition, schema, name = arguments.described(context)
    location, kind = arguments.location(name)
    table = RowMaker(definition, schema, arguments.seed, context.session.redactor.names).table(arguments.rows)
    content, notes = file_of(table, kind)
    table.notes += notes

    landing = Landing(arguments.overwrite)
    landing.add(context.session, Ref(kind="dataset", path=location), content, rows=len(table.rows))
    return landing, table

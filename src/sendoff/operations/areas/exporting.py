"""Taking a collection, a run or history out in another tool's format."""

from typing import Annotated, Literal

from pydantic import Field

from sendoff.formats.exporting import FORMATS, Exported, export, format_for, format_named
from sendoff.formats.gathering import gather
from sendoff.formats.har.recording import har_of_entries, har_of_run
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.operations.arguments import AnyText, Arguments, CollectionName, Decoded, Name
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.export_outputs import ExportReport, ReadsText, ToAnywhere, ToTextOrWorkspace, as_text
from sendoff.reports.reporters import REPORTERS, rendered, reporter_for, stored_report

_WRITES_FILES = Effect.WRITES | Effect.DESTROYS
_FOR_A_PERSON = _WRITES_FILES | PERSON_UNMASKED


class OfferedFormat(Model):
    name: str
    title: str
    summary: str


OFFERED_FORMATS = [OfferedFormat(name=it.name, title=it.title, summary=it.summary) for it in FORMATS]


class NamesPlace(Arguments):
    collection: CollectionName
    folder: AnyText = Field(default="", description="Only this folder, by name, id or path.")
    environments: Annotated[list[Name], Decoded] = Field(default=[], description="Environments to include.")

    def export_as(self, context: Context, format_name: str) -> Exported:
        chosen, workspace = format_named(format_name), context.workspace
        node = workspace.collections.find(self.collection)
        if self.folder:
            node = node.find(self.folder, "folder")
        environments = {it.id: it for it in map(workspace.environments.find, self.environments)}
        with_values = not context.caller.is_agent
        return export(
            gather(context.session, node, list(environments.values()), with_values=with_values), chosen
        )


class ExportCollection(ToTextOrWorkspace, NamesPlace):
    format: AnyText = Field(
        default="",
        description=f"{', '.join(it.name for it in FORMATS)}. By default as output ends, or postman.",
    )

    def exported(self, context: Context) -> Exported:
        return self.export_as(context, self.format or format_for(self.output))


def _replaced_by_tool(
    context: Context, arguments: "ExportCollection | ExportHar | ExportRunReport"
) -> str | None:
    return arguments.loss(context, arguments.exported(context)) if arguments.output else None


@operation(
    _WRITES_FILES,
    consent=_replaced_by_tool,
    usage=Usage(
        title="Export a collection",
        when="the user wants it in Postman, Newman or Bruno, as HAR, or as documentation to publish.",
        when_not="for one request as code; use request_snippet. For what was sent, use export_har.",
        keywords="convert share download hand over leave html markdown page file",
    ),
    example={"collection": "Shop", "format": "postman", "environments": ["Local"], "output": "exports/"},
)
async def export_collection(context: Context, arguments: ExportCollection) -> ExportReport:
    """Exports a collection or a folder for another tool, as text or to files in the workspace.

    It holds no secret, and for an agent no variable's value. notes lists what did not carry over.
    """
    return arguments.deliver(context, arguments.exported(context))


class CollectionOpenapi(ReadsText, NamesPlace):
    as_json: bool = Field(default=False, description="JSON instead of YAML.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Describe a collection as OpenAPI",
        when="an API has saved requests but no definition, or to see its paths, schemas and auth at once.",
        when_not="to write the document to a file; use export_collection.",
        keywords="swagger spec generate derive contract yaml schema",
    ),
    example={"collection": "Shop"},
)
async def collection_openapi(context: Context, arguments: CollectionOpenapi) -> ExportReport:
    """Gives an OpenAPI 3.1 document that describes a collection's requests, examples and auth."""
    exported = arguments.export_as(context, "openapi-json" if arguments.as_json else "openapi")
    return as_text(context, exported, arguments.offset)


class NamesSends(Arguments):
    run_id: AnyText = Field(default="", description='A runId, or "last" for the newest run.')
    history_ids: Annotated[list[Name], Decoded] = Field(default=[], description='historyIds, or "last".')

    def exported(self, context: Context) -> Exported:
        if bool(self.run_id) == bool(self.history_ids):
            raise UsageError(
                "invalid_arguments", "Name either a run or entries of history.", '"last" is the newest.'
            )
        session = context.session
        return har_of_run(session, self.run_id) if self.run_id else har_of_entries(session, self.history_ids)


class ExportHar(ToTextOrWorkspace, NamesSends):
    pass


@operation(
    _WRITES_FILES,
    consent=_replaced_by_tool,
    usage=Usage(
        title="Save what was sent as HAR",
        when="a run or some sends should be opened in a browser's tools, or attached to a bug report.",
        when_not="to read a response; use read_response. For saved requests, use export_collection.",
        keywords="http archive traffic waterfall devtools",
    ),
    example={"history_ids": ["last"], "output": "exports/last.har"},
)
async def export_har(context: Context, arguments: ExportHar) -> ExportReport:
    """Gives a run, or entries of history, as HAR 1.2 with timings, masked: as text, or in a file."""
    return arguments.deliver(context, arguments.exported(context))


class ExportRunReport(ToTextOrWorkspace):
    run_id: Name = Field(default="last", description='A runId, or "last" for the newest run.')
    format: Literal["junit", "json", "markdown", "html"] | None = Field(
        default=None, description="By default as output ends, or junit."
    )

    def exported(self, context: Context) -> Exported:
        reporter = REPORTERS[self.format] if self.format else reporter_for(self.output) or REPORTERS["junit"]
        report = stored_report(context.session, context.workspace.runs.get(self.run_id))
        text = "".join(rendered(reporter, report))
        return Exported({f"report{reporter.suffix}": text.encode(errors="backslashreplace")})


@operation(
    _WRITES_FILES,
    consent=_replaced_by_tool,
    usage=Usage(
        title="Write a run's report",
        when="CI, a pull request or a reader needs a run as JUnit XML, Markdown, HTML or JSON.",
        when_not="to see how a run went; use get_run. For a pipeline, use ci_config.",
        keywords="junit xml artifact",
    ),
    example={"format": "junit", "output": "build/reports/junit.xml"},
)
async def export_report(context: Context, arguments: ExportRunReport) -> ExportReport:
    """Gives a stored run's report, masked: as text, or in a file."""
    return arguments.deliver(context, arguments.exported(context))


class SaveExport(ToAnywhere, NamesPlace):
    format: str = ""

    def exported(self, context: Context) -> Exported:
        return self.export_as(context, self.format or format_for(self.output))


class SaveHar(ToAnywhere, NamesSends):
    pass


def _replaced(context: Context, arguments: SaveExport | SaveHar) -> str | None:
    return arguments.loss(context, arguments.exported(context)) if arguments.may_replace else None


@operation(_FOR_A_PERSON, consent=_replaced, example={"collection": "Shop", "output": "shop.html"})
async def save_export(context: Context, arguments: SaveExport) -> ExportReport:
    """As `export_collection`, but to any place. It is not masked again, which could break a script."""
    return arguments.deliver(context, arguments.exported(context))


@operation(_FOR_A_PERSON, consent=_replaced, example={"history_ids": ["last"], "output": "last.har"})
async def save_har(context: Context, arguments: SaveHar) -> ExportReport:
    """As `export_har`, but to any place."""
    return arguments.deliver(context, arguments.exported(context))

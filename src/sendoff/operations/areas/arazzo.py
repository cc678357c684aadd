"""Arazzo workflows, in and out."""

import os
import posixpath
from pathlib import Path
from urllib.parse import unquote, urljoin

from pydantic import Field

from sendoff.contracts.apis import find_api
from sendoff.contracts.arazzo.documents import Source, read_arazzo
from sendoff.contracts.arazzo.importing import ArazzoPlan, land, plan_arazzo
from sendoff.contracts.arazzo.sources import Sources
from sendoff.contracts.arazzo.writing import ArazzoWriter
from sendoff.formats.exporting import Exported
from sendoff.formats.openapi.reading import document_text
from sendoff.formats.source import ImportSource
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.targets import is_web_address
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import AnyText, Arguments, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.export_outputs import ExportReport, ToAnywhere
from sendoff.operations.flow_arguments import FILE_OR_PATH, FlowPath
from sendoff.operations.import_sources import NamesSource, chosen_source, linked_source, read_whole
from sendoff.operations.request_views import PlaceholderNote
from sendoff.workspace.disk import with_home

_EXAMPLE = """\
arazzo: 1.0.1
sourceDescriptions: [{name: shop, url: specs/shop.yaml}]
workflows: [{workflowId: up, steps: [{stepId: ask, operationId: getHealth}]}]
"""


class ImportChoices(Arguments):
    fetch_sources: bool = Field(
        default=False, description="Download OpenAPI sources that the workspace lacks."
    )
    dry_run: bool = Field(default=False, description="Only report what it would add.")


class ImportedFlow(Model):
    path: str
    name: str
    steps: int
    requests: int
    ref: Ref


class ArazzoImported(Model):
    files: list[ImportedFlow]
    specs: list[str]
    """The documents that came with it."""

    notes: list[str]
    placeholders: list[PlaceholderNote]
    written: bool


class ImportArazzo(ImportChoices, NamesSource):
    pass


@operation(
    Effect.WRITES | Effect.SENDS | Effect.ASKS,
    usage=Usage(
        title="Import Arazzo workflows",
        when="workflows are described in an Arazzo 1.0 document.",
        when_not="for an OpenAPI document or a collection; use import_definition.",
        keywords="arazzo workflow sequence convert load flows",
    ),
    example={"text": _EXAMPLE},
)
async def import_arazzo(context: Context, arguments: ImportArazzo) -> ArazzoImported:
    """Makes a flow under tests/arazzo/ of each workflow. It replaces nothing; notes says what was lost."""
    return await _import(context, await arguments.source(context), arguments.path, arguments)


class ImportArazzoFile(ImportChoices):
    source: str
    """A URL, or a file anywhere on this machine."""


@operation(Effect.WRITES | Effect.SENDS | Effect.PERSON_ONLY, example={"source": "up.arazzo.yaml"})
async def import_arazzo_file(context: Context, arguments: ImportArazzoFile) -> ArazzoImported:
    """As `import_arazzo`. The OpenAPI documents that lie beside it come along."""
    path, root = Path(arguments.source).resolve(), context.workspace.root
    beside = path.relative_to(root).as_posix() if path.is_relative_to(root) else ""
    return await _import(context, await chosen_source(context, arguments.source), beside, arguments)


async def _import(
    context: Context, given: ImportSource, beside: str, choices: ImportChoices
) -> ArazzoImported:
    document = read_arazzo(given)
    sources, failures = Sources(context.session, document, beside), []
    for source in sources.missing:
        try:
            if found := await _outside(context, given, source, may_fetch=choices.fetch_sources):
                sources.add(source, await read_whole(context, found))
        except SendoffError as error:
            failures.append(f'The source "{source.name}" could not be read. {error}')

    def carry_out(within: Context) -> ArazzoImported:
        with within.workspace.store.lock():
            plan = plan_arazzo(within.session, document, sources)
            if not choices.dry_run:
                land(within.session, plan)
        return _report(plan, failures, written=not choices.dry_run)

    if choices.dry_run:
        return carry_out(context)
    return await write_once_approved(context, Writing(action="import from Arazzo"), carry_out)


async def _outside(
    context: Context, given: ImportSource, source: Source, *, may_fetch: bool
) -> ImportSource | None:
    url = urljoin(given.url, source.url)
    if is_web_address(url):
        return await linked_source(context, url) if may_fetch else None
    return given.file(posixpath.normpath(unquote(source.url)))


def _report(plan: ArazzoPlan, failures: list[str], *, written: bool) -> ArazzoImported:
    files = [
        ImportedFlow(
            path=location,
            name=flow.name,
            steps=len(flow.tests),
            requests=sum(step.sends for step in flow.tests),
            ref=Ref(kind="test", path=location),
        )
        for location, flow in plan.flows.items()
    ]
    return ArazzoImported(
        files=files,
        specs=list(plan.documents),
        notes=failures + plan.notes,
        placeholders=PlaceholderNote.all_of(plan.placeholders),
        written=written,
    )


class NamesFlowAndSpec(Arguments):
    file: FlowPath = Field(validation_alias=FILE_OR_PATH)
    spec: AnyText = Field(default="", description="A provider or a document. By default those that fit best.")

    def written(self, context: Context, folder: str) -> tuple[Json, list[str]]:
        api = find_api(context.session, self.spec) if self.spec else None
        writer = ArazzoWriter(context.session, context.workspace.tests.find(self.file).location, api)
        return writer.document(folder).as_written(), writer.notes


class ExportArazzo(Sized, NamesFlowAndSpec):
    pass


class ArazzoExported(Model):
    text: str
    document: dict[str, Json]
    notes: list[str]


@operation(
    Effect.READS,
    usage=Usage(
        title="Export a flow as Arazzo",
        when="another tool should run or document a flow.",
        when_not="to run it in CI; use ci_config.",
        keywords="arazzo workflow standard convert share",
    ),
    example={"file": "order-round-trip.yaml"},
)
async def export_arazzo(context: Context, arguments: ExportArazzo) -> ArazzoExported:
    """Gives a flow as an Arazzo 1.0 document for the workspace's top folder, and notes on what was lost."""
    document, notes = arguments.written(context, "")
    return ArazzoExported(text=document_text(document, as_json=False), document=document, notes=notes)


class SaveArazzo(ToAnywhere, NamesFlowAndSpec):
    def exported(self, context: Context) -> Exported:
        target = (self.within / with_home(self.output)).resolve()
        folder = target if not self.output or target.is_dir() else target.parent
        root = context.workspace.root
        document, notes = self.written(context, Path(os.path.relpath(folder, root)).as_posix())
        name = f"{document['workflows'][0]['workflowId']}.arazzo.yaml"
        text = document_text(document, as_json=self.output.lower().endswith(".json"))
        return Exported({name: context.session.redactor.values(text).encode()}, notes)


def _what_is_replaced(context: Context, arguments: SaveArazzo) -> str | None:
    return arguments.loss(context, arguments.exported(context)) if arguments.may_replace else None


@operation(
    Effect.WRITES | Effect.PERSON_ONLY, consent=_what_is_replaced, example={"file": "order-round-trip.yaml"}
)
async def save_arazzo(context: Context, arguments: SaveArazzo) -> ExportReport:
    """As `export_arazzo`, to a file anywhere."""
    return arguments.deliver(context, arguments.exported(context))

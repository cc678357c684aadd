"""Importing other tools' files, and taking an import back."""

from collections.abc import Iterator

from pydantic import Field

from sendoff.contracts.reviewing.baselines import Baselines
from sendoff.formats.imported import Imported
from sendoff.formats.installing import install
from sendoff.formats.planning import ImportPlan, plan_import
from sendoff.formats.receipts import find_receipt
from sendoff.formats.undoing import still_there, undo
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.tree import Branch
from sendoff.model.wording import counted
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import Confirmable, Name
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.import_sources import ChoosesSource, NamesSource
from sendoff.operations.request_views import PlaceholderNote
from sendoff.workspace.deleting import record_of

_EXAMPLE = '{"info": {"name": "Status"}, "item": [{"name": "Ping", "request": "{{baseUrl}}/health"}]}'


class OutlineRow(Model):
    depth: int
    name: str
    method: str | None = None
    """Absent for a collection or a folder."""

    url: str | None = None


class ImportReport(Model):
    format: str
    collections: list[str]
    environments: list[str]
    requests: int
    notes: list[str]
    placeholders: list[PlaceholderNote]
    specs: list[str]
    """Where its OpenAPI documents are kept."""

    refs: list[Ref] = []
    import_id: str | None = None
    """What `undo_import` takes. A dry run has none, and has an outline instead."""

    outline: list[OutlineRow] | None = None


class ImportDefinition(NamesSource):
    dry_run: bool = Field(default=False, description="Only report what it would add.")


@operation(
    Effect.WRITES | Effect.SENDS | Effect.ASKS,
    usage=Usage(
        title="Import requests",
        when="the requests already exist in another tool or an API definition.",
        when_not="for a single request; use save_request. For a newer document, use update_definition.",
        keywords="load bring migrate convert file link swagger spec export dotenv",
    ),
    example={"text": _EXAMPLE},
)
async def import_definition(context: Context, arguments: ImportDefinition) -> ImportReport:
    """Imports OpenAPI, Postman, Insomnia, Bruno, Hoppscotch, HAR, .http, a GraphQL schema or .env text.
    It overwrites nothing; credentials become placeholders, and notes lists what did not carry over.
    """
    imported = await arguments.read(context)
    if arguments.dry_run:
        return _preview(context, imported)
    return await install_once_approved(context, imported)


async def install_once_approved(context: Context, imported: Imported) -> ImportReport:
    return await write_once_approved(
        context,
        Writing(action=f"import from {imported.format}"),
        lambda within: _install(within, imported, keep_values=False),
    )


class ImportFile(ChoosesSource):
    dry_run: bool = False


@operation(
    Effect.WRITES | Effect.SENDS | Effect.PERSON_ONLY, example={"source": "status.postman_collection.json"}
)
async def import_file(context: Context, arguments: ImportFile) -> ImportReport:
    """As `import_definition`, but the credentials that it finds are saved in the keyring."""
    imported = await arguments.read(context)
    return _preview(context, imported) if arguments.dry_run else install_with_values(context, imported)


def install_with_values(context: Context, imported: Imported) -> ImportReport:
    return _install(context, imported, keep_values=True)


def _preview(context: Context, imported: Imported) -> ImportReport:
    plan = plan_import(context.session, imported)
    return _report_of(plan).replace(outline=[row for branch in plan.collections for row in _rows(branch, 0)])


def _install(context: Context, imported: Imported, *, keep_values: bool) -> ImportReport:
    with context.workspace.store.lock():
        plan = plan_import(context.session, imported)
        installed = install(context.session, context.caller, plan, keep_values=keep_values)
    for location, content in plan.specs.items():
        Baselines(context.session).keep(location, {location: content}, is_reviewed=False)
    receipt = installed.receipt
    return _report_of(plan).replace(
        notes=plan.notes + installed.notes, refs=receipt.refs, import_id=receipt.import_id
    )


def _report_of(plan: ImportPlan) -> ImportReport:
    taken_out = [secret for it in plan.environments for secret in it.secrets] + plan.secrets
    wanted = [PlaceholderNote(name=it.name, found_in=it.purpose) for it in plan.wanted]
    return ImportReport(
        format=plan.format,
        collections=[branch.folder.name for branch in plan.collections],
        environments=[it.environment.name for it in plan.environments],
        requests=sum(1 for branch in plan.collections for _ in branch.steps()),
        notes=plan.notes,
        placeholders=[*PlaceholderNote.all_of(taken_out), *wanted],
        specs=list(plan.specs),
    )


def _rows(branch: Branch, depth: int) -> Iterator[OutlineRow]:
    yield OutlineRow(depth=depth, name=branch.folder.name)
    for child in branch.children:
        if isinstance(child, Branch):
            yield from _rows(child, depth + 1)
        else:
            request = child.request
            yield OutlineRow(depth=depth + 1, name=request.name, method=request.label, url=request.address)


class UndoImport(Confirmable):
    import_id: Name = Field(default="last", description="The importId. By default the newest import.")


class ImportUndone(Model):
    deleted: list[str]
    """The names of what is now in the trash."""

    refs: list[Ref]
    notes: list[str]


def _what_goes(context: Context, arguments: UndoImport) -> str:
    receipt = find_receipt(context.workspace, arguments.import_id)
    names = [f'"{record_of(item).name}"' for item in still_there(context.workspace, receipt)]
    losses = {
        f"move {', '.join(names)} to the trash": names,
        f"delete {', '.join(receipt.specs)}": receipt.specs,
        f"remove {counted(len(receipt.variables), 'workspace variable')}": receipt.variables,
        f"remove {counted(len(receipt.secrets), 'secret')}": receipt.secrets,
    }
    return " and ".join(loss for loss, things in losses.items() if things) or "forget that import"


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_what_goes,
    usage=Usage(
        title="Undo an import",
        when="the wrong file was imported.",
        when_not="to delete one collection; use delete_item.",
        keywords="revert roll back remove mistake",
    ),
    example={"confirm": True},
)
async def undo_import(context: Context, arguments: UndoImport) -> ImportUndone:
    """Takes back all that one of the last 20 imports added. Its items go to the trash."""
    receipt = find_receipt(context.workspace, arguments.import_id)
    undone = undo(context.session, context.caller, receipt)
    return ImportUndone(deleted=[it.name for it in undone.deleted], refs=receipt.refs, notes=undone.notes)

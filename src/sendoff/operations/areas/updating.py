"""Bringing a collection up to a newer version of its OpenAPI document."""

from pydantic import Field

from sendoff.contracts.reviewing.baselines import Baselines
from sendoff.formats.imported import Imported
from sendoff.formats.openapi.applying import apply_update
from sendoff.formats.openapi.updating import UpdatePlan, plan_update
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import CollectionName, Confirmable
from sendoff.operations.consent import obtain_consent
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.import_sources import ChoosesSource, NamesSource

_UPDATES = Effect.WRITES | Effect.SENDS | Effect.DESTROYS | Effect.ASKS
_EXAMPLE = '{"openapi": "3.1.0", "info": {"title": "Inventory"}, "paths": {"/stock": {"get": {}}}}'


class _Update(Confirmable):
    collection: CollectionName
    dry_run: bool = Field(default=False, description="Only report what would change.")


class UpdateDefinition(NamesSource, _Update):
    pass


class UpdateFromFile(ChoosesSource, _Update):
    pass


class UpdateReport(Model):
    collection: str
    spec: str
    is_applied: bool = False
    added: list[str]
    changed: list[str]
    removed: list[str]
    """They go to the trash. One that a person had changed stays, with a note."""

    notes: list[str]
    ref: Ref


@operation(
    _UPDATES,
    usage=Usage(
        title="Update from a newer document",
        when="a collection was imported from OpenAPI, and the document has changed since.",
        when_not="for a first import; use import_definition.",
        keywords="swagger spec sync refresh reimport merge version",
    ),
    example={"collection": "Inventory", "text": _EXAMPLE, "confirm": True},
)
async def update_definition(context: Context, arguments: UpdateDefinition) -> UpdateReport:
    """Merges a newer OpenAPI document into the collection made from it, and keeps the user's edits."""
    return await _update(context, arguments, await arguments.read(context), keep_values=False)


@operation(
    _UPDATES | Effect.PERSON_ONLY, example={"collection": "Inventory", "text": _EXAMPLE, "confirm": True}
)
async def update_from_file(context: Context, arguments: UpdateFromFile) -> UpdateReport:
    """As `update_definition`, from anywhere on this machine, and with credentials saved in the keyring."""
    return await _update(context, arguments, await arguments.read(context), keep_values=True)


async def _update(
    context: Context, arguments: _Update, newer: Imported, *, keep_values: bool
) -> UpdateReport:
    def plan(within: Context) -> UpdatePlan:
        return plan_update(within.session, within.workspace.collections.find(arguments.collection), newer)

    def apply(within: Context) -> UpdateReport:
        with within.workspace.store.lock():
            planned = plan(within)
            Baselines(within.session).begin(planned.folder.spec)
            notes = apply_update(within.session, planned, keep_values=keep_values)
        return _report_of(planned).replace(is_applied=True, notes=planned.notes + notes)

    preview = _report_of(plan(context))
    if arguments.dry_run:
        return preview

    added = counted(len(preview.added), "request")
    would_do = (
        f'replace {preview.spec}, and in "{preview.collection}" add {added}, '
        f"change {len(preview.changed)} and delete {len(preview.removed)}"
    )
    if not context.caller.is_supervised:
        await obtain_consent(context, "update_definition", would_do, arguments, lambda: preview)
    return await write_once_approved(
        context, Writing(action=would_do, lacks_consent=not arguments.confirm), apply
    )


def _report_of(plan: UpdatePlan) -> UpdateReport:
    return UpdateReport(
        collection=plan.collection.name,
        spec=plan.folder.spec,
        added=[placed.leaf.request.name for placed in plan.added],
        changed=[revised.node.name for revised in plan.revised],
        removed=[node.name for node in plan.removed],
        notes=plan.notes,
        ref=plan.collection.ref,
    )

"""Deleting, and what was recently deleted."""

from functools import partial

from pydantic import Field

from sendoff.engine.production import keep_production_guarded
from sendoff.model.base import Model
from sendoff.model.errors import RefusedError
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.model.wording import counted
from sendoff.operations.arguments import Arguments, CollectionName, Confirmable, Name, Paged
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.item_refs import ItemRef, ref_of
from sendoff.operations.paging import Page
from sendoff.operations.request_views import RequestSummary
from sendoff.workspace import deleting
from sendoff.workspace.deleting import Deletable
from sendoff.workspace.environments import EnvironmentFile
from sendoff.workspace.outline import Node
from sendoff.workspace.trash import Deleted

_FOR_THE_APP = Effect.WRITES | PERSON_UNMASKED


class DeleteRequest(Confirmable):
    collection: CollectionName
    request: Name = Field(description="The name, id or path of a request or a folder.")

    def find(self, context: Context) -> Deletable:
        return context.workspace.collections.find(self.collection).find(self.request, "request", "folder")


class DeleteItem(Confirmable):
    ref: ItemRef

    def find(self, context: Context) -> Deletable:
        (item,) = deleting.find_deletable(context.workspace, [ref_of(context.workspace, self.ref)])
        if context.caller.is_agent and isinstance(item, EnvironmentFile) and item.environment.production:
            raise RefusedError(
                "production_refused",
                f'Deleting "{item.environment.name}" would lift the production guard from its origins.',
                "Ask the user to delete it.",
            )
        return item


class DeletedItem(Model):
    kind: str
    id: str
    name: str
    trash_id: str
    requests: list[RequestSummary]
    ref: Ref


def _what_is_deleted(context: Context, arguments: DeleteRequest | DeleteItem) -> str:
    record = deleting.record_of(arguments.find(context))
    inside = (
        f" and the {counted(record.requests, 'request')} in it"
        if record.kind in ("folder", "collection")
        else ""
    )
    return f'delete the {record.kind} "{PATH_SEPARATOR.join([*record.trail, record.name])}"{inside}'


def _delete(context: Context, arguments: DeleteRequest | DeleteItem) -> DeletedItem:
    with context.workspace.store.lock():
        item = arguments.find(context)
        (record,) = deleting.delete(context.workspace, [item])
    within = item.with_descendants() if isinstance(item, Node) else []
    ref = deleting.refs_within(item)[0]
    return DeletedItem(
        kind=record.kind,
        id=item.id if isinstance(item, Node) else ref.environment_id or ref.path or "",
        name=record.name,
        trash_id=record.trash_id,
        requests=[RequestSummary.of(node) for node in within if node.kind == "request"],
        ref=ref,
    )


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Delete a request or folder",
        when="the user wants it gone.",
        when_not="to correct a request; use update_request.",
        keywords="remove trash discard drop",
        minimal=True,
    ),
    consent=_what_is_deleted,
    example={"collection": "Shop", "request": "Health", "confirm": True},
)
async def delete_request(context: Context, arguments: DeleteRequest) -> DeletedItem:
    """Moves a request or a folder to the trash, with consent. restore_item takes its trashId."""
    return _delete(context, arguments)


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Delete any item",
        when="the user wants a collection, an environment or a test file gone, or you hold an item's ref.",
        when_not="for a production environment, which only a person may delete.",
        keywords="delete remove trash discard drop collection environment folder test flow suite",
    ),
    consent=_what_is_deleted,
    example={"ref": {"kind": "environment", "environmentId": "Local"}, "confirm": True},
)
async def delete_item(context: Context, arguments: DeleteItem) -> DeletedItem:
    """Moves a collection, folder, request, environment, test file or evaluation to the trash, with consent.
    restore_item takes its trashId.
    """
    return _delete(context, arguments)


def _guard_that_is_lifted(context: Context, arguments: DeleteItem) -> str | None:
    item = arguments.find(context)
    if isinstance(item, EnvironmentFile) and item.environment.production:
        return f'delete "{item.environment.name}", and so lift the production guard from its origins'
    return None


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY,
    consent=_guard_that_is_lifted,
    example={"ref": {"kind": "environment", "environmentId": "Local"}},
)
async def trash_item(context: Context, arguments: DeleteItem) -> DeletedItem:
    """As delete_item, for a person, who can restore it and so is asked only about production."""
    return _delete(context, arguments)


class DeleteItems(Arguments):
    refs: list[Ref]


class DeletedItems(Model):
    trash_ids: list[str]
    removed: list[Ref]
    """Those that were inside them too."""


@operation(_FOR_THE_APP, example={"refs": [{"kind": "collection", "collectionId": "Shop"}]})
async def delete_items(context: Context, arguments: DeleteItems) -> DeletedItems:
    """Moves all of these to the trash, or none. It asks nothing, since the app offers Undo."""
    with context.workspace.store.lock():
        items = deleting.find_deletable(context.workspace, arguments.refs)
        records = deleting.delete(context.workspace, items)
    return DeletedItems(
        trash_ids=[record.trash_id for record in records],
        removed=[ref for item in items for ref in deleting.refs_within(item)],
    )


class TrashEntry(Model):
    trash_id: str
    kind: str
    name: str
    method: str | None
    requests: int
    was_in: str | None
    deleted_at: str


@operation(
    Effect.READS,
    usage=Usage(
        title="List deleted items",
        when="to find the trashId of something that should come back.",
        when_not="for what still exists; use list_requests.",
        keywords="recently removed bin missing lost",
    ),
    example={},
)
async def list_trash(context: Context, arguments: Paged) -> Page[TrashEntry]:
    """Lists what can be restored, newest first: what it is, where it was, and when it went."""
    entries = [
        TrashEntry(
            trash_id=record.trash_id,
            kind=record.kind,
            name=record.name,
            method=record.method or None,
            requests=record.requests,
            was_in=PATH_SEPARATOR.join(record.trail) or None,
            deleted_at=record.deleted_at,
        )
        for record in context.workspace.trash.entries()
    ]
    return Page(items=entries)


class RestoreItem(Arguments):
    trash_id: Name = Field(description='The trashId that the deletion returned, or "last".')


class RestoredItem(Model):
    kind: str
    name: str
    file: str
    ref: Ref


def _restore(context: Context, trash_ids: list[str]) -> list[RestoredItem]:
    # An ordinary environment that names a production origin makes that origin an ordinary one.
    vet = partial(keep_production_guarded, context.session, context.caller)
    return [
        RestoredItem(
            kind="variable" if item.is_variable else item.ref.kind,
            name=item.name,
            file=item.location,
            ref=item.ref,
        )
        for item in deleting.restore(context.workspace, trash_ids, vet)
    ]


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Restore a deleted item",
        when="something was deleted by mistake.",
        when_not="to undo an edit; change it back with update_request.",
        keywords="undo undelete recover trash put back",
    ),
    example={"trash_id": "last"},
)
async def restore_item(context: Context, arguments: RestoreItem) -> RestoredItem:
    """Puts a deleted item of any kind back where it was. It replaces nothing."""
    return _restore(context, [arguments.trash_id])[0]


class TrashIds(Arguments):
    trash_ids: list[str]


class RestoredItems(Model):
    items: list[RestoredItem]


@operation(_FOR_THE_APP, example={"trash_ids": ["last"]})
async def restore_items(context: Context, arguments: TrashIds) -> RestoredItems:
    """Puts all of these back, or none."""
    return RestoredItems(items=_restore(context, arguments.trash_ids))


class DiscardDeleted(Confirmable):
    trash_ids: list[str] | None = None
    """None for all."""

    def find(self, context: Context) -> list[Deleted]:
        trash = context.workspace.trash
        return trash.entries() if self.trash_ids is None else trash.find(self.trash_ids)


class Discarded(Model):
    items: int


def _what_is_discarded(context: Context, arguments: DiscardDeleted) -> str | None:
    if not (entries := arguments.find(context)):
        return None
    what = (
        f'the {entries[0].kind} "{entries[0].name}"' if len(entries) == 1 else counted(len(entries), "item")
    )
    return f"delete {what} for good"


@operation(
    _FOR_THE_APP | Effect.DESTROYS,
    consent=_what_is_discarded,
    example={"trash_ids": ["last"], "confirm": True},
)
async def discard_deleted(context: Context, arguments: DiscardDeleted) -> Discarded:
    """Removes items from the trash for good. That is for a person, so that what an agent deletes stays."""
    with context.workspace.store.lock():
        entries = arguments.find(context)
        context.workspace.trash.discard(entries)
    return Discarded(items=len(entries))

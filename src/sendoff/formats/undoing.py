"""Take an import back. Its items go to the trash, so what was done to them since is not lost."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from sendoff.engine.secret_management import remove_secret
from sendoff.engine.session import Session
from sendoff.formats.imported import note_about
from sendoff.formats.planning import SPECS
from sendoff.formats.receipts import Receipt, discard_receipt, has_brought
from sendoff.model.caller import Caller
from sendoff.model.documents import Manifest
from sendoff.model.errors import NotFoundError, Problem, SendoffError
from sendoff.model.templates import names_in
from sendoff.safety.guards import refuse_locked_production
from sendoff.workspace.deleting import Deletable, find_deletable, record_of
from sendoff.workspace.environments import EnvironmentFile
from sendoff.workspace.journal import digest_of
from sendoff.workspace.transaction import Transaction, transaction
from sendoff.workspace.trash import Deleted
from sendoff.workspace.workspace import MANIFEST, Workspace


@dataclass
class Undone:
    deleted: list[Deleted]
    notes: list[str]


class _InUse(NamedTuple):
    variables: set[str]
    specs: set[str]


def still_there(workspace: Workspace, receipt: Receipt) -> list[Deletable]:
    found = []
    for ref in receipt.refs:
        with suppress(NotFoundError):
            found += find_deletable(workspace, [ref])
    return found


def undo(session: Session, caller: Caller, receipt: Receipt) -> Undone:
    workspace = session.workspace
    with workspace.store.lock():
        items = still_there(workspace, receipt)
        environments = [item.environment for item in items if isinstance(item, EnvironmentFile)]
        for environment in environments:
            refuse_locked_production(caller, environment)

        records = list(map(record_of, items))
        in_use = _in_use_without(workspace, receipt)
        kept_variables = [it for it in receipt.variables if it.name in in_use.variables]
        with transaction(workspace.store, "the trash") as change:
            for record in records:
                workspace.trash.put(change, record)
            kept_specs = [
                it
                for it in receipt.specs
                if it in in_use.specs or not _remove_spec(workspace, change, it, receipt)
            ]
            present = workspace.manifest().variables
            variables = tuple(it for it in present if it not in receipt.variables or it in kept_variables)
            change.amend(MANIFEST, Manifest, variables=variables)

        kept_secrets = _remove_secrets(session, caller, receipt, in_use.variables)
        discard_receipt(workspace, receipt)

    notes = [
        *note_about("These documents have changed since, or are in use, and were kept", kept_specs),
        *note_about("These variables are in use, and were kept", (it.name for it in kept_variables)),
        *note_about(
            "These secrets are in use, or have a value that it did not bring, and were kept", kept_secrets
        ),
    ]
    return Undone(records, notes)


def _in_use_without(workspace: Workspace, receipt: Receipt) -> _InUse:
    """By the collections and environments that stay, and by the files that no import makes."""
    going = {ref.collection_id or ref.environment_id for ref in receipt.refs}
    staying = [node for node in workspace.collections.outline() if node.id not in going]
    texts = [it.model_dump_json() for it in workspace.environments.usable() if it.id not in going]
    texts += _texts_of_other_files(workspace)
    specs = {spec for spec in receipt.specs if any(spec in text for text in texts)}
    for node in (node for collection in staying for node in collection.with_descendants()):
        with suppress(SendoffError):  # a broken file must not stand in the way
            if node.kind != "request":
                folder = workspace.collections.folder(node)
                specs.add(folder.spec)
                texts.append(folder.model_dump_json())
            elif receipt.variables or receipt.secrets:
                texts.append(workspace.collections.request(node).model_dump_json())
    return _InUse({name for text in texts for name in names_in(text)}, specs)


def _texts_of_other_files(workspace: Workspace) -> Iterator[str]:
    yield from (file.content.decode(errors="replace") for file in workspace.tests.files())
    for kind in (workspace.evaluations, workspace.monitors, workspace.presets):
        documents = (file.content for file in kind.files())
        yield from (it.model_dump_json() for it in documents if not isinstance(it, Problem))


def _remove_spec(workspace: Workspace, change: Transaction, location: str, receipt: Receipt) -> bool:
    """Says whether it is gone. A receipt may have come with a clone, so it can name nothing but a spec."""
    path = workspace.store.path(location)
    content = workspace.store.files.content_of(path)
    if content is None or path.parent != workspace.store.path(SPECS):
        return True
    if is_unchanged := digest_of(content) == receipt.specs[location]:
        change.move(path, change.scratch_directory() / path.name)
    return is_unchanged


def _remove_secrets(session: Session, caller: Caller, receipt: Receipt, in_use: set[str]) -> list[str]:
    """Returns those that have to stay. An environment's own stay with it, as for any that is deleted."""
    kept = []
    for name in (name for name in receipt.secrets if name in session.workspace.manifest().secrets):
        value = session.secrets.saved(name, None)
        may_go = value is None or (not caller.is_agent and has_brought(session, receipt, name, value))
        if may_go and name not in in_use:
            remove_secret(session, name, None)
        else:
            kept.append(name)
    return kept

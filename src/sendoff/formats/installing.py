"""Add what was imported to a workspace. Nothing is overwritten, and no credential reaches a file."""

from dataclasses import dataclass, field

from sendoff.engine.production import keep_production_guarded
from sendoff.engine.secret_management import names_in_use, store_placeholders
from sendoff.engine.session import Session
from sendoff.formats.cleaning import Cleaner
from sendoff.formats.imported import Imported
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.entries import Entry
from sendoff.safety.names import CredentialNames
from sendoff.safety.placeholders import Placeholder
from sendoff.workspace.outline import Node


@dataclass
class Installed:
    collections: list[Node] = field(default_factory=list)
    environments: list[Environment] = field(default_factory=list)
    placeholders: list[Placeholder] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Installer:
    def __init__(self, session: Session, caller: Caller, *, keep_values: bool) -> None:
        """With `keep_values`, credentials go to the keyring. Without, they are dropped and only named."""
        self._session = session
        self._caller = caller
        self._keep_values = keep_values
        self._installed = Installed()

    def install(self, imported: Imported) -> Installed:
        installed, session = self._installed, self._session
        installed.notes += imported.notes
        names = CredentialNames((*session.workspace.manifest().redact.names, *imported.secret_names))
        cleaner = Cleaner(session.redactor, names, names_in_use(session), imported)

        for branch in imported.collections:
            node = session.workspace.collections.add(cleaner.collection(branch))
            self._note_rename("a collection", branch.folder.name, node.name)
            installed.collections.append(node)
        for environment in imported.environments:
            self._add_environment(*cleaner.environment(environment))
        if imported.globals:
            self._add_globals(imported.globals, cleaner)

        installed.notes += cleaner.notes()
        self._store(cleaner.shared_secrets, owner=None)
        return installed

    def _add_environment(self, environment: Environment, secrets: list[Placeholder]) -> None:
        keep_production_guarded(self._session, self._caller, environment)
        added = self._session.workspace.environments.add(environment)
        self._note_rename("an environment", environment.name, added.name)
        self._installed.environments.append(added)
        self._store(secrets, owner=added)

    def _add_globals(self, variables: tuple[Entry, ...], cleaner: Cleaner) -> None:
        workspace = self._session.workspace
        with workspace.store.lock():
            present = {entry.name for entry in workspace.manifest().variables}
            new = tuple(entry for entry in variables if entry.name not in present)
            cleaned = cleaner.variables(new, "the globals")
            workspace.edit_manifest(lambda manifest: manifest.replace(variables=manifest.variables + cleaned))

        self._installed.notes.append(f"Globals became workspace variables: {len(new)} added.")
        if kept := [entry.name for entry in variables if entry.name in present]:
            self._installed.notes.append(f"The workspace keeps its own value of: {', '.join(kept)}.")

    def _store(self, placeholders: list[Placeholder], owner: Environment | None) -> None:
        if not placeholders:
            return
        self._installed.placeholders += placeholders
        if note := store_placeholders(self._session, placeholders, owner, keep_values=self._keep_values):
            self._installed.notes.append(note)

    def _note_rename(self, kind: str, wanted: str, given: str) -> None:
        if given != wanted:
            self._installed.notes.append(f'There is already {kind} "{wanted}", so this one is "{given}".')

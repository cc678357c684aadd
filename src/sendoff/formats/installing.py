"""Add what was imported to a workspace. Nothing is overwritten, and no credential reaches a file."""

from dataclasses import dataclass, field, replace

from sendoff.engine.production import keep_production_guarded
from sendoff.engine.secret_management import names_in_use, store_placeholders
from sendoff.engine.session import Session
from sendoff.formats.imported import Imported
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment, Example
from sendoff.model.entries import Entry
from sendoff.model.tree import Branch, Leaf
from sendoff.safety.names import is_literal
from sendoff.safety.placeholders import Placeholder, Placeholders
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
        self._placeholders = Placeholders(session.redactor.names, names_in_use(session))
        self._installed = Installed()

    def install(self, imported: Imported) -> Installed:
        installed, workspace = self._installed, self._session.workspace
        installed.notes += imported.notes

        for branch in imported.collections:
            node = workspace.collections.add(self._without_credentials(branch))
            self._note_rename("collection", branch.folder.name, node.name)
            installed.collections.append(node)
        for environment in imported.environments:
            self._add_environment(environment)
        if imported.globals:
            self._add_globals(imported.globals)

        self._store(self._placeholders.found, owner=None)
        return installed

    def _without_credentials(self, branch: Branch) -> Branch:
        folder = self._placeholders.folder(branch.folder)
        children = tuple(
            self._without_credentials(child)
            if isinstance(child, Branch)
            else Leaf(self._placeholders.request(child.request), tuple(map(self._masked, child.examples)))
            for child in branch.children
        )
        return replace(branch, folder=folder, children=children)

    def _masked(self, example: Example) -> Example:
        """An example is only ever read, so its credentials are not worth keeping."""
        redactor = self._session.redactor
        return example.replace(
            headers=tuple(
                entry.replace(value=redactor.header(entry.name, entry.value)) for entry in example.headers
            ),
            body=redactor.body(example.body),
            request=example.request and Placeholders(redactor.names).request(example.request),
        )

    def _add_environment(self, environment: Environment) -> None:
        names = self._session.redactor.names
        where = f"a variable of {environment.name}"
        found = [
            Placeholder(entry.name, where, entry.value)
            for entry in environment.variables
            if is_literal(entry.value)
            and entry.enabled
            and (entry.name in names or entry.name in environment.secrets)
        ]
        secrets = tuple(dict.fromkeys((*environment.secrets, *(placeholder.name for placeholder in found))))
        plain = tuple(entry for entry in environment.variables if entry.name not in secrets)
        cleaned = environment.replace(
            variables=self._placeholders.variables(plain, environment.name), secrets=secrets
        )

        keep_production_guarded(self._session, self._caller, cleaned)
        added = self._session.workspace.environments.add(cleaned)
        self._note_rename("environment", environment.name, added.name)
        self._installed.environments.append(added)
        self._store(found, owner=added)

    def _add_globals(self, variables: tuple[Entry, ...]) -> None:
        workspace = self._session.workspace
        with workspace.store.lock():
            present = {entry.name for entry in workspace.manifest().variables}
            new = tuple(entry for entry in variables if entry.name not in present)
            cleaned = self._placeholders.variables(new, "the globals")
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
            self._installed.notes.append(f'There is already a {kind} "{wanted}", so this one is "{given}".')

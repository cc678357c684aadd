"""Work out all that an import would add to a workspace, without writing any of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from sendoff.engine.secret_management import names_in_use
from sendoff.engine.session import Session
from sendoff.formats.cleaning import Cleaner
from sendoff.formats.imported import Imported, Wanted, note_about
from sendoff.formats.repeats import Repeats
from sendoff.model.documents import Environment
from sendoff.model.entries import Entry, values_of, with_values
from sendoff.model.tree import Branch
from sendoff.safety.names import CredentialNames
from sendoff.safety.placeholders import Placeholder
from sendoff.workspace.naming import distinct

SPECS = "specs"


@dataclass
class PlannedEnvironment:
    environment: Environment
    secrets: list[Placeholder]


@dataclass
class ImportPlan:
    """Every name in it is free, and no document in it holds a credential."""

    format: str
    collections: list[Branch] = field(default_factory=list)
    environments: list[PlannedEnvironment] = field(default_factory=list)
    variables: tuple[Entry, ...] = ()
    """For the whole workspace."""

    secrets: list[Placeholder] = field(default_factory=list)
    """Of the whole workspace."""

    optional_secrets: set[str] = field(default_factory=set)
    """Those that were only examples in a document. Without a value they are empty, and stop no send."""

    wanted: list[Wanted] = field(default_factory=list)
    specs: dict[str, bytes] = field(default_factory=dict)
    """By location."""

    notes: list[str] = field(default_factory=list)


def plan_import(session: Session, imported: Imported) -> ImportPlan:
    return _Planner(session, imported).plan()


def cleaner_for(session: Session, imported: Imported) -> Cleaner:
    names = CredentialNames((*session.workspace.manifest().redact.names, *imported.secret_names))
    return Cleaner(session.redactor, names, names_in_use(session), imported)


class _Planner:
    def __init__(self, session: Session, imported: Imported) -> None:
        self._workspace = session.workspace
        self._declared = {name for name, _ in session.declared_secrets()}
        self._imported = imported
        self._cleaner = cleaner_for(session, imported)
        self._plan = ImportPlan(imported.format, wanted=imported.wanted, notes=list(imported.notes))

    def plan(self) -> ImportPlan:
        plan, imported = self._plan, self._imported
        taken = [node.name for node in self._workspace.collections.outline()]
        in_environments = [found for it in imported.environments for found in self._cleaner.secrets_of(it)]
        for branch in imported.collections:
            self._add_collection(branch, taken, in_environments)

        taken = [file.environment.name for file in self._workspace.environments.files()]
        for environment, secrets in map(self._cleaner.environment, imported.environments):
            named = environment.replace(name=self._free_name("an environment", environment.name, taken))
            plan.environments.append(PlannedEnvironment(named, secrets))
        if imported.globals:
            self._add_globals(imported.globals)

        plan.secrets = self._cleaner.shared_secrets
        lacking = "These secrets need a value, from `sendoff secret set` or from a login's extract"
        shared = "The workspace already has these secrets, and the new requests use them too"
        plan.notes += [
            *self._cleaner.notes(),
            *self._overridden(),
            *note_about(shared, (it.name for it in plan.wanted if it.name in self._declared)),
            *note_about(lacking, (it.name for it in plan.wanted if it.name not in self._declared)),
        ]
        return plan

    def _add_collection(self, branch: Branch, taken: list[str], elsewhere: list[Placeholder]) -> None:
        found_before = len(self._cleaner.shared_secrets)
        branch = self._cleaner.collection(branch, elsewhere)
        folder = branch.folder.replace(name=self._free_name("a collection", branch.folder.name, taken))
        if folder.spec:
            location = self._free_spec(PurePosixPath(folder.spec))
            text = self._cleaner.document(self._imported.specs[folder.spec], location)
            self._plan.specs[location] = text.encode()
            examples = [secret.name for secret in self._cleaner.shared_secrets[found_before:]]
            self._plan.optional_secrets.update(examples)
            folder = folder.replace(
                spec=location, variables=with_values(folder.variables, dict.fromkeys(examples, ""))
            )
        self._plan.collections.append(replace(branch, folder=folder))

    def _free_name(self, kind: str, wanted: str, taken: list[str]) -> str:
        wanted = wanted.strip() or "Imported"
        taken.append(given := distinct(wanted, taken))
        if given != wanted:
            self._plan.notes.append(f'There is already {kind} "{wanted}", so this one is "{given}".')
        return given

    def _free_spec(self, wanted: PurePosixPath) -> str:
        folder = self._workspace.store.path(SPECS)
        present = [file.stem for file in folder.iterdir()] if folder.is_dir() else []
        stem = distinct(wanted.stem, (*present, *(PurePosixPath(it).stem for it in self._plan.specs)), "-")
        location = f"{SPECS}/{stem}{wanted.suffix}"
        if stem != wanted.stem:
            self._plan.notes.append(
                f"There is already a document of that name, so this one is kept beside it, as {location}. "
                "To bring the first collection up to date instead, undo this import and use Update."
            )
        return location

    def _add_globals(self, variables: tuple[Entry, ...]) -> None:
        present = {entry.name for entry in self._workspace.manifest().variables}
        new = tuple(entry for entry in variables if entry.name not in present)
        cleaned = self._cleaner.variables(new, "the globals")
        self._plan.variables = tuple(map(Repeats(self._cleaner.shared_secrets).document, cleaned))
        self._plan.notes.append(f"Globals became workspace variables: {len(new)} added.")
        kept = (entry.name for entry in variables if entry.name in present)
        self._plan.notes += note_about("The workspace keeps its own value of", kept)

    def _overridden(self) -> Iterable[str]:
        """An environment beats a collection, so one that is meant for another API could misdirect these."""
        active = self._workspace.active_environment_id()
        own = (name for branch in self._plan.collections for name in values_of(branch.folder.variables))
        for environment in self._workspace.environments.usable():
            if environment.id == active:
                remark = f'While "{environment.name}" is the active environment, its values are used for'
                return note_about(remark, (name for name in own if name in values_of(environment.variables)))
        return ()

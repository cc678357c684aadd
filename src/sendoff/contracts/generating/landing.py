"""Generated files on their way into the workspace. One that is there is replaced only when that is asked."""

from dataclasses import dataclass, field
from typing import Literal

from sendoff.contracts.generating.drafts import Draft
from sendoff.contracts.generating.variables import Provision, provide_for
from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.model.base import Model
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.workspace.flow_reading import FlowFile, read_flow_file
from sendoff.workspace.transaction import transaction

Change = Literal["new", "unchanged", "kept", "replaced"]
"""A file is `kept` if it differs from what was generated, and was not to be overwritten."""


class GeneratedFile(Model):
    path: str
    change: Change
    steps: int | None = None
    skipped: int | None = None
    """Steps that are written with `skip`, and its reason."""

    rows: int | None = None
    ref: Ref

    @property
    def summary(self) -> str:
        if self.steps is None:
            return "a suite" if self.rows is None else counted(self.rows, "row")
        return counted(self.steps, "step") + (f", {self.skipped} skipped" if self.skipped else "")


@dataclass
class Landing:
    overwrite: bool
    files: list[GeneratedFile] = field(default_factory=list)
    contents: dict[str, bytes] = field(default_factory=dict)
    provision: Provision = field(default_factory=lambda: Provision([], None, is_changed=False))
    _found: dict[str, bytes | None] = field(default_factory=dict)

    @property
    def replaced(self) -> list[str]:
        return [it.path for it in self.files if it.change == "replaced"]

    def add(self, session: Session, ref: Ref, content: bytes, **counts: int | None) -> None:
        location = ref.path or ""
        self.contents[location] = content
        self._found[location] = found = _content_at(session, location)
        differing: Change = "replaced" if self.overwrite else "kept"
        change: Change = "new" if found is None else "unchanged" if found == content else differing
        self.files.append(GeneratedFile(path=location, change=change, ref=ref, **counts))

    def carry_out(self, session: Session) -> None:
        workspace, (_, environment, is_changed) = session.workspace, self.provision
        with transaction(workspace.store, "the generated files") as change:
            for file in (it for it in self.files if it.change in ("new", "replaced")):
                if _content_at(session, file.path) != self._found[file.path]:
                    message = f"{file.path} changed meanwhile, so nothing was written."
                    raise UsageError("edit_conflict", message, "Try again.")
                change.write_bytes(workspace.store.path(file.path), self.contents[file.path])

            if environment and is_changed and not environment.id:
                workspace.environments.add_within(change, environment)
            elif environment and is_changed:
                (own,) = (it for it in workspace.environments.files() if it.environment.id == environment.id)
                change.amend(
                    own.location, Environment, variables=environment.variables, secrets=environment.secrets
                )


def landing_for(session: Session, draft: Draft, folder: str, *, overwrite: bool) -> Landing:
    landing, files = Landing(overwrite), written_out(session, draft, folder)
    for file in files:
        steps = [node.step for node in file.graph.nodes.values()]
        counts = {"steps": len(steps) or None, "skipped": sum(bool(it.skip) for it in steps) or None}
        landing.add(session, Ref(kind="test", path=file.location), file.content, **counts)
    landing.provision = provide_for(session, draft, files)
    return landing


def written_out(session: Session, draft: Draft, folder: str = "") -> list[FlowFile]:
    """A credential that is typed into the collection or the document becomes a variable."""
    workspace, placeholders = session.workspace, placeholders_for(session)
    top = workspace.tests.folder_for(folder or draft.folder)
    files = []
    for path, document in draft.files.items():
        location = f"{top}/{path}"
        content = workspace.store.files.render(without_credentials(document, placeholders), location)
        files.append(read_flow_file(content, location, session.limits))
    return files


def _content_at(session: Session, location: str) -> bytes | None:
    store = session.workspace.store
    return store.files.content_of(store.path(location))

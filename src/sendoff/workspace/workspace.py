"""A workspace: a folder of plain files, and the local state beside them."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, cast

from sendoff.model.documents import FORMAT, Environment, Manifest, new_id
from sendoff.model.errors import BrokenFileError, NotFoundError, StorageError, UsageError, suggest
from sendoff.model.evaluations.document import Evaluation
from sendoff.model.monitors import Monitor
from sendoff.model.settings import Limits
from sendoff.model.setups import Preset
from sendoff.workspace import disk
from sendoff.workspace.audit import Audit
from sendoff.workspace.certificates import Certificates
from sendoff.workspace.collections import Collections
from sendoff.workspace.database import STATE, Database, Layout
from sendoff.workspace.environments import Environments
from sendoff.workspace.evaluation_log import EvaluationLog
from sendoff.workspace.files import read_json
from sendoff.workspace.flow_runs import FlowRuns
from sendoff.workspace.history import History
from sendoff.workspace.home import Home
from sendoff.workspace.monitor_log import MonitorLog
from sendoff.workspace.named_files import NamedFiles
from sendoff.workspace.runs import Runs
from sendoff.workspace.shelves import Shelf
from sendoff.workspace.store import Store
from sendoff.workspace.trash import Trash

if TYPE_CHECKING:
    from sendoff.workspace.figures import Figures
    from sendoff.workspace.flow_files import FlowFiles
    from sendoff.workspace.mcp_files import McpFiles

MANIFEST = "workspace.json"
STATE_FILE = "state.sqlite"

T = TypeVar("T")


class Workspace:
    def __init__(self, root: Path, limits: Limits, store: Store | None = None) -> None:
        self.limits = limits
        self.store = store or Store(root, limits)
        self.root = self.store.root
        self.collections = Collections(self.store)
        self.environments = Environments(self.store)
        self.presets = NamedFiles(self.store, "preset", Preset)
        self.monitors = NamedFiles(self.store, "monitor", Monitor)
        self.evaluations = NamedFiles(self.store, "evaluation", Evaluation)
        self.trash = Trash(self.store)
        self.notices: list[str] = []
        """What became of damaged local state, until a front end has told the user."""

        self._closing = ExitStack()
        self._kept: dict[object, object] = {}
        self.store.settle()
        self.manifest()

    @classmethod
    def create(cls, root: Path, limits: Limits, name: str = "") -> Self:
        store = Store(root, limits)
        with store.lock():
            if (store.root / MANIFEST).exists():
                raise UsageError(
                    "already_exists", f"{root} is already a workspace.", f"Open it with `sendoff -w {root}`."
                )
            store.write(MANIFEST, Manifest(format=FORMAT, id=new_id(12), name=name or store.root.name))
        return cls(root, limits)

    def manifest(self) -> Manifest:
        content = disk.read_bytes(self.store.path(MANIFEST), self.limits)

        # The format comes first: a newer one may have keys that would be reported as mistakes.
        data = read_json(content, MANIFEST, self.limits)
        self._refuse_if_newer(data.get("format") if isinstance(data, dict) else None)

        manifest = self.store.files.parse(content, MANIFEST, Manifest)
        self._refuse_if_newer(manifest.format)  # it may have been written in quotes
        if manifest.format < 1:
            raise BrokenFileError(MANIFEST, None, f"There is no format {manifest.format}.")
        return manifest.replace(name=manifest.name or self.root.name)

    def _refuse_if_newer(self, version: object) -> None:
        if isinstance(version, int) and version > FORMAT:
            raise UsageError(
                "newer_format",
                f"{self.root} uses workspace format {version}, and this Sendoff reads up to {FORMAT}.",
                "Upgrade Sendoff to open it.",
            )

    def edit_manifest(self, change: Callable[[Manifest], Manifest]) -> None:
        with self.store.lock():
            self.manifest()  # a pull may have brought a newer format since the workspace was opened
            self.store.edit(MANIFEST, Manifest, change)

    @cached_property
    def database(self) -> Database:
        return self.open_database(STATE_FILE, STATE)

    def open_database(self, name: str, layout: Layout) -> Database:
        """One of local state, which is closed with the workspace."""
        database = Database(self.store.local_path(name), layout, self.notices)
        return self._closing.enter_context(closing(database))

    def take_notices(self) -> list[str]:
        taken = self.notices.copy()
        del self.notices[: len(taken)]
        return taken

    @cached_property
    def history(self) -> History:
        return History(self.database, self.limits)

    @cached_property
    def audit(self) -> Audit:
        return Audit(self.database)

    @cached_property
    def figures(self) -> "Figures":
        from sendoff.workspace.figures import Figures  # most commands count nothing

        return Figures(self.database)

    @cached_property
    def certificates(self) -> Certificates:
        return Certificates(self.database)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.database, self.store.local_path("runs"))

    @cached_property
    def flow_runs(self) -> FlowRuns:
        return FlowRuns(self.database)

    @cached_property
    def monitor_log(self) -> MonitorLog:
        return MonitorLog(self.database, self.store.local_path("runs"))

    @cached_property
    def evaluation_log(self) -> EvaluationLog:
        return EvaluationLog(self.database)

    @cached_property
    def tests(self) -> "FlowFiles":
        from sendoff.workspace.flow_files import FlowFiles  # its many models are of no use to a send

        return FlowFiles(self.store, self.limits)

    @cached_property
    def mcp_files(self) -> "McpFiles":
        from sendoff.workspace.mcp_files import McpFiles

        return McpFiles(self.root, self.limits)

    def shelf(self, name: str) -> Shelf:
        return Shelf(self.database, name)

    def active_environment_id(self) -> str | None:
        return self.shelf("preferences").read().get("environment")

    def activate(self, environment: Environment | None) -> None:
        self.shelf("preferences").write({"environment": environment.id if environment else None})

    def environment(self, name: str | None) -> Environment | None:
        """The named environment. None means the active one, and an empty name means none at all."""
        if name is not None:
            return self.environments.find(name) if name else None
        active = self.active_environment_id()
        if active is None and self.environments.files():
            self._insist_on_the_choice()
        try:
            return self.environments.find(active) if active else None
        except NotFoundError:
            return None  # its file was deleted, or is on another branch

    def _insist_on_the_choice(self) -> None:
        """Where the choice of environment may have been lost, a request must not quietly go without one."""
        self.database.insist_on_file()
        if any(notice.startswith(STATE_FILE) for notice in self.notices):
            hint = "No environment is active now. Choose one or name one, and try again."
            raise StorageError("database_damaged", " ".join(self.take_notices()), hint)

    def kept(self, make: Callable[["Workspace"], T]) -> T:
        """The one object that `make` gives for this workspace, such as a cache. It goes at `close`."""
        if make not in self._kept:
            self._kept[make] = make(self)
        return cast("T", self._kept[make])

    def close(self) -> None:
        self._kept.clear()
        self.collections.close()
        self._closing.close()


def locate(given: str | None, home: Home) -> Path | None:
    """The root that `-w` names: by default the nearest one above, then the last one opened."""
    known = [entry for entry in home.known_workspaces() if Path(entry.path, MANIFEST).is_file()]
    if given is None:
        nearby = (Path.cwd(), *Path.cwd().parents, *(Path(entry.path) for entry in known))
        return next((folder for folder in nearby if (folder / MANIFEST).is_file()), None)

    path = disk.with_home(given)
    folder = path.parent if path.name == MANIFEST else path
    if (folder / MANIFEST).is_file():
        return folder
    for entry in known:
        if entry.name.casefold() == given.casefold():
            return Path(entry.path)

    others = f" {suggest(given, (entry.name for entry in known))}" if known else ""
    raise UsageError(
        "no_workspace",
        f'"{given}" is neither a folder with a {MANIFEST} nor the name of a known workspace.',
        f"Make one with `sendoff init {given}`.{others}",
    )

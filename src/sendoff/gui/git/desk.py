"""The repository as the sidebar and the page both see it, and the one thing that is being done to it."""

from typing import Any, Self

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.engine_thread import Job
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.versions import Branch
from sendoff.operations.areas import git_setup
from sendoff.operations.areas.git_reading import GitStatus, git_status
from sendoff.operations.areas.git_syncing import git_sync
from sendoff.operations.arguments import Arguments, Confirmable, Sized
from sendoff.operations.definition import In, Operation, Out

REMOTE_EXAMPLE = "git@git.example.com:team/api.git"
_ABOUT_REMOTES = (
    "Sync pulls from this repository, and pushes to it. If you have none, make an empty one on a git server, "
    "such as GitHub or GitLab."
)
_SET = (CANCEL, Option("Set", "primary"))


class GitDesk(QObject):
    was_read = Signal()
    changed = Signal()
    """What is being done, or what came of it, is different now."""

    conflicts_met = Signal()
    committed = Signal()

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self.backend = backend
        self.status: GitStatus | None = None
        self.branches: list[Branch] = []
        self.obstacle: Problem | None = None
        """Why there is no status."""

        self.failure: Problem | None = None
        self.activity = ""
        self._job: Job[Any] | None = None
        self._viewers: list[QWidget] = []
        self._reading = tasks.Reading(self, self._read, self.report)
        backend.refreshed.connect(self._read_if_seen)
        backend.agents.called.connect(self._read_if_seen)

    @classmethod
    def of(cls, backend: Backend) -> Self:
        return backend.findChild(cls) or cls(backend)

    def show_in(self, viewer: QWidget) -> None:
        """For its `showEvent`. The repository is read only while something shows it."""
        self._viewers = [*(it for it in self._viewers if isValid(it) and it is not viewer), viewer]
        self._read_if_seen()

    def attempt(self, task: Task) -> None:
        if self.activity:
            task.close()
        else:
            self.report(None)
            tasks.start(self, task, self.report)

    async def perform(self, activity: str, operation: Operation[In, Out], arguments: In) -> Out:
        """If git does not know who the user is, they are asked, and it is tried again."""
        try:
            return await self._perform(activity, operation, arguments)
        except SendoffError as error:
            if error.problem.code != "git_identity_missing":
                raise
        await self._ask_for_identity()
        return await self._perform(activity, operation, arguments)

    async def _perform(self, activity: str, operation: Operation[In, Out], arguments: In) -> Out:
        """However it ends, the files may have changed."""
        self.activity, self._job = activity, (job := self.backend.run(operation, arguments))
        self.changed.emit()
        try:
            return await job
        finally:
            if isValid(self):
                self.activity, self._job = "", None
                self.changed.emit()
                self.backend.branch_changed.emit()
                tasks.start(self, self.backend.refresh(), self.report)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def start_repository(self) -> None:
        """With no toast, which would lie over the Commit button that comes next."""
        self.attempt(self.perform("Starting…", git_setup.git_init, Arguments()))

    def fetch(self) -> None:
        self.attempt(self._arrange("Fetching…", git_setup.git_fetch, Arguments()))

    def publish(self) -> None:
        self.attempt(self._arrange("Publishing…", git_setup.git_publish, Arguments()))

    def install_driver(self) -> None:
        self.attempt(self._arrange("Installing…", git_setup.git_install_driver, Arguments()))

    def switch_to(self, name: str) -> None:
        self.attempt(self._arrange("Switching…", git_setup.git_switch, git_setup.SwitchBranch(name=name)))

    def new_branch(self) -> None:
        async def create() -> None:
            note = "It starts where you are, and your uncommitted changes come along."
            name = await dialogs.ask_name(self.backend.window, "New branch", "feature/refunds", note)
            await self._arrange(
                "Switching…", git_setup.git_switch, git_setup.SwitchBranch(name=name, create=True)
            )

        self.attempt(create())

    def set_remote(self) -> None:
        self.attempt(self._ask_for_remote())

    def sync(self) -> None:
        async def pull_and_push() -> None:
            if self.status and not self.status.remote:
                await self._ask_for_remote()
            synced = await self.perform("Syncing…", git_sync, Confirmable(confirm=True))
            if synced.state == "conflicts":
                self.conflicts_met.emit()
            else:
                self.backend.remark(synced.message)

        self.attempt(pull_and_push())

    async def _ask_for_remote(self) -> None:
        address = text_field("Address of the remote", REMOTE_EXAMPLE)
        now = self.status and self.status.remote_url
        note = f"It is {now} now." if now else _ABOUT_REMOTES
        dialog = Dialog(self.backend.window, "Set the remote", note, _SET, [labelled("Address", address)])
        dialog.require(address)
        await dialog.choice()
        await self.perform("Saving…", git_setup.git_set_remote, git_setup.SetRemote(url=address.text()))

    async def _ask_for_identity(self) -> None:
        name, email = (
            text_field("Your name", "Your Name"),
            text_field("Your e-mail address", "you@example.com"),
        )
        note = "Each commit carries a name and an address, which all who get the repository can read."
        fields = [labelled("Name", name), labelled("E-mail address", email)]
        dialog = Dialog(self.backend.window, "Git needs to know who you are", note, _SET, fields)
        dialog.require(name, email)
        await dialog.choice()
        identity = git_setup.SetIdentity(name=name.text(), email=email.text())
        await self._perform("Saving…", git_setup.git_set_identity, identity)

    async def _arrange(
        self, activity: str, operation: Operation[In, git_setup.Arranged], arguments: In
    ) -> None:
        self.backend.remark((await self.perform(activity, operation, arguments)).message)

    def report(self, problem: Problem | None) -> None:
        self.failure = problem
        self.changed.emit()
        if problem:
            self.backend.go_to(screen="git")  # which is where it shows

    def _read_if_seen(self) -> None:
        if any(isValid(viewer) and viewer.isVisible() for viewer in self._viewers):
            self._reading.ask()

    async def _read(self) -> None:
        try:
            status = await self.backend.run(git_status, Sized())
            branches = (await self.backend.run(git_setup.git_branches, Arguments())).branches
            self.status, self.branches, self.obstacle = status, branches, None
        except SendoffError as error:
            self.status, self.branches, self.obstacle = None, [], error.problem
        self.was_read.emit()

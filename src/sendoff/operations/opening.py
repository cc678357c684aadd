"""Open or create a workspace, and hand back the dispatcher through which it is used."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sendoff.engine.session import Session
from sendoff.model.documents import FORMAT, Manifest
from sendoff.model.errors import UsageError
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.serving import prepare_for_agents
from sendoff.workspace import disk
from sendoff.workspace.home import Home, KnownWorkspace
from sendoff.workspace.workspace import MANIFEST, Workspace, locate

if TYPE_CHECKING:
    from sendoff.workspace.mcp_files import McpFiles


def find_workspace(given: str | None) -> Path | None:
    """The folder that `-w` means, or None when it was left out and there is none to default to."""
    return locate(given, Home())


def is_workspace(folder: str) -> bool:
    return os.path.isfile(Path(folder, MANIFEST))  # noqa: PTH113 (Path.is_file raises for a long URL)


def is_inside_workspace() -> bool:
    root = find_workspace(None)
    return root is not None and Path.cwd().is_relative_to(root)


def open_workspace(given: str | Path | None, *, remember: bool = False) -> Dispatcher:
    """With `remember`, it becomes the default for later commands, and can be named instead of located."""
    home = Home()
    root = locate(None if given is None else str(given), home)
    if root is None:
        hint = "Pass -w FOLDER, make one with `sendoff init FOLDER`, or try `sendoff demo`."
        raise UsageError("no_workspace", "There is no workspace in this folder or above it.", hint)

    session = Session(root, home)
    if remember:
        manifest = session.workspace.manifest()
        home.remember(KnownWorkspace(name=manifest.name, path=str(session.workspace.root), id=manifest.id))
    return Dispatcher(session)


def create_workspace(folder: Path, name: str = "") -> Dispatcher:
    Workspace.create(folder, Home().settings.limits, name)
    return open_workspace(folder, remember=True)


def open_temporary_workspace() -> Dispatcher:
    """For a command that was given a file or a URL. Nothing is left behind."""
    folder = _temporary_folder()
    with disk.writing(folder):  # plainly, since a careful save would take a tenth of a short run's time
        (folder / MANIFEST).write_text(
            Manifest(format=FORMAT, name="Temporary").model_dump_json(exclude_unset=True)
        )
    return open_workspace(folder)


def open_for_mcp_servers() -> Dispatcher:
    """For a command outside any workspace, which has the servers of the current folder and those above."""
    dispatcher = open_temporary_workspace()
    dispatcher.session.mcp_files = _mcp_files_here()
    return dispatcher


def has_mcp_servers_here() -> bool:
    return bool(_mcp_files_here().found())


def _mcp_files_here() -> "McpFiles":
    from sendoff.workspace.mcp_files import McpFiles

    return McpFiles(Path.cwd(), Home().settings.limits, is_workspace=False)


def sample_folder() -> Path:
    return Home().root / "demo"


class Demo(NamedTuple):
    root: Path
    base_url: str


@contextmanager
def running_demo(*, keep: bool) -> Iterator[Demo]:
    """Serve the demo API. With `keep` its workspace is the user's own copy, and otherwise a fresh one."""
    from sendoff.demo import server, workspace

    home = Home()
    root = sample_folder() if keep else _temporary_folder()
    os.environ.update(workspace.SECRET_VARIABLES)
    with server.serving() as base_url:
        workspace.prepare(root, base_url, home.settings.limits)
        yield Demo(root, base_url)


def _temporary_folder() -> Path:
    with disk.writing("a temporary folder"):
        folder = Path(tempfile.mkdtemp(prefix="sendoff-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def open_for_agents(given: str | None) -> Dispatcher:
    dispatcher = open_workspace(given)
    prepare_for_agents(dispatcher)
    return dispatcher

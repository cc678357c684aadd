"""What the app needs before any workspace is open."""

from contextlib import suppress
from pathlib import Path

from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.settings import Theme
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.opening import create_workspace, open_workspace
from sendoff.workspace.home import Home, KnownWorkspace
from sendoff.workspace.naming import free_path
from sendoff.workspace.workspace import MANIFEST

__all__ = ["KnownWorkspace"]


def user_folder() -> Path:
    return Home().root


def chosen_theme() -> Theme:
    with suppress(SendoffError):  # opening a workspace reports a broken settings file
        return Home().settings.theme
    return "system"


def recent_workspaces() -> list[KnownWorkspace]:
    return [known for known in Home().known_workspaces() if Path(known.path, MANIFEST).is_file()]


def forget_workspace(path: str) -> None:
    Home().forget(path)


def workspace_with_id(workspace_id: str, preferred: Path | None) -> Path:
    """Only one that the person has opened before, since a link may come from anywhere.

    Clones share an id, and among them `preferred` wins.
    """
    clones = [Path(known.path) for known in recent_workspaces() if known.id == workspace_id]
    if not clones:
        message = "That link is to a workspace that you have not opened on this machine."
        raise UsageError(
            "no_workspace", message, "Open it once, in the app or with `sendoff -w FOLDER`, and try again."
        )
    return preferred if preferred and preferred.resolve() in clones else clones[0]


def folder_for_new(name: str, parent: Path) -> Path:
    return free_path(parent, name)


def scratch_folder() -> Path:
    return Home().root / "scratch"


def open_scratch_pad() -> Dispatcher:
    """The workspace of those who have not made one. It is in the user's own folder."""
    folder = scratch_folder()
    if (folder / MANIFEST).is_file():
        return open_workspace(folder, remember=True)
    return create_workspace(folder, "Scratch pad")

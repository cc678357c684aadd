"""What the app needs to frame a workspace, and to come back to it as it was left."""

from pathlib import Path

from sendoff.model.base import Model
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.workspace import disk
from sendoff.workspace.branch import current_branch


class Identity(Model):
    id: str
    name: str
    path: str


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def identify_workspace(context: Context, arguments: Arguments) -> Identity:
    """Gives the workspace's id, name and folder, without looking inside it."""
    manifest = context.workspace.manifest()
    return Identity(id=manifest.id, name=manifest.name, path=str(context.workspace.root))


class Branch(Model):
    name: str
    """Empty outside a git repository."""


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def get_branch(context: Context, arguments: Arguments) -> Branch:
    """Gives the git branch that the workspace is on."""
    return Branch(name=current_branch(context.workspace.root))


class OwnRuns(Model):
    run_ids: list[str]


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def list_own_runs(context: Context, arguments: Arguments) -> OwnRuns:
    """Gives the runs that closing the workspace would stop: the person's, and those of the app's agents."""
    return OwnRuns(run_ids=list(context.session.runs))


class WindowState(Model):
    text: str


class SaveWindowState(Arguments):
    text: str


def _state_file(context: Context) -> Path:
    # Not in the workspace: a recovered draft counts as typed, so one that came with a clone would be trusted.
    return context.session.home.folder_for(context.workspace.root) / "window" / "state.json"


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def read_window_state(context: Context, arguments: Arguments) -> WindowState:
    """Gives what the window last kept: its layout, its tabs and their unsaved drafts."""
    file = _state_file(context)
    content = disk.read_bytes(file, context.session.limits) if file.exists() else b""
    return WindowState(text=content.decode(errors="replace"))


@operation(Effect.WRITES | PERSON_UNMASKED, example={"text": "{}"})
async def save_window_state(context: Context, arguments: SaveWindowState) -> WindowState:
    """Keeps the window's state where only this user can read it, since a draft may hold a credential."""
    file = _state_file(context)
    with disk.writing(file):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    disk.write_atomically(file, arguments.text.encode())
    return WindowState(text=arguments.text)

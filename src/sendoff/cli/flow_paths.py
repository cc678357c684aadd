"""From the paths on a command line to a workspace, and to the test files' places in it or outside it."""

import os
from collections.abc import Mapping, Sequence
from glob import has_magic, iglob
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from sendoff.cli.terminal import Terminal
from sendoff.model.caller import NetworkPolicy
from sendoff.model.exact_json import Json
from sendoff.operations import opening
from sendoff.operations.definition import In, Operation, Out
from sendoff.operations.opening import open_for_mcp_servers
from sendoff.workspace.flow_places import FOLDER


class Located(NamedTuple):
    terminal: Terminal
    paths: tuple[str, ...]
    folder: Path | None
    """Where `paths` start, if they are not under the workspace's `tests/`."""

    def as_typed(self, location: str) -> str:
        """From the current folder if it is below that, so that a terminal or an editor can follow it."""
        path = (self.folder or self.terminal.dispatcher.session.workspace.root) / location
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def locate(
    given: Sequence[str],
    workspace: str | None,
    network: NetworkPolicy | None = None,
    *,
    needs_workspace: bool = False,
) -> Located:
    """A path is tried from the current folder. What is not there is left for the workspace to find."""
    found = {name: path for name in given if (path := _on_disk(name))}
    if workspace is None and found:
        workspace = _workspace_above(next(iter(found.values())))
        if workspace is None and len(found) == len(set(given)) and not needs_workspace:
            return _outside(Terminal(open_for_mcp_servers(), network), list(found.values()))

    terminal = Terminal.on(workspace, network)
    root = terminal.dispatcher.session.workspace.root
    tests = root / FOLDER
    found = {name: tests if path == root else path for name, path in found.items()}
    # `orders` in a project's own folder is more likely tests/orders than the source folder of that name.
    found = {name: path for name, path in found.items() if not _is_namesake(name, path, tests)}
    if all(path.is_relative_to(tests) for path in found.values()):
        paths = (found[name].relative_to(root).as_posix() if name in found else name for name in given)
        return Located(terminal, tuple(paths), None)
    return _outside(
        terminal, [found.get(name) or _on_disk(str(root / name)) or tests / name for name in given]
    )


def run_on_file(operation: Operation[In, Out], workspace: str | None, given: Mapping[str, Json]) -> Out:
    """For an operation on one test file, which `given` names as `file`."""
    terminal, file = locate_one(given["file"], workspace)
    return terminal.run_given(operation, {**given, "file": file})


def locate_one(name: str, workspace: str | None) -> tuple[Terminal, str]:
    """As `locate`, for a file that has to be one of a workspace's tests."""
    path = _on_disk(name)
    if path is None or not path.is_file():
        return Terminal.on(workspace), name
    terminal = Terminal.on(workspace or _workspace_above(path))
    root = terminal.dispatcher.session.workspace.root
    return terminal, path.relative_to(root).as_posix() if path.is_relative_to(root / FOLDER) else name


def _on_disk(name: str) -> Path | None:
    path = os.path.expanduser(name)  # noqa: PTH111  (unlike Path's, these never raise)
    is_there = os.path.exists(path) or (has_magic(path) and any(iglob(path, recursive=True)))  # noqa: PTH110, PTH207
    return Path(path).resolve() if is_there else None


def _is_namesake(name: str, path: Path, tests: Path) -> bool:
    is_bare = not name.startswith((".", "~")) and not Path(name).is_absolute()
    return is_bare and path.is_dir() and not path.is_relative_to(tests) and (tests / name).is_dir()


def _workspace_above(path: Path) -> str | None:
    return next(filter(opening.is_workspace, map(str, (path, *path.parents))), None)


def _outside(terminal: Terminal, paths: Sequence[Path]) -> Located:
    """They start at the current folder if they can, so that files beside them can be named too."""
    folder = Path(os.path.commonpath([_folder_of(path) for path in paths]))
    if folder.is_relative_to(Path.cwd()):
        is_hidden = any(part.startswith(".") for part in folder.relative_to(Path.cwd()).parts)
        folder = folder if is_hidden else Path.cwd()
    return Located(terminal, tuple(path.relative_to(folder).as_posix() for path in paths), folder)


def _folder_of(path: Path) -> Path:
    if path.exists():
        return path if path.is_dir() else path.parent
    return Path(*takewhile(lambda part: not has_magic(part), path.parent.parts))

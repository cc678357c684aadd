"""The names that a shell offers at the Tab key.

No workspace is opened, since that would take its lock, finish a killed process's work and write its index.
"""

from contextlib import suppress
from pathlib import Path

from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits
from sendoff.operations.catalogue import load_catalogue
from sendoff.workspace import disk, flow_places
from sendoff.workspace.files import read_data
from sendoff.workspace.home import Home
from sendoff.workspace.outline import COLLECTION_FILE
from sendoff.workspace.survey import YAML_SUFFIXES
from sendoff.workspace.workspace import locate


def workspace_names(_workspace: str | None) -> list[str]:
    return [known.name for known in Home().known_workspaces()]


def tool_names(_workspace: str | None) -> list[str]:
    return list(load_catalogue(Home().cache))


def export_formats(_workspace: str | None) -> list[str]:
    from sendoff.formats.exporting import FORMATS

    return [known.name for known in FORMATS]


def collection_names(workspace: str | None) -> list[str]:
    folders = (entry for entry in _entries(workspace, "collections") if entry.is_dir())
    return [_name_in(folder / COLLECTION_FILE) or folder.name for folder in folders]


def environment_names(workspace: str | None) -> list[str]:
    files = (entry for entry in _entries(workspace, "environments") if entry.suffix.lower() in YAML_SUFFIXES)
    return [_name_in(file) or file.stem for file in files]


def flow_names(workspace: str | None) -> list[str]:
    """Test files as people speak of them, from `tests/`."""
    root = locate(workspace, Home())
    return [name for name, _ in flow_places.files_below(root / flow_places.FOLDER, ".")] if root else []


def _entries(workspace: str | None, folder: str) -> list[Path]:
    root = locate(workspace, Home())
    return [entry for entry in (root / folder).glob("[!.]*") if not entry.is_symlink()] if root else []


def _name_in(file: Path) -> str:
    """A broken file has none, and goes by its path."""
    with suppress(SendoffError):
        limits = Limits()
        data = read_data(disk.read_bytes(file, limits), file.name, limits)
        if isinstance(data, dict) and data.get("name"):
            return str(data["name"])
    return ""

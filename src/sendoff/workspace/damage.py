"""Where a damaged database goes, so that a new one can take its place. Sendoff never deletes one."""

import tempfile
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from sendoff.workspace import disk

_FOLDER = "damaged"
_COMPANIONS = ("-wal", "-shm")


def set_aside(path: Path) -> Path:
    """With its log, which has the latest rows. The caller holds the lock under which it is opened."""
    with disk.writing(path):
        (path.parent / _FOLDER).mkdir(exist_ok=True)
        folder = tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=path.parent / _FOLDER)
        try:
            kept = path.rename(Path(folder, path.name))
        except OSError:  # on Windows, while another process has it open
            Path(folder).rmdir()
            raise
        for name in (path.name + ending for ending in _COMPANIONS):
            with suppress(FileNotFoundError):
                path.with_name(name).rename(kept.with_name(name))
    return kept


def damaged_in(folder: Path) -> list[Path]:
    """The databases of `folder` that were set aside, oldest first."""
    return sorted(file for file in folder.glob(f"{_FOLDER}/*/*") if not file.name.endswith(_COMPANIONS))


def identity_of(path: Path) -> int | None:
    """What stays with a file when it is moved. None if there is no file."""
    try:
        return path.stat().st_ino
    except OSError:
        return None

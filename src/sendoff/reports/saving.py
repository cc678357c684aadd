"""Where a run's files go, and writing them."""

import os
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from sendoff.workspace import disk


def destination(given: Path | None, stem: str, suffix: str) -> Path:
    """Without a file's name, Newman's own, since that is what a CI job looks for afterwards."""
    if given and not os.path.isdir(given):  # noqa: PTH112  (unlike Path.is_dir, it never raises)
        return given
    now = datetime.now(UTC)
    moment = f"{now:%Y-%m-%d-%H-%M-%S}-{now.microsecond // 1000:03}-0"
    return (given or Path("newman")) / f"newman-{stem}-{moment}{suffix}"


def save(path: Path, pieces: Iterable[str], *, is_private: bool = False) -> None:
    """Replace `path` whole or not at all: an export often takes the place of the file that the run read."""
    with disk.writing(path):
        if _is_stream(path):
            _write(path, pieces, 0o600)
            return

        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        temporary = target.with_name(f".{secrets.token_hex(6)}{disk.TEMPORARY_SUFFIX}")
        try:
            _write(temporary, pieces, 0o600 if is_private else 0o666)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """/dev/stdout counts also when it leads to a file, which would lose what else was printed."""
    return path.parent in (Path("/dev"), Path("/dev/fd")) or (path.exists() and not path.is_file())


def _write(path: Path, pieces: Iterable[str], mode: int) -> None:
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, mode)

    with open(path, "a", encoding="utf-8", errors="backslashreplace", newline="", opener=opener) as file:
        file.writelines(pieces)

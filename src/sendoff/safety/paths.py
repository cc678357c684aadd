"""Keep the paths that agents and workspace files name inside the workspace."""

from collections.abc import Iterable
from pathlib import Path, PurePath

from sendoff.model.errors import RefusedError

_PRIVATE_FOLDERS = (".git", ".sendoff")


def confine(path: str, root: Path, allowed: Iterable[str]) -> Path:
    """The real location of `path`, which is relative to `root`, if it may be read."""
    try:
        real = (root / path).resolve()
        real.exists()  # raises for a name that is too long, as it would later for each caller
    except (OSError, RuntimeError, ValueError):
        raise RefusedError("path_refused", f'"{path}" is not a usable path.', "Check it for typos.") from None

    if any(real.is_relative_to(exception) for exception in allowed):
        return real
    if not real.is_relative_to(root):
        reason = "is outside the workspace"
    elif _is_private(real.relative_to(root)) or _is_private(PurePath(PurePath(path).name)):
        reason = "is in .git, in .sendoff, or a .env file"
    else:
        return real
    raise RefusedError(
        "path_refused",
        f'"{path}" {reason}.',
        "Keep the file elsewhere in the workspace, or a person can run `sendoff allow path PATH`.",
    )


def _is_private(path: PurePath) -> bool:
    # Windows ignores case, trailing dots and spaces, and reads what follows a colon as a stream's name.
    parts = [part.casefold().partition(":")[0].rstrip(". ") for part in path.parts]
    is_dotenv = any(part.startswith(".env") or part.endswith(".env") for part in parts[-1:])
    return is_dotenv or any(part in _PRIVATE_FOLDERS for part in parts)

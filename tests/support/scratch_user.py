"""For a script that uses Sendoff outside pytest, and must leave its user's own state alone."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sendoff.workspace.home import Home


@contextmanager
def scratch_user() -> Iterator[Path]:
    """Gives a temporary folder. Its `home` is the user's folder from here on, and there is no keyring."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        with suppress(OSError):  # the catalogue of tools takes seconds to build
            shutil.copytree(Home().cache, folder / "home/cache")
        os.environ["SENDOFF_HOME"] = str(folder / "home")
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        yield folder

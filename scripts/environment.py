"""Make `.venv` and keep it up to date. It needs nothing but Python, so the other scripts can start here."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

REPOSITORY = Path(__file__).resolve().parent.parent
VENV = REPOSITORY / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_OLDEST_PYTHON = (3, 11)
_INSTALLED_FROM = ("pyproject.toml", "constraints.txt", "packaging/scripts/*.*", "src/**/runtime/*.js")


def prepare(extras: str = "") -> None:
    """Install Sendoff, with `extras` such as `[dev]`, unless the same pins were installed before."""
    if sys.version_info < _OLDEST_PYTHON:
        sys.exit("Sendoff needs Python 3.11 or later.")

    pins = b"".join(
        file.read_bytes() for pattern in _INSTALLED_FROM for file in sorted(REPOSITORY.glob(pattern))
    )
    fingerprint = hashlib.sha256(os.fsencode(REPOSITORY) + pins).hexdigest()
    stamp = VENV / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == fingerprint:
        return

    print(f"Setting up {VENV}. The first time, this takes a minute or two.", file=sys.stderr)
    if uv := os.environ.get("UV"):  # which is much quicker, but reads none of pip's settings
        installer = [uv, "pip", "install", "--python", str(PYTHON)]
    else:
        installer = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]

    has_venv = shutil.which("pip", path=PYTHON.parent) and PYTHON.exists()
    if not has_venv and subprocess.call([sys.executable, "-m", "venv", VENV]):
        sys.exit("Could not make a virtual environment. On Debian and Ubuntu, install python3-venv.")
    if subprocess.call([*installer, "--quiet", "-c", "constraints.txt", "-e", f".{extras}"], cwd=REPOSITORY):
        sys.exit("Could not install Sendoff. The installer's own message is above.")
    stamp.write_text(fingerprint)


def run(module: str, *arguments: str) -> NoReturn:
    """Run a module inside `.venv`, and exit as it does."""
    with subprocess.Popen([PYTHON, "-m", module, *arguments], cwd=REPOSITORY) as process:
        try:
            sys.exit(process.wait())
        except KeyboardInterrupt:  # it got the Ctrl+C too, and is winding up
            sys.exit(process.wait())


if __name__ == "__main__":
    prepare("[dev]")

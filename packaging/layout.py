"""Where a build puts things, and what all of its steps share."""

import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parent
BUILD, DIST = REPOSITORY / "build", REPOSITORY / "dist"
VENV = BUILD / "venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
BUNDLE = BUILD / "bundle" / ("Sendoff.app" if sys.platform == "darwin" else "sendoff")
ICONS = BUILD / "icons"
NOTICES = BUILD / "THIRD-PARTY-NOTICES.txt"

EXTRAS = ("ai", "brokers", "databases", "fuzz", "grpc", "load", "traces")
"""All but `capture`. mitmproxy is a program of its own, which Sendoff finds on the PATH."""


def run(program: str | Path, *arguments: str | Path, cwd: Path | None = None) -> None:
    if not shutil.which(program):
        sys.exit(f"This needs {program}, which is not installed.")
    subprocess.run([program, *arguments], cwd=cwd, check=True)

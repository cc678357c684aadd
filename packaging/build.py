"""Build the bundle for this system in build/, and the packages that are named from it in dist/.

It needs nothing but Python. Sendoff is installed in a venv of its own, so that no tool of its
developers can get into the bundle.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from layout import BUILD, EXTRAS, HERE, PYTHON, REPOSITORY, VENV, run

FORMATS = {"linux": ["deb", "rpm", "appimage"], "win32": ["installer"], "darwin": ["dmg"]}[sys.platform]


def install() -> None:
    if not PYTHON.exists():
        run(sys.executable, "-m", "venv", VENV)
    if uv := os.environ.get("UV"):
        installer = [uv, "pip", "install", "--python", PYTHON, "--reinstall-package", "sendoff"]
    else:
        installer = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    wanted = ["-r", HERE / "requirements.txt", f".[{','.join(EXTRAS)}]"]
    run(*installer, "--quiet", "-c", "constraints.txt", *wanted, cwd=REPOSITORY)


def freeze() -> None:
    folders = ["--distpath", BUILD / "bundle", "--workpath", BUILD / "work"]
    run(
        PYTHON, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *folders, HERE / "bundle/sendoff.spec"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", metavar="FORMAT", help=f"any of: {', '.join(FORMATS)}")
    parser.add_argument("--keep-bundle", action="store_true", help="package the bundle that was built before")
    arguments = parser.parse_args()
    if unknown := set(arguments.formats) - set(FORMATS):
        parser.error(f"this system cannot build {', '.join(sorted(unknown))}")

    try:
        if not arguments.keep_bundle:
            install()
            freeze()
        run(PYTHON, HERE / "packages.py", *arguments.formats)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{Path(error.cmd[0]).name} failed. Its own message is above.")


if __name__ == "__main__":
    main()

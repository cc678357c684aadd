"""How Sendoff starts itself and its parts, whether it is installed in a Python or is a bundle.

A bundle has no interpreter to run. It has the `sendoff` command, and beside it `sendoff-worker`, which
runs the module that its first argument names.
"""

import os
import subprocess
import sys
from pathlib import Path

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""Flags for a console program, which Windows would give a window when the app starts it."""


def is_bundle() -> bool:
    return bool(getattr(sys, "frozen", False))


def own_command() -> list[str]:
    """The `sendoff` command, for a child of this process."""
    return [_bundled("sendoff")] if is_bundle() else module_command("sendoff")


def lasting_command() -> list[str]:
    """The same, to be written into another program's settings and run after this process has ended."""
    return [image] if (image := app_image()) else own_command()


def module_command(module: str) -> list[str]:
    """Without -P, a folder called sendoff in the current one would be run in place of Sendoff."""
    if is_bundle():
        return [_bundled("sendoff-worker"), module]
    # A venv's Python is a link, and resolving it would leave the venv.
    return [sys.executable, "-P", "-m", module]


def bare_command(module: str) -> list[str]:
    """For a module of ours that imports no other. It starts within milliseconds, with no site-packages."""
    if is_bundle():
        return module_command(module)
    file = Path(__file__).parent.parent.joinpath(*module.split(".")).with_suffix(".py")
    return [sys.executable, "-I", "-S", str(file)]


def app_image() -> str | None:
    """The AppImage that this is, which is mounted somewhere new each time.

    An editor that is an AppImage itself hands its own variables down to whatever runs in its terminal.
    """
    mount = os.environ.get("APPDIR")
    is_inside = is_bundle() and mount and Path(sys.executable).is_relative_to(mount)
    return os.environ.get("APPIMAGE") if is_inside else None


def _bundled(name: str) -> str:
    return str(Path(sys.executable).with_name(f"{name}.exe" if sys.platform == "win32" else name))

"""What each of the bundle's executables runs. `sendoff/processes.py` is the other end."""

import os
import runpy
import sys
from pathlib import Path


def restore_surroundings() -> None:
    """Git, a browser or an MCP server must load the system's libraries, and not the bundle's.

    This process keeps the bundle's, since the loader read its path at the start. Without PyInstaller's
    marks, a child that is Sendoff again sets that path up anew.
    """
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]

    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    elif sys.platform == "win32":
        import ctypes

        os.add_dll_directory(sys._MEIPASS)  # which children do not inherit
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def supply_streams() -> None:
    """On Windows, a program with no console has none but those that it is given."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


restore_surroundings()
supply_streams()
if Path(sys.executable).stem == "sendoff-worker":
    if len(sys.argv) < 2:
        sys.exit("Sendoff starts this program itself. The one to run is `sendoff`.")
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
else:
    from sendoff.cli.main import main

    main()

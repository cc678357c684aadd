"""What goes into the bundle.

Sendoff and many of its libraries import by name, which PyInstaller cannot follow. So each library that
Sendoff requires goes in whole, as its installer recorded it. Only Qt is left to PyInstaller's analysis.
"""

import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from importlib.metadata import Distribution, PackagePath, distribution
from inspect import getmodulename
from pathlib import Path
from typing import TYPE_CHECKING

from layout import EXTRAS
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

if TYPE_CHECKING:
    from PyInstaller.building.build_main import Analysis

UNWANTED_MODULES = [
    *("readline", "dbm.gnu", "_gdbm", "_dbm", "curses", "_curses"),  # the first three would bring GPL code
    *("tkinter", "setuptools", "pkg_resources", "_distutils_hack", "pip", "PyInstaller"),
    *("pytest", "_pytest", "qtawesome", "qtpy"),
]

_NOT_WHOLE = ("pyside6-essentials", "shiboken6", "qtawesome", "qtpy", "setuptools", "pytest")
_UNUSED_FILES = (
    *("../*", "*.pyc", "*.pth", "*.pyi", "*.pyx", "*.pxd", "*.pxi", "*.c", "*.h"),
    *("*.so", "*.so.*", "*.dll", "*.dylib"),  # PyInstaller finds those that something links to
    *("*.dist-info/RECORD", "*.dist-info/direct_url.json"),  # which name folders of the builder's
)
_NEEDED_AS_SOURCE = ("sendoff/capture/addon/*.py",)  # mitmproxy runs these, with a Python of its own
_UNUSED_IN_BUNDLE = (
    "botocore/data/*/*",  # Sendoff only signs requests, and needs no description of a service
    "ossl-modules/*",
    "PySide6/*translations/*",
    *("*Qt6Pdf*", "*QtPdf*", "*qpdf.*", "*[vV]irtual[kK]eyboard*", "*Qt6Quick*", "*Qt6Qml*", "*Qt6EglF[sS]*"),
    *(
        f"PySide6/*plugins/{kind}/*"
        for kind in ("egldeviceintegrations", "generic", "networkinformation", "tls")
    ),
    *(f"*/platforms/libq{name}.so" for name in ("eglfs", "linuxfb", "minimalegl", "vkkhrdisplay", "vnc")),
)
# Python's own modules need these, and their versions differ between systems. The desktop's libraries and
# the compiler's must be the user's, or its graphics drivers and themes would not load.
_KEPT_SYSTEM_LIBRARIES = [
    f"lib{name}.so*" for name in ("ssl", "crypto", "sqlite3", "ffi", "bz2", "lzma", "uuid", "expat", "mpdec")
]
# One would load Qt into every process, the MCP server too. Both would set variables that children inherit.
_UNWANTED_HOOKS = ("pyi_rth_pyside6", "pyi_rth_cryptography_openssl")


@cache
def distributions() -> list[Distribution]:
    """Sendoff and all that it requires, with its extras."""
    seen: set[tuple[str, str]] = set()
    waiting = [("sendoff", extra) for extra in ("", *EXTRAS)]
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted not in seen:
            seen.add(wanted)
            for needed in map(Requirement, distribution(name).requires or ()):
                if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                    waiting += [(canonicalize_name(needed.name), extra) for extra in ("", *needed.extras)]
    return [distribution(name) for name in sorted({name for name, _ in seen})]


def modules() -> list[str]:
    names = ((*file.parent.parts, getmodulename(file.name) or "") for file in _files() if _is_module(file))
    return [".".join(parts).removesuffix(".__init__") for parts in names if parts[-1] != "__main__"]


def data_files() -> list[tuple[str, str]]:
    files = [file for file in _files() if not _is_module(file) and not _matches(file, _UNUSED_FILES)]
    files += [file for file in _files() if _matches(file, _NEEDED_AS_SOURCE)]
    fonts = ["qtawesome/__init__.py", "qtawesome/fonts/phosphor*"]  # the package is found, and not imported
    files += [file for file in distribution("qtawesome").files or () if _matches(file, fonts)]
    return [(str(file.locate()), str(file.parent)) for file in files]


def prune(analysis: "Analysis") -> None:
    """Take out what the analysis added, and Sendoff is better without."""
    if sys.platform == "linux":
        analysis.exclude_system_libraries(_KEPT_SYSTEM_LIBRARIES)
        analysis.binaries[:] = [
            (name, _pythons_own(name) or file, kind) for name, file, kind in analysis.binaries
        ]
    analysis.scripts = [script for script in analysis.scripts if script[0] not in _UNWANTED_HOOKS]
    for entries in (analysis.binaries, analysis.datas):
        entries[:] = [entry for entry in entries if not _matches(Path(entry[0]), _UNUSED_IN_BUNDLE)]


def _pythons_own(library: str) -> str | None:
    """A Python from conda has newer libraries than the system's, which the analysis may have met first."""
    file = Path(sys.base_prefix, "lib", library)
    return str(file) if file.parent.name == "lib" and file.is_file() else None


def _files() -> Iterator[PackagePath]:
    for library in distributions():
        if canonicalize_name(library.name) not in _NOT_WHOLE:
            files = library.files or ()
            yield from (
                file for file in files if not _matches(file, ["*/tests/*.py", "*.pyc", "botocore/data/*/*"])
            )


def _is_module(file: PackagePath) -> bool:
    name = getmodulename(file.name)
    is_importable = all(part.isidentifier() for part in file.parent.parts)
    return name is not None and "." not in name and is_importable


def _matches(file: PackagePath | Path, patterns: Iterable[str]) -> bool:
    return any(fnmatch(file.as_posix(), pattern) for pattern in patterns)

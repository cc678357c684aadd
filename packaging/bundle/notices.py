"""Gather the licences of all that the bundle holds into one file."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path
from string import Template

from layout import HERE, NOTICES

_TEXTS = HERE / "licences"
_LICENCE_FILE = re.compile(r"(?i)(licen[sc]es?|copying|notices?)([-_.][\w.-]*)?(?<!\.py)(?<!\.pyc)(?<!\.pyi)")


def write(libraries: Iterable[Distribution], binaries: Iterable[tuple[str, str, str]]) -> None:
    preface = Template(_read(_TEXTS / "preface.txt")).substitute(
        qt=distribution("PySide6-Essentials").version
    )
    sections = [
        *((name, _read(_TEXTS / f"{name}.txt")) for name in ("LGPL-3.0", "GPL-3.0", "Apache-2.0")),
        (f"Python {platform.python_version()}", _read(_pythons_licence())),
        *map(_of_library, (*libraries, distribution("pyinstaller"))),
        *_of_system_libraries(Path(source) for _, source, kind in binaries if kind == "BINARY"),
    ]
    parts = (f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text}" for title, text in sections)
    NOTICES.write_text("\n\n".join((preface, *parts)) + "\n", encoding="utf-8")


def _of_library(library: Distribution) -> tuple[str, str]:
    """Sendoff's own files include the licences of the JavaScript libraries."""
    facts = library.metadata
    classes = (
        line.rpartition(" :: ")[2] for line in facts.get_all("Classifier", ()) if line.startswith("License")
    )
    declared = facts.get("License-Expression") or facts.get("License") or ", ".join(classes)
    files = (file for file in library.files or () if _LICENCE_FILE.fullmatch(file.name))
    texts = [f"Licence: {declared or 'as below'}", *(_read(Path(file.locate())) for file in files)]
    return f"{library.name} {library.version}", "\n\n".join(dict.fromkeys(texts))


def _pythons_licence() -> Path:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return Path(folder, "LICENSE.txt")


def _of_system_libraries(files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    """On Windows and macOS they come with Python, whose licence has theirs."""
    taken = [
        f"*/{file.name}" for file in files if file.is_relative_to("/usr/lib") or file.is_relative_to("/lib")
    ]
    if not taken:
        return
    if not shutil.which("dpkg-query"):
        sys.exit("Build the bundle on Debian or Ubuntu, where the system libraries' licences can be found.")

    owners = subprocess.check_output(["dpkg-query", "--search", *taken], encoding="utf-8")
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace").strip()

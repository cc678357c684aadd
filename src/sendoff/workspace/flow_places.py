"""Where test files lie. This imports none of their models, so a server can look before it has need of any."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

FOLDER = "tests"
SUFFIXES = (".yaml", ".yml", ".json")

NOT_TESTS = ("fixtures", "node_modules", "__pycache__")
"""Folders under `tests/` that are not looked into."""


def files_below(folder: Path | str, location: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Each with its location. Links are left out, since one could lead to what an agent may not read."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            inner = entry.name if location == "." else f"{location}/{entry.name}"
            if entry.name.startswith(".") or entry.is_symlink():
                continue
            if entry.is_dir() and entry.name not in NOT_TESTS:
                yield from files_below(entry.path, inner)
            elif entry.is_file() and entry.name.lower().endswith(SUFFIXES):
                yield inner, entry


def in_path_order(locations: Iterable[str]) -> list[str]:
    return sorted(locations, key=lambda location: location.casefold().split("/"))

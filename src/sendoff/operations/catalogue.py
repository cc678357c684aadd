"""The list of tools, cached per user so that offering them imports none of them."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import sendoff
from sendoff.model.errors import SendoffError
from sendoff.processes import app_image
from sendoff.workspace import disk

GATEWAY = "call_tool"
"""The tool that calls another. The dispatcher steps through it, so the other's own gates apply."""

_CODE = (".py", ".pyc")  # a bundle has only the compiled files


@dataclass(frozen=True)
class Tool:
    name: str
    module: str
    title: str
    summary: str
    when: str
    description: str
    keywords: str
    input_schema: dict[str, Any]
    output_schema: dict[str, Any] | None
    is_minimal: bool
    is_read_only: bool
    is_destructive: bool
    reaches_out: bool
    is_idempotent: bool = False
    """It is not read-only, but does no more for being repeated."""

    holds_back: bool = False
    """It is not read-only, but acts so on a read-only server."""

    @property
    def suits_read_only(self) -> bool:
        return self.is_read_only or self.holds_back


@cache
def load_catalogue(cache_folder: Path) -> dict[str, Tool]:
    source = Path(sendoff.__file__).parent
    file = cache_folder / f"tools-{_digest(app_image() or str(source))}.json"
    fingerprint = _fingerprint(source)
    try:
        tools = [Tool(**fields) for fields in json.loads(file.read_bytes())[fingerprint]]
    except (OSError, ValueError, LookupError, TypeError):
        from sendoff.operations.registry import all_tools

        tools = all_tools()
        with suppress(SendoffError):
            disk.write_atomically(file, json.dumps({fingerprint: list(map(asdict, tools))}).encode())
    return {tool.name: tool for tool in tools}


@cache
def _fingerprint(source: Path) -> str:
    """Changes whenever the installed source does."""
    stamps = [sendoff.__version__]
    for folder, subfolders, names in os.walk(source):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        statuses = (Path(folder, name).stat() for name in names if name.endswith(_CODE))
        stamps += (f"{status.st_mtime_ns} {status.st_size}" for status in statuses)
    return _digest(" ".join(sorted(stamps)))


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]

"""Narrow a body by JSONPath, in a process of its own.

Parsed, a large body is millions of objects, whose making and collecting would stall the window's thread.
A process can also be ended at any moment, and gives all of its memory back.
"""

import asyncio
import json
from contextlib import suppress
from typing import NamedTuple

from sendoff.engine.response import Spool
from sendoff.model.content import Content
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.exact_json import Location
from sendoff.model.settings import MEGABYTE, Limits
from sendoff.processes import NO_WINDOW, module_command

_LONGEST_REPORT = 64 * MEGABYTE


class Filtered(NamedTuple):
    content: Content
    """JSON: the match if there is just one, and otherwise a list of them."""

    matches: int
    locations: list[Location | None]
    """Where the first of them are in the body."""


async def filter_json(content: Content, path: str, limits: Limits) -> Filtered:
    process = await asyncio.create_subprocess_exec(
        *module_command("sendoff.engine.filter_worker"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        limit=_LONGEST_REPORT,
        creationflags=NO_WINDOW,
    )
    assert process.stdin
    assert process.stdout
    try:
        await _ask(process.stdin, content, path)
        return await _answer(process.stdout, limits)
    finally:
        with suppress(ProcessLookupError):
            if not process.stdout.at_eof():
                process.kill()
        await process.communicate()


async def _ask(writer: asyncio.StreamWriter, content: Content, path: str) -> None:
    with suppress(ConnectionError):  # it does not read the body when the path is bad
        writer.write(json.dumps({"path": path, "charset": content.charset}).encode() + b"\n")
        for chunk in content.chunks():
            writer.write(chunk)
            await writer.drain()
    writer.close()


async def _answer(reader: asyncio.StreamReader, limits: Limits) -> Filtered:
    try:
        report = json.loads(await reader.readline())
    except ValueError:
        hint = "The body may be too large for this machine's memory. Save it, and filter the file."
        raise SendoffError("filter_failed", "The filter stopped before it had an answer.", hint) from None
    if "problem" in report:
        raise UsageError(**report["problem"])

    result = Spool(limits)
    while chunk := await reader.read(MEGABYTE):
        result.append(chunk)
    locations = [None if keys is None else tuple(keys) for keys in report["locations"]]
    return Filtered(Content(result.size, result.read_at), report["matches"], locations)

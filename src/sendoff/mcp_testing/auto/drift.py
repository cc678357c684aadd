"""How a server's tools differ from their snapshot, and whether that may break a client."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sendoff.mcp_testing.auto.findings import Finding, Note, finding_id
from sendoff.mcp_testing.schemas import Schema
from sendoff.mcp_testing.tools import ListedTool, tools_in
from sendoff.model import exact_json
from sendoff.model.errors import BrokenFileError
from sendoff.model.settings import Limits
from sendoff.openapi.diffing.composition import Shapes
from sendoff.openapi.diffing.rules import RULES
from sendoff.openapi.diffing.schemas import SchemaComparison
from sendoff.workspace import disk
from sendoff.workspace.files import read_json
from sendoff.workspace.naming import slug

FOLDER = "mcp-snapshots"
_KEPT = ("name", "title", "description", "annotations", "inputSchema", "outputSchema")


class _Change(NamedTuple):
    message: str
    may_break: bool


def snapshot_location(server: str) -> str:
    return f"{FOLDER}/{slug(server)}.json"


def snapshot_of(tools: Sequence[ListedTool]) -> str:
    """By name, so that a server which lists them in another order changes nothing."""
    in_order = sorted(tools, key=lambda tool: tool.name)
    kept = [{key: tool.written[key] for key in _KEPT if key in tool.written} for tool in in_order]
    return exact_json.indent(exact_json.dumps({"tools": kept})) + "\n"


def read_snapshot(path: Path, name: str, limits: Limits) -> list[ListedTool]:
    data = read_json(disk.read_bytes(path, limits), name, limits)
    listed = data.get("tools") if isinstance(data, dict) else None
    if not (isinstance(listed, list) and all(tool.name for tool in tools_in(data))):
        hint = "Write it anew with `sendoff mcp test --update-snapshot`."
        raise BrokenFileError(name, None, 'It is no snapshot: it has no list of named "tools".', hint)
    return tools_in(data)


def drift(before: Sequence[ListedTool], now: Sequence[ListedTool]) -> Iterator[Finding | Note]:
    old, new = ({tool.name: tool for tool in side} for side in (before, now))
    for name in old | new:
        for message, may_break in dict.fromkeys(_changes(old.get(name), new.get(name))):
            if may_break:
                key = finding_id(name, "breaking_change", message)
                yield Finding(id=key, tool=name, kind="breaking_change", message=message)
            else:
                yield Note(tool=name, kind="change", message=message)


def _changes(old: ListedTool | None, new: ListedTool | None) -> Iterator[_Change]:
    if old is None or new is None:
        yield _Change(f"The tool was {'added' if new else 'removed'}.", may_break=new is None)
        return

    yield from _of_schemas(old.input, new.input, is_sent=True)
    if old.output and new.output:
        yield from _of_schemas(old.output, new.output, is_sent=False)
    elif old.output or new.output:
        yield _Change(f"Its outputSchema was {'added' if new.output else 'removed'}.", new.output is None)

    if old.is_read_only and not new.is_read_only:
        yield _Change("It is no longer marked read-only.", may_break=True)
    elif new.is_destructive and not old.is_destructive:
        yield _Change("It is now marked destructive.", may_break=True)
    elif old.annotations != new.annotations:
        yield _Change("Its annotations changed.", may_break=False)
    if old.description != new.description:
        yield _Change("Its description changed.", may_break=False)


def _of_schemas(old: Schema, new: Schema, *, is_sent: bool) -> Iterator[_Change]:
    if exact_json.equal(old.written, new.written):
        return
    before, after = Shapes(old.references), Shapes(new.references)
    comparison = SchemaComparison(
        before, after, "request" if is_sent else "response", is_sent=is_sent, is_text=False
    )
    differences = list(comparison.between(before.of((old.written,)), after.of((new.written,))))
    whole, part = ("inputSchema", "The argument") if is_sent else ("outputSchema", "The result's")
    for rule, message, _, step in differences:
        subject = f"{part} {step.removeprefix('.')}" if step else f"Its {whole}"
        severity = RULES[rule].sent if is_sent else RULES[rule].received
        yield _Change(f"{subject} {message}.", may_break=severity != "info")
    if not differences:
        yield _Change(f"Its {whole} was reworded.", may_break=False)

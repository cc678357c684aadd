"""The auto test and MCP mocks in the terminal."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from sendoff.cli.cells import show_verdict
from sendoff.cli.display import Styled, remark, say, show_table
from sendoff.cli.terminal import Terminal, locate_file
from sendoff.model.exact_json import Json
from sendoff.model.mcp.servers import is_url
from sendoff.model.templates import has_placeholder
from sendoff.model.wording import counted, shortened
from sendoff.operations.areas.mcp_auto_testing import KINDS, AutoTestReport, Note, ToolTested
from sendoff.operations.areas.mcp_mocks import RecordedMock, ShownMock, ShownMocks

_LONGEST_EXAMPLE = 300
_MOST_NAMES = 8
_STYLES = {"passed": "green", "failed": "red", "unverified": "yellow"}


class Tested(AutoTestReport):
    files: list[str]


def open_for(flags: dict[str, Any], *, needs_workspace: bool) -> tuple[Terminal, dict[str, Json]]:
    """The terminal, and the flags as an operation's arguments."""
    given = dict(flags)
    name, url, workspace = given.pop("name"), given.pop("url"), given.pop("workspace")
    if bool(name) == bool(url):
        raise click.UsageError("Give either a server's name or --url.")
    if url and not (is_url(url) or has_placeholder(url)):
        raise click.UsageError("--url has to start with http:// or https://.")

    terminal = (Terminal.on if needs_workspace else Terminal.on_mcp_servers)(workspace, given.pop("network"))
    if path := given["dictionary_file"]:
        given["dictionary_file"] = str(locate_file(path, workspace).absolute())
    if path := given.get("snapshot"):
        given["snapshot"] = str(Path.cwd() / locate_file(path, workspace))
    return terminal, given | {"server": name or url, "variables": dict(given["variables"])}


def show_auto_test(report: Tested) -> None:
    if report.tools:
        headings = ("Tool", "Result", "Valid calls accepted", "Invalid calls refused", "")
        show_table(headings, map(_row_of, report.tools))
        say()
    for it in report.findings:
        say((KINDS[it.kind], "red"), f"  {it.tool}  ", (it.id, "dim"))
        say(f"  {it.message}")
        if it.arguments:
            say((f"  Sent {shortened(it.arguments, _LONGEST_EXAMPLE)}", "dim"))
            say((f"  Got  {shortened(it.answer or 'nothing', _LONGEST_EXAMPLE)}", "dim"))
        say()
    _show_notes(report.notes)
    for file in report.files:
        remark((f"Wrote {file}", "dim"))
    say(f"Sent {counted(report.calls, 'call')} with the seed {report.seed}.")
    show_verdict(report.verdict, report.reason or "")


def _row_of(it: ToolTested) -> tuple[Styled, ...]:
    return (
        it.tool,
        (counted(it.findings, "finding") if it.findings else it.outcome, _STYLES.get(it.outcome, "dim")),
        f"{it.valid_accepted} of {it.valid_calls}" if it.valid_calls else "",
        f"{it.invalid_refused} of {it.invalid_calls}" if it.invalid_calls else "",
        (it.reason or "", "dim"),
    )


def _show_notes(notes: list[Note]) -> None:
    tools_by_message = defaultdict[str, list[str]](list)
    for note in notes:
        tools_by_message[note.message] += [note.tool] if note.tool else []
    for message, tools in tools_by_message.items():
        subject = ", ".join(tools) if len(tools) <= _MOST_NAMES else counted(len(tools), "tool")
        say(("Note: ", "dim"), f"{subject}: " if subject else "", message)
    if notes:
        say()


def show_mocks(listed: ShownMocks) -> None:
    if not listed.mocks:
        say("There are no MCP mocks. Write one in mocks/, or use `sendoff mcp mock record`.")
        return
    rows = (
        (it.name, it.path, (it.problem.message, "red") if it.problem else it.summary) for it in listed.mocks
    )
    show_table(("Mock", "File", "Offers"), rows)


def show_mock(mock: ShownMock) -> None:
    say((mock.name, "bold"), (f"  {mock.path}", "dim"))
    for tool in mock.tools:
        say(f"  {tool.signature}  ", (tool.description or "", "dim"))
        for it in tool.answers:
            answer = shortened(" ".join(it.answer.split()), 80)
            say((f"    {f'when {it.when}: ' if it.when else ''}{it.kind} {answer}".rstrip(), "dim"))
    for noun, offered in (("Resources", mock.resources), ("Prompts", mock.prompts)):
        if offered:
            say(f"  {noun}: {', '.join(it.when or '' for it in offered)}")
    say(f"Serve it with: {mock.commands.stdio}")


def show_recorded(mock: RecordedMock) -> None:
    say(f"Recorded {mock.summary} in {mock.path}.")
    say(f"Serve it with: {mock.commands.stdio}")

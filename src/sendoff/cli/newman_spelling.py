"""The parts of Newman's command line that click cannot declare: `--reporter-…`, and `--bail [modifiers]`."""

from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_PREFIX = "--reporter-"
_BAIL_MODIFIERS = {"failure", "folder", "newman"}
_CONSOLE_SWITCHES = (
    "silent",
    "show-timestamps",
    "no-summary",
    "no-failures",
    "no-assertions",
    "no-success-assertions",
    "no-console",
    "no-banner",
)


class ReportingCommand(click.Command):
    """Gives its function `reporter_flags`: the `--reporter-…` flags without that prefix, and their values."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words, ordinary, flags = deque(args), [], {}
        while words:
            word = words.popleft()
            following = words[0] if words and not words[0].startswith("-") else ""
            if word.startswith(_PREFIX):
                name, equals, value = word.removeprefix(_PREFIX).partition("=")
                takes_value = following == "true" or (following and not _console_switch(name))
                flags[name] = words.popleft() if takes_value and not equals else value
            else:
                ordinary.append(self.spelt_out(word, following, words))

        rest = super().parse_args(ctx, ordinary)
        ctx.params["reporter_flags"] = flags
        return rest

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        flags = undeclared_flags() if incomplete.startswith("--rep") else []  # listing them is slow
        fitting = [CompletionItem(flag) for flag in flags if flag.startswith(incomplete)]
        return super().shell_complete(ctx, incomplete) + fitting

    def spelt_out(self, word: str, following: str, rest: deque[str]) -> str:
        """For a flag whose value may be left out, and which may so be followed by an argument instead."""
        return word


class NewmanCommand(ReportingCommand):
    def spelt_out(self, word: str, following: str, rest: deque[str]) -> str:
        if word != "--bail":
            return word
        is_modified = set(following.split(",")) <= _BAIL_MODIFIERS
        return f"--bail={rest.popleft() if is_modified else 'failure'}"


class Reporting(NamedTuple):
    files: dict[str, Path | None]
    uses_console: bool
    switches: frozenset[str]
    warnings: list[str]


def reporting(lists: Sequence[str], flags: Mapping[str, str]) -> Reporting:
    """What `-r` and the `--reporter-…` flags ask for. Naming a report's file is enough to get it."""
    from sendoff.reports.reporters import REPORTERS, reporter_named
    from sendoff.workspace.disk import with_home

    names = [name.strip() for listed in lists for name in listed.split(",") if name.strip()] or ["cli"]
    anywhere = Path(flags["export"]) if flags.get("export") else None
    files = {name: anywhere for name in names if reporter_named(name)}
    switches = set()
    warnings = [
        f'There is no reporter "{name}". Choose from: cli, {", ".join(REPORTERS)}.'
        for name in names
        if name != "cli" and name not in files
    ]

    for flag, value in flags.items():
        name, _, option = flag.partition("-")
        if switch := _console_switch(flag):
            switches.add(switch)
        elif option == "export" and reporter_named(name):
            files[name] = with_home(value) if value else None
        elif flag != "export":
            warnings.append(f"{_PREFIX}{flag} has no effect.")
    return Reporting(files, "cli" in names and "silent" not in switches, frozenset(switches), warnings)


def undeclared_flags() -> list[str]:
    """The `--reporter-…` flags that have an effect, each in its usual spelling."""
    from sendoff.reports.reporters import REPORTERS

    exports = (f"{name}-export" for name in REPORTERS)
    switches = (f"cli-{switch}" for switch in _CONSOLE_SWITCHES)
    return [_PREFIX + flag for flag in (*exports, *switches)]


def _console_switch(flag: str) -> str | None:
    """Newman takes `noSummary` as well, and a switch with no reporter's name."""
    squeezed = flag.removeprefix("cli-").replace("-", "").lower()
    return next((switch for switch in _CONSOLE_SWITCHES if switch.replace("-", "") == squeezed), None)

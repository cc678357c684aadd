"""Refresh the parts of the manual that derive from the code. A test fails while they are stale."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from sendoff.cli import options
from sendoff.cli.main import sendoff
from sendoff.operations.areas.guidance import check_table
from sendoff.operations.catalogue import Tool
from sendoff.operations.registry import all_tools

DOCS = Path(__file__).resolve().parent.parent / "docs"

COMMON_FLAGS = options.combined(
    options.common, options.environment, options.yes, options.allow_production, options.network_flags
)(click.Command("common"))
"""These are described once, wherever a command has them with the same meaning."""


def tool_section(tool: Tool) -> Iterator[str]:
    summary, when, when_not, example = tool.description.splitlines()
    traits = {
        "Only reads.": tool.is_read_only,
        "Reaches the network.": tool.reaches_out,
        "In the minimal profile.": tool.is_minimal,
    }
    yield f"## `{tool.name}`\n"
    yield " ".join([summary, *(trait for trait, holds in traits.items() if holds)]) + "\n"
    yield f"- {when}\n- {when_not}\n- Example: `{example.removeprefix(f'Example: {tool.name} ')}`\n"

    if arguments := tool.input_schema["properties"]:
        yield "| Argument | Type | Meaning |\n| --- | --- | --- |"
        for name, schema in arguments.items():
            kind = " or ".join(f"`{choice}`" for choice in schema.get("enum", ())) or schema["type"]
            required = ", required" if name in tool.input_schema.get("required", ()) else ""
            default = f" By default `{schema['default']}`." if "default" in schema else ""
            yield f"| `{name}` | {kind}{required} | {schema['description']}{default} |"
        yield ""


def command_reference() -> Iterator[str]:
    yield "## Common flags\n"
    yield from flag_table(list(reversed(COMMON_FLAGS.params)), click.Context(COMMON_FLAGS))
    yield "## Index\n\n| Command | Does |\n| --- | --- |"
    for name, command in sorted(sendoff.commands.items()):
        yield f"| [`{name}`](#sendoff-{name}) | {as_cell(command.get_short_help_str(limit=200))} |"
    yield ""
    yield from command_section(click.Context(sendoff, info_name="sendoff"), "sendoff")


def command_section(context: click.Context, name: str) -> Iterator[str]:
    command = context.command
    yield f"{'##' if name.count(' ') < 2 else '###'} `{name}`\n"
    usage = [piece for piece in command.collect_usage_pieces(context) if piece not in ("", "[OPTIONS]")]
    if usage and not isinstance(command, click.Group):
        yield f"`{' '.join([name, *usage])}`\n"
    for text in filter(None, (command.help, command.epilog)):
        yield from map(as_markdown, inspect.cleandoc(text).split("\n\n"))

    flags = [it for it in command.params if isinstance(it, click.Option) and not it.hidden]
    yield from flag_table([flag for flag in flags if not is_common(flag)], context)
    if common := [f"`{flag.opts[0]}`" for flag in flags if is_common(flag)]:
        yield f"Common flags: {', '.join(common)}.\n"

    for word, child in sorted(getattr(command, "commands", {}).items()):
        if not child.hidden:
            yield from command_section(click.Context(child, context, word), f"{name} {word}")


def is_common(flag: click.Option) -> bool:
    return any((flag.opts, flag.help) == (common.opts, common.help) for common in COMMON_FLAGS.params)


def flag_table(flags: list[click.Parameter], context: click.Context) -> Iterator[str]:
    if flags:
        yield "| Flag | Meaning |\n| --- | --- |"
        for flag in flags:
            spelling, meaning = flag.get_help_record(context)
            meaning = re.sub(r"  \[(.+)\]$", r" (`\1`)", meaning)  # its default and its range
            repeats = " It can be repeated." if flag.multiple and "epeat" not in meaning else ""
            yield f"| {as_cell(f'`{spelling}`')} | {as_cell(meaning)}{repeats} |"
        yield ""


def as_markdown(paragraph: str) -> str:
    """click keeps the lines of a paragraph that starts with a backspace. Those are examples or tables."""
    if not paragraph.startswith("\b"):
        return escaped(paragraph) + "\n"
    lines = textwrap.dedent(paragraph.removeprefix("\b\n"))
    return f"```{'sh' if lines.startswith('sendoff') else 'text'}\n{lines}\n```\n"


def escaped(text: str) -> str:
    """Outside its code spans."""
    return re.sub(r"(`[^`]*`)|([*<$])", lambda found: found[1] or f"\\{found[2]}", text)


def as_cell(text: str) -> str:
    return escaped(text).replace("|", "\\|")


def refreshed() -> dict[Path, str]:
    """Each page, with what lies between `<!-- name -->` and `<!-- /name -->` made anew."""
    parts = {
        "checks": check_table(),
        "commands": "\n".join(command_reference()).strip(),
        "tools": "\n".join(line for tool in all_tools() for line in tool_section(tool)).strip(),
    }
    pages = {DOCS / f"{name}.md": name for name in parts}
    return {
        page: re.sub(
            rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)",
            lambda _, name=name: parts[name] + "\n",
            page.read_text(encoding="utf-8"),
        )
        for page, name in pages.items()
    }


if __name__ == "__main__":
    for page, text in refreshed().items():
        page.write_text(text, encoding="utf-8", newline="\n")

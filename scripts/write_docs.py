"""Refresh the parts of the manual that derive from the code. A test fails while they are stale."""

import re
from collections.abc import Iterator
from pathlib import Path

from sendoff.operations.areas.guidance import check_table
from sendoff.operations.catalogue import Tool
from sendoff.operations.registry import all_tools

DOCS = Path(__file__).resolve().parent.parent / "docs"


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


def refreshed() -> dict[Path, str]:
    """Each page, with what lies between `<!-- name -->` and `<!-- /name -->` made anew."""
    parts = {
        "checks": check_table(),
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

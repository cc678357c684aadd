"""Help for an agent that is finding its way."""

import inspect
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from sendoff.engine.checks import CHECK_TYPES
from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.onboarding.skill import skill_text
from sendoff.operations.arguments import Arguments, Decoded, Name
from sendoff.operations.catalogue import GATEWAY, Tool, load_catalogue
from sendoff.operations.definition import CHANGES, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.operations.publishing import published_tools
from sendoff.operations.tool_search import ToolIndex


class SearchTools(Arguments):
    query: Name = Field(description="The job, in your own words.")
    limit: int = Field(default=5, ge=1, le=50, description="The most tools to return.")


class ToolMatch(Model):
    name: str
    summary: str
    required: list[str]
    arguments: list[str]


@operation(
    Effect.READS,
    usage=Usage(
        title="Find a tool",
        when="you know the job but not the tool, or the tool you need is not listed.",
        when_not="to find a saved request; use list_requests or search_workspace.",
        keywords="discover help capabilities available which command feature function task handle able",
        minimal=True,
    ),
    example={"query": "add an assertion"},
)
async def search_tools(context: Context, arguments: SearchTools) -> Page[ToolMatch]:
    """Finds the tools that fit a job, best first, each with its arguments."""
    cache, published = context.session.home.cache, published_tools(context.session)
    index = _index_with(cache, published.values()) if published else _index_of_tools(cache)
    ranked = index.ranked(arguments.query)
    offered = [tool for tool in ranked if tool.suits_read_only or not context.caller.read_only]
    matches = [
        ToolMatch(
            name=tool.name,
            summary=tool.summary,
            required=tool.input_schema.get("required", []),
            arguments=list(tool.input_schema["properties"]),
        )
        for tool in offered[: arguments.limit]
    ]
    return Page(items=matches, total=len(matches))


@lru_cache(maxsize=1)
def _index_of_tools(cache_folder: Path) -> ToolIndex:
    return _index_with(cache_folder, ())


def _index_with(cache_folder: Path, published: Iterable[Tool]) -> ToolIndex:
    built_in = (tool for tool in load_catalogue(cache_folder).values() if tool.name != GATEWAY)
    return ToolIndex((*built_in, *published))


class CallTool(Arguments):
    name: Name = Field(description="A tool's name, as search_tools gives it.")
    arguments: Annotated[dict[str, Json], Decoded] = Field(default={}, description="That tool's arguments.")


@operation(
    CHANGES,
    usage=Usage(
        title="Call an unlisted tool",
        when="search_tools named a tool that your client does not list.",
        when_not="for a listed tool; call that directly.",
        minimal=True,
    ),
    example={"name": "list_collections", "arguments": {}},
)
async def call_tool(context: Context, arguments: CallTool) -> Model:
    """Calls any tool by name. That tool's own limits and confirmations apply."""
    raise AssertionError("the dispatcher steps through this tool to the one that it names")


class ReadGuide(Arguments):
    topic: Literal["guide", "skill"] = Field(
        default="guide", description="skill is the way to work, in steps."
    )


class Guide(Model):
    guide: str


@operation(
    Effect.READS,
    usage=Usage(
        title="Read the guide",
        when="before you write checks, extracts or requests for the first time.",
        when_not="to see what this workspace holds; use get_active_project.",
        keywords="manual documentation syntax check types format variables explained",
        minimal=True,
    ),
    example={},
)
async def sendoff_guide(context: Context, arguments: ReadGuide) -> Guide:
    """Explains, in Markdown, which tool suits which job, how variables and secrets work, and every check."""
    return Guide(guide=skill_text() if arguments.topic == "skill" else _guide())


def file_format() -> str:
    """The end of the guide, which is for an agent that edits the files itself too."""
    guide = _guide()
    return guide[guide.index("## A request's file") :]


def _guide() -> str:
    text = files("sendoff.operations").joinpath("guide.md").read_text(encoding="utf-8")
    return f"{text}\n{check_table()}\n"


def check_table() -> str:
    rows = ["| Type | Passes when | Example |", "| --- | --- | --- |"]
    for name in CHECK_TYPES.names:
        check = CHECK_TYPES.load(name)
        passes_when = " ".join((inspect.getdoc(check) or "").split())
        rows.append(f"| `{name}` | {passes_when} | `{check.example}` |")
    return "\n".join(rows)

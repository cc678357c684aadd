"""Finding anything in the workspace."""

from typing import Annotated, get_args

from pydantic import BeforeValidator, Field

from sendoff.insight.search.hits import Query, search
from sendoff.model.exact_json import Json
from sendoff.model.search import Hit, Searchable
from sendoff.operations.arguments import AnyText, Decoded, Name, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page

LONGEST_QUERY = 500


def _one_or_more(value: Json) -> Json:
    return [value] if isinstance(value, str) else value


class SearchWorkspace(Paged):
    query: Name = Field(max_length=LONGEST_QUERY, description="Words that a hit must all have, in any case.")
    kinds: Annotated[list[Searchable], BeforeValidator(_one_or_more), Decoded] = Field(
        default=[], description="Only items of these kinds."
    )
    collection: AnyText = Field(default="", description="Only what is in this collection, by name or id.")
    limit: int = Field(default=20, ge=1, le=500, description="The most hits to return.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Search the workspace",
        when="you know a word that something is called or contains, and not where it is.",
        when_not="for a variable's value, which is never searched, or for its uses; use variable_usages.",
        keywords="find look grep locate text mentions contains anywhere quick open word string phrase "
        "containing lookup",
        minimal=True,
    ),
    example={"query": "order"},
)
async def search_workspace(context: Context, arguments: SearchWorkspace) -> Page[Hit]:
    """Finds items by name or content, best first, each with its ref, where it matched and an excerpt.

    It covers requests (URL, headers, body, docs, scripts, checks), folders, collections, examples,
    environments, variable names, datasets, presets, tests and steps, monitors, evaluations, endpoints, runs
    and history.
    """
    collection = context.workspace.collections.find(arguments.collection) if arguments.collection else None
    query = Query(arguments.query, frozenset(arguments.kinds or get_args(Searchable)), collection)
    hits = await search(context.session, query, offset=arguments.position, limit=arguments.limit)
    return Page[Hit](items=hits.page, total=hits.total, next_cursor=arguments.cursor_after(hits.total))

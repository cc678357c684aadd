"""What a user can attach to a conversation, and an agent can read by its URI."""

import json
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import quote, unquote

from mcp_types import ListResourcesResult, Resource, ResourceTemplate, TextResourceContents

from sendoff.mcp_server.agent import Agent, refusal
from sendoff.model.errors import NotFoundError
from sendoff.model.exact_json import Json
from sendoff.model.wording import counted

_SCHEME = "sendoff://"
_MARKDOWN, _JSON = "text/markdown", "application/json"
_LONGEST_BODY = 20_000
_SPEC = _SCHEME + "spec/"
_MOST_PARTS_OF_A_SPEC = 20

# A slash in a name should be escaped, but people type these and some clients do not escape what they fill in.
_ITEM = re.compile(rf"(?s){_SCHEME}collections/(?P<collection>.+?)(?:/requests/(?P<request>.+))?")

Content = str | dict[str, Json]


class _Fixed(NamedTuple):
    path: str
    title: str
    description: str
    mime_type: str
    read: Callable[[Agent], Awaitable[Content]]


async def _guidance(topic: str, agent: Agent) -> Content:
    return _markdown(await agent.call("sendoff_guide", topic=topic), "guide")


async def _workspace(agent: Agent) -> Content:
    return await agent.call("get_active_project") | {
        "collections": await agent.call("list_collections"),
        "environments": await agent.call("list_environments"),
    }


_FIXED = (
    _Fixed(
        "skill",
        "How to work with Sendoff",
        "The steps and the rules for sending, checking and reporting. Read it first.",
        _MARKDOWN,
        partial(_guidance, "skill"),
    ),
    _Fixed(
        "guide",
        "Guide",
        "Which tool suits which job, how variables and secrets work, and every type of check.",
        _MARKDOWN,
        partial(_guidance, "guide"),
    ),
    _Fixed(
        "workspace",
        "Workspace",
        "Its collections, its environments with the names of their variables, and this server's limits.",
        _JSON,
        _workspace,
    ),
    _Fixed(
        "attention",
        "What needs attention",
        "What is failing or about to, most severe first.",
        _JSON,
        lambda agent: agent.call("what_needs_attention"),
    ),
    _Fixed(
        "response/last",
        "Last response",
        "The newest entry of history, whoever sent it: the request, the response and its checks.",
        _JSON,
        lambda agent: agent.call("read_response", history_id="last", length=_LONGEST_BODY),
    ),
)

TEMPLATES = [
    ResourceTemplate(
        uri_template=_SCHEME + "collections/{collection}",
        name="collection",
        title="A collection's docs",
        description="The documentation of a collection and of all in it. Give its name or id.",
        mime_type=_MARKDOWN,
    ),
    ResourceTemplate(
        uri_template=_SCHEME + "collections/{collection}/requests/{request}",
        name="request",
        title="A saved request",
        description="A request with its auth and checks, and no credentials. Give its name, path or id.",
        mime_type=_JSON,
    ),
    ResourceTemplate(
        uri_template=_SPEC + "{provider}",
        name="spec",
        title="An OpenAPI document",
        description="The text of a provider's document. Give the provider's name or id, or the file's path.",
    ),
]


async def listed(agent: Agent, cursor: str | None) -> ListResourcesResult:
    """The fixed resources lead the first page, and the collections follow."""
    page = await agent.call("list_collections", cursor=cursor)
    fixed = [
        Resource(
            uri=_SCHEME + it.path,
            name=it.path,
            title=it.title,
            description=it.description,
            mime_type=it.mime_type,
        )
        for it in (() if cursor else _FIXED)
    ]
    collections = [
        Resource(
            uri=f"{_SCHEME}collections/{quote(collection['id'], safe='')}",
            name=collection["name"],
            description=f"The docs of this collection of {counted(collection['requests'], 'request')}.",
            mime_type=_MARKDOWN,
        )
        for collection in page["items"]
    ]
    providers = [] if cursor else (await agent.call("list_providers"))["items"]
    documents = [
        Resource(
            uri=_SPEC + quote(api["ref"].get("collectionId", api["spec"]), safe=""),
            name=api["spec"],
            description=f"The OpenAPI document of {api['name']}.",
            mime_type=_type_of_spec(api["spec"]),
        )
        for api in providers
    ]
    return ListResourcesResult(resources=fixed + collections + documents, next_cursor=page.get("nextCursor"))


async def read(agent: Agent, uri: str) -> TextResourceContents:
    if uri.startswith(_SPEC):
        return await _spec(agent, uri)
    content = await _content(agent, uri)
    if isinstance(content, str):
        return TextResourceContents(uri=uri, mime_type=_MARKDOWN, text=content)
    return TextResourceContents(uri=uri, mime_type=_JSON, text=json.dumps(content, ensure_ascii=False))


async def _spec(agent: Agent, uri: str) -> TextResourceContents:
    name, texts, offset = unquote(uri.removeprefix(_SPEC)), [], 0
    for _ in range(_MOST_PARTS_OF_A_SPEC):
        part = await agent.call("read_spec", spec=name, offset=offset)
        texts.append(part["text"])
        if not (offset := part.get("nextOffset", 0)):
            return TextResourceContents(uri=uri, mime_type=_type_of_spec(part["spec"]), text="".join(texts))

    rest = "Use openapi_outline or list_endpoints, or read_spec from that offset."
    texts.append(f"\n\nTruncated: these are {offset:,} of {part['totalCharacters']:,} characters. {rest}")
    return TextResourceContents(uri=uri, mime_type="text/plain", text="".join(texts))


def _type_of_spec(location: str) -> str:
    return _JSON if location.lower().endswith(".json") else "application/yaml"


async def _content(agent: Agent, uri: str) -> Content:
    readers = {_SCHEME + resource.path: resource.read for resource in _FIXED}
    if uri in readers:
        return await readers[uri](agent)
    if not (item := _ITEM.fullmatch(uri)):
        raise refusal(NotFoundError("resource", uri, [*readers, *(it.uri_template for it in TEMPLATES)]))

    names = {key: unquote(name) for key, name in item.groupdict().items() if name}
    if "request" in names:
        return await agent.call("get_request", **names, response_format="detailed")
    return _markdown(await agent.call("collection_docs", **names, response_format="detailed"), "markdown")


def _markdown(result: dict[str, Json], key: str) -> str:
    text: str = result[key]
    if "truncated" not in result:
        return text
    cut = result["truncated"][0]
    rest = "For the rest, call collection_docs with a folder, or get_request."
    return f"{text}\n\n> Truncated: these are {cut['shown']:,} of {cut['total']:,} characters. {rest}"

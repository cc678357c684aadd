"""Tests, flows and chains of calls, from an API's document or from a collection."""

import asyncio
from collections.abc import Callable

from pydantic import AliasChoices, Field

from sendoff.contracts.apis import find_api
from sendoff.contracts.generating.drafts import Draft, draft_chain, draft_flows, draft_tests
from sendoff.contracts.generating.landing import Landing, landing_for, written_out
from sendoff.contracts.generating.saved_requests import CollectionSource
from sendoff.contracts.generating.sources import DocumentSource, Source
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.openapi.matching import Router
from sendoff.operations.api_arguments import NamesEndpoint
from sendoff.operations.arguments import AnyText
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.generating import GENERATES, Generated, Generates, land


class GenerateTests(Generates):
    tags: Names = Field(
        default=(), validation_alias=AliasChoices("tags", "tag"), description="Only the endpoints with these."
    )
    to_folder: AnyText = Field(default="", description="Under tests/. By default, after the API's name.")


async def _generate(
    context: Context, tool: str, arguments: GenerateTests, draft: Callable[[], Draft]
) -> Generated:
    def prepare() -> tuple[Landing, list[str]]:
        made = draft()
        landing = landing_for(context.session, made, arguments.to_folder, overwrite=arguments.overwrite)
        return landing, made.notes

    return await land(context, tool, arguments, *await asyncio.to_thread(prepare))


@operation(
    GENERATES,
    usage=Usage(
        title="Generate tests",
        when="an API has an OpenAPI document, and each operation should get a first test.",
        when_not="for a resource's whole life; use generate_flows.",
        keywords="scaffold openapi swagger spec suite negative invalid validation cases every operation",
    ),
    example={"spec": "Shop"},
)
async def generate_tests(context: Context, arguments: GenerateTests) -> Generated:
    """Writes a test file for each tag, with a valid request and invalid ones for each endpoint, and a suite.
    It sends nothing, and names the variables to set.
    """
    api = arguments.api(context)
    return await _generate(
        context, "generate_tests", arguments, lambda: draft_tests(DocumentSource(api), arguments.tags)
    )


class GenerateFlows(GenerateTests):
    collection: AnyText = Field(
        default="", description="In place of spec: a collection that has no document."
    )
    endpoint: AnyText = Field(default="", description="Write only this endpoint's chain of prerequisites.")

    def source(self, context: Context) -> Source:
        if not self.collection:
            return DocumentSource(self.api(context))
        if self.spec:
            raise UsageError("invalid_arguments", "Pass either spec or collection.", "Leave one out.")
        collections = context.workspace.collections
        collection = collections.find(self.collection)
        if collections.folder(collection).spec:
            return DocumentSource(find_api(context.session, collection.id))
        return CollectionSource(context.workspace, collection)


@operation(
    GENERATES,
    usage=Usage(
        title="Generate flows",
        when="to get integration tests from an OpenAPI document or a collection, or to save a planned chain.",
        when_not="to write steps of your own; use write_test_file.",
        keywords="scaffold crud lifecycle end to end integration resource openapi spec save_chain",
    ),
    example={"spec": "Shop"},
)
async def generate_flows(context: Context, arguments: GenerateFlows) -> Generated:
    """Writes a flow for each resource, and a suite: log in, create, read back, update, list, delete, see it
    gone. It sends nothing, and names the variables to set.
    """

    def draft() -> Draft:
        source = arguments.source(context)
        if arguments.endpoint:
            return draft_chain(source, Router(source.definition).find(arguments.endpoint))[0]
        return draft_flows(source, arguments.tags)

    return await _generate(context, "generate_flows", arguments, draft)


class ChainCall(Model):
    endpoint: str
    operation_id: str | None
    gives: list[str]
    """The variables that later calls take from it."""

    reasons: list[str]
    ref: Ref


class OpenValue(Model):
    variable: str
    reason: str


class Chain(Model):
    endpoint: str
    prerequisites: list[ChainCall]
    """In the order to call them."""

    unresolved: list[OpenValue]
    """Ids that no call gives."""

    flow: str
    """As YAML, with the endpoint itself and the clean-up."""


@operation(
    Effect.READS,
    usage=Usage(
        title="Plan an endpoint's prerequisites",
        when="an endpoint needs a login or ids from other calls. generate_flows saves the chain.",
        when_not="for its parameters and body; use describe_endpoint.",
        keywords="setup chain dependencies depends order before first parent id where comes from",
    ),
    example={"spec": "Shop", "endpoint": "getOrder"},
)
async def plan_prerequisites(context: Context, arguments: NamesEndpoint) -> Chain:
    """Gives the calls that an endpoint needs first, each with its reason, and the flow that makes them."""
    return await asyncio.to_thread(_chain, context, arguments)


def _chain(context: Context, arguments: NamesEndpoint) -> Chain:
    api = arguments.api(context)
    target = api.endpoint(arguments.endpoint)
    draft, scenario = draft_chain(DocumentSource(api), target)

    calls, keys = [], scenario.prerequisites_of(target)
    reasons = [it for it in scenario.reasons if it.then.key in (*keys, target.key)]
    for key in keys:
        endpoint, own = api.endpoint(key), [it for it in reasons if it.first and it.first.key == key]
        calls.append(
            ChainCall(
                endpoint=key,
                operation_id=endpoint.operation_id or None,
                gives=list(dict.fromkeys(it.variable for it in own)),
                reasons=[it.text for it in own],
                ref=api.ref_to(endpoint),
            )
        )
    unresolved = {it.variable: it.text for it in reversed(scenario.reasons) if it.first is None}
    return Chain(
        endpoint=target.key,
        prerequisites=calls,
        unresolved=[OpenValue(variable=name, reason=text) for name, text in unresolved.items()],
        flow=written_out(context.session, draft)[0].content.decode(),
    )

"""Publishing a provider's endpoints as tools, which only a person can, and the catalogue that comes of it."""

import asyncio
from typing import Annotated

from pydantic import Field

from sendoff.contracts.apis import Api, providers_in
from sendoff.contracts.publishing.identities import find_sender, identity_text, senders_in
from sendoff.contracts.publishing.names import checked_prefix, usual_prefix
from sendoff.contracts.publishing.offers import Offer
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, Problem, UsageError
from sendoff.model.folding import fold
from sendoff.model.publishing import ApiLeave, Scope
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.api_offerings import offerings_in
from sendoff.operations.api_tools import Offering
from sendoff.operations.arguments import AnyText, Decoded, Paged
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.operations.publishing import names_before_endpoints
from sendoff.workspace.naming import distinct

_NOT_PUBLISHED = "Its provider is not published. Only a person can do that, with `sendoff api publish`."


class EndpointTool(Model):
    endpoint: str
    tool: str | None
    reason: str | None
    """Why it is not a tool."""

    ref: Ref


class ListApiTools(Paged, NamesApi):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="List endpoints that are tools",
        when="to see which endpoints the user has published as tools of their own, or why one is missing.",
        when_not="to learn what an API offers; use list_endpoints.",
        keywords="published openapi operations catalogue mcp callable offered withheld scope",
    ),
    example={"spec": "Shop"},
)
async def list_api_tools(context: Context, arguments: ListApiTools) -> Page[EndpointTool]:
    """Lists a provider's endpoints, each with the name of its tool or the reason that it has none."""
    api = _provider(context, arguments)
    offering = (await _offerings(context)).get(_id_of(api))
    if isinstance(offering, Problem):
        raise UsageError.of(offering)
    offers = (
        offering.offers if offering else [Offer(it, "", _NOT_PUBLISHED) for it in api.definition.endpoints]
    )
    return Page[EndpointTool].of(offers, arguments, lambda offer: _line(api, offer))


class CatalogueEntry(EndpointTool):
    identity: str | None
    description: str | None
    """What an agent is told."""


class Catalogue(Model):
    api: str
    is_published: bool
    """If not, its entries are what publishing would give."""

    prefix: str
    scope: Scope
    tools: int = 0
    entries: list[CatalogueEntry] = []
    tags: list[str] = []
    senders: list[str]
    """These two are what a scope can name."""

    problem: Problem | None = None
    """Why it has no tools, though it is published."""

    @property
    def summary(self) -> str:
        if self.problem:
            return "Published, but it has no tools just now."
        share = f"{self.tools:,} of {counted(len(self.entries), 'endpoint')}"
        if self.is_published:
            return f"Published: your agents have {share} as tools."
        return f"Not published. With this scope, {share} would be tools."


class Choose(NamesApi):
    tags: Annotated[tuple[AnyText, ...], Decoded] = ()
    read_only: bool = False
    sender: AnyText = ""
    prefix: AnyText | None = Field(default=None, description="By default as before, or from its name.")

    def leave(self, context: Context, api: Api) -> ApiLeave:
        known = {fold(tag): tag for tag in _tags_of(api)}
        for tag in self.tags:
            if fold(tag) not in known:
                raise NotFoundError("tag", tag, known.values())
        scope = Scope(
            tags=tuple(dict.fromkeys(known[fold(tag)] for tag in self.tags)),
            read_only=self.read_only,
            sender=self.sender and find_sender(context.workspace.manifest(), self.sender),
        )
        return ApiLeave(spec=api.spec, prefix=self._prefix(context, api), scope=scope)

    def _prefix(self, context: Context, api: Api) -> str:
        leaves = dict(context.session.grants.read().published)
        before = leaves.pop(_id_of(api), None)
        if self.prefix is not None:
            return checked_prefix(self.prefix)
        others = (leaves[_id_of(it)].prefix for it in providers_in(context.session) if _id_of(it) in leaves)
        return before.prefix if before else distinct(usual_prefix(api.name), others, "")


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"spec": "Shop", "read_only": True})
async def publish_api(context: Context, arguments: Choose) -> Catalogue:
    """Makes the endpoints in that scope tools, for this user's agents. It replaces an earlier scope."""
    api = await _read(_provider(context, arguments))
    chosen = {_id_of(api): arguments.leave(context, api)}
    context.session.grants.edit(lambda granted: granted.replace(published=granted.published | chosen))
    return await _catalogue(context, api)


@operation(Effect.READS | Effect.PERSON_ONLY, example={"spec": "Shop", "tags": ["Orders"]})
async def preview_publication(context: Context, arguments: Choose) -> Catalogue:
    """Gives the catalogue that publishing with that scope would."""
    api = await _read(_provider(context, arguments))
    return await _preview(context, api, arguments.leave(context, api))


@operation(Effect.READS | Effect.PERSON_ONLY, example={"spec": "Shop"})
async def open_publication(context: Context, arguments: NamesApi) -> Catalogue:
    """Gives a provider's catalogue, with the scope and each tool's identity."""
    return await _catalogue(context, _provider(context, arguments))


class Withdrawn(Model):
    api: str
    was_published: bool


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"spec": "Shop"})
async def unpublish_api(context: Context, arguments: NamesApi) -> Withdrawn:
    """Takes a provider's tools away. It works also while its document is broken."""
    api, grants = _provider(context, arguments), context.session.grants
    key = _id_of(api)
    if was_published := key in grants.read().published:
        grants.edit(
            lambda it: it.replace(published={k: leave for k, leave in it.published.items() if k != key})
        )
    return Withdrawn(api=api.name, was_published=was_published)


class PublishedApi(Model):
    api: str
    tools: list[str]
    problem: Problem | None
    ref: Ref


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_publications(context: Context, arguments: Paged) -> Page[PublishedApi]:
    """Lists the published providers, each with its tools."""
    offerings = await _offerings(context)

    def described(api: Api, found: Offering | Problem) -> PublishedApi:
        if isinstance(found, Problem):
            return PublishedApi(api=api.name, tools=[], problem=found, ref=api.ref)
        names = [it.tool.name for it in found.published.values()]
        return PublishedApi(api=api.name, tools=names, problem=None, ref=api.ref)

    published = (
        (api for api in providers_in(context.session) if _id_of(api) in offerings) if offerings else ()
    )
    return Page[PublishedApi](items=[described(api, offerings[_id_of(api)]) for api in published])


def _provider(context: Context, arguments: NamesApi) -> Api:
    api = arguments.api(context)
    if api.collection is None:
        hint = "Bind it to a collection first, which gives its tools an address and auth."
        raise UsageError("not_a_provider", f"{api.name} is a document, and not yet a provider.", hint)
    return api


async def _read(api: Api) -> Api:
    await asyncio.to_thread(lambda: api.document)
    return api


def _id_of(api: Api) -> str:
    return api.ref.collection_id or ""


def _tags_of(api: Api) -> list[str]:
    return list(dict.fromkeys(tag for endpoint in api.definition.endpoints for tag in endpoint.tags))


async def _offerings(context: Context) -> dict[str, Offering | Problem]:
    session = context.session
    if leaves := session.grants.read().published:
        return await asyncio.to_thread(offerings_in, session, leaves, names_before_endpoints(session))
    return {}


async def _catalogue(context: Context, api: Api) -> Catalogue:
    found = (await _offerings(context)).get(_id_of(api))
    if isinstance(found, Offering):
        return _catalogue_of(context, found, is_published=True)
    if found is None:
        return await _preview(context, await _read(api), Choose().leave(context, api))

    leave = context.session.grants.read().published[_id_of(api)]
    senders = senders_in(context.workspace.manifest())
    return Catalogue(
        api=api.name,
        is_published=True,
        prefix=leave.prefix,
        scope=leave.scope,
        senders=senders,
        problem=found,
    )


async def _preview(context: Context, api: Api, leave: ApiLeave) -> Catalogue:
    others = (it for key, it in (await _offerings(context)).items() if key != _id_of(api))
    taken = [
        *names_before_endpoints(context.session),
        *(it.tool.name for other in others if isinstance(other, Offering) for it in other.published.values()),
    ]
    offering = await asyncio.to_thread(Offering, api, leave, taken, chosen={})
    return _catalogue_of(context, offering, is_published=False)


def _catalogue_of(context: Context, offering: Offering, *, is_published: bool) -> Catalogue:
    offering.catch_up()
    api, published = offering.api, offering.published

    def entry(offer: Offer) -> CatalogueEntry:
        found = published.get(offer.endpoint.key)
        identity, description = (identity_text(offer.auth), found.tool.description) if found else (None, None)
        return CatalogueEntry(**dict(_line(api, offer)), identity=identity, description=description)

    return Catalogue(
        api=api.name,
        is_published=is_published,
        prefix=offering.leave.prefix,
        scope=offering.leave.scope,
        tools=len(published),
        entries=list(map(entry, offering.offers)),
        tags=_tags_of(api),
        senders=senders_in(context.workspace.manifest()),
    )


def _line(api: Api, offer: Offer) -> EndpointTool:
    tool = None if offer.reason else offer.name
    return EndpointTool(
        endpoint=offer.endpoint.key, tool=tool, reason=offer.reason, ref=api.ref_to(offer.endpoint)
    )

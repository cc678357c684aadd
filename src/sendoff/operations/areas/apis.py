"""Exploring a workspace's APIs, and binding one to a collection."""

from collections import Counter

from pydantic import Field

from sendoff.contracts import describing
from sendoff.contracts.apis import Api, apis_in
from sendoff.contracts.describing import ApiSummary, BodyOutline, EndpointLine, EndpointOutline
from sendoff.engine.secret_management import refuse_credentials
from sendoff.formats.openapi.requests import BASE_URL
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.entries import with_values
from sendoff.model.errors import NotFoundError
from sendoff.model.refs import Ref
from sendoff.operations.api_arguments import NamesApi, NamesEndpoint
from sendoff.operations.arguments import AnyText, Arguments, NewName, Paged, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.workspace.folders import edit_folder

__all__ = ["ApiSummary", "BodyOutline", "EndpointLine", "EndpointOutline"]

LONGEST_PART = 20_000


@operation(
    Effect.READS,
    usage=Usage(
        title="List APIs",
        when="to learn which OpenAPI documents there are, and which are bound to a collection.",
        when_not="for identities to send as; use list_auth_providers.",
        keywords="openapi swagger specs definitions contracts documents services apis available",
    ),
    example={},
)
async def list_providers(context: Context, arguments: Paged) -> Page[ApiSummary]:
    """Lists the providers, each a document bound to a collection's baseUrl and auth, and other documents."""
    return Page[ApiSummary].of(apis_in(context.session), arguments, ApiSummary.of)


@operation(Effect.READS | Effect.PERSON_ONLY, example={"spec": "Shop"})
async def open_api(context: Context, arguments: NamesApi) -> ApiSummary:
    """Gives one of those. A broken one has its problem."""
    return ApiSummary.of(arguments.api(context))


class ListEndpoints(Paged, NamesApi):
    query: AnyText = Field(default="", description="Words in its path, name, description or parameters.")
    tag: AnyText = Field(default="", description="Only those with this tag.")
    method: AnyText = Field(default="", description="Only those with this method.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Search an API's endpoints",
        when="to find the endpoint for a job, before describe_endpoint and send_request.",
        when_not="for saved requests; use list_requests.",
        keywords="openapi swagger spec operations routes paths find which offers",
    ),
    example={"spec": "Shop", "query": "order"},
)
async def list_endpoints(context: Context, arguments: ListEndpoints) -> Page[EndpointLine]:
    """Lists or searches the endpoints of an OpenAPI document, each in a line."""
    api = arguments.api(context)
    _refuse_unknown_tag(api, arguments.tag)
    found = describing.select(api, query=arguments.query, tags=[arguments.tag], method=arguments.method)
    return Page[EndpointLine].of(found, arguments, lambda endpoint: EndpointLine.of(api, endpoint))


def _tags_of(api: Api) -> Counter[str]:
    return Counter(tag for it in api.definition.endpoints for tag in it.tags)


def _refuse_unknown_tag(api: Api, tag: str) -> None:
    if tag and not describing.select(api, tags=[tag]):
        raise NotFoundError("tag", tag, _tags_of(api))


class DescribeEndpoint(Sized, NamesEndpoint):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Describe an endpoint",
        when="before you send to an endpoint, with send_request's endpoint and params.",
        when_not="for a saved request; use get_request.",
        keywords="openapi spec operation schema parameters fields required expects returns payload shape",
    ),
    example={"spec": "Shop", "endpoint": "createOrder"},
)
async def describe_endpoint(context: Context, arguments: DescribeEndpoint) -> EndpointOutline:
    """Gives an endpoint's parameters, body and responses as short types, its auth, and an example request."""
    api = arguments.api(context)
    return describing.outline(api, api.endpoint(arguments.endpoint))


class OpenapiOutline(Sized, Paged, NamesApi):
    tag: AnyText = Field(default="", description="Only the operations with this tag.")
    operation_id: AnyText = Field(default="", description='Only this one. "GET /orders/{id}" works too.')
    limit: int = Field(default=20, ge=1, le=500, description="The most operations to return.")


class Outline(Page[EndpointOutline]):
    api: ApiSummary
    by_tag: dict[str, int]
    """How many operations each tag has."""


@operation(
    Effect.READS,
    usage=Usage(
        title="Outline an OpenAPI document",
        when="to understand an API without reading its whole document.",
        when_not="to find one endpoint; use list_endpoints.",
        keywords="swagger spec overview summary operations by tag schemas understand explore",
    ),
    example={"spec": "specs/shop.yaml", "tag": "Orders"},
)
async def openapi_outline(context: Context, arguments: OpenapiOutline) -> Outline:
    """Gives a document's operations by tag, each with parameters, body, responses and an example request."""
    api = arguments.api(context)
    _refuse_unknown_tag(api, arguments.tag)
    tags = _tags_of(api)
    found = (
        [api.endpoint(arguments.operation_id)]
        if arguments.operation_id
        else describing.select(api, tags=[arguments.tag])
    )

    order = {tag: place for place, tag in enumerate(tags)}
    found.sort(key=lambda it: order[it.tags[0]] if it.tags else len(order))
    page = Page[EndpointOutline].of(found, arguments, lambda endpoint: describing.outline(api, endpoint))
    return Outline(**dict(page), api=ApiSummary.of(api), by_tag=dict(tags))


class ReadSpec(NamesApi):
    offset: int = Field(default=0, ge=0, description="The first character to return.")


class SpecPart(Model):
    spec: str
    text: str
    total_characters: int
    next_offset: int | None


@operation(
    Effect.READS,
    usage=Usage(
        title="Read an OpenAPI document",
        when="you need its exact text, such as around a line that lint names.",
        when_not="to learn what an API offers; openapi_outline is far shorter.",
        keywords="swagger spec raw source yaml file content",
    ),
    example={"spec": "Shop"},
)
async def read_spec(context: Context, arguments: ReadSpec) -> SpecPart:
    """Reads the text of an OpenAPI document, 20,000 characters at a time."""
    api = arguments.api(context)
    text = context.session.redactor.values(api.document.content.decode("utf-8-sig"))
    end = arguments.offset + LONGEST_PART
    return SpecPart(
        spec=api.spec,
        text=text[arguments.offset : end],
        total_characters=len(text),
        next_offset=end if end < len(text) else None,
    )


class BindProvider(NamesApi):
    collection: NewName = Field(description="The collection's name or id. It is made if there is none.")
    base_url: AnyText = Field(default="", description="Its baseUrl, unless environments give that.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Bind a document to a collection",
        when="a document is in the workspace, and a collection's responses should be compared with it.",
        when_not="to get a request for each operation; use import_definition.",
        keywords="openapi spec provider attach link connect associate contract",
    ),
    example={"spec": "specs/shop.yaml", "collection": "Shop"},
)
async def bind_provider(context: Context, arguments: BindProvider) -> ApiSummary:
    """Makes a provider: endpoints are then sent with the collection's baseUrl and auth."""
    workspace, document = context.workspace, Api(context.session, arguments.api(context).spec)
    given = {BASE_URL: arguments.base_url} if arguments.base_url else {}
    refuse_credentials(context.session, given)
    with workspace.store.lock():
        fresh = document.folder  # which refuses what is no OpenAPI document
        try:
            node = workspace.collections.find(arguments.collection)
        except NotFoundError:
            node = workspace.collections.create(fresh.replace(name=arguments.collection))

        def bound(folder: Folder) -> Folder:
            return folder.replace(spec=document.spec, variables=with_values(folder.variables, given))

        edit_folder(workspace.store, node, bound)
    return ApiSummary.of(Api(context.session, document.spec, workspace.collections.find(node.id)))


class EndpointDraft(Model):
    request: Request
    place: Ref | None
    """The collection or folder that it inherits from."""


class DraftEndpoint(Arguments):
    ref: Ref


@operation(
    Effect.READS | PERSON_UNMASKED,
    example={"ref": {"kind": "api", "path": "specs/shop.yaml", "endpoint": "GET /health"}},
)
async def draft_endpoint(context: Context, arguments: DraftEndpoint) -> EndpointDraft:
    """Gives a request to an endpoint, for the editor."""
    api = NamesApi.at(arguments.ref).api(context)
    endpoint = api.endpoint(arguments.ref.endpoint or "")
    step = api.step(endpoint)
    if api.collection is None:
        alone = step.request.replace(auth=step.auth, vars=(*api.folder.variables, *step.request.vars))
        return EndpointDraft(request=alone, place=None)
    place = next((node.parent for node in api.saved.get(endpoint.key, ())), None) or api.collection
    return EndpointDraft(request=step.request, place=place.ref)

"""Which of a provider's endpoints are tools under a person's choice, and why each other one is not."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from sendoff.contracts.apis import Api
from sendoff.contracts.publishing.arguments import Argument, arguments_of, needs_a_file
from sendoff.contracts.publishing.identities import auth_for, credential_names, why_out_of_reach
from sendoff.contracts.publishing.names import tool_names
from sendoff.formats.openapi.requests import BASE_URL
from sendoff.model.documents import SAFE_METHODS, Auth
from sendoff.model.errors import SendoffError
from sendoff.model.folding import fold
from sendoff.model.publishing import ApiLeave, Scope
from sendoff.model.templates import placeholder_for
from sendoff.model.tool_names import folded, is_built_in
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.model import Definition, Endpoint
from sendoff.openapi.portable import Portable


@dataclass(frozen=True)
class Offer:
    endpoint: Endpoint
    name: str
    reason: str | None = None
    """Why it is not a tool. An agent may read it, so it names no identity."""

    arguments: tuple[Argument, ...] = ()
    auth: Auth | None = None
    """What it is sent with."""

    @property
    def is_safe(self) -> bool:
        return self.endpoint.method in SAFE_METHODS


def offers_of(api: Api, leave: ApiLeave, taken: Collection[str]) -> list[Offer]:
    """One for each endpoint. `taken` are the names of the tools that the workspace has already."""
    definition = api.definition
    names, portable = tool_names(definition.endpoints, leave.prefix), Portable(definition.references)
    unavailable = set(map(folded, taken))

    def offer(endpoint: Endpoint) -> Offer:
        bare = Offer(endpoint, names[endpoint.key])
        if reason := _why_withheld(endpoint, definition) or _why_out_of_scope(endpoint, leave.scope):
            return replace(bare, reason=reason)
        if is_built_in(bare.name) or folded(bare.name) in unavailable:
            return replace(bare, reason=f"Another tool is called {bare.name}. Choose another prefix.")
        try:
            return _completed(bare, api, leave.scope, portable)
        except SendoffError:
            return replace(bare, reason="Its saved request, a folder above that, or its auth is broken.")
        except RecursionError:
            return replace(bare, reason="Its schemas are nested too deeply.")

    return list(map(offer, definition.endpoints))


def _completed(offer: Offer, api: Api, scope: Scope, portable: Portable) -> Offer:
    endpoint = offer.endpoint
    step = api.step(replace(endpoint, bodies=(), parameters=()))  # whose examples take time to make up
    if reason := why_out_of_reach(step.auth, scope.sender):
        return replace(offer, reason=reason)
    if not step.request.url.startswith(placeholder_for(BASE_URL)):
        return replace(offer, reason="It has a server of its own, which no environment would change.")
    if needs_a_file(endpoint, api.definition.references):
        return replace(offer, reason="It takes a file, which a tool cannot upload.")

    auth = auth_for(step.auth, scope.sender)
    inherited = (
        header.name.lower() for folder in step.ancestors for header in folder.headers if header.enabled
    )
    supplied = {*inherited, *credential_names(api, auth)}
    return replace(offer, auth=auth, arguments=tuple(arguments_of(endpoint, portable, supplied)))


def _why_withheld(endpoint: Endpoint, definition: Definition) -> str | None:
    if endpoint.deprecated:
        return "It is deprecated."
    if any(text(it.get("x-internal")).lower() == "true" for it in _holders_of(endpoint, definition)):
        return "It is marked x-internal."
    return None


def _holders_of(endpoint: Endpoint, definition: Definition) -> Iterator[dict[str, object]]:
    """Its tags, its path and itself, as the document writes them."""
    node = mapping(definition.references.document)
    yield from (
        tag for tag in map(mapping, sequence(node.get("tags"))) if text(tag.get("name")) in endpoint.tags
    )
    yield from definition.references.along(endpoint.location)


def _why_out_of_scope(endpoint: Endpoint, scope: Scope) -> str | None:
    if scope.tags and not set(map(fold, scope.tags)) & set(map(fold, endpoint.tags)):
        return f"It is not tagged {' or '.join(scope.tags)}."
    if scope.read_only and endpoint.method not in SAFE_METHODS:
        return "Only read-only methods are in scope."
    return None

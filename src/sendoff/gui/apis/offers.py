"""Endpoints, as Quick Open offers them."""

from functools import partial

from sendoff.gui.backend import Backend
from sendoff.gui.shell.offers import Offer
from sendoff.operations.areas.apis import EndpointLine, ListEndpoints, list_endpoints, list_providers
from sendoff.operations.arguments import Paged


async def offers_of_endpoints(backend: Backend) -> list[Offer]:
    offers: list[Offer] = []
    for api in (await backend.run(list_providers, Paged().unpaged())).items:
        if not api.problem:
            wanted = ListEndpoints(spec=api.ref.collection_id or api.spec).unpaged()
            lines = (await backend.run(list_endpoints, wanted)).items
            offers += (_offer(backend, api.name, line) for line in lines)
    return offers


def _offer(backend: Backend, api: str, line: EndpointLine) -> Offer:
    method, _, path = line.endpoint.partition(" ")
    keywords = f"{line.operation_id or ''} {line.summary or ''}"
    return Offer(path, partial(backend.go_to, line.ref), f"Endpoint of {api}", method, keywords=keywords)

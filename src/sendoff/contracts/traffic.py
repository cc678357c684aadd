"""The sends in history that went to an API, each with its endpoint."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sendoff.contracts.apis import Api
from sendoff.model.results import HistoryEntry
from sendoff.openapi.matching import path_of
from sendoff.openapi.model import Endpoint


class Call(NamedTuple):
    entry: HistoryEntry
    status: int
    path: str
    """What follows the base URL, without the query."""

    endpoint: Endpoint | None
    """None if the document has none for it."""


def calls_to(
    api: Api, *, environment: str | None = None, run_ids: Sequence[str] = (), after: int = 0
) -> Iterator[Call]:
    """Newest first: whatever was answered at one of its base URLs, or to a request of its collection."""
    workspace, router = api.session.workspace, api.document.router
    bases = _bases_of(api)
    keys = {node.id: key for key, nodes in api.saved.items() for node in nodes}

    for entry, request_id in workspace.history.answered(bases, list(keys), run_ids, after):
        if environment is not None and (entry.environment or "") != environment:
            continue
        address = entry.url.partition("?")[0]
        base = next((it for it in bases if f"{address}/".startswith(f"{it}/")), None)
        if base is not None:
            path = address.removeprefix(base)
            endpoint = router.exactly(entry.method, path) or router.of_url(entry.method, address)
        elif request_id in keys:
            path, endpoint = path_of(address), router.of_url(entry.method, address)
        else:
            continue
        yield Call(entry, entry.status or 0, path or "/", endpoint)


def _bases_of(api: Api) -> list[str]:
    """Longest first. An environment may be for some other API, and have only the name `baseUrl` in common."""
    environments = [None, *api.session.workspace.environments.usable()]
    own = (api.base_url(environment) for environment in environments)
    declared = (server.url.rstrip("/") for server in api.definition.servers if "://" in server.url)
    return sorted({*filter(None, own), *declared}, key=len, reverse=True)

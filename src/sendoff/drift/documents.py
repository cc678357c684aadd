"""What the workspace's OpenAPI documents say of a recording: its endpoint, and whether it may be so."""

import asyncio
import re
from contextlib import suppress
from typing import NamedTuple, Self

from sendoff.contracts.apis import Api, providers_in, unbound_beside
from sendoff.contracts.traffic import bases_of
from sendoff.drift.changes import Change
from sendoff.drift.identifiers import is_data_key
from sendoff.engine.base_urls import path_below
from sendoff.engine.response import STRANGE_VALUE_ERRORS, View
from sendoff.engine.session import Session
from sendoff.model.drift import Risk
from sendoff.model.errors import SendoffError
from sendoff.model.traffic import Recording
from sendoff.openapi.conformity import deviations_of
from sendoff.openapi.model import Endpoint
from sendoff.openapi.validation import Deviation, Kind

_LESSER_RISKS: dict[Kind, Risk] = {
    "invalid_value": "medium",
    "missing_header": "medium",
    "undeclared_field": "low",
}


class Declared(NamedTuple):
    api: Api
    endpoint: Endpoint

    def divergences(self, response: View, *, is_whole: bool) -> list[Change]:
        """What a sandbox of the document would never answer."""
        with suppress(SendoffError, *STRANGE_VALUE_ERRORS):  # lint tells of a schema that cannot be used
            found = deviations_of(response, self.endpoint, self.api.document, "anything", is_whole=is_whole)
            return list({_divergence(it): None for it in found if it.is_certain})
        return []


class Documents:
    def __init__(self, apis: list[Api]) -> None:
        self.apis = apis
        bases = ((base, api) for api in apis for base in bases_of(api))
        self._bases = sorted(bases, key=lambda it: -len(it[0]))

    @classmethod
    async def of(cls, session: Session) -> Self:
        """Those that can be read, on a thread, since a large one takes seconds the first time."""
        apis = list(providers_in(session))
        apis += unbound_beside(apis, session)
        return cls(await asyncio.to_thread(lambda: list(filter(_is_readable, apis))) if apis else [])

    def declaring(self, recording: Recording) -> Declared | None:
        for base, api in self._bases:
            if path_below(base, recording.url) is None:
                continue
            if endpoint := api.document.router.of_url(recording.method, recording.url, base):
                return Declared(api, endpoint)
        return None


def _is_readable(api: Api) -> bool:
    with suppress(SendoffError):
        return api.document is not None
    return False


def _divergence(deviation: Deviation) -> Change:
    """A key that is data would give each response a fingerprint of its own."""
    place = re.sub(r"(?<=\.)[^.\[]+", lambda key: "*" if is_data_key(key[0]) else key[0], deviation.place)
    return Change(
        deviation.kind,
        _LESSER_RISKS.get(deviation.kind, "high"),
        place,
        f"{place} {deviation.message}.",
        "as the document says",
        deviation.message,
        deviation.message.partition(", but the document")[0],
        "divergence",
    )

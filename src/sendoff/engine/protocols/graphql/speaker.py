"""Send a GraphQL operation the way that its kind and its address call for."""

from functools import cached_property

from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.payloads import Payload, graphql_payload
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.speaking import Speaker
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.documents import Request
from sendoff.model.errors import UsageError


class GraphqlSpeaker(Speaker[GraphqlCall]):
    schemes = ("http", "https", "ws", "wss")

    @property
    def is_http(self) -> bool:  # type: ignore[override]
        return not (self._is_subscription or self._has_socket_address)

    def envelope(self) -> Request:
        if not self.call.query.strip():
            raise UsageError(
                "invalid_body", "The operation has no query.", "Write one, like { orders { id } }."
            )
        return self.call.replace(method="POST" if self.is_http else "GET", url=self.call.url_in_use)

    def payload(self) -> Payload | None:
        return graphql_payload(self.call.as_body) if self.is_http else None

    async def speak(self, errand: Errand) -> Arrival:
        if self.is_http:
            return await errand.over_http()

        from sendoff.engine.protocols.graphql.subscription import run_over_websocket

        if self.effect == "unknown":
            await errand.admit_write()
        return await run_over_websocket(errand, self.call, is_subscription=self._is_subscription)

    @cached_property
    def _is_subscription(self) -> bool:
        return self.call.as_body.operation_kind == "subscription"

    @cached_property
    def _has_socket_address(self) -> bool:
        return self.renderer.fresh().text(self.call.url).strip().lower().startswith(("ws://", "wss://"))

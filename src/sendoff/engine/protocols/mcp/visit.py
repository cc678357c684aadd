"""One call's dealings with its server: get the connection, ask, and make a response of the answer."""

import asyncio
from collections.abc import Hashable
from http import HTTPStatus
from typing import TYPE_CHECKING, Literal

from mcp.shared.exceptions import MCPError
from mcp_types import INTERNAL_ERROR

from sendoff.engine.destinations import destinations_for
from sendoff.engine.protocols.errand import Errand
from sendoff.engine.protocols.http.outgoing import DEFAULT_HEADERS
from sendoff.engine.protocols.http.transport import Arrival
from sendoff.engine.protocols.mcp import failures
from sendoff.engine.protocols.mcp.client import Client, Peer
from sendoff.engine.protocols.mcp.connection import BrokenError, Connection, Result
from sendoff.engine.protocols.mcp.link import Link
from sendoff.engine.protocols.mcp.remote import HttpAnswerError, RemoteLink
from sendoff.engine.protocols.mcp.stdio import StdioLink
from sendoff.engine.protocols.mcp.trace import Follower
from sendoff.model.errors import NetworkError
from sendoff.model.exact_json import Json

if TYPE_CHECKING:
    from sendoff.engine.protocols.mcp.speaker import McpSpeaker

_MAY_BE_SSE = (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)
_THE_TRANSPORTS_OWN = ("accept", "content-type", "content-length")
"""A collection may well pass these on, but they were meant for its HTTP requests."""

_QUOTED_BYTES = 64 * 1024
_NOISE = "The server sent something that is not JSON-RPC. On stdio, its own output belongs on stderr."
_WANTS_INPUT = "The server asked for more input, which Sendoff does not give, so the call is not complete."


class Visit:
    def __init__(self, speaker: "McpSpeaker", errand: Errand) -> None:
        self._speaker = speaker
        self._errand = errand
        self._kept = speaker.provisions.connections
        self._follower = Follower(errand.log)
        self._subject = f'The MCP server "{speaker.known.name}"' if speaker.known else errand.server
        self._peer: Peer | None = None

        typed = (header for header in errand.outgoing.headers if header not in DEFAULT_HEADERS.items())
        self._headers = {"User-Agent": DEFAULT_HEADERS["User-Agent"]}
        self._headers |= {name: value for name, value in typed if name.lower() not in _THE_TRANSPORTS_OWN}

    async def make(self) -> Arrival:
        try:
            return self._response_to(await self._ask_patiently())
        except MCPError as error:
            return self._response_to_error(error)
        except BrokenError as error:
            if answer := failures.http_answer_in(error):
                return self._response_in_http(answer)
            self._give_up()
            raise failures.explain_break(error, self._errand, self._link, self._subject) from None
        except asyncio.CancelledError:
            deadline = self._errand.trip.stream.deadline
            if not (deadline and deadline.expired() and self._peer):
                raise
            self._give_up()
            raise failures.explain_silence(self._errand, self._link, self._subject) from None
        finally:
            if self._follower.has_met_noise:
                self._errand.journey.warnings.append(_NOISE)

    async def _ask_patiently(self) -> Result:
        """A server that has forgotten the session did nothing, so asking again in a new one is safe."""
        try:
            return await self._ask()
        except BrokenError as error:
            answer = failures.http_answer_in(error)
            if not (answer and answer.is_session_gone and self._peer):
                raise
        await self._peer.aclose()
        return await self._ask()

    async def _ask(self) -> Result:
        self._peer = peer = await self._kept.get(self._key(), self._open)
        call, arguments, client = self._speaker.call, self._speaker.arguments, self._client(peer)
        with peer.connection.followed_by(self._follower):
            if call.tool:
                await self._admit(client, call.tool)
                return await client.call_tool(call.tool, arguments)
            if call.resource:
                return await client.read_resource(call.resource)
            if call.prompt:
                return await client.get_prompt(call.prompt, arguments)
            return await client.offers()

    async def _admit(self, client: Client, tool: str) -> None:
        if self._speaker.provisions.production.guards(destinations_for(self._errand.outgoing)):
            hints = (await client.tool(tool)).get("annotations")
            if not (isinstance(hints, dict) and hints.get("readOnlyHint") is True):
                await self._errand.admit_write()

    def _key(self) -> Hashable:
        """A header such as a trace id may differ from call to call in one session. A credential may not."""
        speaker, outgoing = self._speaker, self._errand.outgoing
        transport = speaker.call.transport or speaker.server.type
        names = speaker.provisions.session.redactor.names

        def is_fixed(name: str, value: str) -> bool:
            is_credential = name in names or any(it.value in value for it in outgoing.secrets)
            return is_credential or transport == "sse" or not value.isascii()

        headers = tuple((name, is_fixed(name, value) and value) for name, value in self._headers.items())
        settings = self._errand.trip.settings.replace(timeout=None)
        return "mcp", outgoing.url, transport, headers, settings, speaker.server.model_dump_json()

    async def _open(self) -> Peer:
        speaker, server = self._speaker, self._speaker.server
        if speaker.known and server.command:
            known, largest = speaker.known, self._errand.limits.message_bytes
            return await self._greet(StdioLink(known.name, server, known.file.folder, largest))

        way, chosen = await self._errand.way(), speaker.call.transport or server.type

        def link(transport: Literal["http", "sse"]) -> Link:
            return RemoteLink(transport, self._errand.outgoing.url, self._headers, way, self._errand.limits)

        try:
            return await self._greet(link("sse" if chosen == "sse" else "http"))
        except BrokenError as error:
            answer = failures.http_answer_in(error)
            if chosen or not answer or answer.response.status_code not in _MAY_BE_SSE:
                raise
            try:
                return await self._greet(link("sse"))
            except BrokenError:
                raise error from answer

    async def _greet(self, link: Link) -> Peer:
        self._peer = peer = Peer(Connection(link, self._kept.log))
        with peer.connection.followed_by(self._follower), self._errand.trip.stopwatch.measure("connect_ms"):
            try:
                await self._client(peer).greet(self._speaker.server.protocol_version)
            except BaseException as error:
                await peer.aclose()
                if isinstance(error, MCPError):
                    raise failures.explain_refusal(error, link, self._subject) from None
                raise
        return peer

    def _client(self, peer: Peer) -> Client:
        """The SDK takes only ASCII with a single request. The link has the other headers."""
        headers = {name: value for name, value in self._headers.items() if value.isascii()}
        return Client(peer, self._follower, headers, self._errand.limits)

    @property
    def _link(self) -> Link:
        assert self._peer
        return self._peer.connection.link

    def _give_up(self) -> None:
        """The next call starts anew, unless another one is still waiting on this connection."""
        if self._peer and not self._peer.connection.trace.is_followed:
            self._peer.connection.abandon()

    def _response_to(self, result: Result) -> Arrival:
        if result.get("resultType") == "input_required":
            self._errand.journey.warnings.append(_WANTS_INPUT)
            return self._response(HTTPStatus.UNPROCESSABLE_ENTITY, "Input required", result)
        if result.get("isError") is True:
            return self._response(HTTPStatus.UNPROCESSABLE_ENTITY, "Tool error", result)
        return self._response(HTTPStatus.OK, "OK", result)

    def _response_to_error(self, error: MCPError) -> Arrival:
        if failure := failures.made_up_by_the_sdk(error, self._errand, self._subject):
            raise failure from None
        status = HTTPStatus.INTERNAL_SERVER_ERROR if error.code == INTERNAL_ERROR else HTTPStatus.BAD_REQUEST
        return self._response(status, "JSON-RPC error", {"error": error.error.model_dump(exclude_unset=True)})

    def _response_in_http(self, answer: HttpAnswerError) -> Arrival:
        response = answer.response
        said = f"{self._errand.server} answered HTTP {response.status_code} {response.reason_phrase}".strip()
        if response.is_success:
            kind = response.headers.get("content-type", "no content")
            hint = "Check the URL's path, which often ends in /mcp or /sse."
            raise NetworkError("not_mcp", f"{said} with {kind}, which is not MCP.", hint)

        self._errand.log.note(f"{said}.")
        error = {
            "message": f"{said}.",
            "data": response.text if len(response.content) <= _QUOTED_BYTES else None,
        }
        headers = response.headers.multi_items()
        return self._errand.answer(
            response.status_code,
            response.reason_phrase,
            {"error": error},
            headers,
            "HTTP/1.1",
            self._link.certificate,
        )

    def _response(self, status: int, reason: str, body: Json) -> Arrival:
        assert self._peer
        headers = [("mcp-protocol-version", self._peer.version), ("mcp-transport", self._link.transport)]
        version = f"MCP {self._peer.version}"
        return self._errand.answer(int(status), reason, body, headers, version, self._link.certificate)

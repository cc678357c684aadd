"""MCP over a connection, in either era: the handshake up to 2025-11-25, and stateless from 2026-07-28."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http import HTTPStatus

from mcp.shared import inbound
from mcp.shared.exceptions import MCPError
from mcp_types import (
    CLIENT_CAPABILITIES_META_KEY,
    CLIENT_INFO_META_KEY,
    METHOD_NOT_FOUND,
    PROTOCOL_VERSION_META_KEY,
    SERVER_INFO_META_KEY,
)
from mcp_types.version import (
    KNOWN_PROTOCOL_VERSIONS,
    LATEST_HANDSHAKE_VERSION,
    LATEST_MODERN_VERSION,
    MODERN_PROTOCOL_VERSIONS,
)

from sendoff import __version__
from sendoff.engine.protocols.mcp.connection import BrokenError, Connection, Result
from sendoff.engine.protocols.mcp.remote import HttpAnswerError
from sendoff.engine.protocols.mcp.trace import Follower
from sendoff.model import exact_json
from sendoff.model.errors import LimitError, NetworkError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits

_CLIENT = {"name": "sendoff", "title": "Sendoff", "version": __version__}
_LISTS = {
    "tools": ("tools", "tools/list"),
    "resources": ("resources", "resources/list"),
    "resourceTemplates": ("resources", "resources/templates/list"),
    "prompts": ("prompts", "prompts/list"),
}
"""Each with the capability that announces it, and its method."""


@dataclass
class Peer:
    """A server that has been greeted. This is what a run keeps."""

    connection: Connection
    version: str = ""
    greeting: Result = field(default_factory=dict)
    tools: list[Json] | None = None
    """As they were last listed."""

    @property
    def is_open(self) -> bool:
        return self.connection.is_open

    async def aclose(self) -> None:
        await self.connection.aclose()


@dataclass(frozen=True)
class Client:
    """One call's use of a peer."""

    peer: Peer
    follower: Follower
    headers: Mapping[str, str]
    limits: Limits

    async def greet(self, wanted: str) -> None:
        """Unless a version is `wanted`, the handshake comes first.

        Many a server of its era exits or falls silent at any other opening. A stateless one just declines.
        """
        if wanted and wanted not in KNOWN_PROTOCOL_VERSIONS:
            hint = f"Set protocolVersion to one of {', '.join(KNOWN_PROTOCOL_VERSIONS)}, or leave it out."
            raise UsageError("unknown_protocol_version", f"Sendoff does not speak MCP {wanted}.", hint)
        if wanted in MODERN_PROTOCOL_VERSIONS:
            await self._discover(wanted)
            return
        try:
            await self._initialize(wanted or LATEST_HANDSHAKE_VERSION)
        except (MCPError, BrokenError) as refusal:
            if wanted or not (isinstance(refusal, MCPError) or _is_bad_request(refusal)):
                raise
            with suppress(MCPError, BrokenError):
                await self._discover(LATEST_MODERN_VERSION)
                return
            raise

    async def offers(self) -> Result:
        greeting = self.peer.greeting
        capabilities = _object(greeting.get("capabilities"))
        found = {
            "server": greeting.get("serverInfo")
            or _object(greeting.get("_meta")).get(SERVER_INFO_META_KEY, {}),
            "protocolVersion": self.peer.version,
            "instructions": greeting.get("instructions"),
            "capabilities": capabilities,
        }
        for key, (capability, _) in _LISTS.items():
            found[key] = await self._list(key) if capability in capabilities else []
        return found

    async def tool(self, name: str, *, may_be_stale: bool = False) -> Result:
        """As the server lists it, and empty if it does not."""
        with suppress(MCPError):
            tools = (
                self.peer.tools if may_be_stale and self.peer.tools is not None else await self._list("tools")
            )
            return next((tool for tool in map(_object, tools) if tool.get("name") == name), {})
        return {}

    async def call_tool(self, name: str, arguments: Json) -> Result:
        mirrored: dict[str, str] = {}
        if (
            self._is_stateless
            and self.peer.connection.link.transport == "http"
            and isinstance(arguments, dict)
        ):
            schema = (await self.tool(name, may_be_stale=True)).get("inputSchema")
            if inbound.find_invalid_x_mcp_header(schema) is None:
                mirrored = inbound.mcp_param_headers(inbound.x_mcp_header_map(schema), arguments)
        return await self._request("tools/call", {"name": name, "arguments": arguments}, mirrored)

    async def read_resource(self, uri: str) -> Result:
        return await self._request("resources/read", {"uri": uri})

    async def get_prompt(self, name: str, arguments: Json) -> Result:
        """A prompt takes only text, which YAML makes easy to forget."""
        if isinstance(arguments, dict):
            arguments = {key: exact_json.text_of(value) for key, value in arguments.items()}
        return await self._request("prompts/get", {"name": name, "arguments": arguments})

    @property
    def _is_stateless(self) -> bool:
        return self.peer.version in MODERN_PROTOCOL_VERSIONS

    async def _initialize(self, version: str) -> None:
        params = {"protocolVersion": version, "capabilities": {}, "clientInfo": _CLIENT}
        greeting = await self._request("initialize", params)
        agreed = greeting.get("protocolVersion")
        if agreed not in KNOWN_PROTOCOL_VERSIONS:
            raise _no_common_version([agreed])
        self.peer.greeting, self.peer.version = greeting, str(agreed)
        await self.peer.connection.notify("notifications/initialized", self._headers_for("", {}))

    async def _discover(self, version: str) -> None:
        self.peer.version = version
        self.peer.greeting = await self._request("server/discover", {})
        supported = self.peer.greeting.get("supportedVersions")
        if isinstance(supported, list) and version not in supported:
            raise _no_common_version(supported)

    async def _list(self, key: str) -> list[Json]:
        """Every page. Many a server announces resources, and has no method for their templates."""
        items: list[Json] = []
        params: Result = {}
        for _ in range(self.limits.mcp_pages):
            try:
                page = await self._request(_LISTS[key][1], params)
            except MCPError as error:
                if error.code != METHOD_NOT_FOUND or key == "tools":
                    raise
                return items
            items += page[key] if isinstance(page.get(key), list) else []
            if not page.get("nextCursor"):
                self.peer.tools = items if key == "tools" else self.peer.tools
                return items
            params = {"cursor": page["nextCursor"]}
        raise LimitError(
            f"The number of pages of {key}, which may be a loop,", "mcpPages", self.limits.mcp_pages
        )

    async def _request(self, method: str, params: Result, extra: Mapping[str, str] | None = None) -> Result:
        headers = self._headers_for(method, params) | dict(extra or {})
        if self._is_stateless:
            envelope = {
                PROTOCOL_VERSION_META_KEY: self.peer.version,
                CLIENT_INFO_META_KEY: _CLIENT,
                CLIENT_CAPABILITIES_META_KEY: {},
            }
            params = params | {"_meta": envelope}
        return await self.peer.connection.request(method, params, headers, self.follower)

    def _headers_for(self, method: str, params: Result) -> dict[str, str]:
        headers = dict(self.headers)
        if self.peer.version:
            headers[inbound.MCP_PROTOCOL_VERSION_HEADER] = self.peer.version
        if self._is_stateless:
            headers[inbound.MCP_METHOD_HEADER] = method
            if key := inbound.NAME_BEARING_METHODS.get(method):
                headers[inbound.MCP_NAME_HEADER] = inbound.encode_header_value(params[key])
        return headers


def _object(value: Json) -> Result:
    return value if isinstance(value, dict) else {}


def _is_bad_request(error: BrokenError) -> bool:
    return (
        isinstance(answer := error.__cause__, HttpAnswerError)
        and answer.response.status_code == HTTPStatus.BAD_REQUEST
    )


def _no_common_version(offered: list[Json]) -> NetworkError:
    message = f"The server speaks MCP {', '.join(map(exact_json.text_of, offered))}, and Sendoff does not."
    return NetworkError("handshake_failed", message, f"Sendoff speaks {', '.join(KNOWN_PROTOCOL_VERSIONS)}.")

"""Where a call to an MCP server goes, in the terms of the guards: an address, headers and auth."""

import os
from collections.abc import Mapping

from sendoff.engine.session import Session
from sendoff.engine.surroundings import ENV_PREFIX
from sendoff.engine.variables import Renderer
from sendoff.model.calls.mcp import McpCall
from sendoff.model.entries import entries_of
from sendoff.model.mcp.expansion import expand
from sendoff.model.mcp.servers import is_url
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import placeholder_for
from sendoff.workspace.mcp_files import KnownServer
from sendoff.workspace.naming import slug

STDIO = "stdio"


def origin_of_command(name: str) -> str:
    """A local server has an origin too, so that a secret reaches its tools only where it is bound there."""
    return f"{STDIO}://{slug(name)}"


def envelope_for(call: McpCall, known: KnownServer, templates: Mapping[str, str]) -> McpCall:
    """`templates` stand for the entry's variables. The call's own headers beat the entry's."""
    server = known.server
    if server.command:
        settings = HttpSettings(timeout=call.settings.timeout, use_cookies=False)
        return call.replace(
            url=origin_of_command(known.name), headers=(), cookies=(), auth=None, settings=settings
        )

    own = {header.name.lower() for header in call.headers if header.enabled}
    headers = {name: expand(it, templates) for name, it in server.headers.items() if name.lower() not in own}
    return call.replace(url=expand(server.url, templates), headers=(*entries_of(headers), *call.headers))


def as_surveyed(session: Session, call: McpCall, renderer: Renderer) -> McpCall:
    """For binding secrets, with `{{$env.NAME}}` for each variable that would be read."""
    named = renderer.text(call.server)
    if is_url(named):
        return call.replace(url=call.server)
    known = session.mcp_files.find(named)
    read = (it.name for it in known.server.references if it.default is None or os.environ.get(it.name))
    return envelope_for(call, known, {name: placeholder_for(ENV_PREFIX + name) for name in read})

"""A call to an MCP server, as the pipeline sends it."""

from typing import TYPE_CHECKING

from sendoff.engine.mcp_servers.clearance import Clearance
from sendoff.engine.mcp_servers.envelopes import STDIO, envelope_for
from sendoff.engine.protocols.http.payloads import LocateFile
from sendoff.engine.protocols.speaking import Speaker
from sendoff.engine.variables import Renderer
from sendoff.model import exact_json
from sendoff.model.calls.mcp import McpCall
from sendoff.model.documents import Request
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.expansion import expand
from sendoff.model.mcp.servers import McpServer, is_url
from sendoff.model.templates import literal
from sendoff.workspace.mcp_files import KnownServer

if TYPE_CHECKING:
    from sendoff.engine.protocols.errand import Errand
    from sendoff.engine.protocols.http.transport import Arrival
    from sendoff.engine.provisions import Provisions


class McpSpeaker(Speaker[McpCall]):
    """All that can refuse a call does so here, before the guards ask anyone and before anything starts."""

    def __init__(
        self, call: McpCall, renderer: Renderer, locate: LocateFile, provisions: "Provisions"
    ) -> None:
        super().__init__(call, renderer, locate, provisions)
        self.arguments = _arguments_of(self.call)
        self.known: KnownServer | None = None
        if not self.call.server.strip():
            hint = "Give server: a name from mcp.json, or a URL."
            raise UsageError("invalid_call", "The call names no MCP server.", hint)

        if is_url(self.call.server):
            self.server = McpServer.model_construct(url=self.call.server)
            self._envelope = self.call.replace(url=call.server)
        else:
            self._use(provisions.session.mcp_files.find(self.call.server))

    def envelope(self) -> Request:
        return self._envelope.replace(method="POST")

    async def speak(self, errand: "Errand") -> "Arrival":
        with errand.trip.stopwatch.paused():
            from sendoff.engine.protocols.mcp.visit import Visit  # the SDK takes a second to import

        return await Visit(self, errand).make()

    def _use(self, known: KnownServer) -> None:
        if known.server.command:
            self._refuse_if_blocked(known)
            self.schemes = (STDIO,)

        trusts_all = self.provisions.options.trust_scripts and not self.provisions.caller.is_agent
        secrets = Clearance(self.provisions.session, known, trusts_all).secrets()
        if known.server.url:  # a command's go nowhere but to the very command that was trusted with them
            self.renderer.secrets += secrets.values()

        values = {name: secret.value for name, secret in secrets.items()}
        self.known = known
        self.server = known.server.with_texts(lambda text: expand(text, values))
        self._envelope = envelope_for(self.call, known, {name: literal(it) for name, it in values.items()})

    def _refuse_if_blocked(self, known: KnownServer) -> None:
        if self.provisions.caller.network.block_private:
            raise RefusedError(
                "private_network_blocked",
                f'The MCP server "{known.name}" is a local command, and private networks are blocked.',
                "A person can start Sendoff without --block-private-networks.",
            )


def _arguments_of(call: McpCall) -> Json:
    arguments = call.arguments
    try:
        if isinstance(arguments, str):
            arguments = exact_json.loads(arguments) if arguments.strip() else None
        exact_json.dumps([arguments, call.tool, call.resource, call.prompt]).encode()
    except UnicodeEncodeError:
        raise UsageError(
            "invalid_call", "The call is not valid Unicode.", "Remove the lone surrogate."
        ) from None
    except ValueError as error:
        hint = "Write them as a JSON object, and check the values of their variables."
        raise UsageError("invalid_call", f"The arguments are not valid JSON: {error}.", hint) from None
    return {} if arguments is None else arguments

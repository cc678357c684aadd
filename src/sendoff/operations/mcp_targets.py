"""The arguments that name an MCP server for an auto test or a recording, and give it real values."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field

from sendoff.engine.options import SendOptions
from sendoff.mcp_testing.dictionary import Dictionary, as_dictionary, read_dictionary
from sendoff.mcp_testing.mocks.files import MockFiles
from sendoff.mcp_testing.targets import Target
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.servers import is_url
from sendoff.model.templates import has_placeholder
from sendoff.operations import mock_hosting
from sendoff.operations.arguments import (
    AllowProduction,
    AnyText,
    Arguments,
    Decoded,
    EnvironmentName,
    Name,
    Variables,
)
from sendoff.operations.definition import Context


def _as_transport(given: object) -> object:
    """Specmatic writes STREAMABLE_HTTP."""
    return given.lower().replace("-", "_").removeprefix("streamable_") if isinstance(given, str) else given


class NamesServer(Arguments):
    server: Name = Field(description="Its name in mcp.json, its URL, or the name of an MCP mock.")

    @property
    def is_address(self) -> bool:
        return is_url(self.server) or has_placeholder(self.server)

    def server_name(self, context: Context) -> str:
        """A URL goes by its host, port and path, since the rest may hold a credential."""
        if not self.is_address:
            location = self.mock_location(context)
            return self._mocks(context).read(location).name if location else self._known(context)
        try:
            parts = urlsplit(self.server.strip())
        except ValueError:
            raise UsageError("invalid_url", "The server's URL is not valid.", "Check it for typos.") from None
        return context.session.redactor.text((parts.netloc.rpartition("@")[2] + parts.path).rstrip("/"))

    def mock_location(self, context: Context) -> str | None:
        """A server in mcp.json comes before a mock of the same name."""
        try:
            self._known(context)
        except NotFoundError as unknown:
            try:
                return self._mocks(context).find(self.server).location
            except NotFoundError:
                raise unknown from None
        return None

    def _known(self, context: Context) -> str:
        return context.session.mcp_files.find(self.server).name

    def _mocks(self, context: Context) -> MockFiles:
        return context.workspace.kept(MockFiles)


class ReachesServer(NamesServer):
    dictionary: Annotated[dict[str, Json], Decoded] = Field(
        default={}, description='Real values, as {"tool": {"argument": value or [choices]}}.'
    )
    dictionary_file: AnyText = Field(
        default="", description="A JSON or YAML file of the workspace with those."
    )
    bearer_token: AnyText = Field(default="", description="Write a secret as {{name}}.")
    transport_kind: Annotated[Literal["stdio", "http", "sse"] | None, BeforeValidator(_as_transport)] = Field(
        default=None, description="For a URL. By default streamable HTTP is tried, and then SSE."
    )
    timeout_ms: int = Field(default=30_000, ge=1, description="For each call.")
    environment: EnvironmentName = None
    variables: Variables = Field(default={}, description="Values of {{variables}}, for this call only.")
    allow_production: AllowProduction = False

    def target(self, context: Context) -> Target:
        name, address, kind = self.server_name(context), self.server.strip(), self.transport_kind
        if self.is_address and kind == "stdio":
            hint = "Add the command with `sendoff mcp add`, and give its name."
            raise UsageError("invalid_arguments", "A URL cannot be reached over stdio.", hint)
        if not self.is_address:
            location = self.mock_location(context)
            address = mock_hosting.start(context.session, location) if location else name

        token = self.bearer_token.strip().removeprefix("Bearer ")
        if not has_placeholder(token):
            context.session.redactor.learn(token, slot=("bearer token", name))
        return Target(name, address, None if kind == "stdio" else kind, token, self.timeout_ms)

    def values(self, context: Context) -> Dictionary:
        """Those that are given directly are laid over the file's."""
        given, name = as_dictionary(self.dictionary, "dictionary"), self.dictionary_file
        filed = read_dictionary(locate(context, name), name, context.session.limits) if name else {}
        return filed | {tool: filed.get(tool, {}) | values for tool, values in given.items()}

    def options(self, context: Context, *, trust_scripts: bool) -> SendOptions:
        environment = context.workspace.environment(self.environment)
        return SendOptions(environment, self.allow_production, self.variables, trust_scripts=trust_scripts)


def locate(context: Context, path: str) -> Path:
    """A person's file may be anywhere. Without a workspace, their paths start in the current folder."""
    session = context.session
    return session.confine(path) if context.caller.is_agent else session.mcp_files.start / path

"""Mock MCP servers: looking at them, writing, recording and serving one."""

from contextlib import aclosing
from dataclasses import replace
from shlex import join
from time import perf_counter

from pydantic import Field

from sendoff.engine.pipeline import Pipeline
from sendoff.mcp_testing.mocks.describing import Offers, ShownAnswer, ShownTool
from sendoff.mcp_testing.mocks.document import Mock
from sendoff.mcp_testing.mocks.files import MockFile, MockFiles
from sendoff.mcp_testing.mocks.recording import Recording
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import Problem, UsageError
from sendoff.operations import mock_hosting
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Name, NewName, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.mcp_targets import ReachesServer
from sendoff.workspace.files import decoded

__all__ = ["ShownAnswer", "ShownTool"]


class Commands(Model):
    stdio: str
    http: str


class ShownMock(Offers):
    name: str
    path: str
    description: str | None = None
    problem: Problem | None = None
    commands: Commands
    url: str | None = None
    """While this process serves it."""


class ShownMocks(Model):
    mocks: list[ShownMock]


def _files(context: Context) -> MockFiles:
    return context.workspace.kept(MockFiles)


def _shown(context: Context, file: MockFile) -> ShownMock:
    command = join(["sendoff", "mcp", "mock", "serve", file.stem, "-w", str(context.workspace.root)])
    mock = file.reading if isinstance(file.reading, Mock) else Mock()
    return ShownMock(
        **dict(Offers.of(mock)),
        name=file.name,
        path=file.location,
        description=mock.description or None,
        problem=file.reading if isinstance(file.reading, Problem) else None,
        commands=Commands(stdio=command, http=f"{command} --http"),
        url=mock_hosting.url_of(context.session, file.location),
    )


class MockTools(Sized):
    mock: AnyText = Field(default="", description="Its name or path. By default every one.")


@operation(
    Effect.READS,
    usage=Usage(
        title="Look at MCP mocks",
        when="to see a toolset that was designed or recorded in mocks/*.mcp-mock.yaml, or how to serve it.",
        when_not="for a real server's tools; use mcp_server_tools.",
        keywords="fake stub stand-in mcp server list toolset design",
    ),
    example={"mock": "Shop tools"},
)
async def mock_tools(context: Context, arguments: MockTools) -> ShownMocks:
    """Gives each MCP mock's tools with their arguments and answers, its resources and prompts, and the
    commands that serve it to an agent.
    """
    files = [_files(context).find(arguments.mock)] if arguments.mock else _files(context).files()
    return ShownMocks(mocks=[_shown(context, file) for file in files])


class WritesMock(Confirmable):
    name: NewName = Field(description="The mock's, which also names its file.")
    overwrite: bool = Field(default=False, description="Replace the mock of that name, with consent.")

    def mock_name(self, context: Context) -> str:
        return self.name

    def location(self, context: Context) -> str:
        location = _files(context).location_for(self.mock_name(context))
        if _files(context).exists(location) and not self.overwrite:
            hint = "Choose another name, or pass overwrite to replace it."
            raise UsageError("already_exists", f"There is a mock {location} already.", hint)
        return location


def _mock_lost(context: Context, arguments: WritesMock) -> str | None:
    location = arguments.location(context)
    return f"replace {location}" if _files(context).exists(location) else None


class SaveMcpMock(WritesMock):
    content: Name = Field(
        description="Its YAML: tools, each with name, inputSchema, and text, json, script or error; or with "
        "responses, each with one of those and a when. Also resources (uri, text) and prompts (name, text)."
    )


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_mock_lost,
    usage=Usage(
        title="Write an MCP mock",
        when="to design a toolset before its server exists.",
        when_not="to copy a server that runs; use record_mcp_mock.",
        keywords="create new fake stub prototype",
    ),
    example={"name": "Weather", "content": 'tools: [{ name: forecast, text: "Sunny in {{city}}" }]\n'},
)
async def save_mcp_mock(context: Context, arguments: SaveMcpMock) -> ShownMock:
    """Writes mocks/NAME.mcp-mock.yaml. One with a mistake is refused, with its line."""
    content = context.session.redactor.values(arguments.content)
    with context.workspace.store.lock():
        return _shown(context, _files(context).write(arguments.location(context), content.encode()))


class RecordMcpMock(WritesMock, ReachesServer):
    name: AnyText = Field(default="", description="The mock's. By default the server's, with -mock.")

    def mock_name(self, context: Context) -> str:
        return self.name.strip() or f"{self.server_name(context)}-mock"


class PersonsRecording(RecordMcpMock):
    trust_scripts: bool = False


class RecordedMock(ShownMock):
    notes: list[str]


@operation(
    Effect.SENDS | Effect.WRITES | Effect.DESTROYS | Effect.ASKS,
    consent=_mock_lost,
    usage=Usage(
        title="Record an MCP mock",
        when="to work or test without the real MCP server.",
        when_not="to design one; use save_mcp_mock.",
        keywords="capture copy clone replay offline fake",
    ),
    example={"server": "Shop tools", "name": "Shop copy"},
)
async def record_mcp_mock(context: Context, arguments: RecordMcpMock) -> RecordedMock:
    """Writes a mock with a server's tools, resources and prompts. Of the tools it calls only those that are
    read-only or in the dictionary. Secrets are masked.
    """
    return await _record(context, arguments, trust_scripts=False)


@operation(
    Effect.SENDS | Effect.WRITES | Effect.DESTROYS | Effect.PERSON_ONLY,
    consent=_mock_lost,
    example={"server": "Shop tools", "name": "Shop copy"},
)
async def record_as_person(context: Context, arguments: PersonsRecording) -> RecordedMock:
    """The same, with the choice that only a person has."""
    return await _record(context, arguments, trust_scripts=arguments.trust_scripts)


async def _record(context: Context, arguments: RecordMcpMock, *, trust_scripts: bool) -> RecordedMock:
    from sendoff.operations.approvals.writing import write_once_approved

    session, dictionary, target = context.session, arguments.values(context), arguments.target(context)
    options = replace(arguments.options(context, trust_scripts=trust_scripts), keeps_history=False)
    async with aclosing(Pipeline(session, context.caller, options)) as pipeline:
        deadline = context.caller.patience and perf_counter() + context.caller.patience
        recording = Recording(target, pipeline, session.redactor, dictionary, deadline)
        mock = await recording.mock(arguments.mock_name(context))

    def write(within: Context) -> MockFile:
        location = arguments.location(within)
        return _files(within).write(location, within.workspace.store.files.render(mock, location))

    file = await write_once_approved(context, Writing(action="record an MCP mock"), write)
    return RecordedMock(**dict(_shown(context, file)), notes=recording.notes)


class NamesMock(Arguments):
    mock: Name


class MockSource(Model):
    content: str


@operation(Effect.READS | PERSON_UNMASKED, example={"mock": "Shop tools"})
async def open_mcp_mock(context: Context, arguments: NamesMock) -> MockSource:
    """Gives a mock's text, as it is in its file."""
    file = _files(context).find(arguments.mock)
    return MockSource(content=decoded(file.content, file.location))


class EditMcpMock(NamesMock):
    content: str
    opened: str | None = None
    """The text that the edit began with. The file has to hold it still."""


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"mock": "Shop tools", "content": "tools: []"})
async def edit_mcp_mock(context: Context, arguments: EditMcpMock) -> ShownMock:
    """Replaces a mock's text, unless its file has changed meanwhile."""
    with context.workspace.store.lock():
        file = _files(context).find(arguments.mock)
        if arguments.opened not in (None, decoded(file.content, file.location)):
            hint = "Copy your changes, revert, and make them again."
            raise UsageError("conflict", f"{file.location} has changed since it was opened.", hint)
        return _shown(context, _files(context).write(file.location, arguments.content.encode()))


class ServeMcpMock(NamesMock):
    port: int = Field(default=0, ge=0, le=65_535)
    is_served: bool = True


@operation(Effect.READS | Effect.PERSON_ONLY, example={"mock": "Shop tools"})
async def serve_mcp_mock(context: Context, arguments: ServeMcpMock) -> ShownMock:
    """Serves a mock over HTTP on loopback until the workspace is closed, or stops serving it."""
    file = _files(context).find(arguments.mock)
    if arguments.is_served:
        mock_hosting.start(context.session, file.location, arguments.port)
    else:
        await mock_hosting.stop(context.session, file.location)
    return _shown(context, file)

"""What all calls share, done once: gates, consent, paging, redaction, truncation and the audit row."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sendoff.model.caller import Caller
from sendoff.model.errors import (
    ExitCode,
    NotFoundError,
    RefusedError,
    SendoffError,
    UsageError,
    unexpected,
)
from sendoff.model.exact_json import Json
from sendoff.operations import truncation
from sendoff.operations.arguments import Paged, parse_arguments
from sendoff.operations.auditing import audited, ref_in
from sendoff.operations.catalogue import GATEWAY, Tool, load_catalogue
from sendoff.operations.consent import obtain_consent
from sendoff.operations.definition import CHANGES, Context, Effect, In, Listener, Operation, Out
from sendoff.operations.paging import Page
from sendoff.operations.publishing import prepare_publications, publications, published_tools

if TYPE_CHECKING:
    from sendoff.engine.session import Session


@dataclass(frozen=True)
class ToolResult:
    data: dict[str, Json]
    exit_code: ExitCode
    is_page: bool
    is_error: bool = False
    """Whether an agent must take it for a failure, though it is a whole result."""


def ignore(event: object) -> None:
    """The listener of a caller that wants no events."""


class Dispatcher:
    def __init__(self, session: "Session") -> None:
        self.session = session

    @property
    def tools(self) -> dict[str, Tool]:
        """The built-in ones, and those that the workspace's files offer just now."""
        return load_catalogue(self.session.home.cache) | published_tools(self.session)

    async def prepare_tools(self, *, to_show: bool = False) -> None:
        """Do the slow part of `tools` on a thread. Those that are `to_show` to an agent are masked anew."""
        await prepare_publications(self.session, to_show=to_show)

    async def run(
        self, operation: Operation[In, Out], arguments: In, caller: Caller, listener: Listener = ignore
    ) -> Out:
        """Run an operation with typed arguments. Any failure is raised as a redacted `SendoffError`."""
        only_reads = not operation.effects & (CHANGES | Effect.UNMASKED)
        auditing = audited(self.session, operation.name, caller, vars(arguments), only_reads=only_reads)
        with auditing as entry, self._masking_errors():
            _admit(operation, caller)
            await self.session.learn_secrets()
            context = Context(self.session, caller, listener)
            if operation.is_rehearsed and caller.is_supervised:
                from sendoff.operations.approvals.writing import run_once_approved

                result = await run_once_approved(operation, context, arguments)  # its card is its consent
            else:
                await _obtain_consent(operation, context, arguments)
                result = await operation.function(context, arguments)

            entry.ref = ref_in(result)
            if isinstance(result, Page) and isinstance(arguments, Paged):
                result = result.cut(arguments)
            return result if Effect.UNMASKED in operation.effects else self._masked(result, operation.output)

    async def call(
        self, name: str, raw: Mapping[str, Json], caller: Caller, listener: Listener = ignore
    ) -> ToolResult:
        """Call a tool by name with JSON arguments, as an MCP client or `sendoff call` does."""
        try:
            with self._masking_errors():
                operation = self._tool(name)
                arguments = parse_arguments(operation.input, raw)
        except SendoffError:
            with audited(self.session, name, caller, {}):
                raise
        if name == GATEWAY:
            return await self.call(arguments.name, arguments.arguments, caller, listener)

        result = await self.run(operation, arguments, caller, listener)
        data = result.model_dump(mode="json", exclude_none=True)
        is_page, notices = isinstance(result, Page), self.take_notices()
        return ToolResult(
            truncation.for_call(data, arguments, is_page=is_page) | ({"notices": notices} if notices else {}),
            getattr(result, "exit_code", ExitCode.PASSED),
            is_page,
            getattr(result, "is_error", False),
        )

    def take_notices(self) -> list[str]:
        """What the user has yet to be told about local state. A tool's result takes these along."""
        return self.session.workspace.take_notices()

    async def close(self) -> None:
        await self.session.close()

    def _tool(self, name: str) -> Operation[Any, Any]:
        if built_in := load_catalogue(self.session.home.cache).get(name):
            found: Operation[Any, Any] = getattr(import_module(built_in.module), name)
            return found

        called_so = (it for it in publications(self.session) if it.tool.name == name)
        published = min(called_so, key=lambda it: it.problem is not None, default=None)
        if published is None:
            raise NotFoundError("tool", name, self.tools, "search_tools finds a tool by its job.")
        if problem := published.problem:
            raise UsageError.of(problem)
        return published.load()

    def _masked(self, result: Out, declared: type[Out]) -> Out:
        data = result.model_dump(mode="json")
        masked = self.session.redactor.data(data)
        if masked == data:
            return result
        # A bare `Page(...)` does not know the type of its items, and would read them back as dicts.
        return (declared if isinstance(result, Page) else type(result)).model_validate(masked)

    @contextmanager
    def _masking_errors(self) -> Iterator[None]:
        try:
            yield
        except SendoffError as error:
            error.rephrase(self.session.redactor.text)
            raise
        except Exception as error:
            raise unexpected(error) from error


def _admit(operation: Operation[In, Out], caller: Caller) -> None:
    if caller.is_agent and not operation.is_tool:
        raise RefusedError(
            "person_only", f"Only a person can use {operation.name}.", "Ask the user to do it."
        )
    if caller.read_only and not operation.suits_read_only:
        raise RefusedError(
            "read_only",
            f"{operation.name} sends requests or changes files, and this server is read-only.",
            "Ask the user to drop --read-only, or for the app's server to untick it in Settings > AI agents.",
        )


async def _obtain_consent(operation: Operation[In, Out], context: Context, arguments: In) -> None:
    if operation.consent and (would_do := operation.consent(context, arguments)):
        preview = partial(operation.preview, context, arguments) if operation.preview else None
        await obtain_consent(context, operation.name, would_do, arguments, preview)

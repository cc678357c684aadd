"""How an operation names a running sandbox, a document to copy, or a scenario."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pydantic import Field

from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError
from sendoff.model.scenarios import Scenario
from sendoff.operations.arguments import AnyText, Arguments
from sendoff.operations.definition import Context

if TYPE_CHECKING:
    from sendoff.openapi.documents import Document
    from sendoff.sandbox.control.orders import Order
    from sendoff.sandbox.scenarios.running import Original

M = TypeVar("M", bound=Model)

_OTHER_SPELLINGS = {"unauthorized": "unauthorised", "rate_limit_back_off": "rate_limit_backoff"}


class NamesSandbox(Arguments):
    sandbox: AnyText = Field(default="", description="Its name or port. Leave out if only one is running.")

    async def ask(self, context: Context, order: "Order", model: type[M], action: str = "") -> M:
        """`action` says what the order changes, for a person who has to approve that."""
        from sendoff.sandbox.control.directory import Directory
        from sendoff.sandbox.control.remote import ask

        listing = Directory(context.session.home).find(self.sandbox)
        if action:
            action = context.session.redactor.text(f'{action} in the sandbox "{listing.name}"')
            await context.caller.clear(Writing(action=action))
        return await ask(listing, order, model)


class NamesOriginal(NamesSandbox):
    spec: AnyText = Field(default="", description="An API of the workspace, in place of a running sandbox.")
    endpoint: AnyText = Field(
        default="", description='Bind built-in scenarios to this one, such as "POST /orders".'
    )

    async def original(self, context: Context) -> "Original":
        """With neither named, it is the running sandbox, or else the workspace's only API."""
        from sendoff.openapi.documents import Document
        from sendoff.openapi.reading import read_definition
        from sendoff.sandbox.api.service import Seeding
        from sendoff.sandbox.control.directory import Directory
        from sendoff.sandbox.control.orders import Description, Plain
        from sendoff.sandbox.scenarios.running import Original

        session = context.session
        if self.spec or not (self.sandbox or Directory(session.home).running()):
            return Original(await document_of(context, self.spec), session.limits)
        told = await self.ask(context, Plain(do="describe"), Description)
        document = Document(told.name, b"", read_definition(told.document, told.name))
        return Original(document, session.limits, Seeding(told.seed, told.records))


async def document_of(context: Context, spec: str) -> "Document":
    """A person may name any file, or a URL. An agent stays inside the workspace."""
    from sendoff.contracts.apis import find_api
    from sendoff.openapi.documents import Document
    from sendoff.operations.api_sources import any_source

    if context.caller.is_agent or not spec:
        return find_api(context.session, spec).document
    source = await any_source(context, spec, "document", Path.cwd())
    return Document(source.name, source.content, source.definition)


def scenario_called(context: Context, name: str) -> Scenario | str:
    """A file's scenario, or the name of a built-in one. A file wins over a built-in one of its name."""
    from sendoff.sandbox.scenarios.built_in import BUILT_IN
    from sendoff.sandbox.scenarios.files import SUFFIXES, ScenarioFiles

    reader = ScenarioFiles(context.workspace)
    is_a_path = name.lower().endswith(SUFFIXES)
    if is_a_path and not context.caller.is_agent and Path(name).is_file():
        return reader.read(name, Path(name)).scenario
    files = reader.files()
    if file := next((it for it in files if it.is_called(name)), None):
        return file.scenario
    if is_a_path and (path := context.session.confine(name)).is_file():
        return reader.read(name, path).scenario

    spelling = re.sub(r"[\s-]+(and[\s-]+)?", "_", name.strip().lower())
    if (built_in := _OTHER_SPELLINGS.get(spelling, spelling)) in BUILT_IN:
        return built_in
    raise NotFoundError("scenario", name, (*BUILT_IN, *(it.name for it in files)))

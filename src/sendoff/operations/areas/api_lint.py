"""The mistakes in OpenAPI documents."""

import asyncio
from pathlib import Path

from pydantic import Field

from sendoff.contracts.apis import providers_in
from sendoff.contracts.texts import WorkspaceTexts
from sendoff.model.base import Model
from sendoff.model.errors import SendoffError, UsageError
from sendoff.openapi.linting.report import Lint, LintProblem, lint_of
from sendoff.openapi.loose import mapping
from sendoff.openapi.reading import version_of
from sendoff.openapi.severity import Level
from sendoff.openapi.sources import Source
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.api_sources import any_source, local_source
from sendoff.operations.arguments import AnyText, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.workspace.specs import spec_files

__all__ = ["Lint", "LintProblem"]


class _Linting(Sized):
    fail_on: Level = Field(default="error", description="FINDINGS from this level up.")
    ignore: Names = Field(default=(), description="Rules to leave out, such as unused-component.")

    async def lint(self, context: Context, sources: list[Source]) -> Lint:
        """With no sources, of every document."""
        return await asyncio.to_thread(lint_of, sources or await _all(context), self.fail_on, self.ignore)


async def _all(context: Context) -> list[Source]:
    session = context.session
    bound = [api.spec for api in providers_in(session)]
    locations = dict.fromkeys((*bound, *spec_files(context.workspace.store)))
    sources = list(map(WorkspaceTexts(session).source, locations))
    found = await asyncio.to_thread(lambda: [it for it in sources if it.name in bound or _is_a_document(it)])
    if not found:
        raise UsageError("no_spec", "This workspace has no OpenAPI document.", "Import one, or name one.")
    return found


def _is_a_document(source: Source) -> bool:
    """A broken one counts. A file of schemas that others refer to does not."""
    try:
        return bool(version_of(source.written) or "paths" in mapping(source.written))
    except SendoffError:
        return True


class LintDocument(_Linting, NamesApi):
    spec: AnyText = Field(
        default="", description="A provider's name, a path, or the text itself. By default all."
    )


@operation(
    Effect.READS,
    usage=Usage(
        title="Lint OpenAPI documents",
        when="after writing or editing an OpenAPI document, or when one cannot be read.",
        when_not="to see if the API's responses fit it; use conformance.",
        keywords="swagger spec validate valid mistakes errors broken dangling ref unused duplicate spectral",
    ),
    example={"spec": "Shop"},
)
async def openapi_lint(context: Context, arguments: LintDocument) -> Lint:
    """Lists the problems of one document or of all, gravest first, with rule, level, line and column."""
    named = [local_source(context, arguments.spec, "text")] if arguments.spec else []
    return await arguments.lint(context, named)


class LintFiles(_Linting):
    documents: Names = ()
    folder: Path | None = None
    """Where relative paths start, if not in the workspace."""


@operation(Effect.READS | Effect.SENDS | Effect.PERSON_ONLY, example={"documents": ["specs/shop.yaml"]})
async def lint_files(context: Context, arguments: LintFiles) -> Lint:
    """As `openapi_lint`, also of URLs, and of files anywhere on this machine and in git."""
    folder = arguments.folder or context.workspace.root
    return await arguments.lint(
        context, [await any_source(context, it, "text", folder) for it in arguments.documents]
    )


class LintedText(Model):
    lint: Lint
    text: str
    is_json: bool


@operation(Effect.READS | PERSON_UNMASKED, example={"spec": "Shop"})
async def lint_with_text(context: Context, arguments: NamesApi) -> LintedText:
    """An API's problems, and the very text that their lines and columns are of."""
    source = WorkspaceTexts(context.session).source(arguments.api(context).spec)
    text = source.content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    lint = await asyncio.to_thread(lint_of, [source])
    return LintedText(lint=lint, text=text, is_json=text.lstrip().startswith("{"))

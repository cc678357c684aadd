"""What changed between two OpenAPI documents, or in one since it was reviewed."""

import asyncio
from pathlib import Path

from pydantic import Field

from sendoff.contracts.reviewing import reviews
from sendoff.contracts.reviewing.callers import Hit
from sendoff.contracts.reviewing.reviews import ChangeWithHits, SpecChanges
from sendoff.contracts.texts import WorkspaceTexts
from sendoff.model.base import Model
from sendoff.openapi.diffing.changes import Change
from sendoff.openapi.diffing.report import Diff, diff_of
from sendoff.openapi.severity import Level
from sendoff.openapi.sources import Source
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.api_sources import any_source, named_source
from sendoff.operations.arguments import Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names

__all__ = ["Change", "ChangeWithHits", "Diff", "Hit", "SpecChanges"]

_SIDE = "a provider's name, a path such as specs/api.yaml, a URL, or the text itself."
_EXAMPLE = {"base": "Shop", "revision": "specs/shop.yaml"}


class _Judging(Sized):
    fail_on: Level = Field(
        default="warning", description="FINDINGS from this severity up. info breaks nothing."
    )


class _Sides(Sized):
    base: Name = Field(description=f"The older document: {_SIDE}")
    revision: Name = Field(description="The newer one, likewise.")


class DiffDocuments(_Judging, _Sides):
    ignore: Names = Field(default=(), description="The fingerprints of changes that were accepted.")

    async def diff(self, base: Source, revision: Source) -> Diff:
        return await asyncio.to_thread(
            lambda: diff_of(base.definition, revision.definition, self.fail_on, set(self.ignore))
        )


@operation(
    Effect.READS | Effect.SENDS,
    usage=Usage(
        title="Compare two OpenAPI documents",
        when="before publishing or adopting a new version of an API, to see what would break its clients.",
        when_not="to see what changed since the user's last review; use get_spec_changes.",
        keywords="spec_diff swagger spec versions breaking backward compatible incompatible difference",
    ),
    example=_EXAMPLE,
)
async def openapi_diff(context: Context, arguments: DiffDocuments) -> Diff:
    """Lists the changes between two documents, gravest first, each with a severity and a fingerprint."""
    base = await named_source(context, arguments.base, "base")
    return await arguments.diff(base, await named_source(context, arguments.revision, "revision"))


class DiffFiles(DiffDocuments):
    folder: Path | None = None
    """Where relative paths start, if not in the workspace."""


@operation(Effect.READS | Effect.SENDS | Effect.PERSON_ONLY, example=_EXAMPLE)
async def diff_files(context: Context, arguments: DiffFiles) -> Diff:
    """As `openapi_diff`, also of files anywhere on this machine and in git."""
    folder = arguments.folder or context.workspace.root
    base = await any_source(context, arguments.base, "base", folder)
    return await arguments.diff(base, await any_source(context, arguments.revision, "revision", folder))


class GetSpecChanges(_Judging, NamesApi):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="See an API's unreviewed changes",
        when="after a pull or an update changed an OpenAPI document, to see what needs mending.",
        when_not="to compare any two documents; use openapi_diff.",
        keywords="spec breaking since last review affected impact hit added removed modified endpoints",
    ),
    example={"spec": "Shop"},
)
async def get_spec_changes(context: Context, arguments: GetSpecChanges) -> SpecChanges:
    """Lists the changes since a person last reviewed it, each with the requests and flow steps it hits."""
    return await reviews.changes_since_review(arguments.api(context), arguments.fail_on)


class CompareApi(GetSpecChanges):
    other: Name
    is_other_newer: bool = False


@operation(
    Effect.READS | Effect.SENDS | Effect.PERSON_ONLY, example={"spec": "Shop", "other": "specs/shop.yaml"}
)
async def compare_api(context: Context, arguments: CompareApi) -> SpecChanges:
    """As `get_spec_changes`, between the API and another document."""
    api = arguments.api(context)
    own = WorkspaceTexts(context.session).source(api.spec)
    other = await any_source(context, arguments.other, "other document", context.workspace.root)
    old, new = (own, other) if arguments.is_other_newer else (other, own)
    return await reviews.with_hits(api, old, new, arguments.fail_on)


class MarkReviewed(NamesApi):
    digest: str = ""
    """Of the version that the person saw."""


class Reviewed(Model):
    spec: str
    since: str


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"spec": "Shop"})
async def mark_reviewed(context: Context, arguments: MarkReviewed) -> Reviewed:
    """Makes the document as it is now the one that changes count from."""
    api = arguments.api(context)
    baseline = await reviews.mark_reviewed(api, arguments.digest)
    return Reviewed(spec=api.spec, since=baseline.since)

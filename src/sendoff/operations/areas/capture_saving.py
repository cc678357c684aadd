"""Captured traffic, or a HAR file, as a collection or a flow."""

from pydantic import Field

from sendoff.capture import to_collection
from sendoff.capture.masking import marked_again
from sendoff.capture.noise import sifted
from sendoff.capture.to_flow import flow_of
from sendoff.flows.editing import write_text
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.capture import Captured
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.operations.approvals.writing import write_once_approved
from sendoff.operations.arguments import AnyText, NewName, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.traffic_arguments import SelectsOrReads
from sendoff.workspace.naming import slug

_MOST_REQUESTS = 1000


class Made(Model):
    name: str
    requests: int
    secrets: list[str]
    """The variables that stand for credentials. Their values were never kept, so a person supplies them."""

    left_out: dict[str, int]
    notes: list[str]
    ref: Ref | None


def _worth_keeping(
    context: Context, arguments: SelectsOrReads, *, is_for_a_flow: bool
) -> tuple[list[Captured], dict[str, int]]:
    kept, left_out = sifted(arguments.marked(context), is_for_a_flow=is_for_a_flow)
    if not kept:
        reasons = ", ".join(f"{reason} ({count})" for reason, count in left_out.items())
        raise UsageError(
            "empty_run", f"All of that traffic is left out: {reasons}.", "Choose other exchanges."
        )
    if len(kept) > _MOST_REQUESTS:
        message = f"That is {len(kept):,} requests, and at most {_MOST_REQUESTS:,} are saved at once."
        raise UsageError("limit_exceeded", message, "Narrow it by ids, since or host.")
    return marked_again(kept, context.session.redactor), left_out


def _how_to_supply(secrets: list[str]) -> list[str]:
    how = "A person supplies each with `sendoff secret set NAME`, unless the workspace has it already."
    return [f"These stand for secrets: {', '.join(secrets)}. {how}"] if secrets else []


class SaveToCollection(SelectsOrReads):
    name: AnyText = Field(default="", description="Of a new collection.")
    collection: AnyText = Field(default="", description="Instead, one to add to.")
    group: to_collection.Grouping = Field(default="host", description="What each folder stands for.")


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="Save captured traffic as requests",
        when="what a program or a browser sent should become a collection.",
        when_not="to replay it in order, with values passed along; use flow_from_exchanges.",
        keywords="http debugger har convert recorded keep",
    ),
    example={"name": "Seen", "group": "path"},
)
async def debugger_save_to_collection(context: Context, arguments: SaveToCollection) -> Made:
    """Saves captured exchanges, or a HAR file's, in a new collection or an existing one, with responses as
    examples. Origins and secrets become variables. Assets and repeats are left out.
    """
    if arguments.name and arguments.collection:
        raise UsageError("invalid_arguments", "Pass either name or collection.", "name makes a new one.")
    exchanges, left_out = _worth_keeping(context, arguments, is_for_a_flow=False)

    def write(within: Context) -> Made:
        session, workspace = within.session, within.workspace
        with workspace.store.lock():
            into = workspace.collections.find(arguments.collection) if arguments.collection else None
            gathered = to_collection.gather(session, exchanges, arguments.group, into)
            if into:
                node = to_collection.extend(session, into, gathered)
            else:
                node = to_collection.create(session, arguments.name.strip() or "Captured", gathered)
        notes = _how_to_supply(gathered.secrets) + gathered.notes
        return Made(
            name=node.name,
            requests=len(exchanges),
            secrets=gathered.secrets,
            left_out=left_out,
            notes=notes,
            ref=node.ref,
        )

    return await write_once_approved(context, Writing(action="save captured traffic as requests"), write)


class RecordFlow(SelectsOrReads, Sized):
    name: NewName = Field(default="Recorded", description="The flow's, which also names its file.")
    dry_run: bool = Field(default=False, description="Only give its YAML.")


class RecordedFlow(Made):
    path: str
    extracts: list[str]
    content: str | None = None
    """For a dry run."""


@operation(
    Effect.WRITES | Effect.ASKS,
    usage=Usage(
        title="Record a flow",
        when="a journey that was captured, or saved as HAR, should become a test.",
        when_not="for requests to send one at a time; use debugger_save_to_collection.",
        keywords="http debugger har traffic convert replay browser session correlate",
    ),
    example={"name": "Checkout"},
)
async def flow_from_exchanges(context: Context, arguments: RecordFlow) -> RecordedFlow:
    """Writes tests/recorded/NAME.yaml from captured exchanges or a HAR file. Values that passed between
    requests become extracts, noise is left out, and secrets become variables. It overwrites nothing.
    """
    exchanges, left_out = _worth_keeping(context, arguments, is_for_a_flow=True)

    def write(within: Context) -> RecordedFlow:
        workspace = within.workspace
        with workspace.store.lock():
            recorded = flow_of(within.session, exchanges, arguments.name)
            wanted = workspace.tests.location_for(f"recorded/{slug(arguments.name)}.yaml")
            location = workspace.tests.free_location(wanted)
            content, secrets = workspace.store.files.render(recorded.flow, location), recorded.secrets
            if not arguments.dry_run:
                secrets += (it.name for it in write_text(within.session, location, content).placeholders)
        return RecordedFlow(
            name=arguments.name,
            path=location,
            requests=len(exchanges),
            extracts=recorded.extracts,
            secrets=secrets,
            left_out=left_out,
            notes=_how_to_supply(secrets) + recorded.notes,
            ref=None if arguments.dry_run else Ref(kind="test", path=location),
            content=content.decode() if arguments.dry_run else None,
        )

    return await write_once_approved(context, Writing(action="record a flow from captured traffic"), write)

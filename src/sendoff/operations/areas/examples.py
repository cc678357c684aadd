"""A request's saved responses. They are tracked files, so only what is masked goes into them."""

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.calls.converting import with_what_is_sent
from sendoff.model.documents import Example, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.model.results import Exchange
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import Redactor
from sendoff.workspace.examples import edit_examples, read_examples
from sendoff.workspace.naming import distinct
from sendoff.workspace.outline import Node

_EXAMPLE_REF = {"kind": "request", "collectionId": "Shop", "requestId": "Health"}


class NamesRequest(Arguments):
    ref: Ref

    def node(self, context: Context) -> Node:
        return context.workspace.collections.at(self.ref)


class SavedExamples(Model):
    examples: tuple[Example, ...]


@operation(Effect.READS | PERSON_UNMASKED, example={"ref": _EXAMPLE_REF})
async def list_examples(context: Context, arguments: NamesRequest) -> SavedExamples:
    """Gives a request's saved responses."""
    workspace = context.workspace
    return SavedExamples(examples=read_examples(workspace.store, arguments.node(context)))


class KeepExample(NamesRequest):
    history_id: str
    name: str = ""
    sent: Request | None = None
    """The request as it stood when it was sent. By default, as it is saved."""


@operation(Effect.WRITES | PERSON_UNMASKED, example={"ref": _EXAMPLE_REF, "history_id": "last"})
async def keep_example(context: Context, arguments: KeepExample) -> SavedExamples:
    """Saves a response from history as a request's last example, by default named for its status."""
    workspace = context.workspace
    node = arguments.node(context)
    request = _masked(arguments.sent or workspace.collections.request(node), context.session.redactor)
    example = _example_of(workspace.history.exchange(arguments.history_id), request)
    name = arguments.name or example.name

    def add(examples: list[Example]) -> None:
        examples.append(example.replace(name=distinct(name, (other.name for other in examples))))

    return SavedExamples(examples=edit_examples(workspace.store, node, add))


def _example_of(exchange: Exchange, request: Request) -> Example:
    if exchange.status is None:
        raise UsageError("no_response", "No response arrived, so there is none to keep.", "Send it again.")
    if exchange.body_state != "complete":
        cause = "is not text" if exchange.body_state == "binary" else "is too long"
        raise UsageError("not_an_example", f"The body {cause} for an example.", "Save it to a file instead.")
    return Example(
        name=f"{exchange.status} {exchange.status_text}".strip(),
        status=exchange.status,
        status_text=exchange.status_text,
        headers=tuple(Entry(name=header.name, value=header.value) for header in exchange.headers),
        body=exchange.body,
        request=request,
    )


def _masked(request: Request, redactor: Redactor) -> Request:
    sent = with_what_is_sent(Request(url=""), request)
    written = Placeholders(redactor.names).request(sent).as_written()
    return Request.model_validate(exact_json.map_strings(written, redactor.values))


class ReplaceExample(NamesRequest):
    position: int
    old: Example | None = None
    """What the caller saw at that position. Without it, `new` is put in there."""

    new: Example | None = None
    """Without it, `old` is deleted."""


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"ref": _EXAMPLE_REF, "position": 0, "new": {"name": "Down", "status": 503}},
)
async def replace_example(context: Context, arguments: ReplaceExample) -> SavedExamples:
    """Renames or deletes an example, or puts a deleted one back."""
    start = arguments.position
    old, new = ([example] if example else [] for example in (arguments.old, arguments.new))

    def replace(examples: list[Example]) -> None:
        if examples[start : start + len(old)] != old:
            raise UsageError(
                "edit_conflict", "That example was changed elsewhere.", "Look at it, and try again."
            )
        examples[start : start + len(old)] = new

    workspace = context.workspace
    return SavedExamples(examples=edit_examples(workspace.store, arguments.node(context), replace))

"""A request's saved responses as agents and the terminal reach them: by name."""

from collections.abc import Sequence

from pydantic import Field

from sendoff.model.base import Model
from sendoff.model.documents import Example
from sendoff.model.errors import NotFoundError
from sendoff.model.refs import Ref
from sendoff.operations.areas.examples import KeepExample, keep_example
from sendoff.operations.arguments import AnyText, Arguments, Confirmable, Name, RequestName, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.examples import edit_examples, read_examples
from sendoff.workspace.naming import distinct, folded_name
from sendoff.workspace.outline import Node

_UP = {"collection": "Shop", "request": "Health", "example": "Up"}


class _OfRequest(Arguments):
    collection: AnyText = Field(default="", description="Needed only if the request's name is not unique.")
    request: RequestName

    def node(self, context: Context) -> Node:
        return context.workspace.collections.find_request(self.collection, self.request)


class _NamesExample(_OfRequest):
    example: Name = Field(description="Its name, as get_request lists it.")

    def position_in(self, examples: Sequence[Example]) -> int:
        names = [folded_name(each.name) for each in examples]
        if folded_name(self.example) not in names:
            raise NotFoundError("example", self.example, (each.name for each in examples))
        return names.index(folded_name(self.example))


class ExampleNames(Model):
    examples: list[str]
    ref: Ref


def _names(examples: Sequence[Example], node: Node) -> ExampleNames:
    return ExampleNames(examples=[each.name for each in examples], ref=node.ref)


class GetExample(_NamesExample, Sized):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a saved example",
        when="to see what a request answers without sending it.",
        when_not="for what it answered lately; use request_history.",
        keywords="sample response documented expected shape",
    ),
    example={**_UP},
)
async def get_example(context: Context, arguments: GetExample) -> Example:
    """Gives one of a request's saved responses: status, headers, body, and the request behind it."""
    examples = read_examples(context.workspace.store, arguments.node(context))
    found = examples[arguments.position_in(examples)]
    placeholders = Placeholders(context.session.redactor.names)
    return found.replace(request=found.request and placeholders.request(found.request))


class SaveExample(_OfRequest):
    history_id: AnyText = Field(default="last", description="The response to keep.")
    name: AnyText = Field(default="", description="By default its status.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Save a response as an example",
        when="a response shows well how a request behaves, and belongs in the collection.",
        when_not="to assert on a response; use set_request_checks.",
        keywords="keep sample document snapshot",
    ),
    example={"collection": "Shop", "request": "Health", "name": "Healthy"},
)
async def save_example(context: Context, arguments: SaveExample) -> ExampleNames:
    """Keeps a response from history in a file beside its request, with secrets masked."""
    node = arguments.node(context)
    keeping = KeepExample(ref=node.ref, history_id=arguments.history_id, name=arguments.name)
    return _names((await keep_example.function(context, keeping)).examples, node)


class RenameExample(_NamesExample):
    name: Name = Field(description="Its new name.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Rename an example",
        when="a saved response's name does not say what it shows.",
        when_not="to rename the request itself.",
    ),
    example={**_UP, "name": "Running"},
)
async def rename_example(context: Context, arguments: RenameExample) -> ExampleNames:
    """Gives a saved response another name, numbered if that one is taken."""

    def rename(examples: list[Example]) -> None:
        position = arguments.position_in(examples)
        renamed = examples.pop(position)
        name = distinct(arguments.name, (other.name for other in examples))
        examples.insert(position, renamed.replace(name=name))

    node = arguments.node(context)
    return _names(edit_examples(context.workspace.store, node, rename), node)


class DeleteExample(_NamesExample, Confirmable):
    pass


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Delete an example",
        when="a saved response is out of date.",
        when_not="to delete the request; use delete_request.",
        keywords="remove sample",
    ),
    consent=lambda _context, arguments: f'delete the example "{arguments.example}" for good',
    example={**_UP, "confirm": True},
)
async def delete_example(context: Context, arguments: DeleteExample) -> ExampleNames:
    """Deletes one of a request's saved responses. It does not go to the trash."""

    def delete(examples: list[Example]) -> None:
        del examples[arguments.position_in(examples)]

    node = arguments.node(context)
    return _names(edit_examples(context.workspace.store, node, delete), node)

"""What a collection or a folder holds besides its requests: variables, headers, auth, scripts and docs."""

from pydantic import Field

from sendoff.engine.secret_management import refuse_credentials
from sendoff.model.base import Model
from sendoff.model.documents import Folder
from sendoff.model.entries import values_of, with_values
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.refs import Ref
from sendoff.model.revisions import combine_or_refuse
from sendoff.operations.areas.trust import trust_typed
from sendoff.operations.arguments import AnyText, Arguments, CollectionName, Name, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.inheritance import Inheritance, inheritance_from
from sendoff.workspace.folders import edit_folder

_EXAMPLE_REF = {"kind": "collection", "collectionId": "Shop"}


class OpenFolder(Arguments):
    ref: Ref


class OpenedFolder(Model):
    folder: Folder
    inherited: Inheritance
    passed_on: Inheritance
    """What a request inside it inherits."""


def _opened(context: Context, ref: Ref) -> OpenedFolder:
    folders = context.workspace.collections.folders_at(ref)
    return OpenedFolder(
        folder=folders[-1],
        inherited=inheritance_from(context.session, folders[:-1]),
        passed_on=inheritance_from(context.session, folders),
    )


@operation(Effect.READS | PERSON_UNMASKED, example={"ref": _EXAMPLE_REF})
async def open_folder(context: Context, arguments: OpenFolder) -> OpenedFolder:
    """Reads a collection or a folder exactly as its file has it."""
    return _opened(context, arguments.ref)


class SaveFolder(OpenFolder):
    base: Folder
    """As it was when the editing began."""

    draft: Folder


@operation(Effect.WRITES | PERSON_UNMASKED, example={"ref": _EXAMPLE_REF, "base": {}, "draft": {}})
async def save_folder(context: Context, arguments: SaveFolder) -> OpenedFolder:
    """Saves an edited collection or folder. What others changed is merged in, and a clash is refused."""
    base, draft, workspace = arguments.base, arguments.draft, context.workspace
    node = workspace.collections.at(arguments.ref)
    edit_folder(workspace.store, node, lambda stored: combine_or_refuse(base, draft, stored))
    trust_typed(context, draft, base)
    return _opened(context, arguments.ref)


class SetCollectionVariable(Arguments):
    collection: CollectionName
    name: Name = Field(description="The variable's name.")
    value: AnyText | None = Field(default=None, description="Its plain value. No credentials.")
    remove: bool = Field(default=False, description="Remove the variable instead.")


class CollectionVariables(Model):
    collection: str
    variables: list[str]
    """The names that it has now."""

    ref: Ref


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Set a collection variable",
        when="a value is the same in every environment, such as an API's version.",
        when_not="for what differs by environment; use set_environment_variable. Secrets are refused.",
        keywords="change define add remove unset default",
    ),
    example={"collection": "Shop", "name": "currency", "value": "EUR"},
)
async def set_collection_variable(context: Context, arguments: SetCollectionVariable) -> CollectionVariables:
    """Sets or removes a plain variable in a collection's file."""
    name, value, workspace = arguments.name, arguments.value, context.workspace
    if (value is None) != arguments.remove:
        raise UsageError("invalid_arguments", "Pass either value or remove.", "An empty value is allowed.")
    if value is not None:
        refuse_credentials(
            context.session, {name: value}, (secret for secret, _ in context.session.declared_secrets())
        )

    def change(stored: Folder) -> Folder:
        if value is not None:
            return stored.replace(variables=with_values(stored.variables, {name: value}))
        kept = tuple(entry for entry in stored.variables if entry.name != name)
        if kept == stored.variables:
            raise NotFoundError("variable", name, values_of(kept))
        return stored.replace(variables=kept)

    node = workspace.collections.find(arguments.collection)
    edit_folder(workspace.store, node, change)
    names = values_of(workspace.collections.folder(workspace.collections.at(node.ref)).variables)
    return CollectionVariables(collection=node.name, variables=list(names), ref=node.ref)


class ReadCollectionDocs(Sized):
    collection: CollectionName
    folder: AnyText = Field(default="", description="Only this folder, by name, id or path.")


class CollectionDocs(Model):
    name: str
    markdown: str
    ref: Ref


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a collection's docs",
        when="to learn what an API is for and how its requests are meant to be used.",
        when_not="for one request's headers, body or checks; use get_request.",
        keywords="documentation readme markdown description overview explain",
    ),
    example={"collection": "Shop"},
)
async def collection_docs(context: Context, arguments: ReadCollectionDocs) -> CollectionDocs:
    """Gives a collection's Markdown documentation, with that of each folder and request in it."""
    from sendoff.formats.docs.articles import outline_of  # the app's editor starts with this module
    from sendoff.formats.docs.markdown import markdown_of

    collections = context.workspace.collections
    node = collections.find(arguments.collection)
    if arguments.folder:
        node = node.find(arguments.folder, "folder")
    return CollectionDocs(
        name=node.name, markdown=markdown_of(outline_of(collections.branch(node))), ref=node.ref
    )

"""Saved requests, as tools."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import Field, ValidationError

from sendoff.engine.checks.examiner import verify_check
from sendoff.engine.secret_management import names_in_use
from sendoff.formats.snippets.credentials import without_credentials
from sendoff.model.base import Model
from sendoff.model.documents import Check, Folder, Request
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.folding import words_of
from sendoff.model.refs import Ref
from sendoff.model.validation import explain
from sendoff.operations.arguments import (
    AnyText,
    Arguments,
    CollectionName,
    Confirmable,
    Decoded,
    Name,
    Paged,
    RequestName,
    Sized,
)
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.paging import Page
from sendoff.operations.request_fields import FieldsOrSnippet, RequestFields
from sendoff.operations.request_views import (
    PLACEHOLDER_HINT,
    PlaceholderNote,
    RequestDetails,
    RequestSummary,
    describe_request,
)
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.lines import having
from sendoff.workspace.naming import distinct
from sendoff.workspace.outline import Node
from sendoff.workspace.rearranging import rearranging


class NamesRequest(Arguments):
    collection: CollectionName
    request: RequestName

    def find(self, context: Context) -> Node:
        return context.workspace.collections.find(self.collection).find(self.request, "request")


class ListRequests(Paged):
    collection: AnyText = Field(default="", description="Its name or id. Leave out for every collection.")
    query: AnyText = Field(default="", description="Words that the name, folder, method or URL must have.")


@operation(
    Effect.READS,
    usage=Usage(
        title="List requests",
        when="to find the request for a job, or to survey an API.",
        when_not="for headers, body or checks; use get_request.",
        keywords="endpoints browse search find saved routes",
        minimal=True,
    ),
    example={"collection": "Shop"},
)
async def list_requests(context: Context, arguments: ListRequests) -> Page[RequestSummary]:
    """Lists saved requests in running order: id, name, folder, method and URL."""
    collections, words = context.workspace.collections, words_of(arguments.query)
    nodes: list[Node] = []
    for root in [collections.find(arguments.collection)] if arguments.collection else collections.outline():
        lines = root.contents.lines.folded(context.session.redactor) if words else []
        nodes += having(words, lines, root.contents.requests)
    return Page[RequestSummary].of(nodes, arguments, RequestSummary.of)


class GetRequest(Sized, NamesRequest):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a request",
        when="before you send or change a request that you have not seen.",
        when_not="to get its response; use send_request.",
        keywords="show inspect details definition headers body docs view contents script parameters query "
        "payload look",
        minimal=True,
    ),
    example={"collection": "Shop", "request": "Create order"},
)
async def get_request(context: Context, arguments: GetRequest) -> RequestDetails:
    """Gives a saved request whole: headers, body, auth, checks, scripts and docs, but no credentials."""
    return describe_request(context.session, arguments.find(context))


class SavedRequest(RequestSummary):
    placeholders: list[PlaceholderNote]
    hint: str | None
    notes: list[str] | None = None
    """What was ignored in a snippet."""


def summary_of_saved(context: Context, ref: Ref, placeholders: Placeholders) -> SavedRequest:
    found = PlaceholderNote.all_of(placeholders.found)
    summary = RequestSummary.of(context.workspace.collections.at(ref))
    return SavedRequest(**dict(summary), placeholders=found, hint=PLACEHOLDER_HINT if found else None)


def change_request(context: Context, node: Node, change: Callable[[Request], Request]) -> Ref:
    """A new name is given as `rename_item` gives it, so that the logins and steps that go by it follow."""
    name = node.name

    def all_but_the_name(stored: Request) -> Request:
        nonlocal name
        changed = change(stored)
        name = changed.name or node.name
        return changed.replace(name=node.name)

    with context.workspace.store.lock():
        context.workspace.collections.edit(node, all_but_the_name)
        if name == node.name:
            return node.ref
        with rearranging(context.workspace) as tree:
            return tree.rename(tree.lookup.at(node.ref), name).items[0].ref


class NewPlace(Arguments):
    collection: CollectionName
    name: AnyText = Field(default="", description="By default, its method and path.")
    folder: AnyText = Field(default="", description='A path such as "Orders / Refunds", made if missing.')
    description: AnyText = Field(default="", description="Its documentation, in Markdown.")
    create: bool = Field(default=False, description="Make the collection if there is none of that name.")


def add_request(context: Context, place: NewPlace, request: Request) -> Node:
    collections = context.workspace.collections
    name = request.name or f"{request.label} {request.address.partition('?')[0].rpartition('@')[2]}"
    with context.workspace.store.lock():
        try:
            collection = collections.find(place.collection)
        except NotFoundError:
            if not place.create:
                known, advice = (node.name for node in collections.outline()), "create: true makes a new one."
                raise NotFoundError("collection", place.collection, known, advice) from None
            collection = collections.create(Folder(name=place.collection))
        siblings = collections.ensure_folder(collection, place.folder).children
        name = distinct(name, (sibling.name for sibling in siblings))
        return collections.add_request(collection, place.folder, request.replace(name=name))


class SaveRequest(NewPlace, FieldsOrSnippet):
    url: Name | None = Field(default=None, description="The address, with any query.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Save a new request",
        when="a request should be kept, to be sent or run again.",
        when_not="to change one that is saved; use update_request.",
        keywords="add create new endpoint store keep define write",
        minimal=True,
    ),
    example={"collection": "Shop", "name": "Cancel order", "method": "DELETE", "url": "{{baseUrl}}/orders/1"},
)
async def save_request(context: Context, arguments: SaveRequest) -> SavedRequest:
    """Adds a request to a collection. Credentials typed into it become {{variables}} and are not written."""
    if bool(arguments.url) == bool(arguments.snippet):
        raise UsageError("invalid_arguments", "Pass either url or snippet.", "A snippet has its own URL.")

    placeholders = Placeholders(context.session.redactor.names, names_in_use(context.session))
    request = without_credentials(arguments.new_request(arguments.name), placeholders)
    node = add_request(context, arguments, request.replace(description=arguments.description))
    return summary_of_saved(context, node.ref, placeholders).replace(
        notes=arguments.parsed and arguments.parsed.notes
    )


class UpdateRequest(Confirmable, RequestFields, NamesRequest):
    url: Name | None = Field(default=None, description="The address, with any query.")
    name: Name | None = Field(default=None, description="A new name.")
    description: AnyText | None = Field(default=None, description="Its documentation, in Markdown.")
    pre_request_script: AnyText | None = Field(default=None, description="JavaScript for before it is sent.")
    test_script: AnyText | None = Field(default=None, description="JavaScript for after the response.")


def credentials_erased(context: Context, stored: Request, changed: Request) -> str | None:
    """get_request shows a typed credential as a variable, so sending its text back would erase the value."""

    def credentials_in(request: Request) -> dict[str, str]:
        placeholders = Placeholders(context.session.redactor.names)
        placeholders.request(request)
        return {placeholder.value: placeholder.found_in for placeholder in placeholders.found}

    kept = credentials_in(changed)
    lost = [place for value, place in credentials_in(stored).items() if value not in kept]
    return f"erase a credential that is typed into {lost[0]}, and may be kept nowhere else" if lost else None


def _credentials_lost(context: Context, arguments: UpdateRequest) -> str | None:
    stored = context.workspace.collections.request(arguments.find(context))
    return credentials_erased(context, stored, arguments.apply(arguments.as_request(), to=stored))


@operation(
    Effect.WRITES | Effect.DESTROYS,
    consent=_credentials_lost,
    usage=Usage(
        title="Change a request",
        when="a saved request is wrong or out of date.",
        when_not="for its checks; use set_request_checks.",
        keywords="edit modify rename fix url header body existing method parameter query auth script "
        "description typo",
        minimal=True,
    ),
    example={"collection": "Shop", "request": "List orders", "headers": {"Accept": "application/json"}},
)
async def update_request(context: Context, arguments: UpdateRequest) -> SavedRequest:
    """Changes the given parts of a saved request and keeps the rest. Credentials become {{variables}}."""
    node = arguments.find(context)
    placeholders = Placeholders(context.session.redactor.names, names_in_use(context.session))
    given = placeholders.request(arguments.as_request(node.name))
    texts = arguments.model_dump(
        include={"name", "description", "pre_request_script", "test_script"}, exclude_none=True
    )
    ref = change_request(context, node, lambda stored: arguments.apply(given, to=stored).replace(**texts))
    return summary_of_saved(context, ref, placeholders)


class SetRequestChecks(Confirmable, NamesRequest):
    checks: Annotated[list[dict[str, Json]], Decoded] = Field(
        description="Each has a type and that type's keys, as sendoff_guide lists them."
    )
    mode: Literal["append", "replace"] = Field(
        default="append", description="replace drops the present ones."
    )

    def verified(self) -> tuple[Check, ...]:
        try:
            checks = tuple(map(Check.model_validate, self.checks))
        except ValidationError as error:
            message = f"In a check: {explain(error, Check).message}"
            raise UsageError("invalid_check", message, "sendoff_guide lists the types.") from None
        for check in checks:
            verify_check(check)
        return checks


class RequestChecks(Model):
    name: str
    checks: list[dict[str, Json]]
    ref: Ref


def _checks_lost(context: Context, arguments: SetRequestChecks) -> str | None:
    arguments.verified()
    if arguments.mode == "append":
        return None
    request = context.workspace.collections.request(arguments.find(context))
    return f'replace all checks of "{request.name}" (it has {len(request.assertions)})'


@operation(
    Effect.WRITES | Effect.DESTROYS,
    usage=Usage(
        title="Set a request's checks",
        when="you have seen a good response and want later ones held to it.",
        when_not="to run the checks; use send_request or run_collection.",
        keywords="assertion assert test expect verify validate add must require fail pass unless "
        "condition status field schema",
        minimal=True,
        declares_output=True,
    ),
    consent=_checks_lost,
    example={"collection": "Shop", "request": "List orders", "checks": [{"type": "latency", "max": 500}]},
)
async def set_request_checks(context: Context, arguments: SetRequestChecks) -> RequestChecks:
    """Adds checks to a saved request, or with consent replaces them. They run on every send from then on."""
    node, checks = arguments.find(context), arguments.verified()

    def change(stored: Request) -> Request:
        kept = stored.assertions if arguments.mode == "append" else ()
        present = [check.model_dump_json() for check in kept]
        return stored.replace(
            assertions=(*kept, *(new for new in checks if new.model_dump_json() not in present))
        )

    request = context.workspace.collections.edit(node, change)
    return RequestChecks(
        name=node.name, checks=[check.as_written() for check in request.assertions], ref=node.ref
    )

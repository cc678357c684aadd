"""Requests as commands and code, in both directions."""

from dataclasses import replace
from urllib.parse import urlencode

from pydantic import Field

from sendoff.engine.resending import remake
from sendoff.engine.secret_management import names_in_use
from sendoff.engine.surroundings import Surroundings
from sendoff.formats.snippets.credentials import text_without_credentials, without_credentials
from sendoff.formats.snippets.reading import read_snippet
from sendoff.formats.snippets.writing import WRITERS, Language
from sendoff.formats.snippets.writing.preparing import prepare
from sendoff.formats.snippets.writing.stand_ins import StandIns
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.bodies import Body, FormBody, TextBody
from sendoff.model.calls.converting import as_plain_http
from sendoff.model.documents import Request
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.operations.areas.history import NamesEntry
from sendoff.operations.arguments import AnyText, Arguments, EnvironmentName, Name, RequestName, Sized
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.request_views import PlaceholderNote
from sendoff.safety.guards import PRODUCTION_HINT
from sendoff.safety.placeholders import Placeholders

_EXAMPLE = "curl {{baseUrl}}/orders -H 'Accept: application/json'"


class GivesSnippet(Arguments):
    snippet: Name = Field(description="A cURL, fetch, PowerShell or HTTPie snippet, as it was copied.")


class ParseRequestSnippet(Sized, GivesSnippet):
    pass


class Header(Model):
    name: str
    value: str


class ParsedSnippet(Model):
    format: str
    method: str
    url: str
    headers: list[Header]
    auth: dict[str, Json] | None
    body_type: str | None
    body: str | None
    settings: dict[str, Json]
    placeholders: list[PlaceholderNote]
    clean_snippet: str | None
    """If it had credentials: the same text, with their {{variables}} in their place."""

    notes: list[str]


@operation(
    Effect.READS,
    usage=Usage(
        title="Read a cURL or other snippet",
        when="to see what a request copied from devtools or documentation would send.",
        when_not="to send or keep it; pass snippet to send_request or save_request.",
        keywords="import_curl fetch powershell httpie command paste devtools convert parse",
    ),
    example={"snippet": _EXAMPLE},
)
async def parse_request_snippet(context: Context, arguments: ParseRequestSnippet) -> ParsedSnippet:
    """Gives the request that a cURL (bash or cmd), fetch, PowerShell or HTTPie snippet makes.

    Nothing is run, sent or saved. Credentials come back as {{variables}}, and notes lists what was ignored.
    """
    snippet = read_snippet(arguments.snippet)
    placeholders = Placeholders(context.session.redactor.names, names_in_use(context.session))
    request = without_credentials(snippet.request, placeholders)
    body_type, body = _body_of(request.body)

    return ParsedSnippet(
        format=snippet.format,
        method=request.method,
        url=request.url,
        headers=[Header(name=header.name, value=header.value) for header in request.headers],
        auth=request.auth.as_written() if request.auth else None,
        body_type=body_type,
        body=body,
        settings=request.settings.as_written(),
        placeholders=PlaceholderNote.all_of(placeholders.found),
        clean_snippet=text_without_credentials(arguments.snippet, placeholders.found, request),
        notes=snippet.notes,
    )


def _body_of(body: Body | None) -> tuple[str | None, str | None]:
    match body:
        case None | str():
            return body and "text", body
        case TextBody():
            return body.type, body.text
        case FormBody():
            return body.type, urlencode([(field.name, field.value) for field in body.fields], safe="{}")
        case _:
            return body.type, exact_json.dumps(body.model_dump(exclude={"type"}, exclude_defaults=True))


class SnippetDraft(Model):
    draft: Request
    format: str
    notes: list[str]


@operation(Effect.READS | PERSON_UNMASKED, example={"snippet": _EXAMPLE})
async def draft_from_snippet(context: Context, arguments: GivesSnippet) -> SnippetDraft:
    """Turns a pasted snippet into a request for the editor, with its credentials as they were typed."""
    snippet = read_snippet(arguments.snippet)
    return SnippetDraft(draft=snippet.request, format=snippet.format, notes=snippet.notes)


@operation(Effect.READS | PERSON_UNMASKED, example={"history_id": "last"})
async def draft_from_history(context: Context, arguments: NamesEntry) -> SnippetDraft:
    """Turns what was once sent into a request for the editor. History has no secrets to give."""
    exchange = context.workspace.history.exchange(arguments.history_id)
    remade = remake(exchange.request, exchange.protocol)
    return SnippetDraft(draft=remade.request, format="history", notes=remade.notes)


class ChoosesCode(Arguments):
    language: Language = Field(
        default="curl", description="curl is for bash, python uses httpx, and fetch is for Node.js."
    )
    environment: EnvironmentName = None
    keep_variables: bool = Field(
        default=False, description="Leave secrets as {{variables}}, and not as environment variables."
    )


class RequestSnippet(Sized, ChoosesCode):
    collection: AnyText = Field(default="", description="Its name or id, if the request's is not unique.")
    request: RequestName


class WrittenSnippet(Model):
    language: str
    snippet: str
    environment_variables: list[str]
    """Those that have to be set before it is run."""

    notes: list[str]


@operation(
    Effect.READS,
    usage=Usage(
        title="Write a request as code",
        when="the user wants a saved request as a command, or in a program.",
        when_not="to send it; use send_request.",
        keywords="curl python fetch powershell javascript code generate export copy command",
    ),
    example={"collection": "Shop", "request": "Create order", "language": "curl", "environment": "Local"},
)
async def request_snippet(context: Context, arguments: RequestSnippet) -> WrittenSnippet:
    """Writes a saved request as cURL, Python, fetch or PowerShell. It reads secrets from its environment."""
    collections = context.workspace.collections
    step = collections.step(collections.find_request(arguments.collection, arguments.request))
    if step.problem:
        raise UsageError(step.problem.code, step.problem.message, step.problem.hint)
    return _write(context, step, arguments)


class DraftSnippet(ChoosesCode):
    draft: Request
    ref: Ref | None = None
    """The saved request that it is a draft of, or the folder or collection that a new one inherits from."""


@operation(Effect.READS | Effect.PERSON_ONLY, example={"draft": {"url": "{{baseUrl}}/health"}})
async def snippet_from_draft(context: Context, arguments: DraftSnippet) -> WrittenSnippet:
    """As `request_snippet`, for a request as it stands in the editor."""
    collections, ref = context.workspace.collections, arguments.ref
    folders = collections.folders_at(ref)
    return _write(context, Step(arguments.draft, folders), arguments)


def _write(context: Context, step: Step, choice: ChoosesCode) -> WrittenSnippet:
    session, caller = context.session, context.caller
    if (request := as_plain_http(step.request)) is None:
        hint = "`sendoff send` with its name sends it from a script."
        raise UsageError("wrong_kind", "Only HTTP and GraphQL requests can be written as code.", hint)
    step = replace(step, request=request)
    environment = context.workspace.environment(choice.environment)
    if environment and environment.production and caller.is_agent and not caller.production_unlocked:
        raise RefusedError(
            "production_refused",
            f'"{environment.name}" is a production environment, whose values the snippet would hold.',
            PRODUCTION_HINT,
        )

    surroundings, names = Surroundings(session, environment), session.redactor.names
    stand_ins = StandIns(surroundings.scopes(step), names, keeps_variables=choice.keep_variables)
    placeholders = Placeholders(names, names_in_use(session))
    portable = prepare(surroundings.inherit(step), stand_ins, placeholders, session.limits)
    code = WRITERS[choice.language](portable)

    # Every result is masked, and a mask that fell on the code around a secret would break the code.
    if stand_ins.variables and session.redactor.text(code) != session.redactor.values(code):
        written = _write(context, step, choice.model_copy(update={"keep_variables": True}))
        return written.replace(notes=[*written.notes, "Its secrets are left as {{variables}}; fill them in."])
    return WrittenSnippet(
        language=choice.language,
        snippet=code,
        environment_variables=list(dict.fromkeys(stand_ins.variables.values())),
        notes=portable.notes,
    )

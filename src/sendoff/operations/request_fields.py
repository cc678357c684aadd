"""The arguments through which tools give the parts of a request."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from pydantic import BeforeValidator, Field, WithJsonSchema

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.extraction import validate_source
from sendoff.engine.protocols.http.outgoing import checked_header, checked_method
from sendoff.model.bodies import TextBody
from sendoff.model.calls.base import Call
from sendoff.model.documents import Auth, Request
from sendoff.model.entries import Entry, as_rows
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER
from sendoff.operations.arguments import AnyText, Arguments, Decoded, Variables

if TYPE_CHECKING:
    from sendoff.formats.snippets.reading.draft import Snippet


def _as_changes(value: Json) -> Json:
    """An object, or a list of {name, value} for repeats. A null value turns into a removal."""
    rows = as_rows(value)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return rows
    return [row | {"enabled": False} if row.get("value", "") is None else row for row in rows]


EntryChanges = Annotated[
    list[Entry],
    BeforeValidator(_as_changes),
    Decoded,
    WithJsonSchema({"type": "object", "additionalProperties": {"type": "string"}}),
]


class RequestFields(Arguments):
    """The parts of a request that tools can give. Each may use {{variables}}."""

    method: AnyText | None = Field(
        default=None, description="Any method. A new request with a body is a POST."
    )
    url: AnyText | None = Field(default=None, description="The address, with any query.")
    headers: EntryChanges = Field(
        default=[], description="Values by name. Other headers stay; null removes one."
    )
    body: AnyText | None = Field(
        default=None, description="A string, sent exactly as given. JSON and XML get a Content-Type."
    )
    auth: Annotated[Variables | None, Decoded] = Field(
        default=None,
        description='{"type": "bearer", "token": …}; basic: username, password; apikey: name, value, in.',
    )
    extract: Annotated[dict[str, AnyText | None], Decoded] = Field(
        default={},
        description="Variables to set: a JSONPath or header:NAME each. null removes one.",
    )

    def as_request(self, name: str = "") -> Request:
        """Just the given parts, checked, so that their credentials can be dealt with on their own."""
        if self.auth is not None and "type" not in self.auth:
            hint = f"Add one of: inherit, {', '.join(AUTH_TYPES.names)}."
            raise UsageError("invalid_auth", 'The auth has no "type".', hint)
        auth = Auth.model_validate(self.auth) if self.auth is not None else None
        if auth and auth.type != "inherit":
            AUTH_TYPES.build(auth.type, auth.options)

        extract = {name: source for name, source in self.extract.items() if source is not None}
        for source in extract.values():
            validate_source(source)
        for header in self.headers:
            checked_header(header.name, PLACEHOLDER.sub("x", header.name), header.value)

        return Request(
            name=name,
            method=checked_method(self.method or ("POST" if self.body else "GET")),
            url=self.url or "",
            headers=tuple(header for header in self.headers if header.enabled),
            body=self.body or None,
            auth=auth,
            extract=extract,
        )

    def apply(self, given: Request, to: Request) -> Request:
        """`to`, with the parts that were given taken from `given`."""
        if isinstance(to, Call) and (self.method is not None or self.body is not None):
            message = f'"{to.name}" is {to.noun}, which has no HTTP method or body.'
            raise UsageError(
                "wrong_kind", message, "Give its own keys to its protocol's tool, or to save_call."
            )
        changes = {
            key: getattr(given, key) for key in ("method", "url", "auth") if getattr(self, key) is not None
        }
        if self.body is not None:
            body = (
                to.body.replace(text=given.body)
                if isinstance(to.body, TextBody) and given.body
                else given.body
            )
            changes |= {"body": body, "json_body": None}
        extract = {name: source for name, source in (to.extract | self.extract).items() if source is not None}
        return to.replace(headers=self._merged_headers(given.headers, to.headers), extract=extract, **changes)

    def _merged_headers(self, given: tuple[Entry, ...], present: tuple[Entry, ...]) -> tuple[Entry, ...]:
        """A given header takes the place of those with its name."""
        named = {header.name.lower() for header in self.headers}
        pending, merged = list(given), []
        for header in present:
            if header.name.lower() not in named:
                merged.append(header)
            elif successor := next((new for new in pending if new.name.lower() == header.name.lower()), None):
                pending.remove(successor)
                merged.append(header.replace(value=successor.value, enabled=True))
        return (*merged, *pending)


class FieldsOrSnippet(RequestFields):
    snippet: AnyText = Field(
        default="",
        description="cURL, fetch, PowerShell or HTTPie, in place of url.",
    )

    @cached_property
    def parsed(self) -> "Snippet | None":
        if not self.snippet:
            return None
        from sendoff.formats.snippets.reading import read_snippet

        return read_snippet(self.snippet)

    def new_request(self, name: str = "") -> Request:
        """The given parts, laid over the snippet's if there is one."""
        given = self.as_request(name)
        return self.apply(given, to=self.parsed.request.replace(name=name)) if self.parsed else given

"""Credentials that a person typed into a draft, and making secrets of them."""

from dataclasses import replace

from sendoff.engine.secret_management import names_in_use, save_secrets
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.inheritance import step_of_draft
from sendoff.safety.placeholders import Placeholders

_EXAMPLE_DRAFT = {"name": "Health", "url": "{{baseUrl}}/health"}


def _swapped(draft: Request | Folder, placeholders: Placeholders) -> Request | Folder:
    return placeholders.request(draft) if isinstance(draft, Request) else placeholders.folder(draft)


class FindCredentials(Arguments):
    draft: Request | Folder
    base: Request | Folder | None = None
    """Leave out those that this has too."""


class TypedCredentials(Model):
    places: list[str]
    """Where each stands, such as `a header of Create order`."""


@operation(Effect.READS | Effect.PERSON_ONLY, example={"draft": _EXAMPLE_DRAFT})
async def find_credentials(context: Context, arguments: FindCredentials) -> TypedCredentials:
    """Says where a draft has a credential that is typed out, rather than a variable."""
    placeholders = Placeholders(context.session.redactor.names)
    if arguments.base:
        _swapped(arguments.base, placeholders)
    known = len(placeholders.found)
    _swapped(arguments.draft, placeholders)
    return TypedCredentials(places=[found.found_in for found in placeholders.found[known:]])


class ProtectCredentials(Arguments):
    draft: Request | Folder
    ref: Ref | None = None
    environment: str | None = None


class ProtectedDraft(Model):
    draft: Request | Folder
    names: list[str]


@operation(Effect.WRITES | PERSON_UNMASKED, example={"draft": _EXAMPLE_DRAFT})
async def protect_credentials(context: Context, arguments: ProtectCredentials) -> ProtectedDraft:
    """Moves the credentials typed into a draft to the keyring, and puts variables in their place."""
    session = context.session
    placeholders = Placeholders(session.redactor.names, names_in_use(session))
    draft = _swapped(arguments.draft, placeholders)
    values = {placeholder.name: placeholder.value for placeholder in placeholders.found}
    if values:
        owner = context.workspace.environment(arguments.environment)
        save_secrets(session, values, owner, _users_of(context, arguments.ref, draft))
    return ProtectedDraft(draft=draft, names=list(values))


def _users_of(context: Context, ref: Ref | None, draft: Request | Folder) -> list[Step]:
    """The requests that will carry the new secrets once the draft is saved."""
    collections = context.workspace.collections
    step = step_of_draft(collections, ref, draft)
    if isinstance(draft, Request) or ref is None:
        return [step]
    inside = collections.branch(collections.at(ref)).steps()
    return [replace(inner, ancestors=step.ancestors + inner.ancestors[1:]) for inner in inside]

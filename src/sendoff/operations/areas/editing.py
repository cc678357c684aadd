"""Saved requests, as a person's editor works on them: whole, and as typed."""

from inspect import getdoc
from typing import get_type_hints

import yaml

from sendoff.engine.checks import CHECK_TYPES
from sendoff.engine.secret_management import names_in_use, save_secrets
from sendoff.model.base import Model
from sendoff.model.documents import Auth, Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import text_of
from sendoff.model.merge import merge
from sendoff.model.refs import Ref
from sendoff.model.tree import Step
from sendoff.operations.areas.trust import trust_typed
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.request_views import PlaceholderNote
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.outline import Node

_FOR_THE_EDITOR = Effect.PERSON_ONLY | Effect.UNMASKED
_EXAMPLE_REF = {"kind": "request", "collectionId": "Shop", "requestId": "Health"}
_EXAMPLE_DRAFT = {"name": "Health", "url": "{{baseUrl}}/health"}


class OpenedRequest(Model):
    ref: Ref
    request: Request
    trail: list[str]
    """The names of its collection and folders."""

    inherited_auth: Auth | None
    inherited_from: str | None


def _opened(context: Context, node: Node) -> OpenedRequest:
    step = context.workspace.collections.step(node)
    source = Step(Request(url=""), step.ancestors).auth_source
    return OpenedRequest(
        ref=node.ref,
        request=step.request,
        trail=[folder.name for folder in step.ancestors],
        inherited_auth=source.auth if source else None,
        inherited_from=source.name if source else None,
    )


class OpenRequest(Arguments):
    ref: Ref


@operation(Effect.READS | _FOR_THE_EDITOR, example={"ref": _EXAMPLE_REF})
async def open_request(context: Context, arguments: OpenRequest) -> OpenedRequest:
    """Reads a request exactly as its file has it."""
    return _opened(context, context.workspace.collections.at(arguments.ref))


class SaveDraft(Arguments):
    ref: Ref
    base: Request
    """The request as it was when the editing began."""

    draft: Request
    overwrite: bool = False
    """Let the draft win where someone else changed the same thing."""


@operation(
    Effect.WRITES | _FOR_THE_EDITOR,
    example={"ref": _EXAMPLE_REF, "base": _EXAMPLE_DRAFT, "draft": _EXAMPLE_DRAFT | {"method": "HEAD"}},
)
async def save_draft(context: Context, arguments: SaveDraft) -> OpenedRequest:
    """Saves an edited request. What others changed meanwhile is merged in, and a clash is refused."""

    def change(stored: Request) -> Request:
        merged, conflicts = merge(
            arguments.base.as_written(), arguments.draft.as_written(), stored.as_written()
        )
        if "body" in merged and "json" in merged:
            conflicts.append("body")
            del merged["body" if arguments.draft.body is None else "json"]
        if conflicts and not arguments.overwrite:
            raise UsageError(
                "edit_conflict",
                f'"{stored.name}" was changed elsewhere while you edited it: {", ".join(conflicts)}.',
                "Keep your version, or take the one on disk. Nothing has been saved.",
            )
        return Request.model_validate(merged)

    collections = context.workspace.collections
    collections.edit(collections.at(arguments.ref), change)
    trust_typed(context, arguments.draft, arguments.base)
    return _opened(context, collections.at(arguments.ref))


class AddDraft(Arguments):
    parent: Ref
    """A collection or a folder."""

    draft: Request
    base: Request | None = None
    """What it is a copy of, if anything. Its scripts were not typed."""


@operation(
    Effect.WRITES | _FOR_THE_EDITOR,
    example={"parent": {"kind": "collection", "collectionId": "Shop"}, "draft": _EXAMPLE_DRAFT},
)
async def add_draft(context: Context, arguments: AddDraft) -> OpenedRequest:
    """Saves a new request at the end of a collection or folder."""
    collections = context.workspace.collections
    parent = collections.at(arguments.parent)
    folder = parent.id if parent.kind == "folder" else ""
    trust_typed(context, arguments.draft, arguments.base)
    return _opened(context, collections.add_request(parent.lineage[0], folder, arguments.draft))


class ProtectCredentials(Arguments):
    draft: Request
    environment: str | None = None
    dry_run: bool = False


class ProtectedDraft(Model):
    draft: Request
    placeholders: list[PlaceholderNote]


@operation(Effect.WRITES | _FOR_THE_EDITOR, example={"draft": _EXAMPLE_DRAFT, "dry_run": True})
async def protect_credentials(context: Context, arguments: ProtectCredentials) -> ProtectedDraft:
    """Moves the credentials typed into a draft to the keyring, and puts variables in their place."""
    placeholders = Placeholders(context.session.redactor.names, names_in_use(context.session))
    draft = placeholders.request(arguments.draft)
    if placeholders.found and not arguments.dry_run:
        values = {placeholder.name: placeholder.value for placeholder in placeholders.found}
        save_secrets(context.session, values, context.workspace.environment(arguments.environment), [draft])
    return ProtectedDraft(draft=draft, placeholders=PlaceholderNote.all_of(placeholders.found))


class CheckOption(Model):
    name: str
    example: str
    is_text: bool
    """Whether it takes only text. The others take any JSON value."""


class CheckType(Model):
    name: str
    summary: str
    options: list[CheckOption]


class CheckTypes(Model):
    types: list[CheckType]


def _check_type(name: str) -> CheckType:
    assertion = CHECK_TYPES.load(name)
    example, annotations = yaml.safe_load(assertion.example), get_type_hints(assertion)
    options = [
        CheckOption(
            name=key, example=text_of(example.get(key, "")), is_text=annotations[key] in (str, str | None)
        )
        for key in assertion.model_fields
    ]
    return CheckType(name=name, summary=getdoc(assertion) or "", options=options)


@operation(Effect.READS | _FOR_THE_EDITOR, example={})
async def list_check_types(context: Context, arguments: Arguments) -> CheckTypes:
    """Gives each type of check with its options, from which an editor builds its form."""
    return CheckTypes(types=[_check_type(name) for name in CHECK_TYPES.names])

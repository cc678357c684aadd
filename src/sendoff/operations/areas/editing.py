"""Saved requests, as a person's editor works on them: whole, and as typed."""

from inspect import getdoc
from typing import get_type_hints

import yaml

from sendoff.engine.checks import CHECK_TYPES
from sendoff.model.base import Model
from sendoff.model.documents import Request
from sendoff.model.exact_json import text_of
from sendoff.model.refs import Ref
from sendoff.model.revisions import combine_or_refuse
from sendoff.operations.areas.trust import trust_typed
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.operations.inheritance import Inheritance, inheritance_from
from sendoff.workspace.outline import Node

_EXAMPLE_REF = {"kind": "request", "collectionId": "Shop", "requestId": "Health"}
_EXAMPLE_DRAFT = {"name": "Health", "url": "{{baseUrl}}/health"}


class OpenedRequest(Model):
    ref: Ref
    request: Request
    inherited: Inheritance
    examples: int


def _opened(context: Context, node: Node) -> OpenedRequest:
    step = context.workspace.collections.step(node)
    return OpenedRequest(
        ref=node.ref,
        request=step.request,
        inherited=inheritance_from(context.session, step.ancestors),
        examples=node.examples.examples if node.examples else 0,
    )


class OpenRequest(Arguments):
    ref: Ref


@operation(Effect.READS | PERSON_UNMASKED, example={"ref": _EXAMPLE_REF})
async def open_request(context: Context, arguments: OpenRequest) -> OpenedRequest:
    """Reads a request exactly as its file has it."""
    return _opened(context, context.workspace.collections.recall(arguments.ref))


class SaveDraft(Arguments):
    ref: Ref
    base: Request
    """The request as it was when the editing began."""

    draft: Request


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"ref": _EXAMPLE_REF, "base": _EXAMPLE_DRAFT, "draft": _EXAMPLE_DRAFT | {"method": "HEAD"}},
)
async def save_draft(context: Context, arguments: SaveDraft) -> OpenedRequest:
    """Saves an edited request. What others changed meanwhile is merged in, and a clash is refused."""
    base, draft, collections = arguments.base, arguments.draft, context.workspace.collections
    collections.edit(collections.at(arguments.ref), lambda stored: combine_or_refuse(base, draft, stored))
    trust_typed(context, draft, base)
    return _opened(context, collections.at(arguments.ref))


class AddDraft(Arguments):
    parent: Ref
    """A collection or a folder."""

    draft: Request
    base: Request | None = None
    """What it is a copy of, if anything. Its scripts were not typed."""


@operation(
    Effect.WRITES | PERSON_UNMASKED,
    example={"parent": {"kind": "collection", "collectionId": "Shop"}, "draft": _EXAMPLE_DRAFT},
)
async def add_draft(context: Context, arguments: AddDraft) -> OpenedRequest:
    """Saves a new request at the end of a collection or folder."""
    collections = context.workspace.collections
    parent = collections.at(arguments.parent)
    folder = parent.id if parent.kind == "folder" else ""
    trust_typed(context, arguments.draft, arguments.base)
    return _opened(context, collections.add_request(parent.lineage[0], folder, arguments.draft))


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
            name=field.alias or key,
            example=text_of(example.get(field.alias, next(iter(field.examples or ()), ""))),
            is_text=annotations[key] in (str, str | None),
        )
        for key, field in assertion.model_fields.items()
    ]
    return CheckType(name=name, summary=getdoc(assertion) or "", options=options)


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def list_check_types(context: Context, arguments: Arguments) -> CheckTypes:
    """Gives each type of check with its options, from which an editor builds its form."""
    return CheckTypes(types=[_check_type(name) for name in CHECK_TYPES.names])

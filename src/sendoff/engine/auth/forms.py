"""Each auth type's fields, described so that a form can be built for it."""

from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from sendoff.engine.auth import AUTH_TYPES
from sendoff.engine.auth.scheme import CONFIDENTIAL, MULTILINE, TokenScheme
from sendoff.model.base import Model

Kind = Literal["text", "multiline", "choice", "flag", "number", "pairs"]


class AuthField(Model):
    key: str
    label: str
    kind: Kind
    choices: list[str]
    default: str | bool | int | None
    is_secret: bool
    is_required: bool
    is_rare: bool
    shown_when: dict[str, list[str]]
    """Other keys, and the values of each with which this field matters. Empty when it always does."""


class AuthType(Model):
    type: str
    label: str
    fields: list[AuthField]


def describe_auth_types() -> list[AuthType]:
    return [_described(name) for name in AUTH_TYPES.names]


def _described(name: str) -> AuthType:
    scheme = AUTH_TYPES.load(name)
    inherited = TokenScheme.model_fields if issubclass(scheme, TokenScheme) else {}
    ordered = sorted(scheme.model_fields.items(), key=lambda item: item[0] in inherited)
    fields = [
        AuthField(
            key=field.alias or key,
            label=field.title or key.replace("_", " ").capitalize(),
            kind=_kind(field),
            choices=list(get_args(field.annotation)) if _kind(field) == "choice" else [],
            default=field.default if isinstance(field.default, str | bool | int) else None,
            is_secret=CONFIDENTIAL in field.metadata,
            is_required=field.is_required(),
            is_rare=(field.alias or key) in scheme.rare,
            shown_when=scheme.shown_when.get(key, {}),
        )
        for key, field in ordered
    ]
    return AuthType(type=name, label=scheme.label, fields=fields)


def _kind(field: FieldInfo) -> Kind:
    if MULTILINE in field.metadata:
        return "multiline"
    kinds: dict[object, Kind] = {Literal: "choice", bool: "flag", int: "number", dict: "pairs"}
    return kinds.get(get_origin(field.annotation) or field.annotation, "text")

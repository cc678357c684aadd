"""Current values: what `extract`, a script or a person set, kept per environment, in no tracked file."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sendoff.engine.variables import TypedText, Verbatim
from sendoff.model.documents import Environment
from sendoff.model.exact_json import Json
from sendoff.safety.sealed import SealedShelf
from sendoff.safety.secrets import Secret, key_for
from sendoff.workspace.shelves import Shelf

CurrentValue = str | Verbatim | Secret
"""A plain `str` is a template, which only a script sets."""

_PLACED = re.compile(r"\{(.+?)\} (.*)", re.DOTALL)


def issued_secret(
    name: str, value: str, environment: Environment | None, issuer: str, held_to: Sequence[Secret] = ()
) -> Secret:
    return Secret(name, value, "issued", environment, key_for(name), issuer=issuer, held_to=tuple(held_to))


def text_in(value: CurrentValue) -> str:
    return value.value if isinstance(value, Secret) else value.text if isinstance(value, Verbatim) else value


def placed(place: str, name: str) -> str:
    """The key of a value that a script set outside the environment, such as `{globals} page`."""
    return f"{{{place}}} {name}" if place else name


def place_and_name(key: str) -> tuple[str, str]:
    match = _PLACED.fullmatch(key)
    return (match[1], match[2]) if match else ("", key)


class CurrentValues:
    def __init__(self, plain: Shelf, sealed: SealedShelf) -> None:
        self._plain = plain
        self._sealed = sealed

    @property
    def has_volatile_secrets(self) -> bool:
        return self._sealed.is_volatile

    def read(self, environment: Environment | None) -> dict[str, CurrentValue]:
        owner = environment.id if environment else ""
        stored = self._plain.read(owner) | self._sealed.read(owner)
        return {key: revived_value(key, json.loads(content), environment) for key, content in stored.items()}

    def write(self, changes: Mapping[str, CurrentValue | None], environment: Environment | None) -> None:
        """None clears a name."""
        plain, sealed = dict[str, str | None].fromkeys(changes), dict[str, str | None].fromkeys(changes)
        for key, value in changes.items():
            if value is not None:
                (sealed if isinstance(value, Secret) else plain)[key] = json.dumps(stored_value(value))

        owner = environment.id if environment else ""
        self._sealed.write(sealed, owner)
        self._plain.write(plain, owner)


def stored_value(value: CurrentValue) -> dict[str, Json]:
    text = text_in(value)
    stored: dict[str, Json] = {"text": text} | ({"data": text.data} if isinstance(text, TypedText) else {})
    if isinstance(value, Secret):
        held_to = [
            [held.name, held.source, bool(held.owner), held.key, held.issuer] for held in value.held_to
        ]
        return stored | {"issuer": value.issuer, "heldTo": held_to}
    return stored | {"isTemplate": isinstance(value, str)}


def revived_value(key: str, stored: dict[str, Json], environment: Environment | None) -> CurrentValue:
    text: str = TypedText.of(stored["text"], stored.get("data", stored["text"]))
    if "issuer" not in stored:
        return text if stored["isTemplate"] else Verbatim(text)

    secret = issued_secret(place_and_name(key)[1], text, environment, stored["issuer"])
    held_to = tuple(
        Secret(name, text, source, environment if is_owned else None, held_key, issuer=issuer)
        for name, source, is_owned, held_key, issuer in stored["heldTo"]
    )
    return replace(secret, held_to=held_to)

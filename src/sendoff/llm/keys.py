"""Providers' keys. One is no variable, so no request can use it, and it goes to its provider alone."""

import os
from typing import NamedTuple

from sendoff.model.llm.setup import PRESETS, Provider
from sendoff.model.origins import origin_of
from sendoff.safety.keychain import Keychain
from sendoff.safety.secrets import MODEL_KEY_PREFIX, key_for


class Key(NamedTuple):
    value: str
    source: str
    """The keyring, or the name of an environment variable."""


def variable_for(provider_name: str) -> str:
    return MODEL_KEY_PREFIX + key_for(provider_name)


def usual_variable(provider: Provider) -> str:
    """The makers' own, which is read only for the makers' own address."""
    origin = origin_of(provider.url)
    return next((it.key_variable for it in PRESETS.values() if origin_of(it.url) == origin), "")


def find_key(keychain: Keychain, name: str, provider: Provider) -> Key | None:
    if value := os.environ.get(variable_for(name), "").strip():
        return Key(value, variable_for(name))
    if value := keychain.get(_account(name, provider)) or "":
        return Key(value, "keyring")
    if (variable := usual_variable(provider)) and (value := os.environ.get(variable, "").strip()):
        return Key(value, variable)
    return None


def save_key(keychain: Keychain, name: str, provider: Provider, value: str) -> None:
    keychain.set(_account(name, provider), value.strip())


def delete_key(keychain: Keychain, name: str, provider: Provider) -> None:
    keychain.refuse_if_out_of_reach()
    keychain.delete(_account(name, provider))


def _account(name: str, provider: Provider) -> str:
    """With the origin in it, a key does not follow its provider to another server."""
    return f"models/{name}/{origin_of(provider.url)}"

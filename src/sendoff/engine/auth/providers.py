"""Auth providers, which `workspace.json` names, and the senders that each can authenticate as."""

from typing import NamedTuple

from sendoff.engine.auth.scheme import AuthScheme
from sendoff.model.base import Text
from sendoff.model.documents import Auth, AuthProvider, Manifest, Request
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.model.tree import Step

DEFAULT_SENDER = "default"
"""The only sender of a provider that names none."""


class ProviderAuth(AuthScheme):
    """Stands for the auth of one of a provider's senders."""

    label = "Auth provider"

    name: Text
    sender: Text = ""


class Identity(NamedTuple):
    """An auth with its variables still in it, and whose it is, if a provider supplied it."""

    auth: Auth
    provider: str = ""
    sender: str = ""


def identity_of(manifest: Manifest, provider: str, sender: str = "") -> Identity:
    """With no `sender`, the provider's first."""
    senders = senders_of(manifest, provider)
    if sender and sender not in senders:
        raise NotFoundError(f'sender in the auth provider "{provider}" named', sender, senders)

    identity = senders[sender or next(iter(senders))]
    if identity.auth.type in ("provider", "inherit"):
        message = f'The auth provider "{provider}" cannot have the auth type "{identity.auth.type}".'
        raise UsageError("invalid_auth", message, "Give it a type of its own in workspace.json.")
    return identity


def senders_of(manifest: Manifest, provider: str) -> dict[str, Identity]:
    if provider not in manifest.auth_providers:
        raise NotFoundError("auth provider", provider, manifest.auth_providers)
    found = manifest.auth_providers[provider]
    return {
        name: Identity(_auth_of(found, name), provider, name) for name in found.senders or [DEFAULT_SENDER]
    }


def chosen_identity(manifest: Manifest, choice: str) -> Identity | None:
    """What `viewer` or `shop/viewer` names, if anything. Of several providers, the first that has it."""
    provider, _, sender = choice.rpartition("/")
    for name, found in manifest.auth_providers.items():
        if provider in ("", name) and sender in found.senders:
            return senders_of(manifest, name)[sender]
    return None


def auths_behind(auth: Auth | None, manifest: Manifest) -> list[Auth | None]:
    """Every auth that this one can turn out to be."""
    if auth is None or auth.type != "provider":
        return [auth]
    return [identity.auth for identity in senders_of(manifest, str(auth.options.get("name"))).values()]


def _auth_of(provider: AuthProvider, sender: str) -> Auth:
    """A sender's keys go over the provider's, and a mapping is merged. With another type it starts afresh."""
    own = provider.senders.get(sender, {})
    kind = str(own.get("type") or provider.auth.type).strip().lower()
    options = dict(provider.auth.options) if kind == provider.auth.type else {}
    for key, value in own.items():
        shared = options.get(key)
        options[key] = shared | value if isinstance(shared, dict) and isinstance(value, dict) else value
    return Auth.model_validate(options | {"type": kind})


def provider_step(provider: str) -> Step:
    """A request that is only there to have the provider's auth."""
    return Step(Request(url="", auth=Auth.model_validate({"type": "provider", "name": provider})))

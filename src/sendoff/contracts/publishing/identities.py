"""Whom a tool's calls are sent as."""

from collections.abc import Iterator

from sendoff.contracts.apis import Api
from sendoff.engine.auth.providers import auths_behind, senders_of
from sendoff.model.documents import Auth, Manifest
from sendoff.model.errors import NotFoundError, UsageError
from sendoff.openapi.loose import text


def senders_in(manifest: Manifest) -> list[str]:
    """Each as `provider/sender`."""
    return [
        f"{provider}/{name}"
        for provider in manifest.auth_providers
        for name in senders_of(manifest, provider)
    ]


def find_sender(manifest: Manifest, name: str) -> str:
    """Its full name, so that an auth provider which is added later cannot take its place."""
    known = senders_in(manifest)
    found = [it for it in known if name in (it, it.rpartition("/")[2])]
    if not found:
        raise NotFoundError("sender", name, known)
    if len(found) > 1:
        hint = f"Use one of: {', '.join(found)}."
        raise UsageError("ambiguous_name", f'More than one sender is called "{name}".', hint)
    return found[0]


def why_out_of_reach(auth: Auth | None, sender: str) -> str | None:
    """`auth` is what the collection gives an endpoint."""
    if not sender:
        return None
    if auth is None or auth.type == "none":
        return "It is sent without auth, and the scope is one identity's."

    provider, _, name = sender.rpartition("/")
    named = text(auth.options.get("name")), text(auth.options.get("sender")) or name
    if auth.type == "provider" and named != (provider, name):
        return "Its auth names another identity than the one in scope."
    return None


def auth_for(auth: Auth | None, sender: str) -> Auth | None:
    provider, _, name = sender.rpartition("/")
    return Auth.model_validate({"type": "provider", "name": provider, "sender": name}) if sender else auth


def identity_text(auth: Auth | None) -> str:
    """For a person."""
    if auth is None or auth.type != "provider":
        return auth.type if auth else "none"
    return f"{auth.options.get('sender') or 'first sender'} of {auth.options.get('name')}"


def credential_names(api: Api, auth: Auth | None) -> Iterator[str]:
    """In lower case. An argument of such a name would take the place of the identity's credential."""
    schemes = api.definition.security_schemes.values()
    behind = (it.options for it in auths_behind(auth, api.session.workspace.manifest()) if it)
    return (text(it.get("name")).lower() for it in (*schemes, *behind))

"""Whom an API is called as, and a request as each of them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from sendoff.contracts.apis import Api
from sendoff.contracts.trials import UNCOMPARED
from sendoff.engine.auth.providers import senders_of
from sendoff.formats.openapi.security import NO_AUTH
from sendoff.model.documents import Auth, Folder, Request
from sendoff.model.entries import Entries
from sendoff.model.errors import NotFoundError, SendoffError, UsageError
from sendoff.model.settings import HttpSettings
from sendoff.model.tree import Step
from sendoff.openapi.loose import text

Inheriting = TypeVar("Inheriting", Folder, Request)

_SAY_WHO = ("authorization", "cookie")


class Sender(NamedTuple):
    name: str
    provider: str = ""
    has_credentials: bool = True

    @property
    def full_name(self) -> str:
        return f"{self.provider}/{self.name}" if self.provider else self.name


NOBODY = Sender("nobody", has_credentials=False)
OWN = Sender("default")
"""The collection's auth, where that is no provider's."""


class Roster:
    def __init__(self, api: Api) -> None:
        manifest = api.session.workspace.manifest()
        self._known = [
            Sender(name, provider, identity.auth.type != "none")
            for provider in manifest.auth_providers
            for name, identity in senders_of(manifest, provider).items()
        ]
        auths = list(filter(None, _auths_in(api)))
        used = {str(it.options.get("name")) for it in auths if it.type == "provider"}
        self._usual = [it for it in self._known if it.provider in used]
        if not self._usual and any(it.type != "none" for it in auths):
            self._usual = [OWN]

    def find(self, name: str) -> Sender:
        """`viewer` or `shop/viewer`. The API's own providers are looked in first."""
        for senders in ([NOBODY], self._usual, self._known):
            found = [it for it in senders if name.casefold() in (it.name.casefold(), it.full_name.casefold())]
            if len(found) == 1:
                return found[0]
            if found:
                hint = f"Use one of: {', '.join(it.full_name for it in found)}."
                raise UsageError("ambiguous_name", f'More than one sender is called "{name}".', hint)
        raise NotFoundError(
            "sender", name, dict.fromkeys(it.name for it in (NOBODY, *self._usual, *self._known))
        )

    def columns(self, chosen: Sequence[str], mentioned: Iterable[str]) -> dict[str, Sender]:
        """By title. Another provider's credentials go to this API only if the caller or a rule names it."""
        named = set(map(self.find, mentioned))
        providers = {it.provider for it in named}
        others = [it for it in self._known if it.provider in providers]
        usual = [it for it in self._usual if it is not OWN or not others or OWN in named]
        senders = list(dict.fromkeys([NOBODY, *(map(self.find, chosen) if chosen else (*usual, *others))]))
        names = [it.name for it in {*self._known, *senders}]
        return {it.name if names.count(it.name) == 1 else it.full_name: it for it in senders}


def sent_as(sender: Sender, step: Step, api: Api) -> Step:
    """A header that was typed out wins over auth, and would make everyone the same sender."""
    unfollowed = step.request.settings.replace(follow_redirects=False)  # a login page answers with 200
    request = step.request.replace(assertions=(UNCOMPARED,), settings=unfollowed)
    if sender is OWN:
        return Step(request, step.ancestors)

    if sender is NOBODY:
        uncertified = request.settings.overlaid_with(HttpSettings(client_certificates=()))
        request = request.replace(auth=NO_AUTH, settings=uncertified)
    else:
        auth = {"type": "provider", "name": sender.provider, "sender": sender.name}
        request = request.replace(auth=Auth.model_validate(auth))

    keys = {text(it.get("name")).lower() for it in api.definition.security_schemes.values()}

    def is_credential(name: str) -> bool:
        return name.lower() in keys or name in api.session.redactor.names

    def without(entries: Entries) -> Entries:
        kept = (it for it in entries if it.name.lower() not in _SAY_WHO)
        return tuple(it for it in kept if sender.has_credentials or not is_credential(it.name))

    def bare(item: Inheriting) -> Inheriting:
        script = item.pre_request_script if sender.has_credentials else ""  # it may log in
        return item.replace(headers=without(item.headers), pre_request_script=script)

    cookies = request.cookies if sender.has_credentials else ()
    params = tuple(it for it in request.params if sender.has_credentials or it.name.lower() not in keys)
    return Step(bare(request).replace(cookies=cookies, params=params), tuple(map(bare, step.ancestors)))


def _auths_in(api: Api) -> Iterable[Auth | None]:
    yield api.folder.auth
    for nodes in api.saved.values():
        with suppress(SendoffError):
            yield api.session.workspace.collections.step(nodes[0]).auth

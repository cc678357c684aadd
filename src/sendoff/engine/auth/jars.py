"""A cookie jar for each sender, so that one identity's session never goes out with another's request."""

from collections.abc import Mapping

from sendoff.engine.auth.providers import Identity, senders_of
from sendoff.engine.protocols.http.cookies import Jar
from sendoff.engine.session import Session
from sendoff.model.documents import Environment, Manifest


def scope_of(identity: Identity | None, manifest: Manifest, environment: Environment | None) -> str:
    """Where on the shelf its cookies are. A provider's first sender has the environment's own."""
    shared = environment.id if environment else ""
    if identity is None or identity.sender == next(iter(senders_of(manifest, identity.provider))):
        return shared
    return f"{shared} as {identity.provider}/{identity.sender}"


def forget_cookies(session: Session, environment: Environment | None, provider: str, sender: str) -> None:
    """Empty the jars that these senders have to themselves. An empty name stands for all."""
    manifest = session.workspace.manifest()
    for name in [provider] if provider else manifest.auth_providers:
        for identity in list(senders_of(manifest, name).values())[1:]:
            if sender in ("", identity.sender):
                scope = scope_of(identity, manifest, environment)
                session.cookies.write(dict.fromkeys(session.cookies.read(scope)), scope)


class Jars(dict[str, Jar]):
    """By scope. Each is taken from the shelf when it is first needed."""

    def __init__(
        self, session: Session, given: Mapping[str, Mapping[str, str]], *, uses_shelf: bool = True
    ) -> None:
        """`given` has more cookies to start with, by scope."""
        self._session = session
        self._given = given
        self._uses_shelf = uses_shelf

    def __missing__(self, scope: str) -> Jar:
        stored = self._session.cookies.read(scope) if self._uses_shelf else {}
        self[scope] = jar = Jar({**stored, **self._given.get(scope, {})}, self._session.redactor)
        return jar

    def as_stored(self) -> dict[str, dict[str, str]]:
        return {scope: cookies for scope, jar in self.items() if (cookies := jar.as_stored())}

    def save(self, scope: str) -> None:
        if self._uses_shelf:
            self._session.cookies.write(self[scope].take_changes(), scope)

"""Which origins count as production, whatever environment is chosen."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sendoff.engine.session import Session
from sendoff.engine.variables import Renderer, Scope, Scopes
from sendoff.model.caller import Caller
from sendoff.model.documents import Environment
from sendoff.model.entries import values_of
from sendoff.model.errors import RefusedError, SendoffError
from sendoff.model.origins import DEFAULT_PORTS, origin_of

_BARE_HOST = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+(?::\d+)?|localhost:\d+)(?:/\S*)?")


def production_origins(session: Session, environments: Iterable[Environment]) -> dict[str, str]:
    """Each origin that only production environments name, with the name of one of them."""
    environments = list(environments)
    named = {
        origin: environment.name
        for environment in environments
        if environment.production
        for origin in _origins_named_by(session, environment)
    }
    for environment in environments:
        if named and not environment.production:
            for origin in _origins_named_by(session, environment):
                named.pop(origin, None)
    return named


def keep_production_guarded(session: Session, caller: Caller, *changed: Environment) -> None:
    """Refuse an agent's edit that would make a production origin look like any other."""
    if not caller.is_agent:
        return
    before = session.workspace.environments.guarded()
    after = ({environment.id: environment for environment in (*before, *changed)}).values()
    guarded = production_origins(session, before)
    if exposed := sorted(guarded.keys() - production_origins(session, after).keys()):
        raise RefusedError(
            "production_refused",
            f'That would lift the production guard from an origin of "{guarded[exposed[0]]}".',
            "Ask the user to make this change.",
        )


def _origins_named_by(session: Session, environment: Environment) -> Iterator[str]:
    own = values_of(environment.variables)
    shared = values_of(session.workspace.manifest().variables)
    scopes = Scopes([Scope("workspace", shared), Scope("environment", own)])

    found = (session.secrets.find(name, environment, environment) for name in environment.secrets)
    texts = [secret.value for secret in found if secret]
    for template in own.values():
        with suppress(SendoffError):
            texts.append(Renderer(scopes, session.redactor, session.limits, lenient=True).text(template))

    for text in texts:
        urls = [f"{scheme}://{text}" for scheme in DEFAULT_PORTS] if _BARE_HOST.fullmatch(text) else [text]
        yield from filter(None, map(origin_of, urls))

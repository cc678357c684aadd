"""Serve a workspace's webhooks until told to stop."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sendoff.model.access import MCP_HOST
from sendoff.model.base import Model
from sendoff.model.origins import is_loopback
from sendoff.operations.dispatcher import Dispatcher
from sendoff.operations.hook_calls import Hooks, Terms
from sendoff.operations.listening import QuietServer, listening
from sendoff.operations.serving import prepare_for_agents
from sendoff.webhooks.application import Application, Served

_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Place:
    host: str = MCP_HOST
    port: int = 0
    public_names: tuple[str, ...] = ()
    """Those of a proxy or a tunnel in front of it."""

    @property
    def is_public(self) -> bool:
        return bool(self.public_names) or not is_loopback(self.host)


class ServedHook(Model):
    url: str
    file: str
    needs_secret: bool


class Serving(Model):
    url: str
    environment: str | None
    hooks: list[ServedHook]
    warnings: list[str]


@asynccontextmanager
async def serving(
    dispatcher: Dispatcher,
    place: Place,
    terms: Terms,
    log: Callable[[Served], object],
    grace_seconds: float = _GRACE_SECONDS,
) -> AsyncIterator[Serving]:
    """On leaving, runs get `grace_seconds` to end. The rest are cancelled, clean up, and are answered."""
    hooks = Hooks(dispatcher, terms, is_public=place.is_public)
    found = await hooks.inspect()
    prepare_for_agents(dispatcher)
    application = Application(hooks, (place.host, *place.public_names), log)

    with listening(place.port, place.host) as listener:
        host = f"[{place.host}]" if ":" in place.host else place.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        server = QuietServer(application)
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield Serving(
                url=url,
                environment=hooks.environment.name if hooks.environment else None,
                hooks=[
                    ServedHook(url=url + it.path, file=it.file.location, needs_secret=bool(it.webhook.secret))
                    for it in found
                ],
                warnings=hooks.warnings(),
            )
        finally:
            await application.drain(grace_seconds)
            server.should_exit = True
            await asyncio.wait([running])

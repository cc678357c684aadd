import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack
from ssl import SSLContext
from typing import Any

import pytest
import trustme

from tests.engine.protocols.http.servers import Handler, Proxy, listening, server_context
from tests.support.api import Api
from tests.support.project import Project


@pytest.fixture(autouse=True)
def hosts(monkeypatch: pytest.MonkeyPatch) -> dict[str, list[str]]:
    """All the names that resolve, with their addresses. No query leaves the process."""
    known = {name: ["127.0.0.1"] for name in ("127.0.0.1", "localhost", "shop.test", "www.shop.test")}

    def look_up(host: str | bytes, port: int | None, *options: object, **named: object) -> list[Any]:
        name = host.decode() if isinstance(host, bytes) else host
        if name not in known:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (address, port or 0)) for address in known[name]]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


@pytest.fixture
def authority(project: Project) -> trustme.CA:
    """A CA whose certificate is `ca.pem` in the workspace. Nothing trusts it yet."""
    made = trustme.CA()
    project.write({"ca.pem": made.cert_pem.bytes()})
    return made


@pytest.fixture
def start_secure_api() -> Iterator[Callable[[SSLContext], Api]]:
    with ExitStack() as running:
        yield lambda context: running.enter_context(Api(context))


@pytest.fixture
def secure_api(authority: trustme.CA, start_secure_api: Callable[[SSLContext], Api]) -> Api:
    return start_secure_api(
        server_context(authority.issue_cert("127.0.0.1", "shop.test", common_name="Shop"))
    )


@pytest.fixture
async def listen() -> AsyncIterator[Callable[..., Any]]:
    """Starts a server from a handler of connections, and gives its `host:port`."""
    async with AsyncExitStack() as running:

        async def start(handler: Handler, tls: SSLContext | None = None) -> str:
            return await running.enter_async_context(listening(handler, tls))

        yield start


@pytest.fixture
async def proxy() -> AsyncIterator[Proxy]:
    made = Proxy()
    async with listening(made) as made.address:
        yield made

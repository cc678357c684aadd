import ssl
from collections.abc import AsyncIterator

import httpx
import pytest

from tests.support.project import Project
from tests.support.sandboxes import AUTH, start_till

_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # the usual one takes long to load


@pytest.fixture
async def http() -> AsyncIterator[httpx.AsyncClient]:
    async with httpx.AsyncClient(headers=AUTH, verify=_NO_TLS, timeout=60) as client:
        yield client


@pytest.fixture
async def till(project: Project, http: httpx.AsyncClient) -> httpx.AsyncClient:
    """A client of a running sandbox."""
    http.base_url = await start_till(project)
    return http


@pytest.fixture
def limited(home):
    def limit(**limits: int) -> None:
        (home / "settings.yaml").write_text(f"limits: {limits}")

    return limit

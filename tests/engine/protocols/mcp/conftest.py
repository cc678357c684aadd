from collections.abc import Iterator

import pytest

from tests.support.mcp_servers import HttpPeer


@pytest.fixture
def remote() -> Iterator[HttpPeer]:
    with HttpPeer() as server:
        yield server

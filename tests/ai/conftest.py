import pytest

from tests.support.assist import open_bookshop


@pytest.fixture
async def shop(project, api):
    await open_bookshop(project, api)
    return project

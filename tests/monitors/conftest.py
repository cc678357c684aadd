import pytest

from tests.support.api import Api
from tests.support.monitors import Watch
from tests.support.project import Project


@pytest.fixture
async def watch(project: Project, api: Api) -> Watch:
    return Watch(project, api)

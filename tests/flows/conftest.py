import pytest

from tests.support.api import Api
from tests.support.flows import Flows
from tests.support.project import Project


@pytest.fixture
async def flows(project: Project, api: Api) -> Flows:
    return Flows(project, api)

import json
from collections.abc import AsyncIterator

import pytest

from tests.support.api import Api
from tests.support.apis import Provided
from tests.support.library import Library, serving_library
from tests.support.project import Project


@pytest.fixture
def pets(project: Project, api: Api) -> Provided:
    return Provided(project, api)


@pytest.fixture
async def library(project: Project) -> AsyncIterator[Library]:
    """The running service, with its document imported as the provider Library."""
    with serving_library() as running:
        await project.call("import_definition", text=json.dumps(running.document))
        yield running

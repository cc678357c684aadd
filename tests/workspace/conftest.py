from collections.abc import Iterator

import pytest

from sendoff.model.settings import Limits
from sendoff.workspace.workspace import Workspace
from tests.support.project import Project


@pytest.fixture
def workspace(project: Project) -> Iterator[Workspace]:
    opened = Workspace(project.root, Limits())
    yield opened
    opened.close()

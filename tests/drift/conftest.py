import pytest

from sendoff.operations.areas.drift_deciding import freeze_baselines
from tests.support.drift import capture, orders
from tests.support.project import Project


@pytest.fixture
async def frozen(project: Project) -> Project:
    """With a tracked baseline of `GET /orders/{id}`."""
    capture(project, *orders(10))
    await project.run(freeze_baselines)
    return project

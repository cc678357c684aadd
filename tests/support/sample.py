"""The core of the demo's workspace, on which the tools' examples and many tests are written."""

import shutil
from pathlib import Path

from sendoff.demo import workspace as demo_workspace
from sendoff.model.settings import Limits

_OF_THE_TOUR = ("evaluations/help-desk.yaml", "presets/busy-moment.yaml", "tests/order-each-row.yaml")


def prepare_shop(root: Path, base_url: str) -> None:
    """It has one item of each kind, so that no test has to change when the demo's tour does."""
    demo_workspace.prepare(root, base_url, Limits())
    shutil.rmtree(root / "collections/tour")
    for path in _OF_THE_TOUR:
        (root / path).unlink()

import gc
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication
from pytestqt.qtbot import QtBot

from sendoff.demo import server as demo_server
from sendoff.demo import workspace as demo_workspace
from sendoff.gui.look import theme
from sendoff.gui.window import Window
from tests.gui.camera import Camera
from tests.gui.person import Launch, OpenRequest, Person
from tests.support.api import Api
from tests.support.project import Project
from tests.support.sample import prepare_shop

_SCREENSHOTS = os.environ.get("SENDOFF_SCREENSHOTS")  # read now, since no test sees such variables

# The offscreen platform says so whenever it is asked for something that only a real screen can do.
_OFFSCREEN_NOTICE = r"^This plugin does not support (raise\(\)|propagateSizeHints\(\)|grabbing the keyboard)$"


def pytest_itemcollected(item: pytest.Item) -> None:
    item.add_marker(pytest.mark.qt_log_ignore(_OFFSCREEN_NOTICE))


@pytest.fixture(scope="session")
def themed(qapp: QApplication) -> None:
    theme.install(qapp)


@pytest.fixture
def shop(tmp_path: Path, api: Api) -> Project:
    """A workspace with an empty collection, whose `baseUrl` is `api`."""
    project = Project(tmp_path / "workspace")
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "name": "Test", "variables": {"baseUrl": api.url}},
            "collections/shop/_collection.yaml": "name: Shop\n",
        }
    )
    return project


@pytest.fixture
def launch(themed: None, qtbot: QtBot) -> Iterator[Launch]:
    windows: list[Window] = []
    switch_interval = sys.getswitchinterval()

    def open_at(root: Path | None) -> Person:
        windows.append(window := Window(root))
        window.show()
        person = Person(window, qtbot)
        person.wait_for(window.centralWidget)
        return person

    yield open_at
    for window in windows:
        window.shut_down()
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)  # here, since Qt's objects must not be destroyed on a later test's threads
    sys.setswitchinterval(switch_interval)  # the window's would slow every later test


@pytest.fixture
def open_request(shop: Project, launch: Launch) -> OpenRequest:
    """Open the window on `shop` with one request, `collections/shop/ping.yaml`."""

    def open_with(content: str | bytes) -> Person:
        shop.write({"collections/shop/ping.yaml": content})
        person = launch(shop.root)
        person.find("Address")
        return person

    return open_with


@pytest.fixture
def showcase(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Project]:
    """The demo's workspace on a running demo API, with two more environments."""
    for name, value in demo_workspace.SECRET_VARIABLES.items():
        monkeypatch.setenv(name, value)
    with demo_server.serving(port=0) as base_url:
        prepare_shop(tmp_path / "sample", base_url)
        project = Project(tmp_path / "sample")
        shared = "secrets: [password]\nvariables:\n  username: demo\n  baseUrl: https://"
        project.write(
            {
                "environments/staging.yaml": f"name: Staging\n{shared}staging.shop.example\n  region: eu\n",
                "environments/production.yaml": f"name: Production\nproduction: true\n{shared}shop.example\n",
            }
        )
        yield project


@pytest.fixture
def camera() -> Camera:
    return Camera(Path(_SCREENSHOTS) if _SCREENSHOTS else None)

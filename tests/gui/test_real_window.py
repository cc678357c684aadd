"""The real command on a real X server, typed at as a person would."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pytest

from tests.support import needs
from tests.support.api import Api
from tests.support.process import COMMAND, sendoff
from tests.support.project import Project

T = TypeVar("T")

_PATIENCE_SECONDS = 90


def wait_for(look: Callable[[], T]) -> T:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def xdotool(*arguments: str) -> str:
    return subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False).stdout.strip()


@pytest.fixture(autouse=True)
def display(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    needs(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        yield
        server.terminate()


@contextmanager
def running(home: Path, *arguments: object) -> Iterator[subprocess.Popen[bytes]]:
    """With the keyboard's focus, and with its tabs in place. Any Qt warning ends it."""
    for state in states(home):
        os.utime(state, (0, 0))
    variables = os.environ | {"QT_FATAL_WARNINGS": "1", "XDG_RUNTIME_DIR": str(runtime_folder(home))}
    with subprocess.Popen([*COMMAND, *map(str, arguments)], env=variables) as app:
        try:
            wait_for(lambda: app.poll() is not None or any(state.stat().st_mtime for state in states(home)))
            assert app.poll() is None
            window = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", "Test - Sendoff"))
            xdotool("windowfocus", "--sync", window)  # there is no window manager to do it
            yield app
        finally:
            app.kill()


def runtime_folder(home: Path) -> Path:
    folder = home.parent / "run"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def states(home: Path) -> list[Path]:
    return list(home.glob("workspaces/*/window/state.json"))


def wait_until_kept(home: Path, text: str) -> None:
    wait_for(lambda: any(text in state.read_text() for state in states(home)))


@pytest.fixture
def stocked(shop: Project) -> Project:
    shop.write(
        {
            "collections/shop/health.yaml": 'name: Health\nurl: "{{baseUrl}}/health"',
            "collections/shop/refunds.yaml": 'name: List refunds\nurl: "{{baseUrl}}/refunds"',
        }
    )
    return shop


def test_a_request_is_found_and_sent_by_keyboard(stocked: Project, home: Path, api: Api):
    with running(home, "-w", stocked.root) as app:
        xdotool("key", "ctrl+p", "type", "refunds")
        xdotool("key", "Return", "ctrl+Return")

        assert [seen.path for seen in wait_for(lambda: api.received)] == ["/refunds"]
        wait_until_kept(home, "List refunds")
        xdotool("key", "ctrl+q")
        assert app.wait(_PATIENCE_SECONDS) == 0


def test_a_draft_survives_a_crash(stocked: Project, home: Path, api: Api):
    with running(home, "-w", stocked.root):
        xdotool("key", "ctrl+l", "End", "type", "/deep")
        wait_until_kept(home, "/health/deep")

    with running(home, "-w", stocked.root):
        xdotool("key", "ctrl+Return")

        assert [seen.path for seen in wait_for(lambda: api.received)] == ["/health/deep"]
    assert "deep" not in stocked.read("collections/shop/health.yaml")


def test_a_link_brings_the_running_app_to_its_item(stocked: Project, home: Path, api: Api):
    link = sendoff("open", "List refunds", "--link", "-w", stocked.root).out.strip()

    with running(home, "-w", stocked.root):
        done = sendoff("open", link)
        assert (done.code, done.err.strip()) == (0, "Shown in the window that is open.")
        wait_until_kept(home, "List refunds")
        xdotool("key", "ctrl+Return")

        assert [seen.path for seen in wait_for(lambda: api.received)] == ["/refunds"]


def test_open_starts_the_app_where_it_is_not_running(stocked: Project, home: Path):
    with running(home, "open", "Shop / List refunds", "-w", stocked.root):
        wait_until_kept(home, "List refunds")

    assert '"title":"Health"' not in states(home)[0].read_text()

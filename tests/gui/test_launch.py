import signal
import subprocess
import sys
from pathlib import Path

import pytest
from pytestqt.qtbot import QtBot

from sendoff.gui.requirements import has_display
from tests.support.process import COMMAND, sendoff
from tests.support.project import Project

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")

NO_DISPLAY = {"QT_QPA_PLATFORM": "", "DISPLAY": "", "WAYLAND_DISPLAY": ""}


@pytest.mark.parametrize("variable", [*NO_DISPLAY, None])
def test_any_one_variable_announces_a_display(monkeypatch: pytest.MonkeyPatch, variable: str | None):
    for name in NO_DISPLAY:
        monkeypatch.setenv(name, "something" if name == variable else "")

    assert has_display() == (variable is not None)


def test_without_a_display_it_points_to_the_terminal():
    done = sendoff(**NO_DISPLAY)

    assert done.code == 3
    assert "no display" in done.err
    assert "--help" in done.err


@pytest.mark.parametrize(
    ("platform", "libraries", "packages"),
    [
        ("offscreen", ["libEGL.so.1"], ["libegl1", "libglvnd-egl"]),
        ("offscreen", ["libgssapi_krb5.so.2"], ["libgssapi-krb5-2", "krb5-libs"]),
        (
            "xcb",
            ["libxcb-icccm.so.4", "libxcb-keysyms.so.1"],
            ["libxcb-icccm4", "libxcb-keysyms1", "xcb-util-wm"],
        ),
    ],
)
def test_missing_libraries_are_named_with_their_packages(
    tmp_path: Path, platform: str, libraries: list[str], packages: list[str]
):
    for library in libraries:
        (tmp_path / library).touch()  # the loader finds this one first, and cannot load it

    done = sendoff(QT_QPA_PLATFORM=platform, DISPLAY="", LD_LIBRARY_PATH=str(tmp_path))

    assert done.code == 3
    assert set(packages) <= set(done.err.replace("`", " ").split())
    assert "fontconfig" not in done.err


def test_an_x_display_that_is_not_there_is_an_error_and_no_abort():
    done = sendoff(QT_QPA_PLATFORM="xcb", DISPLAY="")

    assert done.code == 3
    assert "does not answer" in done.err or "apt install" in done.err


def test_an_interrupt_in_the_terminal_quits(shop: Project, qtbot: QtBot):
    with subprocess.Popen([*COMMAND, "-w", shop.root], stderr=subprocess.PIPE, text=True) as app:
        try:
            qtbot.waitUntil((shop.root / ".sendoff/index.json").exists, timeout=60_000)
            app.send_signal(signal.SIGINT)
            _, errors = app.communicate(timeout=60)
        finally:
            app.kill()

    assert app.returncode == 0, errors
    assert "Traceback" not in errors


def test_a_first_request_is_shown_without_the_slowest_imports():
    script = "import sys, sendoff.gui.application, sendoff.gui.request.page; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert not {"httpx", "qtpy", "sendoff.reports", "mcp"} & set(imported.stdout.split())

"""Whether the window stays alive through a run of 10,000 requests, and while that run is looked at again.

Run it with `xvfb-run python -m tests.benchmarks.app.long_run`, or with `QT_QPA_PLATFORM=offscreen`. The run's
results and the Runs area are in view throughout. One request in ten fails its check.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui.actions import Command
from sendoff.gui.look import theme
from sendoff.gui.widgets.rows import SUBJECT
from sendoff.gui.window import Window
from tests.benchmarks.app.pauses import Pauses, wait_until
from tests.benchmarks.scale import SCALE
from tests.gui.person import name_of
from tests.support.project import Project

REQUESTS = 10
ITERATIONS = 1000 * SCALE
_PATIENCE_SECONDS = 600 * SCALE


def write_workspace(root: Path, base_url: str) -> None:
    files = {
        f"collections/shop/order-{number}.yaml": {
            "url": f"{base_url}/orders/{number}",
            "assertions": [
                {"type": "status", "expected": 200},
                {"type": "equals", "path": "$.status", "expected": "open" if number else "closed"},
            ],
        }
        for number in range(REQUESTS)
    }
    Project(root).write(files)


class Screen:
    """Finds a widget once. Searching the window at every look would itself be a pause."""

    def __init__(self, root: Path) -> None:
        self.window = Window(root)
        self.window.resize(1280, 720)
        self.window.show()
        self.find("Send")

    def find(self, name: str) -> QWidget:
        def look() -> QWidget | None:
            named = (widget for widget in self.window.findChildren(QWidget) if name_of(widget) == name)
            return next((widget for widget in named if widget.isVisible()), None)

        wait_until(look)
        return look()

    def command(self, command: Command) -> None:
        next(
            action for action in self.window.findChildren(QAction) if action.text() == command.title
        ).trigger()

    def wait_for_results(self, count: int) -> None:
        results, verdict = self.find("Results").model(), self.find("Verdict")
        wait_until(lambda: results.rowCount() == count and verdict.text() == "Findings", _PATIENCE_SECONDS)


def measure(title: str, act: Callable[[], object]) -> None:
    with Pauses() as pauses:
        act()
        for _ in range(2):  # so that what it left to be painted is counted
            wait_until(lambda: True)
    seconds = sum(pause.milliseconds for pause in pauses.all) / 1000
    over = sum(pause.milliseconds > 100 for pause in pauses.all)
    print(f"{title} took {seconds:.1f} s")
    print(f"  longest pause {pauses.longest}, busiest {pauses.busiest}, {over} over 100 ms")


def run(root: Path) -> None:
    screen, total = Screen(root), REQUESTS * ITERATIONS
    screen.command(Command.SHOW_RUNS)
    screen.command(Command.SET_UP_RUN)
    screen.find("Iterations").setText(str(ITERATIONS))
    button = screen.find("Run")

    def send_all() -> None:
        button.click()
        screen.wait_for_results(total)

    measure(f"Running {total:,} requests", send_all)
    kinds, words = screen.find("Results to show"), screen.find("Filter the results")
    measure("Showing only the failures", lambda: kinds.setCurrentIndex(1))
    measure("Showing all again", lambda: kinds.setCurrentIndex(0))
    measure("Filtering by text", lambda: words.setText("order-3"))
    screen.command(Command.CLOSE_TAB)
    screen.window.shut_down()
    screen.window.hide()


def look_back(root: Path) -> None:
    screen = Screen(root)
    screen.command(Command.SHOW_RUNS)
    listed = screen.find("Runs and presets")
    wait_until(listed.count)

    def open_run() -> None:
        listed.item(1).data(SUBJECT).actions["Open"]()
        screen.wait_for_results(REQUESTS * ITERATIONS)

    measure("Opening it as a past run", open_run)
    screen.window.shut_down()


def main() -> None:
    server = [sys.executable, str(Path(__file__).parents[1] / "orders_api.py")]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as api,
    ):
        try:
            os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
            root = Path(folder, "workspace")
            write_workspace(root, api.stdout.readline().strip())
            theme.install(QApplication([]))
            run(root)
            look_back(root)
        finally:
            api.terminate()


if __name__ == "__main__":
    main()

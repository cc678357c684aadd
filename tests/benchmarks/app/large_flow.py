"""Whether the designer stays alive with a flow of 300 steps.

Run it with `xvfb-run python -m tests.benchmarks.app.large_flow`, or with `QT_QPA_PLATFORM=offscreen`.
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.designer.page import DesignerPage
from sendoff.gui.look import theme
from sendoff.model.refs import Ref
from tests.benchmarks.app.long_run import Screen, measure
from tests.benchmarks.app.pauses import wait_until
from tests.benchmarks.scale import SCALE
from tests.support.api import Api
from tests.support.project import Project

STEPS = 300 * SCALE
_FILE = "tests/large.yaml"
_LEFT = Qt.MouseButton.LeftButton


def write_workspace(root: Path, base_url: str) -> None:
    step = "  - id: step{0}\n    url: {1}/orders/{0}\n    assertions: [{{ type: status, expected: 200 }}]\n"
    flow = "tests:\n" + "".join(step.format(number, base_url) for number in range(STEPS))
    Project(root).write({_FILE: flow, "collections/shop/ping.yaml": f"url: {base_url}\n"})


def work_on(screen: Screen) -> None:
    window = screen.window
    wait_until(lambda: "sendoff.gui.settings.page" in sys.modules)  # the last of the pages to be imported

    def open_file() -> None:
        window.findChild(Backend).go_to(Ref(kind="test", path=_FILE))
        screen.find("Canvas")

    measure(f"Opening {STEPS} steps", open_file)
    canvas, page = screen.find("Canvas"), window.findChild(DesignerPage)

    def drag(start: QPoint) -> None:
        QTest.mousePress(canvas, _LEFT, pos=start)
        for distance in range(0, 60, 3):
            QTest.mouseMove(canvas, start + QPoint(distance, distance))
            wait_until(lambda: True)
        QTest.mouseRelease(canvas, _LEFT, pos=start + QPoint(60, 60))

    def type_address() -> None:
        address = screen.find("Address")
        for letter in "?page=2":
            QTest.keyClick(address, letter)
            wait_until(lambda: True)

    def save() -> None:
        screen.command(Command.SAVE)
        wait_until(lambda: not page.caption.is_unsaved)

    def run() -> None:
        page.send()
        stop = screen.find("Stop")
        wait_until(lambda: stop.text() == "Run")

    canvas.camera.zoom_by(0.37 / canvas.camera.zoom)
    canvas.camera.pan(-canvas.camera.origin + QPoint(20, 80))
    measure("Panning with the most cards that are legible", lambda: drag(QPoint(6, 70)))
    middle = canvas.camera.to_canvas(canvas.diagram.cards["step1"].center())
    measure("Dragging a card", lambda: drag(middle))
    measure("Typing", type_address)
    measure("Saving", save)
    screen.command(Command.FIT)
    measure("Running, with all in view", run)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Api() as api:
        os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
        write_workspace(root := Path(folder, "workspace"), api.url)
        theme.install(QApplication([]))
        work_on(screen := Screen(root))
        screen.window.shut_down()


if __name__ == "__main__":
    main()

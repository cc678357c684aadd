"""How soon the app is usable on a large workspace, and how it follows a change. Needs Linux, and a display.

Run it with `xvfb-run python -m tests.benchmarks.app.start`. Each round starts the real command, and then a
bare Qt window as its peer. Figures are medians.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.scale import SCALE

REQUESTS = 5000 * SCALE
ROUNDS = 7

_SETTLING_SECONDS = 2
_BARE_WINDOW = """
import sys, time
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.resize(1280, 720)
window.show()
application.processEvents()
print(time.time() - float(sys.argv[1]))
"""


def write_workspace(root: Path) -> None:
    """Ten collections, of ten folders each."""
    from tests.benchmarks.speed import REQUEST

    for number in range(REQUESTS):
        folder = root / f"collections/service-{number // 500}/part-{number // 50 % 10}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number:04}.yaml").write_text(REQUEST.format(number=number))
    (root / "workspace.json").write_text(json.dumps({"format": 1, "variables": {"baseUrl": "localhost"}}))


def observe(root: Path, launched: float) -> None:
    """Be `sendoff -w root`, with a timer that watches the window."""
    from sendoff.cli.main import main
    from sendoff.gui import launch

    def check_and_watch() -> None:
        check_window_can_open()
        from PySide6.QtCore import QTimer

        from sendoff.gui.import_hook import remove_import_hook

        remove_import_hook()  # before the imports below, as it is when nobody watches

        from sendoff.gui import application

        class WatchedWindow(application.Window):
            def show(self) -> None:
                super().show()
                QTimer.singleShot(0, lambda: measure(self, root, launched))

        application.Window = WatchedWindow

    # The app's modules are imported only from here on, as they are when nobody watches.
    check_window_can_open, launch.check_window_can_open = launch.check_window_can_open, check_and_watch
    sys.argv = ["sendoff", "-w", str(root)]
    main()


def measure(window, root: Path, launched: float) -> None:
    from PySide6.QtWidgets import QPlainTextEdit

    from tests.benchmarks.app.pauses import Pauses, wait_until

    def address() -> str:
        fields = (field for field in window.findChildren(QPlainTextEdit) if field.isVisible())
        return next((field.toPlainText() for field in fields if field.accessibleName() == "Address"), "")

    wait_until(address)
    window.repaint()
    usable = time.time() - launched
    with Pauses() as settling:
        wait_until(lambda: time.time() - launched > usable + _SETTLING_SECONDS)
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    file, mark = root / "collections/service-0/part-0/0000.yaml", str(time.time_ns())
    file.write_text(f"name: Order {mark}\nurl: localhost/{mark}\n")
    with Pauses() as following:
        shown = wait_until(lambda: mark in address())
        changed = time.time()
        wait_until(lambda: time.time() - changed > _SETTLING_SECONDS)

    pause = max(settling.longest, following.longest).milliseconds
    print(json.dumps([usable, peak, shown, pause]), flush=True)
    window.close()


def one_round(root: Path) -> list[float]:
    ours = [sys.executable, "-m", __spec__.name, str(root)]
    figures = json.loads(subprocess.check_output([*ours, str(time.time())]))
    return [*figures, float(subprocess.check_output([sys.executable, "-c", _BARE_WINDOW, str(time.time())]))]


def report(what: str, figure: float, unit: str, most: float) -> bool:
    print(f"{what:<36}{figure:7.2f} {unit:<4}target {most} {unit}: {'met' if figure <= most else 'MISSED'}")
    return figure <= most


def main() -> int:
    from tests.benchmarks.speed import compile_as_an_install_would

    compile_as_an_install_would()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "workspace")
        os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
        write_workspace(root)
        time.sleep(_SETTLING_SECONDS)  # the index does not rely on a file that was written a moment ago
        first, *rounds = (one_round(root) for _ in range(ROUNDS + 1))

    usable, peak, shown, pause, bare = map(median, zip(*rounds, strict=True))
    print(f"{REQUESTS:,} requests. Not yet indexed: {first[0]:.2f} s. A bare Qt window: {bare:.2f} s.")
    met = [
        report("Launch to an open request", usable, "s", 1.5),
        report("Peak memory", peak, "MB", 200),
        report("A changed file is shown", shown, "s", 1),
        report("Longest pause meanwhile", pause, "ms", 100),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(observe(Path(sys.argv[1]), float(sys.argv[2])) if sys.argv[1:] else main())

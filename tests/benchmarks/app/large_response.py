"""How soon a 50 MB JSON response is on screen, and how long the window ever stands still over it.

Run it with `xvfb-run python -m tests.benchmarks.app.large_response`. The server is another process. Times are
medians of the rounds, and a pause is the longest in any of them.
"""

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from sendoff.cli.main import _prepare_process
from sendoff.gui.look import theme
from sendoff.gui.response.live import LiveResponse
from sendoff.gui.window import Window
from sendoff.model.settings import MEGABYTE
from tests.benchmarks.app.pauses import Pause, Pauses, wait_until
from tests.benchmarks.scale import SCALE, rounds

SIZE = min(50 * SCALE, 250) * MEGABYTE  # a text view holds only the first 256
ROUNDS = rounds(3)

_VISIBLE = "Visible after arriving"
_CHECKS = "assertions: [{type: status, expected: 200}, {type: exists, path: '$.orders[0].id'}]"
_CASES = {
    "One line": ("line.json", ""),
    "Indented": ("indented.json", ""),
    "One line, with a check on a JSONPath": ("line.json", _CHECKS),
}


def write_body(file: Path, indent: int | None) -> None:
    separators = (",", ": " if indent else ":")
    with file.open("w", encoding="utf-8") as out:
        out.write('{"orders":[')
        number = 0
        while out.tell() < SIZE:
            order = {
                "id": number,
                "customer": {"name": f"Zoë {number}", "email": f"zoe{number}@shop.example"},
                "lines": [{"sku": f"A-{number % 97}", "quantity": 2, "price": 12.5}],
                "paid": number % 3 > 0,
                "note": 'Leave it at the door, and ring "twice"',
            }
            out.write(json.dumps(order, indent=indent, separators=separators, ensure_ascii=False) + ",")
            number += 1
        out.write('{"id":"the last"}]}')


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


class Round:
    """One window, one send, and a look at the body in each way."""

    def __init__(self, root: Path) -> None:
        self.figures: dict[str, tuple[float, Pause, Pause]] = {}
        self._window = Window(root)
        self._window.resize(1280, 720)
        self._window.show()
        wait_until(lambda: self._named("Send", self._window))
        self._pane = self._window.findChild(LiveResponse)
        self._rest()

    def measure(self) -> None:
        self._send()
        self._step("Search to its end", self._search, lambda: self._says("1 of 1"))
        self._step("Tree", self._clicking("Tree"), lambda: self._named("Response tree"))
        self._step("Table", self._clicking("Table"), lambda: self._says(" rows"))
        self._step("Raw, to its end", self._clicking("Raw"), self._is_all_in)
        self._step("JSONPath filter", self._filter, lambda: self._says("1 match"))
        self._window.close()
        self._window.shut_down()
        self._window.deleteLater()

    def _send(self) -> None:
        exchanges = []
        self._pane._backend.exchanged.connect(exchanges.append)
        self._step(_VISIBLE, self._named("Send", self._window).click, self._is_drawn)
        self._step("Laid out and checked", lambda: None, lambda: exchanges and self._is_all_in())
        seconds, *pauses = self.figures[_VISIBLE]
        self.figures[_VISIBLE] = (seconds - exchanges[0].timing.total_ms / 1000, *pauses)

    def _step(self, name: str, act: Callable[[], object], is_done: Callable[[], object]) -> None:
        with Pauses() as pauses:
            began = perf_counter()
            act()
            wait_until(is_done)
            seconds = perf_counter() - began
            if name != _VISIBLE:
                self._rest()
        self.figures[name] = (seconds, pauses.longest, pauses.busiest)

    def _search(self) -> None:
        self._named("Search the body").click()
        self._named("Find in the text").setText("the last")

    def _filter(self) -> None:
        self._named("Filter by JSONPath").click()
        self._named("JSONPath").setText("$.orders[?@.id == 'the last']")

    def _is_drawn(self) -> bool:
        body = self._named("Response body")
        if body is None or '"orders"' not in body.visible_text():
            return False
        self._window.repaint()
        return True

    def _is_all_in(self) -> bool:
        return self._named("Response body").rows.text.is_complete

    def _clicking(self, name: str) -> Callable[[], None]:
        return self._named(name).click

    def _says(self, ending: str) -> bool:
        return any(label.text().endswith(ending) for label in self._pane.findChildren(QLabel))

    def _named(self, name: str, within: QWidget | None = None) -> QWidget | None:
        for widget in (within or self._pane).findChildren(QWidget):
            title = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
            if title == name and widget.isVisible():
                return widget
        return None

    def _rest(self) -> None:
        """Long enough for the garbage collector to have its turn."""
        began = perf_counter()
        wait_until(lambda: perf_counter() - began > 0.4)


def measure(root: Path, url: str, checks: str) -> bool:
    (root / "collections/shop").mkdir(parents=True)
    (root / "workspace.json").write_text('{"format": 1}')
    (root / "collections/shop/orders.yaml").write_text(f"url: {url}\n{checks}")

    steps = defaultdict(list)
    for _ in range(ROUNDS):
        gc.collect()  # the last round's window
        one = Round(root)
        one.measure()
        for name, figures in one.figures.items():
            steps[name].append(figures)

    is_met = True
    for name, measured in steps.items():
        times, longest, busiest = zip(*measured, strict=True)
        seconds, pause, cpu = median(times), max(longest), max(it.cpu_milliseconds for it in busiest)
        is_missed = pause.milliseconds > 100 or (name == _VISIBLE and seconds > 1)
        is_met &= not is_missed
        pauses = f"longest pause {pause.milliseconds:4.0f} ms, most CPU in one {cpu:4.0f} ms"
        print(f"  {name:<24}{seconds:6.2f} s   {pauses}{'   MISSED' if is_missed else ''}", flush=True)
    return is_met


def main() -> int:
    with tempfile.TemporaryDirectory() as name, serving(Path(name)) as url:
        folder = Path(name)
        os.environ["SENDOFF_HOME"] = str(folder / "home")
        write_body(folder / "line.json", None)
        write_body(folder / "indented.json", 2)
        _prepare_process()
        theme.install(QApplication(["sendoff"]))

        print("Targets: visible within 1 s of arriving, and no pause over 100 ms.")
        met = []
        for number, (title, (file, checks)) in enumerate(_CASES.items()):
            print(title)
            met.append(measure(folder / f"workspace-{number}", f"{url}/{file}", checks))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

"""Whether the window stays alive while its own proxy captures 15,000 exchanges, with the list in view."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from sendoff.gui.actions import Command
from sendoff.gui.look import theme
from sendoff.gui.widgets.rows import SUBJECT
from tests.benchmarks.app.long_run import Screen, measure, write_workspace
from tests.benchmarks.app.pauses import wait_until
from tests.benchmarks.scale import SCALE

_STAGES = 3
_PATIENCE_SECONDS = 600 * SCALE


def watch(root: Path, api: str) -> None:
    screen = Screen(root)
    screen.command(Command.SHOW_TRAFFIC)
    screen.find("Traffic pages").item(0).data(SUBJECT).actions["Open"]()
    screen.find("Port").setText("0")
    screen.find("Start").click()
    screen.find("Stop")
    proxy = f"http://127.0.0.1:{screen.find('Port').text()}"

    with subprocess.Popen(
        [sys.executable, "-m", "tests.benchmarks.capture", api, proxy, str(_STAGES)]
    ) as clients:
        rows, search = screen.find("Captured exchanges"), screen.find("Search the traffic")
        measure("The flood", lambda: wait_until(lambda: clients.poll() is not None, _PATIENCE_SECONDS))

    def search_for(text: str, count: int) -> None:
        search.setText(text)
        wait_until(lambda: rows.model().rowCount() == count)

    measure("Searching", lambda: search_for("page=3", 1000))
    measure("Showing all again", lambda: search_for("", 10_000))
    measure("Selecting all", rows.selectAll)
    screen.window.shut_down()


def main() -> None:
    server = [sys.executable, str(Path(__file__).parents[1] / "orders_api.py")]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as api,
    ):
        try:
            os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
            root, url = Path(folder, "workspace"), api.stdout.readline().strip()
            write_workspace(root, url)
            theme.install(QApplication([]))
            watch(root, url)
        finally:
            api.terminate()


if __name__ == "__main__":
    main()

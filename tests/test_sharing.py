"""A short turn of tests/benchmarks/soak.py."""

import subprocess
import sys

from tests.support import needs, qt_loads


def test_the_app_a_run_and_two_servers_share_a_workspace_and_lose_nothing():
    needs(qt_loads(), "Qt's system libraries")

    done = subprocess.run(
        [sys.executable, "-m", "tests.benchmarks.soak", "1"], capture_output=True, text=True, check=False
    )

    assert (done.returncode, "Nothing was lost." in done.stdout) == (0, True), done.stdout + done.stderr

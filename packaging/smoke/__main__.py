"""Try an installed Sendoff as its user would: commands, every kind of child process, MCP and the window.

Run it with a Python that has Sendoff installed, such as the build's. The one under test sees nothing of that.
"""

import argparse
import shutil
import sys
import tempfile
import traceback
from pathlib import Path

import desktop
import extras
import terminal
from installed import Installed, serving_demo


def main() -> None:
    parser = argparse.ArgumentParser(prog="smoke", description=__doc__)
    parser.add_argument("program", help="the sendoff command")
    parser.add_argument("--no-extras", action="store_true", help="each extra must say how to install it")
    parser.add_argument("--no-window", action="store_true", help="there is no display")
    parser.add_argument("--linux-package", action="store_true", help="also try its links and completion")
    arguments = parser.parse_args()
    program = shutil.which(arguments.program) or parser.error(f"{arguments.program} is not a program")

    checks = [*terminal.CHECKS, *(extras.WHEN_MISSING if arguments.no_extras else extras.CHECKS)]
    checks += [] if arguments.no_window else desktop.CHECKS
    checks += desktop.OF_A_LINUX_PACKAGE if arguments.linux_package else []

    failures = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sendoff = Installed(Path(program).absolute(), Path(folder).resolve())
        with serving_demo(sendoff):
            for check in checks:
                try:
                    outcome = check(sendoff) or "ok"
                except Exception:
                    traceback.print_exc()
                    outcome = "FAILED"
                    failures += 1
                print(f"{check.__name__.replace('_', ' ')}: {outcome}", flush=True)
    sys.exit(f"{failures} of {len(checks)} checks failed." if failures else 0)


main()

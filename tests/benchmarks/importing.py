"""How long a whole `sendoff import` of an OpenAPI document takes, beside `bru import`.

Usage: python -m tests.benchmarks.importing DOCUMENT.json
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.large_document import scaled
from tests.benchmarks.scale import SCALE, rounds

SENDOFF = [sys.executable, "-m", "sendoff"]
BRU = shutil.which("bru", path=Path(__file__).parents[1] / "peers/node_modules/.bin")
ROUNDS = rounds(5)
TARGET_SECONDS = 3 * SCALE


def seconds(command: list[str], folder: str) -> float:
    variables = {"SENDOFF_HOME": f"{folder}/home", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, check=True)
    return time.perf_counter() - began


def main() -> None:
    ours, theirs = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            document = str(scaled(Path(sys.argv[1]).resolve(), Path(folder)))
            seconds([*SENDOFF, "init"], folder)
            ours.append(seconds([*SENDOFF, "import", document], folder))
            if BRU:
                theirs.append(
                    seconds([BRU, "import", "openapi", "--source", document, "--output", "bru"], folder)
                )

    print(f"sendoff import  {statistics.median(ours):.2f} s (target {TARGET_SECONDS} s)")
    print(
        f"bru import      {statistics.median(theirs):.2f} s"
        if theirs
        else "bru is not installed in tests/peers"
    )
    sys.exit(statistics.median(ours) > TARGET_SECONDS)


if __name__ == "__main__":
    main()

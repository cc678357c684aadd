"""How long a whole `sendoff api diff` of a document and a changed copy takes, and a `sendoff api lint`.

Usage: python -m tests.benchmarks.diffing DOCUMENT.json
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from tests.benchmarks.large_document import scaled
from tests.benchmarks.scale import SCALE, rounds

ROUNDS = rounds(5)
TARGET_SECONDS = 3 * SCALE


def changed(document: dict[str, Any]) -> dict[str, Any]:
    """Without every tenth path, and with the first property of every schema of another type."""
    for path in list(document["paths"])[::10]:
        del document["paths"][path]
    for schema in document["components"]["schemas"].values():
        for name in list(schema.get("properties", ()))[:1]:
            schema["properties"][name] = {"type": "boolean"}
    return document


def measure(folder: str, *arguments: str) -> tuple[float, dict[str, int]]:
    variables = {"SENDOFF_HOME": f"{folder}/home", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    command, times = [sys.executable, "-m", "sendoff", "api", *arguments, "--json"], []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, env=os.environ | variables, capture_output=True, check=False
        )
        times.append(time.perf_counter() - began)
    return statistics.median(times), json.loads(done.stdout)["data"]["summary"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        document = scaled(Path(sys.argv[1]).resolve(), Path(folder))
        Path(folder, "changed.json").write_text(
            json.dumps(changed(json.loads(document.read_bytes())), indent=2)
        )
        seconds, changes = measure(folder, "diff", str(document), "changed.json")
        print(f"sendoff api diff  {seconds:.2f} s (target {TARGET_SECONDS} s), {changes}")
        print("sendoff api lint  {:.2f} s, {}".format(*measure(folder, "lint", str(document))))
    sys.exit(seconds > TARGET_SECONDS or not changes["error"])


if __name__ == "__main__":
    main()

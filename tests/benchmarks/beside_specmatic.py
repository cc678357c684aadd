"""What Specmatic and the auto test each find in the server with planted faults, and in its sound twin.

    python -m tests.benchmarks.beside_specmatic PATH/TO/node_modules/specmatic/specmatic.jar

It exits with 1 if Specmatic finds a planted fault that the auto test misses.
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tests.support.planted import DICTIONARY, PLANTED, TOOLS, Planted, over_http
from tests.support.process import COMMAND

FLAGS = ("--dictionary-file=dictionary.json", "--transport-kind=STREAMABLE_HTTP", "--enable-resiliency-tests")


class Outcome(NamedTuple):
    calls: int
    blamed: set[str]
    """The tools that have a failure."""


def by_sendoff(url: str, folder: Path) -> Outcome:
    command = [*COMMAND, "mcp", "test", "--url", url, *FLAGS, "--timeout", "2000", "--json"]
    report = json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout)["data"]
    return Outcome(report["calls"], {finding["tool"] for finding in report["findings"]})


def by_specmatic(url: str, folder: Path) -> Outcome:
    command = ["java", "-jar", Path(sys.argv[1]).resolve(), "mcp", "test", "--url", url, *FLAGS]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    calls = json.loads((folder / "build/reports/specmatic/mcp/mcp_test_report.json").read_text())
    return Outcome(len(calls), {call["toolName"] for call in calls if call["verdict"] != "PASSED"})


def tried(tester: Callable[[str, Path], Outcome], *, is_faulty: bool) -> Outcome:
    with over_http(Planted(is_faulty=is_faulty)) as server, tempfile.TemporaryDirectory() as folder:
        Path(folder, "dictionary.json").write_text(json.dumps(DICTIONARY))
        return tester(server.url, Path(folder))


def main() -> int:
    found = {}
    for name, tester in (("Specmatic", by_specmatic), ("Sendoff", by_sendoff)):
        faulty, sound = tried(tester, is_faulty=True), tried(tester, is_faulty=False)
        found[name] = faulty.blamed & PLANTED.keys()
        print(f"{name}: {len(found[name])} of {len(PLANTED)} faulty tools, in {faulty.calls} calls.")
        print(f"  Missed: {', '.join(sorted(PLANTED.keys() - found[name])) or 'none'}")
        print(f"  Blamed in the sound twin, of {len(TOOLS)}: {', '.join(sorted(sound.blamed)) or 'none'}")
    return 1 if found["Specmatic"] - found["Sendoff"] else 0


if __name__ == "__main__":
    sys.exit(main())

"""Sendoff beside what it is built on. Run it with `python -m tests.benchmarks.speed`.

Each round runs Sendoff and then its peer, so that a busy machine slows both. Figures are medians.
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from tests.benchmarks.scale import SCALE, rounds

REQUESTS = 1000 * SCALE
ROUNDS, QUICK_ROUNDS = rounds(9), 15

HERE = Path(__file__).parent
SENDOFF = str(Path(sys.executable).with_name("sendoff"))
REQUEST = """\
name: Order {number}
url: "{{{{baseUrl}}}}/orders/{number}"
headers: {{ Accept: application/json }}
assertions:
  - {{ type: status, expected: 200 }}
  - {{ type: equals, path: $.id, expected: {number} }}
  - {{ type: length, path: $.items, min: 1 }}
"""


class Timed(NamedTuple):
    seconds: float
    output: str


def timed(*command: object) -> Timed:
    began = perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", check=True)
    return Timed(perf_counter() - began, done.stdout)


@contextmanager
def orders_api() -> Iterator[str]:
    with subprocess.Popen(
        [sys.executable, HERE / "orders_api.py"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def write_workspace(root: Path, base_url: str) -> None:
    """A file for each request, which costs more than one request run many times."""
    (root / "collections/orders").mkdir(parents=True)
    (root / "workspace.json").write_text(json.dumps({"format": 1, "variables": {"baseUrl": base_url}}))
    for number in range(REQUESTS):
        (root / f"collections/orders/{number:04}.yaml").write_text(REQUEST.format(number=number))


def seconds_in_run(root: Path) -> float:
    run = json.loads(timed(SENDOFF, "run-collection", "orders", "-w", root, "--json").output)["data"]
    assert (run["verdict"], run["totals"]["checks"]) == ("CLEAN", 3 * REQUESTS)
    return run["durationMs"] / 1000


def seconds_to_list_tools(root: Path) -> float:
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "b", "version": "1"}}
    command = [SENDOFF, "--mcp-server", "-w", root]
    began = perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def write(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        write(id=1, method="initialize", params=hello)
        server.stdout.readline()
        write(method="notifications/initialized")
        write(id=2, method="tools/list")
        assert json.loads(server.stdout.readline())["result"]["tools"]
        return perf_counter() - began


def seconds_to_import_sdk() -> float:
    """Like the server's, this time ends when the process is ready, and not when it has exited."""
    command = [sys.executable, "-c", "import mcp.server.stdio; print(flush=True)"]
    began = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return perf_counter() - began


def medians(
    ours: Callable[[], float], peers: Callable[[], float], count: int = ROUNDS
) -> tuple[float, float]:
    pairs = [(ours(), peers()) for _ in range(count + 1)][1:]  # the first fills the caches
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def report(what: str, seconds: tuple[float, float], *, ratio: float = 0, most_seconds: float = 0) -> bool:
    ours, peers = seconds
    is_met = ours <= (most_seconds or ratio * peers)
    target = f"{most_seconds} s" if most_seconds else f"{ratio} times"
    figures = f"{ours:6.3f} s   peer {peers:6.3f} s   {ours / peers:4.2f} times"
    print(f"{what:<32}{figures}   target {target}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def compile_as_an_install_would() -> None:
    """Where PYTHONDONTWRITEBYTECODE is set, a checkout would be compiled anew at every start."""
    compileall.compile_dir(HERE.parents[1] / "src", quiet=1)


def main() -> int:
    compile_as_an_install_would()
    with tempfile.TemporaryDirectory() as folder, orders_api() as base_url:
        root = Path(folder, "workspace")
        os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
        write_workspace(root, base_url)
        bare_loop = (sys.executable, HERE / "bare_loop.py", base_url, REQUESTS)

        loop = medians(lambda: seconds_in_run(root), lambda: float(timed(*bare_loop).output))
        command = medians(
            lambda: timed(SENDOFF, "run-collection", "orders", "-w", root).seconds,
            lambda: timed(*bare_loop).seconds,
        )
        launch = medians(lambda: seconds_to_list_tools(root), seconds_to_import_sdk, QUICK_ROUNDS)
        helping = medians(
            lambda: timed(SENDOFF, "--help").seconds,
            lambda: timed(sys.executable, "-c", "import click").seconds,
            QUICK_ROUNDS,
        )

    met = [
        report(f"{REQUESTS:,} requests, the loop", loop, ratio=2.5),
        report(f"{REQUESTS:,} requests, the process", command, ratio=2.5),
        report("Launch to tools/list", launch, ratio=1.25),
        report("--help", helping, most_seconds=0.15),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

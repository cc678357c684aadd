"""Load tests beside k6, and against known delays, on Linux. It needs k6 and Node.js on PATH.

    python -m tests.benchmarks.beside_k6 [SERVER.mjs]

Another server can take the place of the built-in one for the rates, if it has /items/1 and /stats.
"""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any
from urllib.request import ProxyHandler, build_opener

import psutil

from tests.benchmarks.scale import SCALE
from tests.support.agents import free_port
from tests.support.process import COMMAND

SERVER = Path(__file__).with_name("load_server.mjs")
ROUNDS, SECONDS, CONNECTIONS = 3, 5, 32 * SCALE
LEAST_SHARE_OF_K6, MOST_GROWTH, TOLERANCE = 0.7, 1.05, 0.05
KNOWN_DELAYS = {"p50": 200, "p90": 400, "p95": 800, "p99": 1600}
"""Long enough that 5% is more than the few milliseconds by which a busy machine delays the server itself."""

STALLED_AT_A_RATE = {"p90": 1500, "p95": 1750, "p99": 1950}
"""Of 5 s of arrivals, those of 2 s wait for anything from all of that time to none of it."""


@contextmanager
def serving(script: Path) -> Iterator[str]:
    port = free_port()
    with subprocess.Popen(["node", script, str(port)]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def count_at(base_url: str) -> int:
    with build_opener(ProxyHandler({})).open(f"{base_url}/stats") as response:
        return json.load(response)["requests"]


def watched(*command: object) -> tuple[str, list[float]]:
    """What it prints, and the megabytes of all its processes twice a second."""
    sizes = []
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        top = psutil.Process(process.pid)
        while True:
            with suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=0.5)[0], sizes
            with suppress(psutil.Error):
                sizes.append(sum(it.memory_info().rss for it in (top, *top.children())) / 1024**2)


def sendoff(base_url: str, path: str, *flags: object) -> tuple[dict[str, Any], list[float]]:
    count_at(base_url)
    printed, sizes = watched(*COMMAND, "load", base_url + path, "--duration", SECONDS, *flags, "--json")
    result = json.loads(printed)["data"]
    assert (result["requests"], result["failed"]) == (count_at(base_url), 0), result
    return result, sizes


def k6(base_url: str) -> tuple[float, list[float]]:
    script = f"import http from 'k6/http'; export default () => {{ http.get('{base_url}/items/1') }}"
    Path("k6.js").write_text(script)
    flags = f"--no-usage-report --quiet --address 127.0.0.1:0 --vus {CONNECTIONS} --duration {SECONDS}s"
    _, sizes = watched("k6", "run", *flags.split(), "k6.js")
    return count_at(base_url) / SECONDS, sizes


def compare_rates(base_url: str) -> bool:
    users = ("--vus", CONNECTIONS)
    rounds = [(sendoff(base_url, "/items/1", *users), k6(base_url)) for _ in range(ROUNDS)]
    own, theirs = median(it[0][0]["rps"] for it in rounds), median(it[1][0] for it in rounds)
    peaks = [max(max(it[side][1]) for it in rounds) for side in (0, 1)]
    print(f"A fixed URL: {own:,.0f} a second in {peaks[0]:.0f} MB; k6 {theirs:,.0f} in {peaks[1]:.0f} MB")
    print(f"  {own / theirs:.2f} of k6's rate")
    varying, _ = sendoff(base_url, "/items/{{$randomInt}}", *users)
    print(f"A URL that varies: {varying['rps']:,.0f} a second")

    result, sizes = sendoff(base_url, "/items/1", *users, "--duration", 3 * SECONDS)
    early, late = sizes[len(sizes) // 3], max(sizes[-6:])
    print(
        f"Over {result['requests']:,} requests: {early:.0f} MB a third of the way, {late:.0f} MB at the end"
    )
    return own >= LEAST_SHARE_OF_K6 * theirs and late <= MOST_GROWTH * early


def is_close(title: str, result: dict[str, Any], expected: dict[str, int]) -> bool:
    found = {name: result["latency"][name] for name in expected}
    print(f"{title}: " + ", ".join(f"{name} {found[name]:g} ms for {ms}" for name, ms in expected.items()))
    return all(abs(found[name] / ms - 1) <= TOLERANCE for name, ms in expected.items())


def compare_delays(base_url: str) -> bool:
    delayed, _ = sendoff(base_url, "/delayed", "--vus", CONNECTIONS)
    stalled, _ = sendoff(base_url, "/stalling", "--rate", 200, "--vus", 450)
    unseen, _ = sendoff(base_url, "/stalling", "--vus", 4)
    print(f"A stall, with 4 users who wait for it: p99 {unseen['latency']['p99']:g} ms")
    are_close = is_close("Known delays", delayed, KNOWN_DELAYS)
    return is_close("A stall, at 200 a second", stalled, STALLED_AT_A_RATE) and are_close


def main() -> int:
    given = Path(sys.argv[1]).resolve() if sys.argv[1:] else SERVER
    print(f"Load before the start: {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
        with serving(given) as base_url:
            is_fast = compare_rates(base_url)
        with serving(SERVER) as base_url:
            is_exact = compare_delays(base_url)
    return 0 if is_fast and is_exact else 1


if __name__ == "__main__":
    sys.exit(main())

"""Load a sandbox with wrk, beside a bare aiohttp server: `python -m tests.benchmarks.sandbox_load`."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.scale import SCALE
from tests.support.process import COMMAND
from tests.support.sandboxes import TILL

ROUNDS, SECONDS = 3, 3
CONNECTIONS, RECORDS = 32 * SCALE, 100 * SCALE
BARE = """
import socket, uvloop
from aiohttp import web

async def answer(request):
    await request.read()
    return web.json_response({"data": {"id": 1, "sku": "A-1", "amount": 5, "status": "open"}})

application, listener = web.Application(), socket.create_server(("127.0.0.1", 0))
application.router.add_route("*", "/{path:.*}", answer)
print("http://%s:%d" % listener.getsockname(), flush=True)
web.run_app(application, sock=listener, print=None, access_log=None, loop=uvloop.new_event_loop())
"""
POST = """
wrk.method = "POST"
wrk.body = '{"sku": "A-1", "amount": 5}'
wrk.headers["Content-Type"] = "application/json"
"""
LOADS = {
    "Read one record": ("/orders/7", ""),
    "List a page of 20": ("/orders", ""),
    "Create": ("/orders", POST),
}


@contextmanager
def serving(*command: object) -> Iterator[tuple[int, str]]:
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.pid, process.stdout.readline().strip()
        finally:
            process.terminate()


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def rates(pid: int, url: str, script: Path) -> tuple[float, float]:
    """Requests a second by the clock, and by the server's own processor time, which other work skews less."""
    before = processor_seconds(pid)
    load = [
        "wrk",
        "-t1",
        f"-c{CONNECTIONS}",
        f"-d{SECONDS}s",
        "-s",
        script,
        "-H",
        "Authorization: Bearer any",
    ]
    report = subprocess.run([*load, url], capture_output=True, text=True, check=True).stdout
    assert "Non-2xx" not in report, report
    requests = int(re.search(r"(\d+) requests in", report)[1])
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1]), requests / (processor_seconds(pid) - before)


def main(folder: Path) -> None:
    os.environ["SENDOFF_HOME"] = str(folder / "home")
    (folder / "till.json").write_text(json.dumps(TILL))
    with (
        serving(*COMMAND, "sandbox", "up", folder / "till.json", "--records", RECORDS) as sandbox,
        serving(sys.executable, "-c", BARE) as bare,
    ):
        print("| What | Sandbox | Bare | Sandbox, a core | Bare, a core |")
        for name, (path, script) in LOADS.items():
            (folder / "load.lua").write_text(script)
            servers = (sandbox, bare) * ROUNDS
            rounds = [rates(pid, url + path, folder / "load.lua") for pid, url in servers]
            figures = (median(it[kind] for it in rounds[server::2]) for kind in (0, 1) for server in (0, 1))
            print(f"| {name} | {' | '.join(f'{it:,.0f}' for it in figures)} |")
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{sandbox[0]}/status").read_text())[1]
        print(f"The sandbox's memory peaked at {int(peak) // 1024} MB. Load: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))

"""The memory of Sendoff and of mitmproxy over 50,000 exchanges: `python -m tests.benchmarks.capture`.

Each request has a token of its own, and one in ten meets a rule. Half of the clients keep their connection
throughout, and the rest open a new one every 50 requests.
"""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from secrets import token_hex
from time import perf_counter

import aiohttp
import psutil

from tests.benchmarks.scale import SCALE
from tests.support.process import COMMAND
from tests.support.project import Project

EXCHANGES = 50_000 * SCALE
STAGES = 10
CLIENTS = 8
_ON_ONE_CONNECTION = 50
_MEGABYTE = 1024 * 1024


async def send(session: aiohttp.ClientSession, api: str, numbers: Iterator[int], *, reconnects: bool) -> None:
    for sent, number in enumerate(numbers, start=1):
        headers = {"Authorization": f"Bearer {token_hex(20)}"}
        if reconnects and sent % _ON_ONE_CONNECTION == 0:
            headers["Connection"] = "close"
        async with session.get(f"{api}/orders/{number}?page={number % 10}", headers=headers) as response:
            assert (await response.json())["id"] == number


async def flood(api: str, proxy: str, stages: int = STAGES, after_each=lambda count: None) -> None:
    sessions, size = [aiohttp.ClientSession(proxy=proxy) for _ in range(CLIENTS)], EXCHANGES // STAGES
    for end in range(size, size * stages + 1, size):
        numbers = iter(range(end - size, end))
        await asyncio.gather(
            *(send(it, api, numbers, reconnects=bool(at % 2)) for at, it in enumerate(sessions))
        )
        after_each(end)
    await asyncio.gather(*(session.close() for session in sessions))


def measure(root: Path, api: str) -> None:
    def sendoff(*arguments: str) -> dict:
        return json.loads(subprocess.check_output([*COMMAND, "capture", *arguments, "--json"], cwd=root))[
            "data"
        ]

    sendoff("rules", "add", "modify", "--url", "page=0", "-H", "X-Seen: yes")
    command = [*COMMAND, "capture", "--port", "0", "--json"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            proxy = json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")["data"]["url"]
            both = (psutil.Process(process.pid), *psutil.Process(process.pid).children())

            def report(count: int) -> None:
                own, child = (each.memory_info().rss / _MEGABYTE for each in both)
                stored = sum(file.stat().st_size for file in root.glob(".sendoff/traffic*")) / _MEGABYTE
                print(
                    f"{count:6,}: Sendoff {own:5.1f} MB, mitmproxy {child:5.1f} MB, on disk {stored:5.1f} MB"
                )

            began = perf_counter()
            asyncio.run(flood(api, proxy, after_each=report))
            print(
                f"{EXCHANGES / (perf_counter() - began):.0f} a second, at a load of {os.getloadavg()[0]:.1f}"
            )
        finally:
            process.terminate()
    print(
        "The last is", sendoff("show")["id"], "and the rule's hits are", sendoff("rules")["rules"][0]["hits"]
    )


def main() -> None:
    server = [sys.executable, str(Path(__file__).with_name("orders_api.py"))]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(server, stdout=subprocess.PIPE, text=True) as api,
    ):
        try:
            os.environ["SENDOFF_HOME"] = str(Path(folder, "home"))
            measure(Project(Path(folder, "workspace")).root, api.stdout.readline().strip())
        finally:
            api.terminate()


if __name__ == "__main__":
    if len(sys.argv) > 1:  # as the clients of the app's benchmark
        asyncio.run(flood(sys.argv[1], sys.argv[2], int(sys.argv[3])))
    else:
        main()

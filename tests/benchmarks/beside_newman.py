"""Scripted collections through Sendoff and through Newman, on Linux. Run `npm install` in tests/peers first.

    python -m tests.benchmarks.beside_newman [WORKLOAD_FOLDER]

A folder with a `workload.py` and a `server.mjs` of its own can take the place of the built-in workload.
Memory is the sum of the peaks of a command's processes. Each round runs both, and figures are medians.
"""

import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import sleep

from tests.benchmarks.cost import Cost, cost_of
from tests.benchmarks.scale import SCALE, rounds
from tests.benchmarks.speed import HERE, SENDOFF, compile_as_an_install_would, orders_api

REQUESTS, MEGABYTES = 1000 * SCALE, 100 * SCALE
NEWMAN = HERE.parent / "peers/node_modules/.bin/newman"
SCRIPT = """\
const order = pm.response.json();
pm.test("is found", () => pm.expect(pm.response.code).to.equal(200));
pm.test("is the one", () => pm.expect(order.id).to.equal({number}));
pm.variables.set("lastOrder", order.id);
"""

Workload = Callable[[int, int], Path]
"""Writes a collection of so many requests, with bodies of so many megabytes."""


@contextmanager
def built_in_workload(folder: Path) -> Iterator[Workload]:
    def write(requests: int, megabytes: int) -> Path:
        items = [
            {
                "name": f"Order {number}",
                "request": f"{base_url}/orders/{number}?megabytes={megabytes}",
                "event": [{"listen": "test", "script": {"exec": SCRIPT.format(number=number)}}],
            }
            for number in range(requests)
        ]
        file = folder / f"{requests}-{megabytes}.json"
        file.write_text(json.dumps({"info": {"name": "Orders"}, "item": items}))
        return file

    with orders_api() as base_url:
        yield write


@contextmanager
def given_workload(folder: Path, source: Path) -> Iterator[Workload]:
    def write(requests: int, megabytes: int) -> Path:
        out = folder / f"{requests}-{megabytes}"
        flags = f"-n {requests} --flavour script --body-mb {megabytes} --url http://127.0.0.1:{port}".split()
        subprocess.run([sys.executable, source / "workload.py", out, *flags], check=True)
        return out / "workload.postman_collection.json"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen(["node", source / "server.mjs", str(port)]) as server:
        try:
            sleep(2)
            assert server.poll() is None
            yield write
        finally:
            server.terminate()


def compare(title: str, collection: Path, count: int, *, with_newman: bool = True) -> list[Cost]:
    commands = {"Sendoff": (SENDOFF, "run-collection"), "Newman": (NEWMAN, "run")}
    names = list(commands)[: 1 + with_newman]
    costs = [[cost_of(*commands[name], collection) for name in names] for _ in range(count)]
    medians = [Cost(*map(median, zip(*each, strict=True))) for each in zip(*costs, strict=True)]
    figures = (
        f"{name} {cost.seconds:6.2f} s {cost.megabytes:5.0f} MB"
        for name, cost in zip(names, medians, strict=True)
    )
    print(f"{title:<18}{'   '.join(figures)}", flush=True)
    return medians


def main() -> int:
    compile_as_an_install_would()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with (
            given_workload(folder, Path(sys.argv[1])) if sys.argv[1:] else built_in_workload(folder) as write
        ):
            one, newman_one = compare("1 request", write(1, 0), 5)
            some, newman = compare(f"{REQUESTS:,} requests", write(REQUESTS, 0), rounds(3))
            (many,) = compare(f"{10 * REQUESTS:,} requests", write(10 * REQUESTS, 0), 1, with_newman=False)
            (large,) = compare(f"A {MEGABYTES:,} MB body", write(1, MEGABYTES), 1, with_newman=False)

    targets = [
        (f"{REQUESTS:,} requests, time against Newman", some.seconds / newman.seconds, 0.25),
        (f"{REQUESTS:,} requests, memory against Newman", some.megabytes / newman.megabytes, 0.5),
        ("1 request, time against Newman", one.seconds / newman_one.seconds, 1),
        ("Ten times the requests, time", many.seconds / some.seconds, 11),
        (f"A {MEGABYTES:,} MB body, in MB", large.megabytes, 8 * MEGABYTES),
    ]
    for what, figure, most in targets:
        print(f"{what:<40}{figure:8.2f}   target {most}: {'met' if figure <= most else 'MISSED'}")
    return int(any(figure > most for _, figure, most in targets))


if __name__ == "__main__":
    sys.exit(main())

"""Test files at scale, beside a bare httpx loop. Run it with `python -m tests.benchmarks.flows`.

Times are of whole processes, so Sendoff's include reading the files, history and a line for each result.
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from statistics import median
from textwrap import indent

from tests.benchmarks.cost import Cost, cost_of
from tests.benchmarks.scale import SCALE, rounds
from tests.benchmarks.speed import HERE, SENDOFF, compile_as_an_install_would, orders_api

TESTS = 10_000 * SCALE
WORKERS = 50
ROUNDS = rounds(3)
FEW_ROWS, MANY_ROWS = 10_000, 100_000
"""These are the usual size and ten times it already, so they are measured only at a scale of 1."""

LEAST_RATE = 0.4
MOST_MEGABYTES = 250
MOST_GROWTH = 1.1

STEP = """\
name: Order {number}
url: "{{{{baseUrl}}}}/orders/{number}"
assertions:
  - {{ type: status, expected: 200 }}
  - {{ type: equals, path: $.id, expected: {number} }}
"""
FOR_EACH_ROW = """\
url: "{{baseUrl}}/orders/{{number}}"
extract: { id: $.id }
assertions: [{ type: equals, path: $.id, expected: "{{number}}" }]
"""


def workspace(folder: Path, base_url: str) -> Path:
    (folder / "tests").mkdir(parents=True)
    (folder / "workspace.json").write_text(json.dumps({"format": 1, "variables": {"baseUrl": base_url}}))
    return folder


def write_tests(root: Path, files: int) -> None:
    for file in range(files):
        steps = [STEP.format(number=number) for number in range(file, TESTS, files)]
        listed = "tests:\n" + "".join(f"  - {indent(step, '    ').lstrip()}" for step in steps)
        (root / f"tests/{file:05}.yaml").write_text(steps[0] if len(steps) == 1 else listed)


def run(root: Path, *flags: object) -> Cost:
    return cost_of(SENDOFF, "test", "-w", root, "--concurrency", WORKERS, "--require-checks", *flags)


def measure_rate(folder: Path, base_url: str, files: int) -> bool:
    write_tests(root := workspace(folder / f"{files} files", base_url), files)
    bare_loop = (sys.executable, HERE / "bare_loop.py", base_url, TESTS, WORKERS)
    pairs = [(run(root), cost_of(*bare_loop)) for _ in range(ROUNDS)]

    ours, peers = (TESTS / median(pair[side].seconds for pair in pairs) for side in (0, 1))
    megabytes = max(cost.megabytes for cost, _ in pairs)
    is_met = ours / peers >= LEAST_RATE and megabytes < MOST_MEGABYTES
    figures = (
        f"{ours:,.0f} a second, peer {peers:,.0f}: {ours / peers:.2f} of its rate, in {megabytes:.0f} MB"
    )
    print(f"{TESTS:,} tests in {files:,} files: {figures}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def measure_rows(folder: Path, base_url: str) -> bool:
    costs = []
    for count in (FEW_ROWS, MANY_ROWS):
        root = workspace(folder / f"{count} rows", base_url)
        (root / "tests/order.yaml").write_text(FOR_EACH_ROW)
        (root / "rows.csv").write_text("number\n" + "".join(f"{number}\n" for number in range(count)))
        costs.append(cost := run(root, "--data", root / "rows.csv"))
        print(f"{count:,} rows: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB", flush=True)

    growth = costs[1].megabytes / costs[0].megabytes
    print(f"Memory grew {growth:.2f} times: {'met' if growth <= MOST_GROWTH else 'MISSED'}")
    return growth <= MOST_GROWTH


def main() -> int:
    compile_as_an_install_would()
    with tempfile.TemporaryDirectory() as name, orders_api() as base_url:
        folder = Path(name)
        os.environ["SENDOFF_HOME"] = str(folder / "home")
        met = [measure_rate(folder, base_url, files) for files in (TESTS // 100, TESTS)]
        if SCALE == 1:
            met.append(measure_rows(folder, base_url))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())

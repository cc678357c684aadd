"""An agent's wait for list, get and search calls. Run it with `python -m tests.benchmarks.agent_calls`.

The MCP SDK's client calls a real stdio server. A round makes every call once, so that a busy moment
spoils one figure of each and not all of one. Words on the command line choose among the calls.
"""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from mcp import Client

from tests.benchmarks.large_workspace import RARE, REQUESTS, SECRETS, Saved, write_files, write_history
from tests.benchmarks.scale import SCALE
from tests.benchmarks.speed import compile_as_an_install_would
from tests.support.agents import sdk_client

TARGET_MS = 30
ROUNDS, EDITS = (40, 5) if SCALE == 1 else (5, 1)

QUERIES = ("order", RARE, "nowhere", "qz", "in", "4", "/v2/", "get staging order 200")
"""Common, rare, absent, two letters (absent, and everywhere), a digit, part of a path, several words."""

Call = tuple[str, dict[str, object]]


def calls_on(saved: list[Saved]) -> list[Call]:
    collection = saved[-1].ref.collection_id
    request = {"collection": collection, "request": saved[-1].name}
    with_example = {"collection": saved[0].ref.collection_id, "request": saved[0].name}
    searches = ("list_requests", "history_list", "list_runs", "search_workspace")
    return [
        ("get_active_project", {}),
        ("list_collections", {}),
        ("list_requests", {}),
        ("list_requests", {"collection": collection}),
        ("list_requests", {"cursor": "4900"}),
        ("get_request", request),
        ("get_request", request | {"request": saved[-1].name.upper()}),
        ("get_request", with_example),  # it has a typed credential, which must get an unused name
        ("get_example", with_example | {"example": "Found"}),
        ("resolve_ref", {"name": saved[-1].name}),
        ("item_info", {"ref": saved[-1].ref.model_dump(exclude_none=True)}),
        ("list_environments", {}),
        ("environment_matrix", {}),
        ("list_auth_providers", {}),
        ("list_datasets", {}),
        ("read_dataset", {"path": "datasets/local.csv"}),
        ("list_presets", {}),
        ("list_trash", {}),
        ("list_kinds", {}),
        ("history_list", {}),
        ("history_list", {"caller": "app"}),
        ("history_list", {"cursor": "200", "query": "order"}),
        ("request_history", request),
        ("read_response", {"history_id": "last"}),
        ("recent_failures", {}),
        ("list_certificates", {}),
        ("list_senders", {}),
        ("list_runs", {}),
        ("get_run", {"run_id": "last"}),
        ("get_run", {"run_id": "run1"}),
        *((tool, {"query": query}) for tool in searches for query in QUERIES),
        ("search_workspace", {"query": "cafe", "collection": collection}),
        ("search_workspace", {"query": "order", "kinds": ["history"]}),
        ("search_tools", {"query": "which of my requests failed in the last run"}),
    ]


class Taken(NamedTuple):
    waited_ms: float
    processor_ms: float
    """Of the client and the server together. It says more than the wait does on a busy machine."""


def processor_seconds() -> float:
    """Of this process and, on Linux, of its children."""
    tasks = Path("/proc/self/task").glob("*/children")
    children = [child for listed in tasks for child in listed.read_text().split()]
    threads = (file for child in children for file in Path("/proc", child).glob("task/*/schedstat"))
    return sum(int(file.read_text().split()[0]) for file in threads) / 1e9 + time.process_time()


async def taken(work: Callable[[], Awaitable[object]]) -> Taken:
    used, began = processor_seconds(), time.perf_counter()
    await work()
    waited = time.perf_counter() - began
    return Taken(waited * 1000, (processor_seconds() - used) * 1000)


async def call(client: Client, tool: str, arguments: dict[str, object]) -> None:
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, (tool, result.content)


async def measure(root: Path, saved: list[Saved], wanted: list[str]) -> bool:
    calls = [each for each in calls_on(saved) if not wanted or each[0] in wanted]
    async with sdk_client(root, era="legacy") as client:
        await client.list_tools()
        works = {"ping": client.session.send_ping} | {
            f"{tool} {json.dumps(arguments)}": partial(call, client, tool, arguments)
            for tool, arguments in calls
        }
        first = {label: await taken(work) for label, work in works.items()}
        rounds = [{label: await taken(work) for label, work in works.items()} for _ in range(ROUNDS)]

        print(f"{'median':>8}{'p95':>8}{'CPU':>8}{'first':>8}{'edited':>8}   (ms)")
        are_met = []
        for label, work in works.items():
            edited = []
            for _ in range(EDITS):
                with saved[-1].file.open("a", encoding="utf-8") as file:
                    file.write("# edited\n")
                edited.append((await taken(work)).waited_ms)
            are_met.append(report(label, [each[label] for each in rounds], first[label], median(edited)))
    return all(are_met)


def report(label: str, rounds: list[Taken], first: Taken, edited_ms: float) -> bool:
    waits = [each.waited_ms for each in rounds]
    processor_ms = median(each.processor_ms for each in rounds)
    figures = median(waits), quantiles(waits, n=20)[-1], processor_ms, first.waited_ms, edited_ms
    is_met = figures[0] < TARGET_MS
    print("".join(f"{figure:8.1f}" for figure in figures), " " if is_met else "!", label[:100], flush=True)
    return is_met


def main() -> int:
    compile_as_an_install_would()
    are_met = []
    for is_one_collection in (False, True):
        print(
            f"\n{REQUESTS:,} requests, in {'one collection' if is_one_collection else 'collections of 100'}"
        )
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "workspace")
            os.environ.update(SECRETS, SENDOFF_HOME=str(Path(folder, "home")))
            saved = write_files(root, is_one_collection=is_one_collection)
            write_history(root, saved)
            are_met.append(asyncio.run(measure(root, saved, sys.argv[1:])))
    print(f"\nEvery median under {TARGET_MS} ms: {'met' if all(are_met) else 'MISSED, where marked'}")
    return 0 if all(are_met) else 1


if __name__ == "__main__":
    sys.exit(main())

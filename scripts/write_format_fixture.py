"""Make tests/fixtures/format-N, which every later Sendoff has to open whole. It never replaces one.

Run it once for each format, as `python -m scripts.write_format_fixture`.
"""

import asyncio
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from sendoff.demo import server as demo_server
from sendoff.demo import workspace as demo_workspace
from sendoff.model.documents import FORMAT
from sendoff.model.settings import Limits
from sendoff.operations.areas.drift_deciding import freeze_baselines
from sendoff.operations.areas.mcp_auto_testing import accept_mcp_snapshot
from sendoff.operations.kind_table import KINDS
from sendoff.workspace.home import Home
from tests.support.drift import capture, order, orders, recorded, set_drift
from tests.support.format_fixtures import FIXTURES, LOCAL_STATE, READINGS, lasting, name_workspace, rows_in
from tests.support.models import ModelServer
from tests.support.project import Project
from tests.support.scratch_user import scratch_user

Call = tuple[str, dict[str, Any]]

_FOR_EVER = Limits(history_days=36_500)
_FILES = {
    "collections/kinds/_collection.yaml": "name: Kinds\n",
    "collections/kinds/graphql.yaml": 'type: graphql\nendpoint: "{{baseUrl}}"\nquery: "{ id }"\n',
    "collections/kinds/grpc.yaml": "type: grpc\ntarget: localhost:50051\nmethod: shop.v1.Orders/Get\n",
    "collections/kinds/websocket.yaml": "type: websocket\nurl: wss://shop.example/feed\nsend: [ping]\n",
    "collections/kinds/mqtt.yaml": "url: mqtt://localhost\nsubscribe: lamps/+/state\n",
    "collections/kinds/mcp.yaml": "type: mcp\nserver: shop\ntool: get_order\n",
    "collections/kinds/prompt.yaml": "type: llm\nprompt: Name one colour.\n",
    "collections/kinds/unwanted.yaml": "url: https://shop.example/old\n",
    "datasets/people.csv": "name,town\nAda,London\n",
    "tests/nightly.suite.yaml": "tests: [order-round-trip.yaml]\n",
    "scenarios/flaky.yaml": """
        faults: [{ kind: error, method: GET, path: /health, status: 503, count: 1 }]
        steps: [{ request: GET /health, expect: 503 }]
        verify: [{ type: spacing, method: GET, path: /health }]
    """,
}
_PAST: list[Call] = [
    ("run_collection", {"collection": "Shop"}),
    ("run_tests", {"paths": ["order-round-trip.yaml"]}),
    ("run_monitor", {"monitor": "Orders work"}),
    ("load_test", {"collection": "Shop", "request": "Health", "vus": 1, "iterations": 2}),
    ("mcp_auto_test", {"server": "Shop tools", "filter_tools": ["get_order"]}),
    ("run_evaluation", {"evaluation": "Support answers", "limit": 1}),
    ("review_result", {"run_id": "last", "result": "1", "rating": "bad"}),
    ("set_access_rule", {"spec": "Shop", "endpoint": "GET /orders", "deny": ["nobody"]}),
    ("delete_request", {"collection": "Kinds", "request": "unwanted", "confirm": True}),
    ("send_request", {"collection": "Shop", "request": "Health"}),
]
_LISTS = (
    *("list_collections", "list_environments", "list_tests", "list_presets", "list_datasets", "list_trash"),
    *(
        "list_evaluations",
        "list_providers",
        "list_runs",
        "history_list",
        "debugger_exchanges",
        "drift_events",
    ),
    "mock_tools",
)
_READS: list[Call] = [
    *((tool, {}) for tool in _LISTS),
    ("list_requests", {"collection": "Shop"}),
    ("get_request", {"collection": "Shop", "request": "Create order"}),
    ("get_request", {"collection": "Shop", "request": "Health"}),
    ("list_requests", {"collection": "Kinds"}),
    ("list_endpoints", {"spec": "Shop"}),
    ("read_dataset", {"path": "datasets/people.csv"}),
    ("monitor_results", {"monitor": "Orders work"}),
    ("read_response", {"history_id": "last"}),
    ("debugger_exchange", {"id": "last"}),
]


async def live_in(project: Project) -> None:
    project.write(_FILES)
    set_drift(project, warmupSamples=2, warmupHours=0)
    for tool, arguments in _PAST:
        await project.call(tool, **arguments)
        if tool == "mcp_auto_test":
            await project.run(accept_mcp_snapshot, server="Shop tools")

    capture(project, *orders(2))
    await project.run(freeze_baselines, upstream="shop.example")
    capture(project, recorded("/orders/3", order(3, total="ten")))
    await project.call("drift_events")


async def read(project: Project) -> list[dict[str, Any]]:
    await project.restart()
    runs = [("get_run", {"run_id": it["runId"]}) for it in (await project.call("list_runs"))["items"]]
    return [
        {"tool": tool, "arguments": arguments, "result": lasting(await project.call(tool, **arguments))}
        for tool, arguments in (*_READS, *runs)
    ]


async def make(root: Path) -> list[dict[str, Any]]:
    os.environ |= demo_workspace.SECRET_VARIABLES
    with demo_server.serving(port=0) as base_url, ModelServer() as models:
        models.set_up()
        Home().edit_settings(lambda old: old.replace(limits=_FOR_EVER))
        demo_workspace.prepare(root, base_url, _FOR_EVER)
        project = Project(root)
        try:
            await live_in(project)
            return await read(project)
        finally:
            await project.close()


def copy_compactly(database: Path, folder: Path) -> None:
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM INTO ?", [str(folder / database.name)])
    print(database.name, "has no rows in", [name for name, rows in rows_in(database).items() if not rows])


def assemble(root: Path, fixture: Path) -> None:
    shutil.copytree(root, fixture / "workspace", ignore=shutil.ignore_patterns(".sendoff"))
    shutil.copytree(root / ".sendoff/trash", fixture / LOCAL_STATE / "trash")
    for database in root.glob(".sendoff/*.sqlite"):
        copy_compactly(database, fixture / LOCAL_STATE)

    (fixture / "home").mkdir()
    shutil.copy(Home().settings_file, fixture / "home")
    name_workspace(Home().root / "models.db", "")
    copy_compactly(Home().root / "models.db", fixture / "home")


def faults_of(root: Path, fixture: Path) -> list[str]:
    patterns = (kind.stored_in for kind in KINDS if " " not in kind.stored_in)
    faults = [f"No file is at {pattern}." for pattern in patterns if not any(root.glob(pattern))]
    private = (
        str(root.parent),
        str(FIXTURES.parents[1]),
        sys.prefix,
        *demo_workspace.SECRET_VARIABLES.values(),
    )
    for file in (file for file in fixture.rglob("*") if file.is_file()):
        faults += [f"{file.name} holds {text}." for text in private if text.encode() in file.read_bytes()]
    return faults


def main() -> None:
    target = FIXTURES / f"format-{FORMAT}"
    if target.exists():
        sys.exit(f"{target} is there already. It stands for files that people have, so it never changes.")

    with scratch_user() as folder:
        root, fixture = folder / "workspace", folder / "fixture"
        readings = asyncio.run(make(root))
        assemble(root, fixture)
        lines = ",\n".join(map(json.dumps, readings))
        (fixture / READINGS).write_text(f"[\n{lines}\n]\n", encoding="utf-8", newline="\n")
        if faults := faults_of(root, fixture):
            sys.exit("\n".join(faults))
        shutil.copytree(fixture, target)
    print(f"Wrote {target}")


if __name__ == "__main__":
    main()

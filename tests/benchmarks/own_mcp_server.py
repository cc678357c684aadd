"""Run the whole auto test, with destructive tools, against Sendoff's own server. It must not break it.

    unshare --user --map-root-user --net sh -c 'ip link set lo up; python -m tests.benchmarks.own_mcp_server'

It starts from the tools' examples, or with --made-up from nothing. Other arguments name the tools to test.
Made-up arguments name hosts, so it refuses to run where there is any interface but loopback.
"""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sendoff.demo import server as demo_server
from sendoff.demo import workspace as demo_workspace
from sendoff.model.events import RequestStarted, RunEvent
from sendoff.model.settings import Limits
from sendoff.operations.areas.mcp_auto_testing import AutoTestReport, PersonsAutoTest, auto_test_as_person
from sendoff.operations.registry import all_operations
from tests.support import own_server
from tests.support.project import PERSON, Project

STATE = (".git", ".sendoff")


async def give_a_past(root: Path) -> None:
    """Runs, history and a commit, for the tools that look at those. The repository has no remote."""
    workspace = Project(root)
    await workspace.call("run_collection", collection="Shop")
    await workspace.call("run_tests")
    await workspace.close()
    for words in (
        "init -q",
        "config user.name Test",
        "config user.email test@example.invalid",
        "add .",
        "commit -qm First",
    ):
        subprocess.run(["git", *words.split()], cwd=root, check=True)


def restore(root: Path, pristine: Path) -> None:
    """Or once one tool had renamed the collection, all the rest would find nothing."""
    for path in (it for it in root.iterdir() if it.name not in STATE):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.copytree(pristine, root, dirs_exist_ok=True)


async def tested(folder: Path, base_url: str, tools: list[str], *, is_made_up: bool) -> AutoTestReport:
    tester, root = Project(folder / "tester"), folder / "workspace"
    tester.write({"mcp.json": own_server.prepare(folder, is_cut_off=False, base_url=base_url)})
    await give_a_past(root)
    shutil.copytree(root, folder / "pristine", ignore=shutil.ignore_patterns(*STATE))

    def before_each_tool(event: RunEvent) -> None:
        if isinstance(event, RequestStarted):
            restore(root, folder / "pristine")
            demo_workspace.prepare(root, base_url, Limits())  # which makes its environment the active one

    choices = PersonsAutoTest(
        server=own_server.NAME,
        dictionary={} if is_made_up else {it.name: it.example for it in all_operations() if it.is_tool},
        filter_tools=tools,
        enable_resiliency_tests=True,
        include_destructive=True,
        trust_scripts=True,
        timeout_ms=60_000,
    )
    try:
        return await tester.dispatcher.run(auto_test_as_person, choices, PERSON, before_each_tool)
    finally:
        await tester.close()


def main() -> int:
    tools = [it for it in sys.argv[1:] if it != "--made-up"]
    with tempfile.TemporaryDirectory() as folder, demo_server.serving(port=0) as base_url:
        os.environ.update(demo_workspace.SECRET_VARIABLES, SENDOFF_HOME=f"{folder}/home", HOME=folder)
        report = asyncio.run(tested(Path(folder), base_url, tools, is_made_up="--made-up" in sys.argv))

    called = [it for it in report.tools if it.calls]
    accepted = sum(it.valid_accepted > 0 for it in called)
    print(f"{report.calls:,} calls to {len(called)} tools, of which {accepted} accepted some.")
    print(f"Findings: {dict(Counter(it.kind for it in report.findings))}")
    for it in report.findings:
        print(f"  {it.kind} {it.tool}: {it.message} {(it.arguments or '')[:200]} {(it.answer or '')[:150]}")
    return 1 if any(it.kind in own_server.BREAKAGES for it in report.findings) else 0


if __name__ == "__main__":
    sys.exit(main() if [name for _, name in socket.if_nameindex()] == ["lo"] else __doc__)

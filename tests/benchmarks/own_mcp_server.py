"""Run the whole auto test, with destructive tools, against Sendoff's own server. It must not break it.

    unshare --user --map-root-user --net sh -c 'ip link set lo up; python -m tests.benchmarks.own_mcp_server'

Made-up arguments name hosts, so it refuses to run where there is any interface but loopback.
"""

import asyncio
import os
import socket
import sys
import tempfile
from collections import Counter
from pathlib import Path

from sendoff.demo import server as demo_server
from sendoff.operations.areas.mcp_auto_testing import auto_test_as_person
from sendoff.operations.registry import all_operations, all_tools
from tests.support import own_server
from tests.support.project import Project


def real_values() -> dict[str, dict[str, object]]:
    examples = {operation.name: operation.example for operation in all_operations()}
    return {tool.name: examples[tool.name] for tool in all_tools()}


async def main(folder: Path, only: list[str]) -> int:
    os.environ["SENDOFF_HOME"] = str(folder / "home")
    broken = 0
    for title, dictionary in (("made-up values", {}), ("the tools' examples", real_values())):
        scratch = Path(tempfile.mkdtemp(dir=folder))
        with demo_server.serving(port=0) as base_url:
            tester = Project(scratch / "tester")
            tester.write({"mcp.json": own_server.prepare(scratch, is_cut_off=False, base_url=base_url)})
            report = await tester.run(
                auto_test_as_person,
                server=own_server.NAME,
                dictionary=dictionary,
                filter_tools=only,
                enable_resiliency_tests=True,
                include_destructive=True,
                trust_scripts=True,
                timeout_ms=60_000,
            )
            await tester.close()

        accepted = sum(it.valid_accepted > 0 for it in report.tools)
        print(f"With {title}: {report.calls:,} calls to {len(report.tools)} tools; {accepted} accepted one.")
        print(f"  Findings: {dict(Counter(it.kind for it in report.findings))}")
        for it in report.findings:
            broken += it.kind in own_server.BREAKAGES
            print(
                f"  {it.kind} {it.tool}: {it.message} {(it.arguments or '')[:200]} {(it.answer or '')[:150]}"
            )
    return 1 if broken else 0


if __name__ == "__main__":
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(asyncio.run(main(Path(temporary), sys.argv[1:])))

"""Looks and edits across 5,000 requests in one collection. Run it with `python -m tests.benchmarks.edits`."""

import asyncio
import gc
import os
import tempfile
import time
from pathlib import Path

from sendoff.model.errors import SendoffError
from tests.benchmarks.large_workspace import RARE, SECRETS, write_files
from tests.support.project import AGENT, Project

SHOP = {"collection": "Shop"}
APPLY = {"apply": True, "confirm": True}
CALLS = [
    ("the first call, which parses every file", "unused_variables", {}),
    ("unused variables", "unused_variables", {}),
    ("a usage in each", "variable_usages", {"name": "baseUrl"}),
    ("variable flow", "variable_flow", SHOP),
    ("tidy", "collection_tidy", SHOP),
    ("security review", "security_review", SHOP),
    ("find in one file", "replace_in_collection", SHOP | {"find": RARE.title(), "replace": "Zagreb"}),
    ("find in all", "replace_in_collection", SHOP | {"find": "/v2/", "replace": "/v3/"}),
    ("replace in all", "replace_in_collection", SHOP | {"find": "/v2/", "replace": "/v3/"} | APPLY),
    ("the next call", "unused_variables", {}),
    ("rename in a tenth", "rename_variable", {"name": "orderId", "new_name": "orderNo", "confirm": True}),
    ("rename in all", "rename_variable", {"name": "baseUrl", "new_name": "apiUrl", "confirm": True}),
]


async def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SECRETS, SENDOFF_HOME=f"{folder}/home")
        write_files(Path(folder, "large"), is_one_collection=True)
        project = Project(Path(folder, "large"))
        await project.call("list_collections")
        for title, tool, arguments in CALLS:
            began, worked = time.perf_counter(), time.process_time()
            try:
                await project.call(tool, AGENT, **arguments)
            except SendoffError as refusal:
                print(refusal)
            waited, worked = time.perf_counter() - began, time.process_time() - worked
            print(f"{title:<42}{waited:6.2f} s, {worked:5.2f} s of CPU")
        await project.close()


if __name__ == "__main__":
    gc.set_threshold(50_000)  # as the `sendoff` command does
    asyncio.run(main())

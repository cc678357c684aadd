"""What the operations' examples expect of a workspace, beyond what the demo's has."""

import json
import os
import re
from typing import Any
from unittest.mock import patch

from sendoff.operations.definition import Operation
from tests.support.api import Api
from tests.support.capture import keep_some_traffic
from tests.support.drift import capture, recorded
from tests.support.git import keep_in_git
from tests.support.models import ModelServer
from tests.support.project import Project
from tests.support.sandboxes import UNTIL_THE_TEST_ENDS, till_on_a_thread

INVENTORY = {"openapi": "3.1.0", "info": {"title": "Inventory"}, "paths": {"/items": {"get": {}}}}


async def give_a_past(sample: Project, operation: Operation[Any, Any]) -> None:
    """An import, a deletion, and a run of the kind that its example looks at."""
    await sample.call("import_definition", text=json.dumps(INVENTORY))
    await sample.call("delete_request", collection="Shop", request="Get order", confirm=True)
    if operation.name in ("accept_mcp_snapshot", "write_mcp_reports"):
        await sample.call("mcp_auto_test", server="Shop tools", filter_tools="get_order")
    if operation.name in ("ai_apply_proposal", "ai_attempt_fix", "ai_undo_proposal"):
        await sample.call("flow_generate", collection="Shop")
    if operation.name == "ai_undo_proposal":
        await sample.call("ai_apply_proposal", id="last", confirm=True)
    if operation.name in ("open_load_test", "save_load_report"):
        await sample.call("load_test", collection="Shop", request="Health", iterations=1)
    if ".areas.evaluation" in operation.function.__module__:
        UNTIL_THE_TEST_ENDS.enter_context(ModelServer()).set_up()
        await sample.restart()
        await sample.call("run_evaluation", evaluation="Support answers", limit=1)
    if operation.name == "reproduce":
        health = await sample.call("send_request", collection="Shop", request="Health")
        capture(sample, recorded(health["request"]["url"], status=503))
    if any(word in operation.name for word in ("flow", "flaky", "test", "pass", "timeline")):
        await sample.call("run_tests", paths=["order-round-trip.yaml"])
    else:
        await sample.call("run_collection", collection="Shop", folder="Health")


def prepare_for(sample: Project, *operations: Operation[Any, Any]) -> None:
    """Those of git need a repository with a remote, a commit to push, and a change that is not committed."""
    if any(operation.name.endswith("_suite") for operation in operations):
        sample.write({"tests/nightly.suite.yaml": "tests: ."})
    if any("sandbox" in operation.input.model_fields for operation in operations):
        UNTIL_THE_TEST_ENDS.enter_context(till_on_a_thread(sample.root.parent / "sandbox"))
    if any(
        operation.name.startswith("debugger_") or "exchanges" in operation.name for operation in operations
    ):
        keep_some_traffic(sample)
    if any(re.search(r"areas\.(model|evaluation)", it.function.__module__) for it in operations):
        UNTIL_THE_TEST_ENDS.enter_context(ModelServer()).set_up()
    if any(operation.name == "export_traces" for operation in operations):
        collector = UNTIL_THE_TEST_ENDS.enter_context(Api())
        UNTIL_THE_TEST_ENDS.enter_context(patch.dict(os.environ, OTEL_EXPORTER_OTLP_ENDPOINT=collector.url))
    if any(operation.name.startswith("git_") for operation in operations):
        keep_in_git(sample)
        sample.write({"collections/shop/ready.yaml": "url: https://shop.example/ready\n"})

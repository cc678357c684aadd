"""What holds for every operation, present and future."""

import json

import jsonschema_rs
import pytest

from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.model.tool_names import BUILT_IN
from sendoff.operations.areas.arazzo import import_arazzo
from sendoff.operations.definition import CHANGES
from sendoff.operations.registry import all_operations, all_tools
from tests.support.examples import give_a_past, prepare_for
from tests.support.project import AGENT

TOOLS = {tool.name: tool for tool in all_tools()}
PERSON_ONLY = [operation for operation in all_operations() if not operation.is_tool]


def named(item):
    return item.name


def tracked(project):
    files = (file for file in project.root.rglob("*.*") if ".sendoff" not in file.parts)
    return {file: file.read_bytes() for file in files}


@pytest.mark.parametrize("operation", all_operations(), ids=named)
async def test_every_example_works_and_what_claims_to_read_changes_no_file(sample, tmp_path, operation):
    (tmp_path / "status.postman_collection.json").write_text('{"info": {"name": "Status"}, "item": []}')
    (tmp_path / "up.arazzo.yaml").write_text(import_arazzo.example["text"])
    await give_a_past(sample, operation)
    prepare_for(sample, operation)

    before, only_reads = tracked(sample), not operation.effects & CHANGES
    if only_reads or not operation.is_tool:
        result = await sample.run(operation, **operation.example)
        assert operation.is_tool or isinstance(result, operation.output)
    if only_reads:
        assert tracked(sample) == before
    if not operation.is_tool:
        return

    await sample.restart(as_server=True)
    result = await sample.call(operation.name, AGENT, **operation.example)
    tool = TOOLS[operation.name]
    jsonschema_rs.validate(tool.input_schema, operation.example)
    jsonschema_rs.validate(tool.output_schema or {"type": "object", "minProperties": 1}, result)


@pytest.mark.parametrize("operation", PERSON_ONLY, ids=named)
async def test_no_tool_call_reaches_what_is_for_a_person_only(project, operation):
    with pytest.raises(NotFoundError):
        await project.call(operation.name, **operation.example)
    with pytest.raises(NotFoundError):
        await project.call("call_tool", name=operation.name, arguments=operation.example)
    with pytest.raises(RefusedError, match="Only a person"):
        await project.run(operation, AGENT, **operation.example)


def test_secrets_and_permissions_are_for_a_person_only():
    guarded = {"list_secrets", "set_secret", "allow_secret", "remove_secret", "permit", "list_current_values"}
    guarded |= {"switch_capture", "capture_authority"}  # decrypting HTTPS

    assert guarded <= {operation.name for operation in PERSON_ONLY}


def test_starting_resetting_and_stopping_a_sandbox_are_for_a_person_only():
    guarded = {"sandbox_up", "mock_up", "sandbox_reset", "sandbox_down"}

    assert guarded <= {operation.name for operation in PERSON_ONLY}


def test_setting_models_up_is_for_a_person_only():
    guarded = {"add_provider", "remove_provider", "set_model_key", "change_model_choices"}

    assert guarded <= {operation.name for operation in PERSON_ONLY}


def test_decisions_about_drift_are_for_a_person_only():
    guarded = {"accept_drift", "dismiss_drift", "freeze_baselines", "reset_baselines", "set_warmup"}

    assert guarded <= {operation.name for operation in PERSON_ONLY}


def assert_plain(schema):
    assert not schema.keys() & {"$ref", "$defs", "anyOf", "oneOf", "allOf"}
    assert isinstance(schema["type"], str)
    if schema["type"] == "array":
        assert_plain(schema["items"])
    for child in schema.get("properties", {}).values():
        assert_plain(child)


@pytest.mark.parametrize("tool", TOOLS.values(), ids=named)
def test_every_tool_is_described_within_what_clients_accept(tool):
    assert len(tool.name) <= 40
    assert len(tool.description) <= 1000
    assert_plain(tool.input_schema)
    assert "$ref" not in json.dumps(tool.output_schema)
    for name, argument in tool.input_schema["properties"].items():
        assert name == name.lower()
        assert argument["description"]


@pytest.mark.parametrize(
    ("job", "tool"),
    [
        ("add an assertion", "set_request_checks"),
        ("what did I send earlier", "history_list"),
        ("undo a deletion", "restore_item"),
        ("switch to staging environment", "set_environment"),
        ("bring in my Postman export", "import_definition"),
        ('the "body" was truncated (help) OR NOT', "read_response"),
    ],
)
async def test_a_tool_is_found_by_its_job(project, job, tool):
    found = await project.call("search_tools", query=job, limit=3)

    assert tool in [match["name"] for match in found["items"]]


def test_the_list_of_names_that_no_workspace_may_take_is_that_of_the_tools():
    assert TOOLS.keys() == BUILT_IN


async def test_a_flow_is_not_written_with_the_name_of_a_built_in_tool(project):
    flow = "expose: {tool: sendRequest}\ntests: [{id: a, url: 'http://localhost/'}]\n"

    with pytest.raises(UsageError, match="built-in tool"):
        await project.call("write_test_file", AGENT, path="a.yaml", content=flow)

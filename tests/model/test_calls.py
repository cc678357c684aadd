from pathlib import Path

import pytest

from sendoff.model.calls.connection import Connection
from sendoff.model.calls.grpc import GrpcCall
from sendoff.model.documents import Example, Request
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.flows.edits import read_step
from sendoff.model.flows.files import Flow
from sendoff.model.flows.requests import folder_of, request_of, step_of, with_request
from sendoff.model.flows.steps import HttpStep
from sendoff.model.merge import merge
from sendoff.model.refs import Ref
from sendoff.model.settings import Limits
from sendoff.model.tree import Step
from sendoff.safety.names import CredentialNames
from sendoff.safety.placeholders import Placeholders
from sendoff.workspace.files import DocumentFiles

FILES = DocumentFiles(Path(), Limits())
CALLS = {
    "graphql": {"endpoint": "{{api}}/graphql", "query": "{ me { id } }", "variables": {"n": 1}},
    "grpc": {
        "target": "localhost:1",
        "method": "shop.Orders/Get",
        "metadata": {"a": "b"},
        "message": {"id": 1},
    },
    "websocket": {"url": "mqtt://localhost", "mode": "mqtt", "subscribe": ("a/#",), "wait": 50},
    "mcp": {"server": "files", "tool": "read", "arguments": {"path": "a"}},
}


def read(text: str) -> Request:
    return FILES.parse(text.encode(), "call.yaml", Request)


@pytest.mark.parametrize("kind", CALLS)
def test_a_saved_call_and_a_step_have_the_same_keys_and_need_no_type(kind):
    saved, step = Request.model_validate(CALLS[kind]), read_step(CALLS[kind])

    assert saved.protocol == step.kind == kind
    assert saved.as_written() == {"type": kind, **CALLS[kind]} == request_of(step).as_written()
    assert with_request(HttpStep.model_construct(), saved).as_written() == saved.as_written()


@pytest.mark.parametrize("kind", CALLS)
def test_a_call_keeps_its_protocol_inside_another_model(kind):
    example = Example(request=Request.model_validate(CALLS[kind]))

    assert Example.model_validate(example.model_dump(mode="json")) == example
    assert Example.model_validate(example.as_written()) == example


def test_saving_a_call_changes_only_what_was_edited():
    text = "# the orders service\ntarget: localhost:1\nmethod: shop.Orders/Get\n"

    edited = FILES.render(read(text).replace(url="localhost:2"), "call.yaml", text.encode())

    assert edited.decode() == text.replace(":1", ":2")


def test_a_request_can_be_saved_as_another_protocol_and_back():
    call = GrpcCall(name="Get", url="localhost:1", method="shop.Orders/Get")

    as_call = FILES.render(call, "call.yaml", b"name: Get\nurl: localhost:1\n")
    as_http = FILES.render(Request(name="Get", url="localhost:1"), "call.yaml", as_call)

    assert read(as_call.decode()) == call
    assert as_http == b"name: Get\nurl: localhost:1\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "type: grpc\ntarget: a:1\nmesage: {}\n",
            'call.yaml:3: Unknown key "mesage". Did you mean "message"?',
        ),
        ("type: grpc\ntarget: a:1\nbody: x\n", "a gRPC call takes no body"),
        ("type: soap\nurl: a\n", "its type should be http, graphql, grpc, websocket, mcp or llm"),
        ("server: a\ntool: b\nprompt: c\n", "takes one of tool, resource and prompt"),
    ],
)
def test_a_broken_call_says_what_is_wrong(text, said):
    with pytest.raises(BrokenFileError) as raised:
        read(text)

    assert said in f"{raised.value} {raised.value.problem.hint}"


def test_the_type_may_be_in_any_case_and_may_be_http():
    assert read("type: gRPC\ntarget: a:1\n").protocol == "grpc"
    assert read("type: HTTP\nurl: a\n") == Request(url="a")


def test_two_edits_of_a_call_merge():
    base = Request.model_validate(CALLS["grpc"])

    merged = merge(base, base.replace(url="localhost:2"), base.replace(message={"id": 2}))

    assert merged == (base.replace(url="localhost:2", message={"id": 2}), [])


def test_a_change_of_protocol_clashes_with_another_edit():
    base, mine = Request(url="a"), Connection(url="a")

    assert merge(base, mine, base) == (mine, [])
    assert merge(base, base, mine) == (mine, [])
    assert merge(base, mine, base.replace(url="b")).clashes


def test_a_step_lays_its_own_keys_over_a_saved_call_of_its_type():
    saved, file = Step(Request.model_validate(CALLS["grpc"])), folder_of(Flow(), "file")
    ref = Ref(kind="test", step="a")

    step = step_of(read_step({"type": "grpc", "request": "Get", "message": {"id": 2}}), file, ref, saved)

    assert step.request.own_keys() == {"method": "shop.Orders/Get", "message": {"id": 2}}
    with pytest.raises(UsageError, match="is not an MCP call"):
        step_of(read_step({"type": "mcp", "request": "Get"}), file, ref, saved)


@pytest.mark.parametrize("message", [{"password": "hunter2-hunter2"}, '{"password": "hunter2-hunter2"}'])
def test_a_credential_in_a_message_becomes_a_variable(message):
    call = Placeholders(CredentialNames()).request(GrpcCall(url="a:1", message=message))

    assert "{{password}}" in str(call.message)
    assert "hunter2" not in call.model_dump_json()


@pytest.mark.parametrize(
    ("base", "mine", "theirs"),
    [
        ({"send": ["a"]}, {"send": ["b"]}, {"send": ["c"]}),
        (
            {"messages": [{"text": "a"}]},
            {"messages": [{"text": "first"}, {"text": "a"}]},
            {"messages": [{"text": "a", "after": 1}]},
        ),
    ],
)
def test_two_edits_of_the_opening_messages_clash_and_are_not_blended(base, mine, theirs):
    base, mine, theirs = map(Connection.model_validate, (base, mine, theirs))

    merged = merge(base, mine, theirs)

    assert (merged.document, len(merged.clashes)) == (mine, 1)
    assert merge(base, base.replace(count=2), theirs) == (theirs.replace(count=2), [])


def test_keys_that_only_one_mode_takes_name_a_connection_whose_address_is_a_variable():
    assert Connection(url="{{broker}}", qos=1).label == "MQTT"
    assert Connection(url="{{feed}}", send=("a",)).label == "WS"


def test_a_mode_that_is_given_as_the_type_is_explained():
    with pytest.raises(ValueError, match="write mode: mqtt"):
        Request.model_validate({"type": "MQTT", "url": "mqtt://localhost"})

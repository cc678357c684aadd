import json
import sqlite3
from contextlib import closing

import pytest
from opentelemetry import trace
from opentelemetry.propagate import extract
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from sendoff.model.errors import SendoffError
from sendoff.tracing import exporting
from tests.support.api import Reply
from tests.support.collector import PROTOBUF, Receiver
from tests.support.process import sendoff
from tests.support.project import AGENT
from tests.support.secure import Hosts

SECRET = "s3cret-of-the-api"


@pytest.fixture
def receiver(start_api):
    return Receiver(start_api())


@pytest.fixture
async def shop(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", SECRET)
    api.on("/old", Reply(status=302, headers={"Location": "/new"}))
    project.write(
        {
            "environments/dev.yaml": {"name": "Dev", "variables": {"baseUrl": api.url}, "secrets": ["key"]},
            "collections/shop/_collection.yaml": {"name": "Shop", "settings": {"traceparent": True}},
            "collections/shop/a.yaml": {
                "name": "Moved",
                "url": "{{baseUrl}}/old?k={{key}}",
                "preRequestScript": "await pm.sendRequest(pm.variables.get('baseUrl') + '/aside')",
                "testScript": "pm.test('fine', () => {})",
            },
            "collections/shop/b.yaml": {
                "name": "Wrong",
                "url": "{{baseUrl}}/{{key}}",
                "assertions": [{"type": "status", "expected": 201}],
            },
        }
    )
    await project.restart(as_server=True)
    return project


async def test_a_run_reaches_a_receiver_as_one_tree_of_masked_spans(shop, receiver, monkeypatch):
    monkeypatch.setattr(exporting, "_SPANS_AT_A_TIME", 5)
    await shop.call("send_request", AGENT, request="Wrong", environment="Dev")
    await shop.call("run_collection", AGENT, collection="Shop", environment="Dev")

    exported = await shop.call("export_traces", AGENT, endpoint=receiver.url, kind="run")

    run = receiver.named("Shop")
    moved, wrong = receiver.under(run)
    hop = ["send", "wait", "download"]
    parts = [span.name for span in receiver.under(moved)]
    assert [name for name in parts if not name.startswith("GET")] == [
        "pre-request script",
        *hop,
        *hop,
        "test script",
    ]
    assert parts[1].startswith("GET")
    assert (exported["spans"], exported["traceIds"]) == (len(receiver.spans), [run.trace_id.hex()])
    assert {span.trace_id for span in receiver.spans} == {run.trace_id}
    assert (moved.status.code, wrong.status.code, run.status.code) == (0, 2, 2)
    assert "Check failed" in wrong.status.message
    assert {it.key: it.value for it in wrong.attributes}["http.response.status_code"].int_value == 200
    assert SECRET.encode() not in b"".join(seen.body for seen in receiver.api.received)
    for span in receiver.under(moved):
        assert moved.start_time_unix_nano <= span.start_time_unix_nano <= span.end_time_unix_nano
        assert span.end_time_unix_nano <= moved.end_time_unix_nano + 2000


async def test_traceparent_names_the_span_that_is_exported(shop, api, receiver):
    await shop.call("send_request", request="Wrong", environment="Dev")
    await shop.call("send_request", url=api.url)
    await shop.call("send_request", request="Wrong", environment="Dev", headers={"Traceparent": "mine"})
    await shop.call("export_traces", endpoint=receiver.url, kind="send")

    named, plain, typed = (seen.header("traceparent") for seen in api.received)
    heard = trace.get_current_span(extract({"traceparent": named})).get_span_context()
    sent = {(span.trace_id.hex(), span.span_id.hex()): span.name for span in receiver.spans}
    assert sent[f"{heard.trace_id:032x}", f"{heard.span_id:016x}"] == "GET Wrong"
    assert (plain, typed) == (None, "mine")


async def test_a_new_connection_has_its_own_spans_and_a_step_has_one_too(project):
    with Hosts() as hosts:
        ask = {"name": "Ask", "url": hosts.start().url, "settings": {"verifyTls": False}}
        project.write({"tests/flow.yaml": {"tests": [{"name": "Rest", "ms": 20}, ask]}})
        await project.call("run_tests")

    spans = {span["name"]: span for span in (await project.call("get_trace"))["spans"]}

    assert {"DNS", "TCP", "TLS", "wait"} <= spans.keys()
    assert spans["Rest"]["parentId"] == spans["GET Ask"]["parentId"]
    assert spans["Rest"]["durationMs"] >= 19


async def test_a_secret_goes_to_a_collector_only_once_a_person_allows_it(shop, receiver):
    await shop.call("send_request", request="Wrong", environment="Dev")

    with pytest.raises(SendoffError) as refused:
        await shop.call(
            "export_traces", AGENT, endpoint=receiver.url, headers={"K": "{{key}}"}, environment="Dev"
        )

    assert (refused.value.problem.code, receiver.spans) == ("secret_origin_refused", [])


async def test_the_processes_own_headers_go_only_to_its_own_collector(shop, receiver, start_api, monkeypatch):
    other = Receiver(start_api())
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"{receiver.url}/")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-team=a%20key, x-other=b")
    await shop.call("send_request", request="Wrong", environment="Dev")

    await shop.call("export_traces", AGENT)
    await shop.call("export_traces", AGENT, endpoint=other.url)

    assert [it.api.received[0].header("x-team") for it in (receiver, other)] == ["a key", None]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(status=401), "answered 401"),
        (Reply("<p>", headers={"Content-Type": "text/html"}), "a web page"),
    ],
)
async def test_what_is_no_collector_is_an_error(shop, receiver, reply, said):
    await shop.call("send_request", request="Wrong", environment="Dev")
    receiver.api.on("/v1/traces", reply)

    with pytest.raises(SendoffError, match=said):
        await shop.call("export_traces", endpoint=receiver.url)


async def test_spans_that_were_rejected_are_not_counted_as_sent(shop, receiver):
    await shop.call("send_request", request="Wrong", environment="Dev")
    answer = ExportTraceServiceResponse(partial_success={"rejected_spans": 2, "error_message": "Too old."})
    receiver.api.on("/v1/traces", Reply(answer.SerializeToString(), headers=PROTOBUF))

    exported = await shop.call("export_traces", endpoint=receiver.url)

    assert exported["spans"] == len(receiver.spans) - 2
    assert exported["warnings"] == ["The collector rejected 2 spans. Too old."]


def test_a_postman_file_is_traced_without_a_workspace(api, receiver, tmp_path):
    file = tmp_path / "shop.postman_collection.json"
    file.write_text(json.dumps({"info": {"name": "Shop"}, "item": [{"name": "Up", "request": api.url}]}))

    done = sendoff("run-collection", file, "--traceparent", "--otlp", receiver.url)
    failed = sendoff(
        "run-collection", file, "--otlp", f"{receiver.url}/v1/traces", "--block-private-networks"
    )

    assert done.code == 0
    assert api.received[0].header("traceparent").split("-")[2] == receiver.named("GET Up").span_id.hex()
    assert "The trace was not exported" in failed.err


async def test_the_terminal_shows_a_trace_as_a_tree(shop):
    await shop.call("run_collection", collection="Shop", environment="Dev")

    shown = sendoff("trace", "show", "-w", shop.root).out

    assert "\n  GET Moved " in shown
    assert "\n    test script " in shown
    assert "Check failed" in shown


async def test_sends_whose_run_is_no_longer_kept_still_make_a_trace(shop, receiver):
    await shop.call("run_collection", AGENT, collection="Shop", environment="Dev")
    with closing(sqlite3.connect(shop.root / ".sendoff/state.sqlite")) as connection, connection:
        connection.execute("DELETE FROM runs")

    exported = await shop.call("export_traces", AGENT, endpoint=receiver.url, kind="run")

    assert exported["spans"] > 0

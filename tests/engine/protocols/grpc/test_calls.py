import asyncio
import json
import subprocess
import sys

import pytest

from tests.engine.protocols.grpc.calling import ORDERS, by_tool, call
from tests.engine.protocols.realtime.talking import Watched
from tests.engine.sending import failure
from tests.support.process import sendoff

LARGEST = 2**63 - 1


@pytest.mark.parametrize("protos", [[], [ORDERS], [ORDERS, "protos/shop/v1/common.proto"]])
async def test_a_unary_call_keeps_large_numbers_and_bytes_exact(project, server, protos):
    message = {"id": LARGEST, "blob": "AP8=", "state": "PAID", "placed_at": "2020-01-02T03:04:05Z"}
    checks = [{"type": "grpc-status"}, {"type": "equals", "path": "$.id", "expected": str(LARGEST)}]

    made = await call(project, server.target, "shop.v1.Orders/Get", message, protos=protos, assertions=checks)

    assert (server.heard[0].id, server.heard[0].blob) == (LARGEST, b"\x00\xff")
    assert (made["status"], made["verdict"]) == (200, "CLEAN")
    assert (made["json"]["blob"], made["json"]["placedAt"]) == ("AP8=", "2020-01-02T03:04:05Z")


async def test_metadata_goes_both_ways_and_headers_of_http_do_no_harm(project, server):
    headers = {"X-Id": "7", "Trace-Bin": "AP8", "Connection": "close", "Content-Type": "a/b", "X-Who": "Zoë"}
    auth = {"type": "bearer", "token": "letmein"}

    made = (await by_tool(project, target=server.target, method="Get", metadata=headers, auth=auth))[
        "response"
    ]

    assert (server.metadata["x-id"], server.metadata["trace-bin"]) == ("7", b"\x00\xff")
    assert server.metadata["authorization"] == "Bearer letmein"
    assert made["code"] == "OK"
    assert made["metadata"] == [{"name": "served-by", "value": "shop"}]
    assert made["trailers"] == [{"name": "cost-bin", "value": "AP8="}]
    assert '"X-Who" was not sent' in made["warnings"][0]


async def test_an_error_has_its_http_status_its_details_and_a_check(project, server):
    checks = [{"type": "grpc-status", "expected": it} for it in ("not_found", [0, 5], "OK", "NOT_FUOND")]

    made = await call(project, server.target, "Get", {"note": "missing"}, assertions=checks)

    assert (made["status"], made["json"]["error"]["message"]) == (404, "No such order")
    known, unknown = made["json"]["error"]["details"]
    assert (known["reason"], unknown) == ("NO_ORDER", {"@type": "x/y.Z", "value": "YQ=="})
    assert [it["passed"] for it in made["checks"]] == [True, True, False, False]
    assert "NOT_FOUND" in made["checks"][3]["message"]
    assert (await call(project, server.target, "Get", {"note": "busy"}))["status"] == 503


@pytest.mark.parametrize("method", ["Get", "Watch"])
async def test_the_timeout_is_the_deadline(project, server, method):
    made = await call(
        project, server.target, method, {"id": 1, "note": "stay"}, protos=[ORDERS], settings={"timeout": 700}
    )

    assert (made["status"], made["json"]["error"]["status"]) == (504, "DEADLINE_EXCEEDED")


async def test_each_kind_of_stream_is_sent_and_heard_to_its_end(project, server):
    watched = await call(project, server.target, "Watch", {"id": 2, "note": "missing"})
    total = await call(project, server.target, "Total", [{"id": 2}, {"id": 3}], keepOpen=True)
    chat = await call(project, server.target, "Chat", '[{"id": {{n}}}, {"id": 5}]', vars={"n": "4"})

    assert (watched["status"], watched["json"]["count"], watched["json"]["error"]["code"]) == (404, 2, 5)
    assert total["json"]["id"] == "5"
    assert [it["data"]["id"] for it in chat["json"]["messages"]] == ["4", "5"]


async def test_a_stream_that_is_refused_at_once_keeps_the_servers_status(project, server):
    for _ in range(10):
        made = await call(project, server.target, "Total", [{"id": 1}] * 200, metadata={"locked": "1"})
        assert made["status"] == 401


async def test_a_flood_is_bounded_and_a_stream_that_is_left_has_no_status(project, server):
    made = await call(
        project,
        server.target,
        "Watch",
        {"blob": "AAAA" * 10_000},
        count=300,
        assertions=[{"type": "grpc-status"}],
    )

    assert (made["json"]["count"], made["json"]["dropped"] > 100) == (300, True)
    assert (made["status"], made["checks"][0]["passed"]) == (200, False)
    assert any("were not kept" in it["data"] for it in made["messages"])


async def test_a_dropped_connection_keeps_what_came(project, server):
    async def relay(reader, writer):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        wires.extend((writer, to_server))
        await asyncio.gather(pump(reader, to_server), pump(from_server, writer), return_exceptions=True)

    async def pump(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)

    wires = []
    async with await asyncio.start_server(relay, "127.0.0.1", 0) as between:
        target = f"127.0.0.1:{between.sockets[0].getsockname()[1]}"
        async with Watched(
            project, target, type="grpc", method="Watch", message={"id": 2, "note": "stay"}
        ) as it:
            await it.received(2)
            for wire in wires:
                wire.transport.abort()
            await asyncio.wait([it.ended])

    assert it.exchange.error.code == "connection_lost"
    assert json.loads(it.exchange.body)["count"] == 2


async def test_a_person_sends_more_and_then_ends_the_stream(project, server):
    async with Watched(
        project, server.target, type="grpc", method="Total", message={"id": 1}, keepOpen=True
    ) as it:
        await it.say(message='{"id": 2}')
        assert (await failure(it.say(message={"idd": 1}))).code == "invalid_message"
        await it.say(end=True)
        await asyncio.wait([it.ended])

    assert json.loads(it.exchange.body)["id"] == "3"


@pytest.mark.parametrize(
    ("method", "message", "said"),
    [
        ("shop.v1.Orders/Plaec", {}, "shop.v1.Orders/Place"),
        ("Get", {"parts": [{"ntoe": "a"}]}, '"note"'),
        ("Get", {"parts": [{"id": "seven"}]}, '"parts.id" is not a valid int64'),
        ("Get", {"id": LARGEST + 1}, '"id" is not a valid int64'),
        ("Get", {"blob": "not base64!"}, '"blob" is not a valid bytes'),
        ("Get", {"state": "LOST"}, "OPEN, PAID"),
        ("Get", {"card": "a", "voucher": "b"}, 'multiple "payer"'),
        ("Get", [{}], "takes one message"),
        ("Get", "{", "not valid JSON"),
        ("Get", "7", "has to be a JSON object"),
    ],
)
async def test_a_mistake_is_named_before_anything_is_sent(project, server, method, message, said):
    problem = await failure(by_tool(project, target=server.target, method=method, message=message))

    assert said in f"{problem.message} {problem.hint}"
    assert server.heard == []


async def test_the_listed_example_can_be_sent_as_it_is(project, server):
    listed = (await by_tool(project, target=server.target))["methods"]
    made = await by_tool(
        project, target=server.target, method=listed[0]["name"], message=listed[0]["example"]
    )

    assert listed == (await by_tool(project, protos=[ORDERS]))["methods"]
    assert [it["kind"] for it in listed[1:]] == ["unary", "server stream", "client stream", "bidirectional"]
    assert made["response"]["code"] == "OK"
    assert dict(server.heard[0].counts) == {"key": 0}


async def test_the_older_reflection_serves_too_and_none_is_said(project):
    from tests.support.grpc_server import Shop

    with Shop("v1alpha") as older, Shop(None) as silent:
        assert len((await by_tool(project, target=older.target))["methods"]) == 5
        assert "protos" in (await failure(by_tool(project, target=silent.target))).hint


async def test_steps_pass_values_on_over_one_connection(project, server):
    steps = [
        {"target": server.target, "method": "Place", "message": {"id": 7}, "extract": {"id": "$.id"}},
        {"target": server.target, "method": "Get", "message": {"id": "{{id}}"}},
    ]
    project.write(
        {"tests/orders.yaml": {"tests": [it | {"assertions": [{"type": "grpc-status"}]} for it in steps]}}
    )

    assert (await project.call("run_tests"))["verdict"] == "CLEAN"
    assert ([order.id for order in server.heard], len(server.peers)) == ([7, 7], 1)


def test_the_commands_work_outside_a_workspace(server, project, monkeypatch):
    (project.root / "workspace.json").unlink()
    monkeypatch.chdir(project.root)

    described = sendoff("grpc", "describe", "Watch", "--proto", ORDERS)
    heard = sendoff("grpc", "call", server.target, "Watch", "-n", 2)
    failed = sendoff("grpc", "call", server.target, "Get", "-", stdin='{"note": "missing"}')

    assert "returns (stream shop.v1.Order)" in described.out
    assert "map<string, uint64> counts = 6;" in described.out
    assert (heard.code, [json.loads(line)["id"] for line in heard.out.splitlines()]) == (0, ["0", "1"])
    assert (failed.code, json.loads(failed.out)["error"]["code"]) == (1, 5)


async def test_a_child_that_is_forked_after_a_call_is_unharmed_and_quiet(project, server):
    await call(project, server.target, "Get")

    child = subprocess.run(
        [sys.executable, "-c", "print(1)"], capture_output=True, check=True, preexec_fn=lambda: None
    )

    assert (child.stdout.strip(), child.stderr) == (b"1", b"")

"""A flow with an `expose` block, as a tool."""

import asyncio
import json
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
from mcp import Client
from mcp_types import ToolListChangedNotification

from sendoff.mcp_server.call import Patience
from sendoff.mcp_server.http import serving
from sendoff.mcp_server.server import Tools
from sendoff.model.caller import Caller
from sendoff.model.errors import RefusedError, UsageError
from sendoff.operations.areas.access import list_agent_calls
from sendoff.operations.listening import listening
from sendoff.operations.serving import current_token
from tests.operations.test_registry import assert_plain
from tests.support.agents import ERAS, http_client, local_client, sdk_client
from tests.support.api import Reply
from tests.support.desk import Overseer
from tests.support.flows import Flows
from tests.support.project import AGENT

BOOKING = """
    name: Book a seat
    expose:
      tool: book_seat
      description: Books a seat.
      inputs:
        - { name: seatId, description: Which seat }
        - { name: fare-class, default: economy }
    tests:
      - name: Book
        method: POST
        url: "{{baseUrl}}/seats"
        json: { seat: "{{seatId}}", fare: "{{fare-class}}" }
        extract: { bookingId: $.id, token: $.token, price: $.price }
        assertions: [{ type: status, expected: 201 }]
    output: { booking: "{{bookingId}}" }
"""


def exposing(tool, **more):
    return {"expose": {"tool": tool, **more}, "tests": [{"url": "{{baseUrl}}/ping"}]}


@pytest.fixture
def flows(project, api):
    made = Flows(project, api)
    made.write(booking=BOOKING)
    api.on("/seats", Reply('{"id": 7, "token": "issued-token-value", "price": 1.10}', 201))
    return made


def process_client(project, **choices):
    assert project.dispatcher.tools  # which writes the catalogue, and spares the server seconds of imports
    return sdk_client(project.root, **choices)


async def names_listed(client):
    return [tool.name for tool in (await client.list_tools()).tools]


@pytest.mark.parametrize("era", ERAS)
async def test_a_client_sees_the_inputs_as_arguments_and_gets_the_run_back(flows, era):
    async with local_client(flows.project, era=era) as client:
        (tool,) = (it for it in (await client.list_tools()).tools if it.name == "book_seat")
        result = await client.call_tool("book_seat", {"seatId": 12, "environment": "Local"})

    assert_plain(tool.input_schema)
    assert list(tool.input_schema["properties"])[:2] == ["seatId", "fare-class"]
    assert tool.input_schema["required"] == ["seatId"]
    assert tool.description.startswith("Books a seat.")
    assert flows.api.received[0].body == b'{"seat":"12","fare":"economy"}'

    data = result.structured_content
    assert not result.is_error
    assert (data["tool"], data["file"], data["environment"]) == ("book_seat", "booking.yaml", "Local")
    assert (data["verdict"], data["passed"], data["failed"], data["errors"]) == ("CLEAN", 1, 0, 0)
    assert [(step["name"], step["status"]) for step in data["steps"]] == [("Book", "passed")]
    assert data["extracted"] == {"bookingId": 7, "token": "***", "price": "1.10"}
    assert data["output"] == {"booking": 7}
    assert (await flows.project.call("get_run", run_id=data["runId"]))["verdict"] == "CLEAN"
    assert (await flows.project.run(list_agent_calls, query="book_seat")).items[0].outcome == "ok"


LOAN = """\
expose:
  tool: lend_book
  description: Lend a book to a member, and look the loan up.
  inputs: [{ name: member, description: Who borrows it }, { name: days, default: "14" }]
defaults:
  vars: { member: m-1, days: "14" }
tests:
  - id: lend
    method: POST
    url: "{{baseUrl}}/loans"
    json: { member: "{{member}}", days: "{{days}}" }
    extract: { loanId: $.id }
    assertions: [{ type: status, expected: 201 }]
  - dependsOn: lend
    url: "{{baseUrl}}/loans/{{loanId}}"
    assertions: [{ type: equals, path: $.member, expected: "{{member}}" }]
"""


async def test_a_real_clients_arguments_take_the_place_of_a_flows_own_values(project, api):
    staging = {"name": "Staging", "variables": {"baseUrl": api.url}}
    project.write({"tests/flows/loan.yaml": LOAN, "environments/staging.yaml": staging})
    api.on("/loans", Reply({"id": "l-3"}, 201))
    api.on("/loans/l-3", Reply({"member": "m-9"}))

    async with process_client(project) as client:
        assert "lend_book" in await names_listed(client)
        result = await client.call_tool("lend_book", {"member": "m-9", "environment": "Staging"})

    data = result.structured_content
    assert (data["file"], data["passed"], data["extracted"]) == ("flows/loan.yaml", 2, {"loanId": "l-3"})
    assert json.loads(api.received[0].body) == {"member": "m-9", "days": "14"}


async def test_a_failure_is_an_error_that_names_the_failed_check(flows):
    flows.answer("/seats", {"id": 7, "token": "issued-token-value", "price": 1}, status=409)

    async with local_client(flows.project) as client:
        result = await client.call_tool("book_seat", {"seatId": "1", "environment": "Local"})

    assert result.is_error
    assert result.structured_content["verdict"] == "FINDINGS"
    assert "409" in result.structured_content["steps"][0]["failedChecks"][0]


async def test_arguments_are_data_and_only_the_listed_ones_are_taken(flows, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_APIKEY", "a-secret-of-the-workspace")
    await flows.project.call("book_seat", AGENT, seat_id="{{apiKey}}", environment="Local")
    assert b'"seat":"{{apiKey}}"' in flows.api.received[0].body

    for given, complaint in (
        ({"seatId": "1", "baseUrl": "x"}, 'Unknown argument "baseUrl"'),
        ({"input_0": "1"}, 'Unknown argument "input_0"'),
        ({}, '"seatId" is missing'),
    ):
        with pytest.raises(UsageError, match=complaint):
            await flows.project.call("book_seat", AGENT, **given)
    assert len(flows.api.received) == 1


async def test_a_short_list_reaches_it_by_search_and_a_read_only_one_not_at_all(flows):
    arguments = {"name": "book_seat", "arguments": {"seatId": "1", "environment": "Local"}}
    async with local_client(flows.project, minimal=True) as client:
        assert "book_seat" not in await names_listed(client)
        found = await client.call_tool("search_tools", {"query": "book a seat"})
        assert found.structured_content["items"][0]["required"] == ["seatId"]
        assert (await client.call_tool("call_tool", arguments)).structured_content["passed"] == 1

    async with local_client(flows.project, read_only=True) as client:
        assert "book_seat" not in await names_listed(client)
        assert (await client.call_tool("call_tool", arguments)).structured_content["code"] == "read_only"


async def test_a_suite_has_its_own_environment_and_production_needs_both_yeses(flows):
    live = {"name": "Live", "production": True, "variables": {"baseUrl": flows.api.url}}
    inputs = [{"name": "seatId"}, {"name": "fare-class", "default": "first"}]
    suite = {"environment": "Live", "tests": ["booking.yaml"], "expose": {"tool": "smoke", "inputs": inputs}}
    flows.project.write({"environments/live.yaml": live, "tests/all.suite.yaml": suite})
    unlocked = Caller("agent", "agent", production_unlocked=True)

    with pytest.raises(RefusedError, match="may not use"):
        await flows.project.call("smoke", AGENT, seatId="1", allow_production=True)
    with pytest.raises(RefusedError, match="could change data"):
        await flows.project.call("smoke", unlocked, seatId="1")
    result = await flows.project.call("smoke", unlocked, seatId="1", allowProduction=True)

    assert (result["environment"], result["output"], len(flows.api.received)) == ("Live", {"booking": 7}, 1)


async def test_a_supervised_call_waits_for_a_card_and_a_long_one_returns_its_run(flows):
    person = Overseer(flows.project)
    tools = Tools(flows.project.dispatcher, AGENT, person.desk, Patience(for_run=0.2), minimal=False)

    async with Client(tools.server()) as client:
        result = await client.call_tool("book_seat", {"seatId": "1", "environment": "Local"})
        await tools.stop()

    assert (result.is_error, result.structured_content["state"]) == (False, "running")
    assert "get_run" in result.structured_content["hint"]
    assert [card.url for card in person.shown] == [f"{flows.api.url}/seats"]
    assert not flows.api.received


@pytest.mark.parametrize(
    ("block", "reason"),
    [
        (exposing("send_request"), "built-in"),
        (exposing("Send-Request"), "built-in"),
        (exposing("load_test"), "built-in"),
        (exposing("book_seat"), "tests/booking.yaml is exposed as"),
        (exposing("no spaces"), "cannot be the name of a tool"),
        (exposing("x" * 41), "cannot be the name of a tool"),
        (exposing("fine", inputs=[{"name": "environment"}]), "already"),
        (exposing("fine", inputs=[{"name": "a b"}]), "cannot be the name of an argument"),
        (exposing("fine", inputs=[{"name": "a"}, {"name": "a"}]), "twice"),
        (exposing("fine", nonsense=1), "Unknown key"),
    ],
)
async def test_a_flow_that_cannot_be_a_tool_is_listed_and_linted_with_the_reason(flows, block, reason):
    name = block["expose"]["tool"]
    former = flows.project.dispatcher.tools.get(name)
    flows.write(other=block)

    other = (await flows.project.call("list_flows"))["items"][1]
    lint = await flows.project.call("lint_tests", paths=["other.yaml"])

    assert (other["file"], other["offered"]) == ("other.yaml", False)
    assert reason in other["problem"]["message"]
    assert reason in lint["problems"][0]["message"]
    assert flows.project.dispatcher.tools.get(name) == (former if reason == "built-in" else None)


async def test_long_texts_are_cut_and_a_credential_is_no_default(flows):
    inputs = [{"name": "password", "default": "hunter2-hunter2"}]
    flows.write(other=exposing("wordy", description="word " * 400, inputs=inputs))

    tool = flows.project.dispatcher.tools["wordy"]

    assert len(tool.description) == 1000
    assert "hunter2" not in json.dumps([tool.input_schema, await flows.project.call("list_flows", AGENT)])


@asynccontextmanager
async def connected(project, transport, era):
    if transport == "stdio":
        async with process_client(project, era=era, hear=(heard := Heard())) as client:
            yield client, heard
        return
    tools = Tools(project.dispatcher, AGENT, Overseer(project).desk, minimal=False)  # as the app serves
    with listening(0) as held:
        async with serving(project.dispatcher, tools, held) as url:
            token = current_token(project.dispatcher)
            async with http_client(url, token, era=era, hear=(heard := Heard())) as client:
                yield client, heard


class Heard(asyncio.Queue):
    async def __call__(self, message):
        if isinstance(message, ToolListChangedNotification):
            self.put_nowait(message)


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("transport", ["stdio", "http"])
async def test_a_connected_client_is_told_of_a_new_tool(project, transport, era):
    async with connected(project, transport, era) as (client, heard), AsyncExitStack() as streams:
        assert client.server_capabilities.tools.list_changed
        assert "ping" not in await names_listed(client)
        if era != "legacy":
            await streams.enter_async_context(client.listen(tools_list_changed=True))

        project.write({"tests/ping.yaml": exposing("ping")})
        await heard.get()
        assert "ping" in await names_listed(client)


async def test_it_is_told_too_as_a_tool_changes_and_goes(project):
    project.write({"tests/ping.yaml": exposing("ping")})
    async with connected(project, "http", "legacy") as (client, heard):
        assert "ping" in await names_listed(client)

        await project.call("flow_expose", file="ping", tool="pong")
        await heard.get()
        assert {"ping", "pong"} & set(await names_listed(client)) == {"pong"}

        await project.call("flow_expose", file="ping", remove=True, confirm=True)
        await heard.get()
        assert "pong" not in await names_listed(client)


def test_listing_parses_no_test_file_until_one_is_exposed_and_never_imports_the_runner(flows):
    program = """if True:
        import sys
        from pathlib import Path
        from sendoff.operations.opening import open_workspace

        root, dispatcher = Path(sys.argv[1]), open_workspace(sys.argv[1])
        assert "book_seat" not in dispatcher.tools and "sendoff.model.flows.files" not in sys.modules
        (root / "booking.yaml").rename(root / "tests/booking.yaml")
        assert "book_seat" in dispatcher.tools and "sendoff.flows" not in sys.modules
    """
    flows.write(plain={"url": "{{baseUrl}}"})
    (flows.project.root / "tests/booking.yaml").rename(flows.project.root / "booking.yaml")
    assert flows.project.dispatcher.tools  # which writes the catalogue for the other process

    subprocess.run([sys.executable, "-c", program, flows.project.root], check=True, timeout=60)

"""Mocks, as the SDK's own client meets them."""

import asyncio
import os
import sys

import httpx
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from sendoff.model.errors import ConsentRequiredError, SendoffError
from sendoff.operations.areas.mcp_mocks import serve_mcp_mock
from tests.support.mcp_servers import everything_command, trust_servers
from tests.support.planted import TEXT, Planted, Tool, over_http
from tests.support.project import AGENT

FILE = "mocks/desk.mcp-mock.yaml"
DESK = """
    name: Desk
    tools:
      - name: find
        inputSchema:
          type: object
          properties: { id: { type: integer }, who: { type: object }, note: { type: string, default: none } }
          required: [id]
        responses:
          - { when: { id: 1, who: { role: admin } }, text: "{{who.role}} sees all", delay: 1ms }
          - { when: args.id < 0, error: "No {{id}}" }
          - { when: { id: 500 }, error: Broken, code: -32603 }
        json: { id: "{{id}}", note: "Note: {{note}}" }
      - name: count
        script: "state.n = (state.n ?? 0) + args.by; return { n: state.n };"
      - name: reach
        script: |
          const secret = "password";
          return pm.environment.get(secret);
      - name: sample
        outputSchema: { type: object, properties: { ok: { type: boolean } }, required: [ok] }
    resources:
      - { uri: "desk://items/{id}", json: { id: "{{id}}" } }
      - { uri: desk://items/all, text: Everything }
    prompts:
      - { name: ask, arguments: [{ name: topic, required: true }], text: "Explain {{topic}}" }
"""


async def served(project, text=DESK):
    project.write({FILE: text})
    return (await project.run(serve_mcp_mock, mock="desk")).url


def said(result):
    return result.is_error, result.content[0].text


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_mock_answers_as_its_file_says(project, mode):
    async with Client(await served(project), mode=mode) as client:
        call = client.call_tool
        assert (client.protocol_version == "2026-07-28") == (mode == "auto")
        assert said(await call("find", {"id": 1, "who": {"role": "admin", "age": 3}})) == (
            False,
            "admin sees all",
        )
        assert said(await call("find", {"id": -2})) == (True, "No -2")
        assert (await call("find", {"id": 7})).structured_content == {"id": 7, "note": "Note: none"}
        assert (await call("find", {"id": 7, "note": "{{id}}"})).structured_content["note"] == "Note: {{id}}"
        assert said(await call("find", {"id": "7"})) == (
            True,
            'Invalid arguments: id: the value is not of type "integer".',
        )
        assert [(await call("count", {"by": 2})).structured_content for _ in "12"] == [{"n": 2}, {"n": 4}]
        assert said(await call("reach"))[1].startswith(
            "The script failed at line 2: Error: A mock has no variables"
        )
        assert (await call("sample")).structured_content == {"ok": True}
        with pytest.raises(MCPError, match="Broken"):
            await call("find", {"id": 500})
        with pytest.raises(MCPError, match='Did you mean "find"'):
            await call("fnd")

        assert (await client.read_resource("desk://items/4")).contents[0].text == '{"id":"4"}'
        assert (await client.read_resource("desk://items/all")).contents[0].text == "Everything"
        assert (await client.get_prompt("ask", {"topic": "tea"})).messages[0].content.text == "Explain tea"
        with pytest.raises(MCPError, match="needs the arguments topic"):
            await client.get_prompt("ask")


async def test_over_stdio_it_needs_no_workspace_and_tells_of_edits(tmp_path):
    file, news = tmp_path / "a.mcp-mock.yaml", asyncio.Queue()
    file.write_text("tools: [{name: one}]")
    words = ["-m", "sendoff", "mcp", "mock", "serve", str(file)]
    command = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))

    async with Client(command, mode="legacy", message_handler=news.put) as client:
        assert said(await client.call_tool("one")) == (False, "one was called.")
        file.write_text("tools: [{name: two, txt: a}]")
        with pytest.raises(MCPError, match='Did you mean "text"'):
            await client.call_tool("one")
        file.write_text("tools: [{name: two, text: b}]")
        assert (await news.get()).method == "notifications/tools/list_changed"
        assert said(await client.call_tool("two")) == (False, "b")


async def test_over_http_it_refuses_other_hosts_and_origins_and_can_be_stopped(project):
    url = await served(project)
    async with httpx.AsyncClient() as client:
        for header, status in (({"Host": "other.test"}, 421), ({"Origin": "http://other.test"}, 403)):
            assert (await client.post(url, json={}, headers=header)).status_code == status
        assert (await project.run(serve_mcp_mock, mock="desk", is_served=False)).url is None
        with pytest.raises(httpx.TransportError):
            await client.post(url, json={})


@pytest.mark.parametrize(
    ("tool", "message", "hint"),
    [
        ("respones: []", ':4: Unknown key "tools.0.respones"', '"responses"'),
        ("responses: [{when: {idd: 1}}]", ':4: a has no argument "idd"', '"id"'),
        ('text: "{{idd}}"', "{{idd}} is not an argument", '"id"'),
        ("responses: [{text: a}, {text: b}]", ":4: This response takes every call", "when"),
        ("responses: [{text: a, json: 1}]", "text and json", ""),
        ("outputSchema: {type: objekt}", ":4: The outputSchema is not a valid JSON Schema: type: ", ""),
        ("content: [{type: image}]", "content blocks", "mimeType"),
    ],
)
async def test_a_mistake_is_named_with_its_line(project, tool, message, hint):
    text = f"tools:\n  - name: a\n    inputSchema: {{type: object, properties: {{id: {{}}}}}}\n    {tool}\n"
    with pytest.raises(SendoffError):
        await project.call("save_mcp_mock", name="desk", content=text)
    assert not (project.root / FILE).exists()

    project.write({FILE: text})
    [listed] = (await project.call("mock_tools"))["mocks"]
    assert message in listed["problem"]["message"]
    assert hint in listed["problem"]["hint"]


async def test_a_recording_has_the_answers_and_no_secret_and_calls_nothing_unasked(project):
    read_only = {"annotations": {"readOnlyHint": True}}
    with over_http(Planted(is_faulty=False)) as real:
        real.token = "planted-bearer-token"
        leak = '{"password": "planted-password", "seen": "planted-bearer-token", "form": "{{x}}"}'
        real.tools = {name: real.tools[name] for name in ("get_order", "weather", "wipe")}
        real.tools["whoami"] = Tool({"apiKey": TEXT}, [], lambda _: leak, read_only)
        dictionary = {"get_order": {"id": [41, 5]}, "weather": {}, "whoami": {"apiKey": "planted-key"}}
        asked = {"server": real.url, "name": "desk", "bearer_token": real.token, "dictionary": dictionary}
        recorded = await project.call("record_mcp_mock", AGENT, **asked)
        with pytest.raises(ConsentRequiredError):
            await project.call("record_mcp_mock", AGENT, **asked, overwrite=True)

    assert "wipe" in recorded["notes"][0]
    assert "wipe" not in dict(real.calls)
    assert "planted-" not in project.read(FILE)
    async with Client((await project.run(serve_mcp_mock, mock="desk")).url) as client:
        assert said(await client.call_tool("get_order", {"id": 41})) == (False, "done")
        assert said(await client.call_tool("get_order", {"id": 5})) == (True, "Invalid order 5.")
        assert (await client.call_tool("weather", {"city": "x"})).structured_content == {"degrees": 21}
        assert '"form": "{{x}}"' in said(await client.call_tool("whoami"))[1]


async def test_the_reference_server_can_be_recorded(project):
    await trust_servers(project, everything=everything_command())
    briefly = {"trigger-long-running-operation": {"duration": 0.01, "steps": 1}}
    recorded = await project.call("record_mcp_mock", server="everything", dictionary=briefly)

    assert not [note for note in recorded["notes"] if "left out" in note]
    async with Client((await project.run(serve_mcp_mock, mock="everything-mock")).url) as client:
        assert "image" in [it.type for it in (await client.call_tool("get-tiny-image")).content]
        prompt = await client.get_prompt("args-prompt", {"city": "Oslo", "state": "Viken"})
        assert "Oslo, Viken" in prompt.messages[0].content.text
        first = (await client.list_resources()).resources[0]
        assert (await client.read_resource(first.uri)).contents[0].text

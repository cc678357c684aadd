"""The client against other people's servers: the TypeScript reference server, and the Python SDK's."""

import asyncio
import json
import socket
from contextlib import ExitStack, aclosing
from typing import Annotated

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer
from pydantic import Field

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.model.calls.mcp import McpCall
from sendoff.model.tree import Step
from tests.support.mcp_servers import everything_at, everything_command, trust_servers
from tests.support.project import PERSON


@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
async def test_the_reference_server_gives_tools_resources_prompts_and_progress(project, transport):
    with ExitStack() as running:
        if transport == "stdio":
            entry = everything_command()
        elif transport == "http":
            entry = {"url": running.enter_context(everything_at("streamableHttp")) + "/mcp"}
        else:  # with no type, so that it has to be found out
            entry = {"url": running.enter_context(everything_at("sse")) + "/sse"}
        await trust_servers(project, everything=entry)

        async with aclosing(Pipeline(project.dispatcher.session, PERSON, SendOptions())) as pipeline:
            offers, total, document, prompt, slow = [
                (await pipeline.send(Step(McpCall(server="everything", **keys)))).exchange
                for keys in (
                    {},
                    {"tool": "get-sum", "arguments": {"a": 2, "b": 40}},
                    {"resource": "demo://resource/dynamic/text/7"},
                    {"prompt": "args-prompt", "arguments": {"city": 7}},
                    {"tool": "trigger-long-running-operation", "arguments": {"duration": 0.02, "steps": 2}},
                )
            ]

    listed = json.loads(offers.body)
    assert listed["server"]["name"] == "mcp-servers/everything"
    assert all(listed[key] for key in ("tools", "resources", "resourceTemplates", "prompts"))
    assert {header.name: header.value for header in offers.headers}["mcp-transport"] == transport
    assert json.loads(total.body) == {"content": [{"type": "text", "text": "The sum of 2 and 40 is 42."}]}
    assert "Resource 7" in json.loads(document.body)["contents"][0]["text"]
    assert "weather in 7" in prompt.body
    assert "notifications/progress" in [message.topic for message in slow.messages]
    assert "initialize" not in [message.topic for message in total.messages]


async def test_the_python_sdks_server_is_spoken_to_in_either_era(project):
    served = MCPServer("Regions")

    @served.tool()
    def where(region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})]) -> str:
        return f"In {region}"

    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}/mcp"
        server = uvicorn.Server(uvicorn.Config(served.streamable_http_app(), log_config=None))
        serving = asyncio.create_task(server.serve([listening]))
        await trust_servers(project, old={"url": url}, new={"url": url, "protocolVersion": "2026-07-28"})
        try:
            for name, version in (("old", "2025-11-25"), ("new", "2026-07-28")):
                offers = await project.call("mcp_server_tools", server=name)
                answer = await project.call(
                    "mcp_call_tool", server=name, tool="where", arguments={"region": "Skåne"}
                )

                assert (offers["serverName"], offers["protocolVersion"]) == ("Regions", version)
                assert answer["result"]["content"][0]["text"] == "In Skåne"
        finally:
            server.should_exit = True
            await serving

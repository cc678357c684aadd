"""A server whose agents wait for cards, as the app's does: its time limits, and how it stops."""

import asyncio
import json
import socket
from contextlib import AsyncExitStack, aclosing

import pytest
from mcp import Client

from sendoff.mcp_server.call import Patience
from sendoff.mcp_server.hosting import host
from sendoff.mcp_server.http import serving
from sendoff.mcp_server.server import Tools
from sendoff.model.approval import Decision
from sendoff.operations.areas.access import change_agent_choices, list_agent_calls
from sendoff.operations.listening import listening
from sendoff.operations.serving import current_token
from sendoff.operations.watching import Change, changes
from tests.support.agents import ERAS, free_port, http_client
from tests.support.desk import Overseer
from tests.support.project import AGENT


def tools_of(project, person, **patience):
    return Tools(project.dispatcher, AGENT, person.desk, Patience(**patience), minimal=False)


def problem_in(result):
    return json.loads(result.content[0].text)


async def until(look):
    while not look():
        await asyncio.sleep(0.01)


async def test_a_card_waits_no_longer_than_its_call_can_but_one_of_a_run_does(project, api):
    project.write({"collections/c/a.yaml": {"url": api.url}})
    person = Overseer(project)

    async with Client(tools_of(project, person, for_cards=0, for_run=0.05).server()) as client:
        sent = await client.call_tool("send_request", {"url": api.url})
        await client.call_tool("run_collection", {"collection": "c"})
        await until(lambda: len(person.cards) == 2)

    assert problem_in(sent)["code"] == "no_answer"
    assert (await project.run(list_agent_calls, query="send_request")).items[0].decision == "no answer"
    assert person.cards[1].patience(45) == 45


@pytest.mark.parametrize("era", ERAS)
async def test_a_server_that_stops_ends_its_runs_and_tells_the_agents_that_wait(project, api, era):
    arrived = api.stall("/slow")
    project.write({"collections/c/a.yaml": {"url": f"{api.url}/slow"}})
    person = Overseer(project)

    async with AsyncExitStack() as clients:
        stop, url = asyncio.Event(), asyncio.Future()

        async def serve():
            with listening(0) as held:
                async with serving(project.dispatcher, tools_of(project, person, for_run=0), held) as served:
                    url.set_result(served)
                    await stop.wait()

        server = asyncio.create_task(serve())
        address = await url, current_token(project.dispatcher)
        client = await clients.enter_async_context(http_client(*address, era=era))
        await client.call_tool("run_collection", {"collection": "c"})
        await until(lambda: person.cards)
        person.desk.answer(person.cards[0].id, Decision.ALLOWED_RUN)
        waiting = asyncio.create_task(client.call_tool("send_request", {"url": api.url}))
        await until(lambda: arrived.is_set() and len(person.cards) == 2)

        stop.set()
        await server
        assert problem_in(await waiting)["code"] == "server_stopped"

    assert (await project.call("get_run", run_id="last"))["state"] == "cancelled"


async def test_the_port_stays_taken_while_the_server_starts_anew_and_is_free_after_a_move(project):
    port, states = free_port(), []
    await project.run(change_agent_choices, serves=True, port=port)
    hosting = asyncio.create_task(host(project.dispatcher, Overseer(project).desk, states.append))
    await until(lambda: states)

    await project.run(change_agent_choices, read_only=True)
    while len(states) < 2:
        with pytest.raises(OSError, match="bind"):
            socket.create_server(("127.0.0.1", port))
        await asyncio.sleep(0.01)

    await project.run(change_agent_choices, port=free_port())
    await until(lambda: len(states) == 3)
    socket.create_server(("127.0.0.1", port)).close()
    hosting.cancel()
    await asyncio.wait([hosting])


async def test_the_window_hears_of_what_an_agents_run_sends_after_its_call_has_returned(project, api):
    project.write({"collections/c/a.yaml": {"url": api.url}})
    person = Overseer(project)
    await project.call("run_collection", person.agent(patience=0), collection="c")
    await until(lambda: person.cards)
    await project.call("list_collections", person.agent())  # so that the run's call is not the newest

    async with aclosing(changes(project.dispatcher)) as heard:
        await anext(heard)
        person.desk.answer(person.cards[0].id, Decision.ALLOWED)
        async with asyncio.timeout(30):
            while Change.LOCAL_STATE not in await anext(heard):
                pass

    assert (await project.call("history_list"))["total"] == 1

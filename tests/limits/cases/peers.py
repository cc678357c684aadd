"""Limits on what a server, a model or a person on the other side can cost."""

import threading

import zstandard
from websockets.asyncio.server import serve

from sendoff.model.settings import MEGABYTE
from sendoff.operations.areas.load_tests import run_load_test
from sendoff.operations.areas.models import ask_in_terminal
from tests.engine.sending import send
from tests.limits.trials import bounds, refuses
from tests.support.api import Reply
from tests.support.desk import Overseer
from tests.support.evaluations import write_capitals
from tests.support.mcp_servers import peer_command, trust_servers
from tests.support.models import Garbles, ModelServer, Says
from tests.support.project import AGENT


class _Never(threading.Event):
    """The server would go on after a minute."""

    def wait(self, timeout=None):
        return super().wait()


def answer_with_zeros(trial, size):
    frame = zstandard.compress(bytes(min(size, MEGABYTE)))
    trial.api.on("/", Reply(frame * -(-size // MEGABYTE), headers={"Content-Encoding": "zstd"}))


async def hear(trial, count, size):
    async def talk(connection):
        for _ in range(count):
            await connection.send("x" * size)

    server = await trial.until_the_end.enter_async_context(serve(talk, "127.0.0.1", 0))
    url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    return await trial.project.call("realtime_exchange", url=url, wait_ms=30_000)


async def kept_of_flood(trial, count, size):
    await hear(trial, count, size)
    history = trial.project.dispatcher.session.workspace.history
    messages = history.exchange(history.entry("last").history_id).messages
    return [message for message in messages if message.direction == "received"]


def set_up_models(trial):
    models = trial.until_the_end.enter_context(ModelServer())
    models.set_up()
    return models


@refuses("responseBytes", MEGABYTE)
async def bomb(trial):
    answer_with_zeros(trial, trial.most * 4)
    await send(trial.project, trial.api.url)


@bounds("responseMemoryBytes", 1000)
async def large_response(trial):
    """At the default it is twice the cap on memory."""
    answer_with_zeros(trial, size := trial.most * 255)
    assert (await send(trial.project, trial.api.url))["bodyBytes"] == size


@refuses("redirects", 2)
async def loop_of_redirects(trial):
    trial.api.on("/", Reply(status=302, headers={"Location": "/"}))
    await send(trial.project, trial.api.url)


@refuses("messageBytes", 1000)
async def long_message(trial):
    return await hear(trial, 1, trial.most + 1)


@bounds("loggedMessages", 10)
async def many_messages(trial):
    assert trial.most / 2 < len(await kept_of_flood(trial, trial.most * 3, 1)) <= trial.most


@bounds("loggedMessageBytes", 100_000)
async def large_messages(trial):
    assert 8 <= len(await kept_of_flood(trial, 50, trial.most // 10)) <= 11


@refuses("mcpPages", 3)
async def endless_pages(trial):
    await trust_servers(trial.project, peer=peer_command("loops"))
    await trial.project.call("mcp_server_tools", server="peer")


@refuses("mcpToolCalls", 2)
async def tool_with_many_arguments(trial):
    text = {"type": "string", "minLength": 1, "maxLength": 9}
    arguments = {f"a{number}": text for number in range(trial.most // 4 + 1)}
    tool = {"name": "wide", "inputSchema": {"type": "object", "properties": arguments}, "text": "Done"}
    trial.project.write({"mocks/wide.mcp-mock.yaml": {"name": "Wide", "tools": [tool]}})
    return await trial.project.call(
        "mcp_auto_test",
        server="Wide",
        enable_resiliency_tests=True,
        include_destructive=True,
        response_format="detailed",
    )


@refuses("modelSeconds", 0.05)
async def silent_model(trial):
    set_up_models(trial).will(Says("One word", pause=(never := _Never())))
    trial.until_the_end.callback(never.set)
    return await trial.project.run(ask_in_terminal, prompt="Hello")


@refuses("modelAnswerBytes", 1000)
async def long_answer(trial):
    set_up_models(trial).will(Garbles(("data: " + "x" * trial.most) * 2))
    return await trial.project.call("ask_model", prompt="Hello")


@refuses("evaluationResults", 2)
async def many_cases(trial):
    set_up_models(trial)
    write_capitals(trial.project, {f"Land {number}": "Town" for number in range(trial.most + 1)})
    await trial.project.call("run_evaluation", evaluation="Capitals")


@refuses("approvalSeconds", 0.01)
async def unanswered_card(trial):
    await trial.project.call("send_request", Overseer(trial.project).agent(), url=trial.api.url)


@refuses("loadUsers", 2)
async def many_users(trial):
    await trial.project.call("load_test", url=trial.api.url, vus=trial.most + 1)


@refuses("agentLoadUsers", 2)
async def many_users_of_an_agent(trial):
    await trial.project.call("load_test", AGENT, url=trial.api.url, vus=trial.most + 1, duration=1)


@refuses("agentLoadSeconds", 2)
async def long_test_of_an_agent(trial):
    await trial.project.call("load_test", AGENT, url=trial.api.url, vus=1, duration=trial.most + 1)


@bounds("loadGraceSeconds", 0)
async def request_that_outlasts_the_test(trial):
    trial.api.stall("/")
    request = {"url": trial.api.url, "settings": {"timeout": 0}}
    result = await trial.project.run(
        run_load_test, setup={"request": request, "shape": {"vus": 1, "duration": 1}}
    )
    assert [(error.kind, error.count) for error in result.errors] == [("unfinished", 1)]

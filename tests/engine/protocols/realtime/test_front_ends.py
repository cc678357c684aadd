"""A connection as a tool, a test step, a part of a run, and a command."""

import signal
import subprocess

from tests.engine.sending import failure
from tests.support.process import COMMAND, sendoff
from tests.support.project import AGENT


def save_feed(project, url):
    feed = {
        "name": "Feed",
        "url": url,
        "send": "hello",
        "savedMessages": [{"name": "Ping", "json": {"op": "ping"}}],
        "count": 1,
        "wait": "2m",
        "assertions": [{"type": "exists", "path": "$.messages[0]"}],
    }
    project.write({"collections/shop/feed.yaml": feed})


def received(result):
    return [message["data"] for message in result["messages"] if message["direction"] == "received"]


async def test_the_tool_starts_from_a_saved_connection_and_bounds_its_wait(project, servers):
    save_feed(project, servers.ws)
    as_saved = await project.call("realtime_exchange", AGENT, request="Feed")
    picked = await project.call("realtime_exchange", AGENT, request="Feed", savedMessages=["ping"])
    unknown = await failure(project.call("realtime_exchange", AGENT, request="Feed", saved_messages="Pong"))
    too_long = await failure(project.call("realtime_exchange", AGENT, request="Feed", wait_ms=60_000))

    assert (received(as_saved), as_saved["verdict"]) == (["hello"], "CLEAN")
    assert "at most 30,000 ms" in as_saved["warnings"][0]
    assert received(picked) == ['{"op":"ping"}']
    assert "Ping" in unknown.hint
    assert too_long.code == "invalid_arguments"


async def test_the_tool_emits_json_as_json_and_shows_a_refusal(project, servers):
    send = [{"a": 1}, '{"b": 2}', "c"]
    emitted = await project.call(
        "realtime_exchange", AGENT, url=servers.http, mode="socketio", send=send, count=3, waitMs=30_000
    )
    refused = await project.call("realtime_exchange", AGENT, url=f"{servers.ws}/private")

    assert received(emitted) == ['{"a":1}', '{"b":2}', '"c"']
    assert (refused["isConnected"], refused["status"], refused["body"]) == (False, 401, "Log in first.")


async def test_steps_of_every_mode_hand_values_on(project, servers, mosquitto, cluster):
    save_feed(project, servers.ws)
    until_one = {"count": 1, "wait": "60s", "extract": {"word": "$.messages[0].data"}}
    steps = [
        {"request": "shop / Feed", "send": ["a"], **until_one},
        {"url": servers.http, "mode": "socketio", "send": "{{word}}b", **until_one},
        {"url": mosquitto.url, "subscribe": "open/s", "topic": "open/s", "send": "{{word}}c", **until_one},
        {"url": cluster.url, "subscribe": "steps", "topic": "steps", "send": "{{word}}d", **until_one},
        {
            "type": "websocket",
            "url": f"{servers.http}/events/echoes",
            "method": "PUT",
            "body": "{{word}}",
            "assertions": [{"type": "equals", "path": "$.messages[0].data.body", "expected": "abcd"}],
        },
    ]
    project.write({"tests/relay.yaml": {"tests": steps}})

    assert (await project.call("run_tests"))["verdict"] == "CLEAN"


async def test_a_run_checks_a_saved_connection(project, servers):
    save_feed(project, servers.ws)
    run = await project.call("run_collection", collection="shop")

    assert (run["verdict"], run["totals"]["checks"]) == ("CLEAN", 1)


def test_the_command_sends_flags_and_then_lines_and_pipes_only_what_came(servers):
    done = sendoff("connect", servers.ws, "-s", "one", "-n", 3, "--wait", "60s", stdin="\ufefftwo\r\n\nthree")

    assert (done.code, done.out) == (0, "one\ntwo\nthree\n")
    assert "→ two" in done.err


def test_the_command_gives_an_envelope_with_what_came_before_a_drop(servers):
    done = sendoff("connect", f"{servers.ws}/drops", "--json")

    assert (done.code, done.data["error"]["code"], received(done.data)) == (3, "connection_lost", ["first"])


def test_the_command_prints_as_it_goes_and_checks_at_ctrl_c(project, servers):
    save_feed(project, servers.ws)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "connect", "Feed", "-w", project.root], text=True, **pipes) as process:
        assert process.stdout.readline() == "hello\n"
        process.send_signal(signal.SIGINT)

        assert process.wait(60) == 0
        assert "$.messages[0]" in process.stderr.read()


async def test_send_request_bounds_a_saved_wait_too(project, servers):
    save_feed(project, servers.ws)

    sent = await project.call("send_request", AGENT, request="Feed")

    assert '"wait":30000' in sent["request"]["body"]
    assert "at most 30,000 ms" in sent["warnings"][0]


async def test_a_test_saved_from_history_does_not_pass_on_silence(project, servers):
    sent = await project.call("realtime_exchange", url=servers.ws, send="a", count=1, wait_ms=30_000)

    saved = await project.call("save_test", ref=f"history:{sent['historyId']}")

    assert "$.messages[0]" in project.read(saved["path"])

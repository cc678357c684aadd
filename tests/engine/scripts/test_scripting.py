"""What Newman's version of the API lacks, errors, and limits."""

import asyncio
import json

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.running import run_collection
from sendoff.operations.areas.variables import list_current_values
from tests.support.api import Reply


def logs(exchange):
    assert not exchange.script_errors
    return [line.text for line in exchange.script_logs]


@pytest.mark.parametrize(
    ("script", "logged"),
    [
        ('console.log((await pm.sendRequest(pm.request.url + "/a")).json().target)', "/a"),
        ("await new Promise((wake) => setTimeout(wake, 1)); console.log(tp === pm); return; x()", "true"),
        (
            'await pm.vault.set("k", "v"); console.log(await pm.vault.get("k"), await pm.vault.get("no"))',
            "{{k}} undefined",
        ),
        ('console.log(pm.require("npm:lodash@4.17.21").sum([1, 2]))', "3"),
        (
            'console.log(new URL("http://a/b?c=1").searchParams.get("c"), `${new URLSearchParams({ a: "b c" })}`)',
            "1 a=b+c",
        ),
        (
            'console.log(new TextDecoder().decode(new TextEncoder().encode("é")), crypto.randomUUID().length)',
            "é 36",
        ),
        (
            "const a = {}; a.a = a; console.warn(1, [2], null, a, new TypeError('x'))",
            "1 [2] null { a: [Circular] } TypeError: x",
        ),
        ('console.log("a\\0b\\ud800")', "a\0b\ufffd"),
        ("try { await pm.sendRequest('ftp://a') } catch (error) { console.log(error.code) }", "invalid_url"),
        (
            "console.log([typeof process, typeof std, typeof os, typeof fetch, typeof ask] + '')",
            ",".join(["undefined"] * 5),
        ),
    ],
)
async def test_the_modern_api(send, script, logged):
    assert logs(await send(script)) == [logged]


async def test_an_async_test_is_waited_for_and_one_that_never_ends_is_no_pass(send):
    failed = await send('pm.test("a", async () => { await null; pm.expect(1).to.equal(2); })')
    unfinished = await send('pm.test("a", (done) => {})')

    assert (failed.verdict, failed.checks[0].message) == ("FINDINGS", "expected 1 to equal 2")
    assert (unfinished.verdict, unfinished.exit_code) == ("UNVERIFIABLE", 3)


async def test_a_visualization_escapes_its_data(send):
    exchange = await send('pm.visualizer.set("<b>{{name}}</b>", { name: "<i>" })')

    assert exchange.visualization.html == "<b>&lt;i&gt;</b>"


@pytest.mark.parametrize(
    ("script", "message", "excerpt"),
    [
        (
            "const a = 1;\n  missing();",
            "at line 2: ReferenceError: missing is not defined",
            "2 |   missing();\n      ^",
        ),
        ("let a = ;", "at line 1: SyntaxError", "1 | let a = ;\n            ^"),
        ("if (true) {", "at line 1: SyntaxError", "1 | if (true) {\n               ^"),
        ("setTimeout(() => {\nlate() }, 1)", "at line 2: ReferenceError", "2 | late() }, 1)\n    ^"),
        ("require('fs')", "Cannot find module 'fs'", "1 | require('fs')"),
        ("throw 'text'", "failed: text", ""),
        ("await new Promise(() => {})", "can never happen", ""),
    ],
)
async def test_an_error_names_the_script_and_the_line(send, script, message, excerpt):
    exchange = await send(script)

    (error,) = exchange.script_errors
    assert exchange.verdict == "ERROR"
    assert error.message.startswith('The test script of "Ping" failed')
    assert message in error.message
    assert error.hint.startswith(excerpt)


async def test_a_failed_pre_request_script_stops_the_send_and_says_where(send, api):
    with pytest.raises(SendoffError, match="at line 1: ReferenceError"):
        await send(before="missing()")

    assert not api.received


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("for (;;) try { for (;;); } catch {}", "scriptSeconds"),
        ("const again = () => Promise.resolve().then(again); again()", "scriptSeconds"),
        ("/(a+)+$/.test('a'.repeat(99) + 'b')", "scriptSeconds"),
        ("setInterval(() => {}, 50)", "scriptWaitSeconds"),
        ("const all = []; for (;;) all.push(new Array(1e5).fill(1))", "scriptBytes"),
    ],
)
async def test_a_runaway_script_fails_its_request_and_the_run_goes_on(project, api, home, script, limit):
    chosen = {"scriptSeconds": 0.5, "scriptWaitSeconds": 0} if "Seconds" in limit else {"scriptBytes": 2**25}
    (home / "settings.yaml").write_text(json.dumps({"limits": chosen}))
    project.write(
        {
            "collections/c/a.yaml": {"url": api.url, "preRequestScript": script},
            "collections/c/b.yaml": {"url": api.url, "testScript": "pm.test('fine')"},
        }
    )

    run = await project.run(run_collection, collection="c")

    assert [result.outcome for result in run.results] == ["error", "passed"]
    assert limit in run.results[0].script_errors[0].message
    assert (run.totals.script_errors, len(api.received)) == (1, 1)


async def test_cancelling_ends_a_script_that_is_waiting(send, api):
    arrived = api.stall("/slow")
    sending = asyncio.create_task(send(f"await pm.sendRequest('{api.url}/slow')"))
    assert await asyncio.to_thread(arrived.wait, 30)

    sending.cancel()

    with pytest.raises(asyncio.CancelledError):
        await sending
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_a_script_cannot_choose_a_file(send, api):
    script = f"await pm.sendRequest({{ url: '{api.url}', body: {{ mode: 'file', file: {{ src: 'workspace.json' }} }} }})"

    assert "cannot choose a file" in (await send(script)).script_errors[0].message


async def test_what_a_script_sets_lasts_with_its_type_and_scope_and_changes_no_file(project, send, api):
    await send(
        """
        pm.environment.set("ids", [1, 2]); pm.globals.set("where", "global"); pm.variables.set("brief", 1);
        pm.collectionVariables.set("where", "collection"); pm.environment.set("path", "/{{where}}");
        """
    )
    await project.restart()

    script = 'console.log(pm.environment.get("ids"), pm.globals.get("where"), pm.variables.has("brief"))'
    assert logs(await send(script, url=api.url + "{{path}}")) == ["[1,2] global false"]
    assert api.received[-1].path == "/collection"
    assert (await project.run(list_current_values)).values["{globals} where"] == "global"


async def test_a_large_or_binary_body_arrives_whole(send, api):
    api.on("/large", Reply({"text": "é😀" * 800_000}))
    api.on("/binary", Reply(bytes(range(256))))

    large = await send("console.log(pm.response.json().text.length)", url=f"{api.url}/large")
    binary = await send("console.log(pm.response.stream.toString('hex'))", url=f"{api.url}/binary")

    assert logs(large) + logs(binary) == ["2400000", bytes(range(256)).hex()]


async def test_what_a_script_leaves_alone_is_sent_as_typed(send, api):
    await send(
        before="pm.request.headers.add({ key: 'X-Added', value: 1 })",
        method="POST",
        url=f"{api.url}/a%2Fb?x=1+2&y",
        body='{"n":  1.10}',
    )

    (seen,) = api.received
    assert (seen.target, seen.body, seen.header("X-Added")) == ("/a%2Fb?x=1+2&y", b'{"n":  1.10}', "1")


@pytest.mark.parametrize(
    "script",
    [
        "async function check() { throw new Error('lost') }\ncheck()",
        "[1].forEach(async () => { await new Promise((wake) => setTimeout(wake)); throw new Error('lost') })",
        "pm.sendRequest(`${pm.request.url}`).then(() => { throw new Error('lost') })",
        "pm.sendRequest(`${pm.request.url}`, async () => { throw new Error('lost') })",
    ],
)
async def test_a_rejection_that_nothing_catches_is_an_error_of_its_script(send, script):
    exchange = await send(test=script, before="pm.test('first')")

    (problem,) = exchange.script_errors
    assert problem.message == 'The test script of "Ping" failed at line 1: Error: lost'
    assert exchange.outcome == "error"


async def test_a_rejection_may_be_caught_late(send):
    script = """
        const early = Promise.reject(new Error("caught"));
        await new Promise((wake) => setTimeout(wake));
        await early.catch((error) => console.log(error.message, typeof onRejected));
    """

    assert logs(await send(test=script)) == ["caught undefined"]

"""Plant secrets, have a server repeat them everywhere, call every tool, and search all that comes out.

The calls derive from the registry, so a new tool is covered as soon as it has an example.
"""

import base64
import html
import json
import shutil
from functools import partial
from urllib.parse import quote, quote_plus

import pytest

from sendoff.demo import graphql, mcp
from sendoff.formats.exporting import FORMATS
from sendoff.operations.areas.exporting import save_export, save_har
from sendoff.operations.areas.secrets import permit, set_secret
from sendoff.operations.registry import all_operations
from tests.support import REPOSITORY
from tests.support.agents import Wire
from tests.support.api import Reply, echo
from tests.support.examples import INVENTORY, prepare_for
from tests.support.process import sendoff
from tests.support.project import AGENT

# Each begins with a word that no escaping changes, and most go on with characters that it does.
SECRETS = {
    "keyring": 'Kq7vault/+"é <x>Zr4k',
    "variable": "Wm2supplied&=/?Hj8v",
    "process": "Tb5process+\\Yc3p",
    "issued": "Nf9issued-Ds6i",
    "cookie": "Gx1cookie-Lu0c",
}
TYPED = "Pe8typed-Vo2t"
"""A credential that the agent itself types. It must not be kept either."""

TELLING_ALL = """
const all = { said: responseBody, values: pm.variables.toObject(), sent: pm.request, jar: pm.cookies };
console.log(all, pm.response.headers);
pm.globals.set("kept", responseBody);
pm.visualizer.set("{{said}}", all);
pm.test(responseBody, () => pm.expect(all).to.equal(1));
throw new Error(responseBody);
"""

SAMPLE = REPOSITORY / "src/sendoff/demo/sample"
PLACES = ("body", "headers", "redirect", "loop", "elsewhere", "error", "broken")


def encodings(secret):
    raw = secret.encode()
    in_base64 = [base64.b64encode(b"ab"[:offset] + raw).decode() for offset in range(3)]
    escaped = [quote(secret, safe=""), quote_plus(secret), json.dumps(secret), html.escape(secret)]
    return [
        secret,
        *escaped,
        json.dumps(json.dumps(secret)),
        *in_base64,
        base64.urlsafe_b64encode(raw).decode(),
    ]


def traces(secret):
    """Short parts that are certain to be in the secret's text or its base64, however that was escaped."""
    middles = [base64.b64encode(secret.encode()[offset : offset + 6]).decode() for offset in range(3)]
    return [part.lower() for part in (secret[:7], *middles)]


@pytest.fixture
def tattler(start_api):
    """A server that knows every secret, and says so at every chance."""
    api, other = start_api(), start_api()
    said = [text for secret in SECRETS.values() for text in encodings(secret)]
    in_url = "&".join(f"p{index}={quote(secret)}" for index, secret in enumerate(SECRETS.values()))
    in_headers = [(f"X-Said-{index}", text) for index, text in enumerate(said)]
    cookie = {"Set-Cookie": f"visit={SECRETS['cookie']}; Path=/"}

    api.on("/login", Reply({"accessToken": SECRETS["issued"]}, headers=cookie))
    api.on(
        "/body", lambda seen: Reply({"status": "up", "said": said, "saw": echo(seen).body, said[0]: "key"})
    )
    api.on("/headers", Reply("", headers=in_headers))
    api.on("/redirect", Reply(status=302, headers={"Location": f"/body?{in_url}"}))
    api.on("/loop", Reply(status=307, headers={"Location": f"/loop?{in_url}"}))
    api.on("/elsewhere", Reply(status=307, headers={"Location": f"{other.url}/?{in_url}"}))
    api.on("/error", Reply(f"<h1>Bad credentials: {' '.join(said)}</h1>", status=500))
    api.on("/broken", Reply(" ".join(said), headers={"Content-Encoding": "gzip"}))
    events = "".join(f"data: {text}\n\n" for text in said)
    api.on("/prices", Reply(events, headers={"Content-Type": "text/event-stream"}))
    api.on("/graphql", partial(as_the_demo_and_more, graphql.answer, said))
    api.on("/mcp", partial(as_the_demo_and_more, mcp.answer, said))
    for path in ("/health", "/orders"):
        api.on(path, api.routes["/body"])
    return api


def as_the_demo_and_more(answer, said, seen):
    """Each description, text and error that it gives also holds the secrets."""

    def telling(value):
        if isinstance(value, list):
            return list(map(telling, value))
        if not isinstance(value, dict):
            return value
        told = {key: " ".join(said) for key in value.keys() & {"description", "text", "message", "sku"}}
        return {
            key: told[key] if key in told and isinstance(it, str) else telling(it)
            for key, it in value.items()
        }

    reply = answer(json.loads(seen.body or "{}"))
    return Reply(telling(reply.body) or "", status=reply.status)


def carrying_secrets(name, path):
    return {
        "name": name,
        "method": "POST",
        "url": "{{baseUrl}}" + path + "?a={{fromKeyring}}&b={{fromVariable}}",
        "headers": {"X-One": "{{$env.PLANTED}}", "X-Two": "{{session}}"},
        "auth": {"type": "basic", "username": "{{fromVariable}}", "password": "{{fromKeyring}}"},
        "json": {"note": "{{fromKeyring}} {{fromVariable}}"},
        "extract": {"first": "$.said[0]", "header": "header:X-Said-1", "part": "regex:(Kq7\\w*)"},
        "testScript": TELLING_ALL,
        "assertions": [
            {"type": "equals", "expected": "something else"},
            {"type": "equals", "path": "$.status", "expected": "{{fromKeyring}}"},
            {"type": "header", "path": "X-Said-0", "expected": "something else"},
            {"type": "json-schema", "expected": {"properties": {"said": {"items": {"type": "number"}}}}},
        ],
    }


@pytest.fixture
async def planted(project, tattler, monkeypatch):
    """A workspace with the names that the examples use."""
    monkeypatch.setenv("SENDOFF_SECRET_FROMVARIABLE", SECRETS["variable"])
    monkeypatch.setenv("PLANTED", SECRETS["process"])
    login = {"order": "a0", "url": "{{baseUrl}}/login", "extract": {"session": "$.accessToken"}}
    names = {"Health": "/health", "Create order": "/body"} | {place: f"/{place}" for place in PLACES}
    project.write(
        {
            "environments/local.yaml": {"name": "Local", "variables": {"baseUrl": tattler.url}},
            "collections/shop/_collection.yaml": {"name": "Shop", "spec": "specs/shop.yaml"},
            "specs/shop.yaml": (SAMPLE / "specs/shop.yaml").read_text(),
            "collections/shop/login.yaml": login,
            "collections/shop/Health.examples.yaml": {"examples": [{"name": "Up"}]},
            "collections/shop/Orders/list.yaml": carrying_secrets("List orders", "/body"),
            "tests/telling.yaml": {
                "expose": {"tool": "telling"},
                "tests": [{"request": "Shop / login"}, carrying_secrets("Tell", "/body")],
                "output": {"said": "{{first}}", "own": "{{fromKeyring}}", "issued": "{{session}}"},
            },
            "tests/order-round-trip.yaml": {
                "tests": [
                    {"id": "log-in", "request": "Shop / login"},
                    {"id": "create", **carrying_secrets("Create an order", "/body")},
                    {"id": "read", "dependsOn": "create", **carrying_secrets("Read it back", "/headers")},
                    {"id": "up", "url": "{{baseUrl}}/health?a={{fromKeyring}}"},
                    {"id": "cancel", "finally": True, **carrying_secrets("Cancel order", "/body")},
                ]
            },
            "monitors/orders-work.yaml": {
                "name": "Orders work",
                "every": "5m",
                "testFile": "telling.yaml",
                "environment": "Local",
                "alert": {"webhook": "{{baseUrl}}/body?a={{fromKeyring}}"},
            },
            "evaluations/support-answers.yaml": {
                "name": "Support answers",
                "cases": [{"id": "one"}],
                "request": "Shop / body",
                "evaluators": [
                    {"type": "similarity", "path": "$.said", "expected": "{{fromKeyring}}"},
                    {"type": "groundedness", "context": "{{fromVariable}}"},
                    {"type": "llm-judge", "path": "$.said", "criteria": "{{fromKeyring}}"},
                ],
            },
            "presets/smoke-test.yaml": {"name": "Smoke test", "collection": "Shop"},
            **{f"collections/shop/{name}.yaml": carrying_secrets(name, path) for name, path in names.items()},
        }
    )
    shutil.copy(SAMPLE / "mcp.json", project.root)
    for name in ("mocks", "protos"):
        shutil.copytree(SAMPLE / name, project.root / name)
    await project.call("import_definition", text=json.dumps(INVENTORY))
    await project.call("set_environment", environment="Local")
    await project.run(set_secret, name="fromKeyring", value=SECRETS["keyring"])
    await project.run(permit, variables=["PLANTED"])
    await project.close()
    return project


def assert_no_trace(output, *folders):
    files = [file for folder in folders for file in folder.rglob("*") if file.is_file()]
    assert any(file.suffix == ".sqlite" for file in files)

    texts = {"the output": output} | {str(file): file.read_bytes().decode("latin-1") for file in files}
    for where, text in texts.items():
        text = text.lower()
        for trace in (trace for secret in (*SECRETS.values(), TYPED) for trace in traces(secret)):
            position = text.find(trace)
            assert position < 0, f"in {where}: {text[max(position - 200, 0) : position + 100]}"


def assert_all_were_sent(tattler):
    sent = " ".join(f"{seen.target} {seen.headers}" for seen in tattler.received)
    assert [name for name, secret in SECRETS.items() if secret[:7] not in sent] == []


def test_an_agent_that_calls_every_tool_sees_no_secret(planted, tattler, home):
    tools = [operation for operation in all_operations() if operation.is_tool]
    failed = {tool.name: "" for tool in tools}
    prepare_for(planted, *tools)

    with Wire(planted.root) as wire:
        wire.shake_hands()
        wire.call("send_request", request="login")
        for place in PLACES:
            wire.call("send_request", request=place, response_format="detailed")
            wire.call("read_response", history_id="last", length=20_000)
            wire.call("get_request", collection="Shop", request=place)
            assert "contents" in wire.request("resources/read", uri="sendoff://response/last")
            wire.call("import_definition", url="{{baseUrl}}/" + place + "?a={{fromKeyring}}")
        assert "output" in wire.call("telling", response_format="detailed")["structuredContent"]
        for resource in wire.request("resources/list")["resources"]:
            assert "contents" in wire.request("resources/read", uri=resource["uri"])
        for url in ("{{fromKeyring}}", "http://127.0.0.1:{{fromVariable}}", "{{baseUrl}}/\n{{fromKeyring}}"):
            assert wire.call("send_request", url=url)["isError"]
        assert wire.call("send_request", url="{{baseUrl}}", headers={"{{fromKeyring}}": "a"})["isError"]
        wire.call("save_request", collection="Shop", url="{{baseUrl}}", headers={"X-Api-Key": TYPED})

        wire.call("run_monitor", monitor="Orders work")
        wire.call("run_evaluation", evaluation="Support answers", response_format="detailed")
        assert "answer" in wire.call("eval_matrix", result="1")["structuredContent"]["result"]["case"]

        originals = [
            shutil.copytree(planted.root / name, planted.root / "original" / name)
            for name in ("collections", "monitors", "tests")
        ]
        for number, tool in enumerate(tools * 2):  # the second time round, each sees what the others left
            for original in originals if number < len(tools) else ():  # some examples change what others name
                (planted.root / original.name).rename(planted.root / f"left-{number}-{original.name}")
                shutil.copytree(original, planted.root / original.name)
            answer = wire.call(tool.name, **tool.example)
            if not answer["isError"]:
                failed.pop(tool.name, None)
            elif tool.name in failed:
                failed[tool.name] = answer["content"][0]["text"][:300]
        wire.hang_up()
        output = wire.transcript + wire.stderr

    assert failed == {}
    assert_all_were_sent(tattler)
    assert_no_trace(output, planted.root, home)


def test_the_terminal_shows_no_secret(planted, tattler, home):
    kinds = ("junit", "json", "markdown", "html")
    reports = [f"--reporter-{kind}-export={planted.root / kind}.txt" for kind in kinds]
    reports.append(f"--reporters=cli,{','.join(kinds)}")
    commands = [
        ["run-collection", "Shop", "--trust-scripts", "--verbose", *reports],
        ["run-collection", "Shop", "--json"],
        ["send", "headers", "-i"],
        ["send", "error"],
        ["history", "--show", "last"],
        ["history", "-n", "500"],
        ["value", "list"],
        ["secret", "list"],
        ["doctor"],
    ]
    results = [sendoff(*command, "-w", planted.root, SENDOFF_DEBUG="1") for command in commands]

    assert [done.code for done in results] == [1, 1, 1, 1, 0, 0, 0, 0, 0]
    assert_all_were_sent(tattler)
    assert_no_trace("".join(done.out + done.err for done in results), planted.root, home)


def pasted_everywhere():
    """Files into which somebody has pasted every secret that is known, and typed one that is not."""
    known = [SECRETS[name] for name in ("keyring", "variable", "issued")]
    said = " ".join(text for secret in known for text in encodings(secret))
    shared = {
        "headers": {"X-Said": said, "X-Api-Key": TYPED},
        "auth": {"type": "basic", "username": said, "password": TYPED},
        "testScript": f"// {said} {TYPED}",
    }
    request = shared | {
        "name": f"Pasted {known[0]}",
        "url": f"https://ann:{TYPED}@shop.example/{quote(known[0])}?token={TYPED}",
        "description": f"{said} {TYPED}",
        "json": {"password": TYPED, known[1]: said},
        "vars": {"note": said, "secret": TYPED},
        "assertions": [{"type": "equals", "expected": f"{said} {TYPED}"}],
    }
    example = {"name": said, "headers": {"Set-Cookie": f"a={TYPED}"}, "body": said, "request": request}
    return {
        "environments/pasted.yaml": {"name": "Pasted", "variables": {"note": said, "apiKey": TYPED}},
        "collections/shop/Pasted/_folder.yaml": shared | {"docs": said, "variables": {"note": said}},
        "collections/shop/Pasted/one.yaml": request,
        "collections/shop/Pasted/one.examples.yaml": {"examples": [example]},
    }


async def test_no_export_holds_a_secret(planted, tattler, home, tmp_path):
    await planted.call("run_collection", collection="Shop")
    planted.write(pasted_everywhere())
    await planted.restart()
    out, shown = tmp_path / "out", []

    for known in FORMATS:
        wanted = {"collection": "Shop", "environments": ["Local", "Pasted"], "format": known.name}
        shown.append(await planted.run(save_export, **wanted, output=str(out / known.name)))
        shown.append(await planted.call("export_collection", AGENT, **wanted))
    shown.append(await planted.run(save_har, run_id="last", output=str(out)))

    assert len(list(out.iterdir())) == len(FORMATS) + 1
    assert_all_were_sent(tattler)
    assert_no_trace(
        str(shown),
        out,
        shutil.copytree(
            planted.root / ".sendoff", tmp_path / "local", ignore=shutil.ignore_patterns("index.json")
        ),
    )

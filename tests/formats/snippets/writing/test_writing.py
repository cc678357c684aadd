"""Written code, run by its real program, sends what Sendoff sends."""

import pytest

from sendoff.formats.snippets.writing import WRITERS
from tests.formats.snippets.programs import essence, run
from tests.support.project import AGENT

AWKWARD = 'it\'s "q" $(touch ran) `touch ran` $HOME \\n !x %s \u2019;é'
PLAIN_SECRET, AWKWARD_SECRET = "plain-secret-1", 'p"a\\s &s/é#word'

REQUESTS = {
    "text": {
        "method": "PURGE",
        "url": "{{baseUrl}}/a b/:id?list[]=1",
        "pathParams": {"id": "x/y"},
        "params": {"q": "a&b é"},
        "headers": {"X-Odd": 'it\'s "q" $(touch ran) `a`'},
        "cookies": {"sid": "{{key}}"},
        "body": f"@{AWKWARD}\r\n\t\x1b[0m",
    },
    "json": {
        "method": "POST",
        "url": "{{baseUrl}}/login?api_key={{key}}",
        "auth": {"type": "basic", "username": "ann", "password": "{{pass}}"},
        "json": {"password": "{{inJson}}", "note": AWKWARD, "mixed": 'a"{{key}}'},
    },
    "form": {
        "method": "PUT",
        "url": "{{baseUrl}}/form",
        "body": {"type": "form", "fields": {"a b": AWKWARD.replace("!", ""), "client_secret": "{{key}}"}},
    },
    "multipart": {
        "method": "POST",
        "url": "{{baseUrl}}/upload",
        "auth": {"type": "apikey", "name": "X-Pin", "value": "{{key}}"},
        "body": {
            "type": "multipart",
            "parts": [{"name": "a", "value": "@note.txt;type=x"}, {"name": "up", "file": "it's, a.txt"}],
        },
    },
    "file": {"method": "POST", "url": "{{baseUrl}}/file", "body": {"type": "file", "path": "it's, a.txt"}},
}


@pytest.fixture
def shop(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", PLAIN_SECRET)
    monkeypatch.setenv("SENDOFF_SECRET_PASS", AWKWARD_SECRET)
    collection = {"variables": {"baseUrl": api.url}, "auth": {"type": "bearer", "token": "{{key}}"}}
    project.write({f"collections/shop/{name}.yaml": request for name, request in REQUESTS.items()})
    project.write({"collections/shop/_collection.yaml": collection, "it's, a.txt": b"one\r\ntwo\n"})
    return project


@pytest.mark.parametrize("name", REQUESTS)
@pytest.mark.parametrize("language", WRITERS)
async def test_the_code_sends_what_sendoff_sends(shop, api, monkeypatch, language, name):
    monkeypatch.setenv("SENDOFF_SECRET_INJSON", PLAIN_SECRET if language == "curl" else AWKWARD_SECRET)

    code = (await shop.call("request_snippet", request=name, language=language))["snippet"]
    run(language, code, shop.root)
    await shop.call("send_request", request=name)

    theirs, ours = (essence(seen, exact=name != "json") for seen in api.received)
    assert theirs == ours, code
    assert PLAIN_SECRET not in code
    assert not (shop.root / "ran").exists()


@pytest.mark.parametrize("language", WRITERS)
async def test_the_code_sends_nothing_while_a_secret_is_unset(shop, api, monkeypatch, language):
    code = (await shop.call("request_snippet", request="form", language=language))["snippet"]
    monkeypatch.delenv("SENDOFF_SECRET_KEY")

    with pytest.raises(AssertionError, match="SENDOFF_SECRET_KEY"):
        run(language, code, shop.root)

    assert api.received == []


@pytest.mark.parametrize("language", ["fetch", "powershell"])
async def test_a_part_type_that_the_client_cannot_set_is_noted(project, language):
    body = {"type": "multipart", "parts": [{"name": "a", "value": "{}", "contentType": "application/json"}]}
    project.write({"collections/shop/one.yaml": {"url": "https://shop.test", "method": "POST", "body": body}})

    (note,) = (await project.call("request_snippet", request="one", language=language))["notes"]

    assert "content type is left out" in note


@pytest.mark.parametrize(
    ("name", "language"),
    [
        *((name, "curl") for name in ("text", "form", "multipart", "file")),
        ("form", "fetch"),
        ("form", "powershell"),
    ],
)
async def test_a_written_command_is_read_back_as_the_same_request(shop, api, name, language):
    code = (await shop.call("request_snippet", request=name, language=language))["snippet"]

    await shop.call("send_request", snippet=code)
    await shop.call("send_request", request=name)

    assert essence(api.received[0]) == essence(api.received[1])


@pytest.mark.parametrize("language", WRITERS)
async def test_no_credential_is_written_wherever_it_came_from(project, language):
    request = {
        "url": "https://ann:typed-1@shop.test/{{orderId}}?token=typed-2",
        "vars": {"innocent": "typed-3", "password": "typed-4"},
        "headers": {"Authorization": "Bearer {{innocent}}", "X-Note": "{{password}}", "Cookie": "a=typed-5"},
        "auth": {"type": "apikey", "name": "pin", "value": "typed-6", "in": "query"},
        "json": {"secret": "typed-7"},
    }
    project.write({"collections/shop/one.yaml": request})

    written = await project.call("request_snippet", AGENT, request="one", language=language)

    assert "typed-" not in written["snippet"]
    assert "***" not in written["snippet"]
    assert len(written["environmentVariables"]) == 8
    assert all(variable in written["snippet"] for variable in written["environmentVariables"])


async def test_code_that_masking_would_damage_keeps_its_variables(project):
    request = {"url": "https://shop.test", "method": "POST", "body": "<password>{{pass}}</password>"}
    project.write({"collections/shop/one.yaml": request})

    written = await project.call("request_snippet", request="one", language="python")

    assert "'<password>{{pass}}</password>'" in written["snippet"]
    assert "left as {{variables}}" in written["notes"][-1]

import json

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.examples import keep_example, list_examples, replace_example
from tests.support.api import Api, Reply
from tests.support.process import sendoff
from tests.support.project import AGENT, Project

EXAMPLES = "collections/shop/ping.examples.yaml"
PING = {"kind": "request", "requestId": "ping"}


@pytest.fixture
def shop(project: Project, api: Api) -> Project:
    request = {"url": f"{api.url}/ping", "auth": {"type": "bearer", "token": "tok-0123456789"}}
    project.write({"collections/shop/ping.yaml": request})
    return project


async def test_a_response_is_kept_and_read_from_the_terminal(shop: Project, api: Api):
    api.on("/ping", Reply('{"price":1.10}'))
    await shop.call("send_request", request="ping")
    await shop.run(keep_example, ref=PING, history_id="last")

    kept = sendoff("example", "save", "ping", "-w", shop.root)
    shown = sendoff("example", "show", "ping", "200 ok", "-w", shop.root)

    assert "200 OK 2" in kept.out
    assert shown.out.splitlines()[-1] == '{"price":1.10}'
    assert "tok-0123456789" not in shop.read(EXAMPLES)


async def test_a_body_that_is_not_text_is_no_example(shop: Project, api: Api):
    api.on("/ping", Reply(b"\x89PNG\0\xff", headers={"Content-Type": "image/png"}))
    await shop.call("send_request", request="ping")

    with pytest.raises(SendoffError, match="is not text"):
        await shop.run(keep_example, ref=PING, history_id="last")


async def test_only_the_example_that_was_seen_is_deleted_and_the_file_goes_with_the_last(shop: Project):
    shop.write({EXAMPLES: "examples: [{name: Found}]"})
    (found,) = (await shop.run(list_examples, ref=PING)).examples

    with pytest.raises(SendoffError, match="changed elsewhere"):
        await shop.run(replace_example, ref=PING, position=0, old={"name": "Another"})
    await shop.run(replace_example, ref=PING, position=0, old=found)

    assert not (shop.root / EXAMPLES).exists()


async def test_an_agent_keeps_reads_renames_and_deletes_an_example(shop: Project, api: Api):
    api.on("/ping", Reply('{"price":1.10,"token":"issued-0123456789"}'))
    await shop.call("send_request", AGENT, request="ping")

    assert (await shop.call("save_example", AGENT, request="ping", name="Café"))["examples"] == ["Café"]
    read = await shop.call("get_example", AGENT, request="ping", example="CAFE\N{COMBINING ACUTE ACCENT}")
    assert (read["status"], read["body"]) == (200, '{"price":1.10,"token":"***"}')

    renamed = await shop.call("rename_example", AGENT, request="ping", example="Café", name="Priced")
    assert renamed["examples"] == ["Priced"]
    with pytest.raises(SendoffError, match='delete the example "Priced"'):
        await shop.call("delete_example", AGENT, request="ping", example="Priced")
    assert "no examples" in sendoff("example", "delete", "ping", "priced", "--yes", "-w", shop.root).out


async def test_an_agent_reads_no_credential_that_was_written_into_an_example(shop: Project):
    request = {"url": "x", "auth": {"type": "apikey", "name": "k", "value": "typed-0123456789"}}
    shop.write({EXAMPLES: {"examples": [{"name": "Old", "request": request}]}})

    assert "typed-0123456789" not in str(await shop.call("get_example", AGENT, request="ping", example="Old"))


async def test_the_response_of_a_typed_example_is_masked_for_agents_and_the_terminal(shop: Project):
    headers = {"Set-Cookie": "sid=typed-1; Path=/", "X-Api-Key": "typed-2", "Vary": "Accept"}
    example = {"name": "Old", "headers": headers, "body": '{"iban": "typed-3"}'}
    manifest = json.loads(shop.read("workspace.json")) | {"redact": {"paths": ["$.iban"]}}
    shop.write({EXAMPLES: {"examples": [example]}, "workspace.json": json.dumps(manifest)})

    read = await shop.call("get_example", AGENT, request="ping", example="Old")
    listed = sendoff("example", "list", "ping", "--json", "-w", shop.root)

    assert [header["value"] for header in read["headers"]] == ["sid=***; Path=/", "***", "Accept"]
    assert json.loads(read["body"]) == {"iban": "***"}
    assert listed.data["examples"] == ["Old"]


async def test_by_default_the_response_that_is_kept_is_that_request_s_own(shop: Project, api: Api):
    api.on("/ping", Reply("pong"))
    with pytest.raises(SendoffError, match='no response of "ping"'):
        await shop.call("save_example", AGENT, request="ping")
    await shop.call("send_request", request="ping")
    await shop.call("send_request", url=f"{api.url}/other")

    await shop.call("save_example", AGENT, request="ping", name="Own")

    assert (await shop.call("get_example", request="ping", example="Own"))["body"] == "pong"


async def test_nobody_is_asked_about_an_example_that_is_not_there(shop: Project):
    with pytest.raises(SendoffError, match='There is no example "Gone"'):
        await shop.call("delete_example", AGENT, request="ping", example="Gone")


@pytest.mark.parametrize("words", [("show", "ping", ""), ("rename", "ping", "Old", " ")])
def test_a_blank_name_is_bad_usage(shop: Project, words: tuple[str, ...]):
    shop.write({EXAMPLES: "examples: [{name: Old}]"})

    assert sendoff("example", *words, "-w", shop.root).code == 2
    assert shop.read(EXAMPLES) == "examples: [{name: Old}]"


async def test_deleting_an_example_gives_those_that_are_left(shop: Project):
    shop.write({EXAMPLES: "examples: [{name: Old}, {name: New}]"})

    deleted = await shop.call("delete_example", AGENT, request="ping", example="old", confirm=True)

    assert deleted["examples"] == ["New"]
    assert "Old" not in shop.read(EXAMPLES)

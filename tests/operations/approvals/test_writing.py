"""What an agent writes is shown first, as a diff, and nothing else is written."""

import json
import os
from contextlib import suppress
from pathlib import Path

import pytest

from sendoff.model.approval import Decision
from sendoff.model.errors import RefusedError, SendoffError
from sendoff.operations.catalogue import GATEWAY
from sendoff.operations.definition import CHANGES
from sendoff.operations.registry import all_operations
from tests.support.api import Reply
from tests.support.desk import Overseer
from tests.support.examples import give_a_past, prepare_for

CHANGING_TOOLS = [it for it in all_operations() if it.is_tool and it.effects & CHANGES and it.name != GATEWAY]
PING = {"collection": "shop", "request": "ping"}


def tracked(project):
    files = (file for file in project.root.rglob("*") if file.is_file() and ".sendoff" not in file.parts)
    return {file.relative_to(project.root).as_posix(): file.read_text() for file in files}


def patched(files, changes):
    """`files` with each diff applied, by the line numbers that it gives."""
    result = {location: text.splitlines() for location, text in files.items()}
    for change in changes:
        old, new, position = result.pop(change.former_location or change.location, []), [], 0
        for line in change.diff.splitlines():
            if line.startswith("@@"):
                start = max(int(line.split()[1].strip("-").split(",")[0]) - 1, 0)
                new, position = new + old[position:start], start
                continue
            if line[0] != "+":
                assert old[position] == line[1:]
                position += 1
            if line[0] != "-":
                new.append(line[1:])
        if change.kind != "removed":
            result[change.location] = new + old[position:]
    return result


def kept_elsewhere(project):
    keyring_file = Path(os.environ["TEST_KEYRING_FILE"])
    session = project.dispatcher.session
    database = session.workspace.database
    return (
        [tuple(row) for row in database.rows("SELECT * FROM remembered")],
        [tuple(row) for row in database.rows("SELECT history_id, request_id FROM history WHERE status")],
        session.workspace.trash.entries(),
        session.grants.read(),
        keyring_file.exists() and json.loads(keyring_file.read_text()),
    )


@pytest.mark.parametrize("tool", CHANGING_TOOLS, ids=lambda tool: tool.name)
async def test_no_tool_does_anything_when_denied_nor_anything_but_what_was_shown(sample, tool):
    await give_a_past(sample, tool)
    prepare_for(sample, tool)
    await sample.restart(as_server=True)
    files, state = tracked(sample), kept_elsewhere(sample)

    denying = Overseer(sample, Decision.DENIED)
    with suppress(RefusedError):
        await sample.call(tool.name, denying.agent(), **tool.example)
    assert (tracked(sample), kept_elsewhere(sample)) == (files, state)

    allowing = Overseer(sample, Decision.ALLOWED)
    await sample.call(tool.name, allowing.agent(), **tool.example)
    changes = [change for shown in allowing.shown for change in getattr(shown, "changes", ())]
    assert patched(tracked(sample), []) == patched(files, changes)
    assert bool(allowing.cards) == bool(denying.cards)


@pytest.fixture
def shop(project):
    project.write({"collections/shop/ping.yaml": "# Is it up?\nurl: https://shop.example/ping\n"})
    return project


async def test_a_change_is_shown_as_the_lines_that_differ(shop):
    person = Overseer(shop, Decision.ALLOWED)

    await shop.call("update_request", person.agent(), **PING, url="https://shop.example/pong")

    (writing,) = person.shown
    (change,) = writing.changes
    assert (writing.action, change.kind, change.location) == (
        "change a request",
        "changed",
        "collections/shop/ping.yaml",
    )
    assert change.diff.splitlines()[1:] == [
        " # Is it up?",
        "-url: https://shop.example/ping",
        "+url: https://shop.example/pong",
    ]


async def test_a_move_is_shown_as_one(shop):
    shop.write({"collections/shop/admin/_folder.yaml": "name: Admin"})
    person = Overseer(shop, Decision.ALLOWED)

    await shop.call("move_request", person.agent(), **PING, to_folder="Admin")

    moves = [(it.former_location, it.location) for it in person.shown[0].changes if it.kind != "changed"]
    assert moves == [("collections/shop/ping.yaml", "collections/shop/admin/ping.yaml")]


async def test_a_file_that_changes_while_its_card_waits_is_shown_again(shop):
    def edit_and_allow():
        shop.write({"collections/shop/ping.yaml": "url: https://shop.example/mine\n"})
        return Decision.ALLOWED

    person = Overseer(shop, edit_and_allow, Decision.DENIED)
    with pytest.raises(SendoffError, match="denied"):
        await shop.call("update_request", person.agent(), **PING, url="https://shop.example/pong")

    assert [writing.is_revised for writing in person.shown] == [False, True]
    assert "-url: https://shop.example/mine" in person.shown[1].changes[0].diff
    assert shop.read("collections/shop/ping.yaml") == "url: https://shop.example/mine\n"


async def test_an_edit_elsewhere_meanwhile_needs_no_second_card(shop):
    def edit_and_allow():
        shop.write({"collections/shop/other.yaml": "url: https://shop.example/other\n"})
        return Decision.ALLOWED

    person = Overseer(shop, edit_and_allow)
    await shop.call("update_request", person.agent(), **PING, url="https://shop.example/pong")

    assert len(person.cards) == 1
    assert "pong" in shop.read("collections/shop/ping.yaml")


async def test_a_call_that_would_fail_or_change_nothing_shows_no_card(shop):
    shop.write({"datasets/rows.jsonl": "not json\n"})
    person = Overseer(shop, Decision.DENIED)

    await shop.call("update_request", person.agent(), **PING, url="https://shop.example/ping")
    with pytest.raises(SendoffError, match=r"rows\.jsonl:1"):
        await shop.call("add_dataset_row", person.agent(), path="rows.jsonl", row={"n": 1})

    assert person.cards == []


async def test_allow_all_covers_a_deletion_only_once_the_agent_confirms_it(shop):
    person = Overseer(shop, Decision.ALLOWED_ALL, Decision.DENIED)
    await shop.call("create_collection", person.agent(), name="Billing")

    with pytest.raises(SendoffError, match="denied"):
        await shop.call("delete_request", person.agent(), **PING)
    await shop.call("delete_request", person.agent(), **PING, confirm=True)

    assert [writing.lacks_consent for writing in person.shown] == [False, True]
    assert Decision.ALLOWED_ALL not in person.cards[1].answers
    assert "collections/shop/ping.yaml" not in tracked(shop)


async def test_allow_all_never_covers_a_change_to_a_production_environment(shop):
    shop.write({"environments/live.yaml": "name: Live\nproduction: true\n"})
    person = Overseer(shop, Decision.ALLOWED_ALL, Decision.DENIED)
    await shop.call("create_collection", person.agent(), name="Billing")

    for tool, arguments in (
        ("set_environment_variable", {"variables": {"page": "2"}}),
        ("set_environment", {}),
    ):
        with pytest.raises(SendoffError, match="denied"):
            await shop.call(tool, person.agent(production_unlocked=True), environment="Live", **arguments)

    assert [writing.is_production for writing in person.shown] == [False, True, True]


async def test_an_import_downloads_once_and_asks_for_the_download_and_for_the_files(shop, api):
    api.on(
        "/status.json",
        Reply({"info": {"name": "Status"}, "item": [{"name": "Up", "request": "https://up.example"}]}),
    )
    person = Overseer(shop, Decision.ALLOWED)

    await shop.call("import_definition", person.agent(), url=f"{api.url}/status.json")

    assert ([shown.kind for shown in person.shown], len(api.received)) == (["send", "write"], 1)
    assert {change.location for change in person.shown[1].changes} == {
        "collections/status/_collection.yaml",
        "collections/status/up.yaml",
    }


async def test_a_rehearsal_cannot_write_through_a_link(shop):
    shop.write({"shared/rows.jsonl": '{"n": 1}\n'})
    (shop.root / "datasets").symlink_to(shop.root / "shared")
    person = Overseer(shop, Decision.DENIED)

    with pytest.raises(SendoffError, match="denied"):
        await shop.call("add_dataset_row", person.agent(), path="rows.jsonl", row={"n": 2})

    assert [change.location for change in person.shown[0].changes] == ["shared/rows.jsonl"]
    assert shop.read("shared/rows.jsonl") == '{"n": 1}\n'

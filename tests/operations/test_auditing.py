"""The record of agents' calls."""

import sqlite3
from contextlib import closing, suppress

from sendoff.model.caller import Caller
from sendoff.model.errors import SendoffError
from sendoff.operations.areas.access import list_agent_calls
from sendoff.workspace.migrations import MIGRATIONS
from tests.support.process import sendoff

AGENT = Caller("agent", "agent Cursor")


async def test_every_call_of_an_agent_is_listed_however_it_ended(project, api, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "s3cret-value")
    calls = [
        ("send_request", {"url": f"{api.url}/a?token=typed&k=s3cret-value", "body": "private words"}),
        ("call_tool", {"name": "get_request", "arguments": {"collection": "Shop", "request": "Refund"}}),
        ("list_requests", {"colection": "Shop"}),
        ("make_coffee", {}),
    ]
    for tool, arguments in calls:
        with suppress(SendoffError):
            await project.call(tool, AGENT, **arguments)
    await project.call("list_collections")

    listed = (await project.run(list_agent_calls)).items

    assert [(call.tool, call.subject, call.outcome) for call in reversed(listed)] == [
        ("send_request", f"{api.url}/a?token=***&k=***", "ok"),
        ("get_request", "Shop · Refund", "not_found"),
        ("list_requests", "", "invalid_arguments"),
        ("make_coffee", "", "not_found"),
    ]
    assert listed[-1].ref == (await project.run(list_agent_calls, query="cursor SEND")).items[0].ref
    assert listed[-1].ref.history_id == (await project.call("history_list"))["items"][0]["historyId"]
    assert "make_coffee" in sendoff("agents", "activity", "not_found", "-n", "1", "-w", project.root).out


async def test_calls_page_by_position_and_those_from_before_an_upgrade_are_kept(project):
    (project.root / ".sendoff").mkdir()
    with closing(sqlite3.connect(project.root / ".sendoff/state.sqlite")) as old:
        old.executescript(f"{MIGRATIONS[0]}; PRAGMA user_version = 1")
        with old:
            old.execute(
                "INSERT INTO audit VALUES ('2026-01-01T00:00:00.000Z', 'agent Old', 'get_run', 'ok', 1)"
            )
    await project.call("list_collections", AGENT)

    first = await project.run(list_agent_calls, limit=1)
    await project.call("list_requests", AGENT)
    second = await project.run(list_agent_calls, limit=1, cursor=first.next_cursor)

    assert [call.tool for call in (*first.items, *second.items)] == ["list_collections", "get_run"]
    assert (first.total, second.next_cursor) == (2, None)

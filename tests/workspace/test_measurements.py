"""History from before sends were measured gives the same figures as history from after."""

import sqlite3
from contextlib import closing, suppress

from sendoff.model.errors import SendoffError
from sendoff.workspace.database import Database, Layout
from sendoff.workspace.migrations import MIGRATIONS
from tests.engine.sending import refusing, save_requests
from tests.support.api import Reply
from tests.support.project import AGENT
from tests.support.secure import Hosts

BEFORE = MIGRATIONS[: next(number for number, script in enumerate(MIGRATIONS) if "measurements" in script)]


def derived_rows(path):
    with closing(Database(path)) as database:
        tables = (
            database.rows(f"SELECT * FROM {table} ORDER BY 1") for table in ("measurements", "certificates")
        )
        return [list(map(tuple, rows)) for rows in tables]


async def test_the_migration_fills_in_what_a_send_would_have_noted(project, api, tmp_path):
    unseen = {"type": "equals", "path": "$.token", "expected": "guess"}
    with Hosts() as hosts, refusing() as nowhere:
        direct, moved_to = hosts.start(), hosts.start()
        api.on("/moved", Reply(status=302, headers={"Location": moved_to.url}))
        api.on("/missing", Reply({"token": "not-for-agents"}, status=404))
        missing, is_404 = f"{api.url}/missing", {"type": "status", "expected": 404}
        requests = {
            "secure": {"url": f"{direct.url}/a?b=c", "settings": {"verifyTls": False}},
            "secure again": {"url": direct.url, "settings": {"verifyTls": False}},
            "moved": {"url": f"{api.url}/moved", "settings": {"verifyTls": False}},
            "unchecked": {"url": missing},
            "expected": {"url": missing, "assertions": [is_404]},
            "unverified": {"url": missing, "assertions": [unseen]},
            "partly verified": {"url": missing, "assertions": [is_404, unseen]},
            "wrong": {"url": api.url, "assertions": [is_404]},
            "throws": {"url": api.url, "testScript": "throw new Error('no luck')"},
            "skipped": {"url": api.url, "preRequestScript": "pm.execution.skipRequest()"},
            "nowhere": {"url": nowhere},
            "refused": {"url": api.url, "body": {"type": "file", "path": "../outside"}},
        }
        save_requests(project, requests)
        for name in requests:
            with suppress(SendoffError):
                await project.call("send_request", AGENT, request=name)
    failed = {failure["name"] for failure in (await project.call("recent_failures"))["items"]}
    await project.close()

    new, old = project.root / ".sendoff/state.sqlite", tmp_path / "old.sqlite"
    Database(old, Layout(BEFORE, "Sends")).close()
    with closing(sqlite3.connect(old)) as connection, connection:
        columns = ", ".join(row[1] for row in connection.execute("PRAGMA table_info(history)"))
        connection.execute("ATTACH ? AS new", [str(new)])
        connection.execute(f"INSERT INTO main.history SELECT {columns} FROM new.history")

    measurements, certificates = derived_rows(old)
    assert [measurements, certificates] == derived_rows(new)
    assert (len(measurements), len(certificates)) == (10, 2)
    assert failed == {"unchecked", "unverified", "wrong", "throws", "nowhere"}

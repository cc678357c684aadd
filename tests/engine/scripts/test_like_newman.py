"""The same collection through real Newman and through Sendoff: the same requests, tests and totals."""

import json
import shutil
import socket
import subprocess

from tests.engine.scripts.newman_cases import ITEMS
from tests.support import REPOSITORY, needs
from tests.support.api import Reply
from tests.support.process import sendoff

NEWMAN = shutil.which("newman", path=REPOSITORY / "tests/peers/node_modules/.bin")
FLAGS = ["-e", "environment.json", "-d", "rows.json", "--env-var", "flagged=yes"]
EVENTS = """
const events = [];
require("newman").run({ collection: "c.json", environment: "environment.json", iterationData: "rows.json",
                        envVar: [{ key: "flagged", value: "yes" }] })
  .on("assertion", (_, { assertion, error, skipped }) =>
    events.push([assertion, skipped ? "skipped" : error ? "failed" : "passed"]))
  .on("script", (error, { item }) => error && console.error(item.name, error.message))
  .on("done", (_, { run }) => console.log(JSON.stringify({ events, stats: run.stats })));
"""


def on_the_wire(api):
    """A space in a form may be spelt either way."""
    kept = ("x-kind", "x-added", "x-gone", "cookie", "authorization")
    requests = [
        (seen.method, seen.target, seen.body.replace(b"%20", b"+"), list(map(seen.header, kept)))
        for seen in api.received
    ]
    api.received.clear()
    return requests


def test_scripts_do_what_they_do_in_newman(api, tmp_path):
    needs(NEWMAN and shutil.which("node"), "Newman: run `npm install` in tests/peers")
    api.on("/cookie", Reply(headers={"Set-Cookie": "visit=abcdef123; Path=/"}))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        values = {"baseUrl": api.url, "closed": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        files = {
            "c.json": {
                "info": {"name": "All"},
                "item": ITEMS,
                "variable": [{"key": "written", "value": 7}],
            },
            "environment.json": {
                "name": "Dev",
                "values": [{"key": k, "value": v} for k, v in values.items()],
            },
            "rows.json": [{"fromRow": "one", "number": 1.5}, {"fromRow": "two", "number": [2]}],
        }
        for name, content in files.items():
            (tmp_path / name).write_text(json.dumps(content))

        modules = {"NODE_PATH": str(REPOSITORY / "tests/peers/node_modules")}
        done = subprocess.run(
            [shutil.which("node"), "-e", EVENTS], env=modules, capture_output=True, check=True
        )
        newman, sent_by_newman = json.loads(done.stdout), on_the_wire(api)
        run = sendoff("run-collection", "c.json", *FLAGS, "--json").data

    checks = [[check["name"], check["status"]] for result in run["results"] for check in result["checks"]]
    assert len(checks) > 100
    assert checks == newman["events"], done.stderr
    assert on_the_wire(api) == sent_by_newman

    stats, totals = newman["stats"], run["totals"]
    assert (totals["requests"], totals["requestsFailed"]) == (
        stats["requests"]["total"],
        stats["requests"]["failed"],
    )
    assert totals["scriptErrors"] == stats["testScripts"]["failed"] + stats["prerequestScripts"]["failed"]

"""Exported locustfiles, on a real master with two workers."""

import ast
import json
import os
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from itertools import count

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.load_tests import export_locustfile
from tests.support import needs
from tests.support.agents import free_port
from tests.support.api import Reply

ODD = "coding: utf-7 '''\"\"\" \\ {x}\nraise SystemExit"
LOCUST = [sys.executable, "-m", "locust"]


async def export(project, tmp_path, **setup):
    written = await project.run(export_locustfile, setup=setup, path=tmp_path / "locustfile.py")
    return written, (tmp_path / "locustfile.py").read_text(encoding="utf-8")


def run_on_master_and_workers(variables: dict[str, str]) -> subprocess.CompletedProcess[str]:
    port = str(free_port())
    master = ["--headless", "--master", "--master-bind-host", "127.0.0.1", "--master-bind-port", port]
    worker = [*LOCUST, "--worker", "--master-host", "127.0.0.1", "--master-port", port, "--loglevel", "ERROR"]
    with ExitStack() as workers:
        for _ in range(2):
            process = workers.enter_context(subprocess.Popen(worker, env=os.environ | variables))
            workers.callback(process.kill)
        flags = ["--expect-workers", "2", "--stop-timeout", "20", "--json"]
        return subprocess.run([*LOCUST, *master, *flags], capture_output=True, text=True, timeout=120)


async def test_a_collection_runs_on_a_master_with_two_workers(project, api, tmp_path, monkeypatch):
    needs(find_spec("locust"), "Locust")
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "only-on-this-machine")
    create = {
        "name": ODD,
        "method": "POST",
        "url": "{{baseUrl}}/orders",
        "auth": {"type": "bearer", "token": "{{key}}"},
        "json": {"note": ODD, "who": "{{who}}", "trace": "{{$guid}}", "city": "{{$randomCity}}"},
        "extract": {"id": "$.order.id"},
        "assertions": [{"type": "equals", "path": "$.order.state", "expected": "new"}],
    }
    read = {
        "name": "Read",
        "url": "{{baseUrl}}/gone?id={{id}}",
        "assertions": [{"type": "status", "expected": 404}],
    }
    project.write(
        {
            "collections/shop/_collection.yaml": {"name": ODD, "variables": {"baseUrl": api.url}},
            "collections/shop/1.yaml": create,
            "collections/shop/2.yaml": read,
            "people.csv": '\ufeffsep=;\r\nwho;age\r\n"Zoë ""Z""";7\r\n',
        }
    )
    project.write({"collections/shop/3.yaml": {"name": "Broken", "url": "{{baseUrl}}/gone"}})
    ids = count(1)
    api.on("/orders", lambda _: Reply({"order": {"id": next(ids), "state": "new"}}))
    api.on("/gone", Reply(status=404))
    rules = ["p95<60s", "Read:errors<1%", "Read:requests>99999"]
    shape = {"vus": 2, "duration": 1, "think_time": 0.05, "thresholds": rules}

    written, source = await export(project, tmp_path, collection="shop", data="people.csv", shape=shape)
    done = run_on_master_and_workers({"SENDOFF_SECRET_KEY": "on-the-workers"})

    assert written.environment_variables == ["SENDOFF_SECRET_KEY"]
    assert "only-on-this-machine" not in source
    entries = json.loads(done.stdout)
    assert sum(entry["num_requests"] for entry in entries) == len(api.received) > 0, done.stderr
    assert [entry["name"] for entry in entries if entry["num_failures"]] == ["Broken"], done.stderr
    assert (done.returncode, done.stderr.count("Not met")) == (1, 2)
    assert "Not met: failed==0 in the other steps" in done.stderr
    assert "Not met: Read:requests>99999" in done.stderr

    creations = [seen for seen in api.received if seen.path == "/orders"]
    assert {seen.header("Authorization") for seen in creations} == {"Bearer on-the-workers"}
    assert json.loads(creations[0].body).items() >= {"note": ODD, "who": 'Zoë "Z"'}.items()
    assert "/gone?id=1" in [seen.target for seen in api.received]


async def test_all_that_is_left_out_is_named(project, tmp_path):
    url = "http://127.0.0.1:9/"
    of_token = {"type": "equals", "path": "$.token", "expected": "typed-out-here"}
    steps = [
        {"name": "Set", "set": {"password": "typed-out-here", "page": 2}},
        {"name": "Scripted", "url": url + "{{page}}", "testScript": "1", "extract": {"all": "$..id"}},
        {"name": "Signed", "url": url, "auth": {"type": "hawk", "id": "a", "key": "typed-out-here"}},
        {"name": "Shaped", "url": url, "assertions": [{"type": "json-schema", "schema": {}}]},
        {"name": "Token", "url": url, "assertions": [of_token]},
        {"name": "Remote", "type": "grpc", "target": "127.0.0.1:9", "method": "a.B/C"},
        {"name": "Perhaps", "url": url, "if": "page > 1"},
        {"name": "Rest", "ms": 250},
    ]
    project.write({"tests/all.yaml": {"tests": steps}, "tests/none.yaml": steps[5]})

    written, source = await export(project, tmp_path, test_file="all", shape={"rate": 5, "iterations": 9})

    ast.parse(source)
    assert "typed-out-here" not in source
    assert "time.sleep(0.25)" in source
    said = "\n".join(written.notes)
    left_out = ("scripts", "extract of all", "hawk auth", "json-schema check", "equals check", "grpc")
    for what in (*left_out, "condition", "queueing", "iterations"):
        assert what in said
        assert what in source
    (tmp_path / "locustfile.py").unlink()
    with pytest.raises(SendoffError, match="can be written for Locust"):
        await export(project, tmp_path, test_file="none")

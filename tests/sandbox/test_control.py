"""A sandbox in a process of its own, and the commands that find it."""

import json
import subprocess
from contextlib import contextmanager

import httpx
import pytest

from sendoff.model.errors import NetworkError, UsageError
from sendoff.model.sandbox import Status
from sendoff.operations.areas.sandbox_hosting import sandbox_down, sandbox_status
from sendoff.sandbox.control.directory import Directory
from sendoff.sandbox.control.orders import Plain
from sendoff.sandbox.control.remote import ask
from tests.support.process import COMMAND, sendoff
from tests.support.sandboxes import TILL, start_till


@contextmanager
def serving(*arguments):
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()


async def test_the_commands_work_a_sandbox_with_no_workspace(tmp_path, http):
    (tmp_path / "till.json").write_text(json.dumps(TILL))
    with serving("sandbox", "up", "till.json") as (process, url):
        assert "Expects:" in sendoff("sandbox", "mode", "set", "decline").out
        statuses = [
            (await http.post(f"{url}/orders", json={"sku": "A", "amount": 1})).status_code for _ in "12"
        ]
        verified = sendoff("sandbox", "mode", "verify")

        assert statuses == [402, 201]
        assert (verified.code, "is the same as #1" in verified.out) == (1, True)
        assert "402" in sendoff("sandbox", "requests").out
        assert sendoff("sandbox", "down", "-s", url.rpartition(":")[2]).code == 0
        assert process.wait() == 0


async def test_a_mock_of_a_postman_file_is_forgotten_once_it_is_killed(tmp_path, project, http):
    example = {"code": 200, "body": "up"}
    item = {"name": "Health", "request": {"method": "GET", "url": "{{host}}/health"}, "response": [example]}
    (tmp_path / "s.postman_collection.json").write_text(json.dumps({"info": {"name": "S"}, "item": [item]}))
    with serving("mock", "s.postman_collection.json") as (_, url):
        assert (await http.get(f"{url}/health")).text == "up"
        assert [it.kind for it in (await project.run(sandbox_status)).sandboxes] == ["mock"]

    with pytest.raises(UsageError, match="No sandbox is running"):
        await project.call("get_requests")


async def test_several_run_at_once_and_each_is_named(project, http):
    first, second = [await start_till(project) for _ in "12"]
    with pytest.raises(UsageError, match="More than one"):
        await project.call("arm_fault", kind="error")
    await project.call("arm_fault", sandbox="till-2", kind="error")

    assert [(await http.get(f"{it}/orders")).status_code for it in (first, second)] == [200, 500]
    await project.run(sandbox_down, sandbox="till")
    assert await start_till(project, port=int(first.rpartition(":")[2])) == first


async def test_an_order_needs_the_token_and_a_browser_gets_nothing(project, till):
    [listing] = Directory(project.dispatcher.session.home).running()

    with pytest.raises(NetworkError):
        await ask(listing.replace(token="0" * 64), Plain(do="down"), Status)
    with pytest.raises(httpx.TransportError):
        await till.post(f"http://127.0.0.1:{listing.control_port}/", json={"order": {"do": "down"}})
    assert (await till.get("/orders")).status_code == 200

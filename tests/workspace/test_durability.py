"""Real processes that are killed, race each other, or run out of disk."""

import json
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent

import pytest

from sendoff.model.documents import Folder
from sendoff.model.entries import values_of
from sendoff.model.errors import StorageError
from tests.support.files import tracked_files

PRELUDE = """
import sys
from pathlib import Path
from sendoff.model.documents import *
from sendoff.model.entries import with_values
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits
from sendoff.model.tree import Branch, Leaf
from sendoff.workspace.workspace import Workspace

workspace = Workspace(Path(sys.argv[1]), Limits())
collections = workspace.collections
node = collections.find_request("shop", "order")
"""
ORDER = "# Written by hand\nurl: http://shop.test/orders\n"


@pytest.fixture(autouse=True)
def _shop(project):
    project.write({"collections/shop/order.yaml": ORDER, "environments/local.yaml": "name: Local\n"})


def start(root: Path, script: str, *arguments: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-B", "-c", PRELUDE + dedent(script), str(root), *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def test_a_kill_during_200_saves_leaves_no_broken_file(workspace):
    saver = """
        for number in range(200):
            body = f"{number}\\n" * 20_000
            collections.edit(node, lambda request: request.replace(name=f"Save {number}", body=body))
            print(number, flush=True)
        sys.stdin.read()
    """
    for saves, seconds in ((1, 0), (3, 0.002), (10, 0.005), (25, 0.009), (60, 0.014)):
        with start(workspace.root, saver) as process:
            for _ in range(saves):
                acknowledged = int(process.stdout.readline())
            time.sleep(seconds)
            process.kill()

        [node] = workspace.collections.find("shop").requests()
        request = workspace.collections.request(node)
        number = int(request.name.removeprefix("Save "))
        assert number >= acknowledged
        assert request.body == f"{number}\n" * 20_000

    # The dead process holds no lock, and the next save clears whatever it left.
    workspace.collections.edit(node, lambda request: request.replace(name="", body=None))
    files = tracked_files(workspace.root)
    assert files.keys() == {"workspace.json", "collections/shop/order.yaml", "environments/local.yaml"}
    assert files["collections/shop/order.yaml"].decode() == ORDER


def test_a_kill_between_writing_and_renaming_keeps_the_old_file(workspace):
    before = tracked_files(workspace.root)
    saver = """
        def pause(event, arguments):
            if event == "os.rename" and str(arguments[1]).endswith("order.yaml"):
                print("renaming", flush=True)
                sys.stdin.read()

        sys.addaudithook(pause)
        collections.edit(node, lambda request: request.replace(name="Never saved"))
    """
    with start(workspace.root, saver) as process:
        assert process.stdout.readline() == "renaming\n"
        process.kill()

    [node] = workspace.collections.find("shop").children
    assert len(tracked_files(workspace.root)) == len(before) + 1
    workspace.collections.edit(node, lambda request: request)
    assert tracked_files(workspace.root) == before


def test_a_killed_import_adds_nothing(workspace):
    importer = """
        requests = [Leaf(Request(name="Ping", url="x"))] * 100_000
        collections.add(Branch(Folder(name="Large"), tuple(requests)))
    """

    def staged():
        return list(workspace.root.glob(".sendoff/scratch-*/*/ping-5.yaml"))

    with start(workspace.root, importer) as process:
        while process.poll() is None and not staged():
            time.sleep(0.005)
        process.kill()

    assert staged()
    assert [node.name for node in workspace.collections.outline()] == ["shop"]
    assert workspace.collections.create(Folder(name="Next")).children == []
    assert not staged()


def test_two_processes_writing_at_once_lose_no_edit(workspace):
    writer = """
        print("ready", flush=True)
        sys.stdin.readline()
        for number in range(20):
            new = {f"{sys.argv[2]}{number}": "x"}
            collections.edit(node, lambda old: old.replace(headers=with_values(old.headers, new)))
            workspace.environments.edit(
                "Local", lambda old: old.replace(variables=with_values(old.variables, new))
            )
            workspace.edit_manifest(lambda old: old.replace(secrets=(*old.secrets, *new)))
            workspace.shelf("values").write(new)
            collections.add_request(node.parent, "New", Request(name="Same name", url=str(*new)))
    """
    with start(workspace.root, writer, "a") as first, start(workspace.root, writer, "b") as second:
        assert [first.stdout.readline(), second.stdout.readline()] == ["ready\n"] * 2
        first.stdin.close()
        second.stdin.close()
        assert [first.wait(), second.wait()] == [0, 0]

    expected = {f"{side}{number}" for side in "ab" for number in range(20)}
    shop = workspace.collections.find("shop")
    assert values_of(workspace.collections.request(shop.find("order", "request")).headers).keys() == expected
    assert values_of(workspace.environments.find("Local").variables).keys() == expected
    assert set(workspace.manifest().secrets) == expected
    assert workspace.shelf("values").read().keys() == expected
    assert {node.summary.url for node in shop.find("New", "folder").children} == expected


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a process's file size")
def test_a_full_disk_gives_one_message_and_loses_nothing(workspace):
    workspace.shelf("values").write({"kept": "yes"})
    before = tracked_files(workspace.root)
    writer = """
        import json, resource

        large = "x" * 200_000
        shelf = workspace.shelf("values")
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))
        for save in (
            lambda: collections.edit(node, lambda old: old.replace(body=large)),
            lambda: collections.add_request(node.parent, "", Request(name="New", url=large)),
            lambda: collections.add(Branch(Folder(name="New"), (Leaf(Request(url=large)),))),
            lambda: workspace.environments.add(Environment(name="New", secrets=[large])),
            lambda: workspace.edit_manifest(lambda old: old.replace(name=large)),
            lambda: shelf.write({"kept": "no", "large": large * 20}),
        ):
            try:
                save()
            except SendoffError as error:
                print(json.dumps(vars(error.problem)))
    """
    with start(workspace.root, writer) as process:
        problems = [json.loads(line) for line in process.stdout]

    assert [problem["code"] for problem in problems] == ["disk_full"] * 6
    assert "order.yaml" in problems[0]["message"]
    assert tracked_files(workspace.root) == before
    assert workspace.shelf("values").read() == {"kept": "yes"}


def test_a_run_whose_process_was_killed_is_interrupted(workspace):
    runner = """
        from sendoff.model.runs import Run

        run = Run(run_id="r", name="", state="running", verdict="CLEAN", started_at="", ref={"kind": "run"})
        with workspace.runs.going("r"):
            workspace.runs.save(run)
            print("going", flush=True)
            sys.stdin.read()
    """
    with start(workspace.root, runner) as process:
        process.stdout.readline()
        assert workspace.runs.get("last").state == "running"
        process.kill()

    run = workspace.runs.get("r")
    assert (run.state, run.verdict, run.exit_code) == ("interrupted", "ERROR", 3)


def test_waiting_too_long_for_another_process_says_so(workspace, monkeypatch):
    monkeypatch.setattr("sendoff.workspace.disk.LOCK_WAIT_SECONDS", 0.05)
    holder = """
        with workspace.store.lock():
            print("held", flush=True)
            sys.stdin.read()
    """
    with start(workspace.root, holder) as process:
        process.stdout.readline()
        with pytest.raises(StorageError, match="Another Sendoff process"):
            workspace.collections.create(Folder(name="New"))

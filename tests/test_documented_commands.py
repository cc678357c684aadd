"""The manual's commands work. Each page's are run in order, on the demo's workspace and API."""

import json
import os
import re
import socket
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from xml.etree import ElementTree

import click
import pytest
from click.testing import CliRunner, Result

from sendoff.cli.main import sendoff
from sendoff.demo import server as demo_server
from sendoff.demo import workspace as demo_workspace
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits
from tests.support.git import git
from tests.support.manual import PAGES, Shown, commands_in, mentions_in, name_of

USUAL_ADDRESS = "http://127.0.0.1:8642"
OWN_ADDRESSES = re.compile(rf"{re.escape(USUAL_ADDRESS)}|https://staging\.example\.com")
"""These are replaced by that of this test's own server."""

ONLY_PARSED = {
    "names an address": r"://|localhost|example\.com|\d\.\d+\.\d+\.\d|env:",
    "goes on until it is stopped": r"^sendoff( demo.*| mock .*| serve .*| open (?!.*--link).*)?$",
    "needs a running proxy, or its traffic": r"^sendoff (capture(?! rules)|drift)",
    "needs a running sandbox": r"^sendoff sandbox",
    "starts a second process, which its own tests do": r"^sendoff agents test",
    "needs a model": r"^sendoff (model|eval .*Support answers|eval (compare|matrix))",
    "needs a remote": r"^sendoff git (sync|resolve)",
    "needs a server of the reader's": r"^sendoff (mcp add|mcp .*everything|mcp remove|connect|grpc)",
    "sends for many seconds": r"^sendoff (load(?! export)|api fuzz|api save-findings)",
}
PAGES_ONLY_PARSED = ("docs/commands.md", "docs/installing.md", "docs/performance.md")

_PROVIDER = {
    "auth": {"type": "login", "collection": "Shop", "request": "Log in", "tokenFrom": "$.accessToken"},
    "senders": {"admin": {}, "viewer": {}},
}
FILES = {
    "rows.csv": "sku,quantity\nA-1,2\nB-2,1\n",
    "values.json": '{"quote": {"sku": "A-1"}}',
    "specs/customer.schema.json": '{"type": "object", "properties": {"name": {"type": "string"}}}',
    "tests/nightly.suite.yaml": "tests: [order-round-trip.yaml, order-each-row.yaml]\n",
    "workspace.json": json.dumps({"format": 1, "id": "demo", "authProviders": {"shop": _PROVIDER}}),
}
"""Those of a reader's that examples name."""

_POSTMAN_FILES = "export Shop -e Staging"
_A_RUN = "run-collection Shop"
BEFOREHAND = {
    "README.md": [f"{_POSTMAN_FILES} -o ../Downloads/"],
    "docs/assist.md": ["run-collection Shop --folder Orders"],
    "docs/checks.md": [_A_RUN],
    "docs/deploying.md": [_A_RUN],
    "docs/exporting.md": [_A_RUN],
    "docs/moving-from-bruno.md": ["export Shop -f bruno -e Local -o shop-bruno"],
    "docs/moving-from-postman.md": [_POSTMAN_FILES],
    "docs/openapi.md": [_A_RUN],
    "docs/openapi/changes.md": ["git init", "git commit -m Start"],
    "docs/reports.md": [_A_RUN],
    "docs/running.md": [_POSTMAN_FILES],
}
"""What a page takes its reader to have done."""

ENDINGS = {
    "sendoff api access Shop -e Staging -p id=o-1001": 1,  # the demo lets every sender in
    "sendoff run-collection Shop -d rows.csv --rerun-failed": "nothing_to_rerun",
    "sendoff test --rerun-failed": "nothing_to_rerun",
}
"""The exit code or the error of each that does not simply pass."""

SHOWN = {name_of(page): commands_in(page.read_text(encoding="utf-8")) for page in PAGES}


def is_run(command: Shown) -> bool:
    line = OWN_ADDRESSES.sub("", str(command))
    return not any(re.search(pattern, line) for pattern in ONLY_PARSED.values())


def invoke(*arguments: str, stdin: str = "") -> Result:
    return CliRunner().invoke(sendoff, arguments, input=stdin, prog_name="sendoff")


@pytest.fixture(scope="module")
def base_url() -> Iterator[str]:
    with demo_server.serving(port=0) as address:
        yield address


@pytest.fixture(autouse=True)
def fence(base_url: str, monkeypatch: pytest.MonkeyPatch) -> Iterator[list]:
    """A command that slips past `ONLY_PARSED` with an address of its own is stopped before it connects."""
    own, stopped = urlsplit(base_url), []

    def guard(owner, name, is_allowed):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            if not is_allowed(*arguments):
                stopped.append((name, arguments))
                raise PermissionError(f"A documented command may not {name} {arguments}.")
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    def is_ours(command):
        return command[0] == sys.executable or Path(command[0]).stem in ("git", "sendoff")

    guard(socket, "getaddrinfo", lambda host, *_: host == own.hostname)
    guard(socket.socket, "connect", lambda _, address: address == (own.hostname, own.port))
    guard(subprocess.Popen, "__init__", lambda _, command, *__: is_ours(command))
    yield stopped
    assert stopped == []


@pytest.fixture
def reader(base_url: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The demo's workspace, as the current folder, with the files and environments that examples name."""
    root = tmp_path / "demo"
    demo_workspace.prepare(root, base_url, Limits())
    local = (root / "environments/local.yaml").read_text().replace("id: local\n", "")
    files = FILES | {"openapi.yaml": (root / "specs/shop.yaml").read_text().replace(USUAL_ADDRESS, base_url)}
    for name in ("Staging", "Canary", "Production"):
        files[f"environments/{name.lower()}.yaml"] = local.replace("Local", name)
    for path, text in files.items():
        (root / path).write_text(text)

    (tmp_path / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setenv("SENDOFF_SECRET_PASSWORD", demo_workspace.PASSWORD)
    monkeypatch.chdir(root)
    return root


def follow(page: str, base_url: str) -> None:
    for command in filter(is_run, SHOWN[page]):
        program, *arguments = (OWN_ADDRESSES.sub(base_url, word) for word in command.words)
        if program == "cd":
            os.chdir(*arguments)
            continue
        arguments = [os.path.expanduser(word) for word in arguments]  # noqa: PTH111 (most are not paths)
        done = invoke(*arguments, stdin=command.stdin or "a typed value\n")
        if "no terminal to ask at" in f"{done.exception}{done.output}":
            done = invoke(*arguments, "--yes")
        assert ending_of(done) == ENDINGS.get(str(command), 0), f"{command}\n{done.output}{done.exception}"


def ending_of(done: Result) -> object:
    if isinstance(done.exception, SendoffError):
        return done.exception.problem.code
    return done.exit_code if isinstance(done.exception, SystemExit | None) else done.exception


@pytest.mark.parametrize(
    "page",
    [
        page
        for page, commands in SHOWN.items()
        if any(map(is_run, commands)) and page not in (*PAGES_ONLY_PARSED, "docs/first-job.md")
    ],
)
@pytest.mark.usefixtures("reader")
def test_a_pages_commands_run(page: str, base_url: str):
    for command in BEFOREHAND.get(page, ()):
        invoke(*command.split())

    follow(page, base_url)


@pytest.mark.usefixtures("reader")
def test_the_first_job_ends_in_a_report_and_a_commit(base_url: str, tmp_path: Path, monkeypatch):
    monkeypatch.delenv("SENDOFF_SECRET_PASSWORD")
    monkeypatch.chdir(tmp_path)

    follow("docs/first-job.md", base_url)

    root = tmp_path / "shop"
    junit = ElementTree.parse(next(root.glob("newman/*.xml")))
    assert len(junit.findall(".//testsuite")) == 3 * 3
    assert junit.findall(".//failure") == junit.findall(".//error") == []
    assert git(root, "status", "--porcelain") == ""
    assert "newman" not in git(root, "ls-files")
    assert demo_workspace.PASSWORD not in git(root, "show")
    pipeline = next(root.glob(".github/workflows/*.yml")).read_text()
    assert "datasets/orders.csv" in pipeline
    assert "SENDOFF_SECRET_LOCAL_PASSWORD" in pipeline


def test_the_fence_stops_a_command_that_names_another_server(fence: list, api):
    invoke("send", api.url)

    assert (len(fence), api.received) == (1, [])
    fence.clear()


@pytest.fixture
def only_parsing(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(click.Context, "invoke", lambda *_, **__: None)


@pytest.mark.usefixtures("reader", "only_parsing")
def test_every_command_is_one_that_click_accepts():
    commands = [(page, it) for page in SHOWN for it in SHOWN[page] if it.words[0] == "sendoff"]

    assert len(commands) > 150
    assert [f"{page}: {it}" for page, it in commands if invoke(*it.words[1:]).exit_code] == []
    assert invoke("load", "localhost:8080", "--users", "3").exit_code == 2


def mistakes_in(mention: str) -> Iterator[str]:
    command, words = sendoff, mention.split()[1:]
    while words and words[0] in getattr(command, "commands", ()):
        command = command.commands[words.pop(0)]
    if command.name == "load":
        command = command.commands["run"]
    elif isinstance(command, click.Group) and words and re.fullmatch(r"[a-z][a-z-]*", words[0]):
        yield words[0]

    known = {"--help", *(flag for it in command.params for flag in (*it.opts, *it.secondary_opts))}
    yield from (word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word) and word not in known)


def test_a_command_in_a_sentence_exists_and_has_those_flags():
    mentions = {it for page in PAGES for it in mentions_in(page.read_text(encoding="utf-8"))}

    assert [mention for mention in mentions if any(mistakes_in(mention))] == []
    assert list(mistakes_in("sendoff env make")) == ["make"]
    assert list(mistakes_in("sendoff env use NAME --force")) == ["--force"]

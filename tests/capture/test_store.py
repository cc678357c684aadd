"""What is kept of traffic, and finding it again. HAR files stand in for the proxy."""

import json
from dataclasses import replace

import pytest

from sendoff.capture.har import recordings_in
from sendoff.capture.store import TrafficStore
from sendoff.model.errors import ConsentRequiredError, RefusedError, SendoffError, UsageError
from tests.support.capture import entry, har
from tests.support.project import AGENT

SHOP = "https://shop.example"
TOKEN = "tok_4f9a1c77e2b04d35"


async def open_entries(project, *entries, **arguments):
    project.write({"in.har": har(*entries)})
    return await project.call("debugger_session", action="open", path="in.har", confirm=True, **arguments)


async def urls(project, caller=AGENT, **filters) -> list[str]:
    return [it["url"] for it in (await project.call("debugger_exchanges", caller, **filters))["items"]]


@pytest.fixture
async def shop(project):
    await open_entries(
        project,
        entry("GET", f"{SHOP}/orders", {"city": "Zürich"}, time=10),
        entry("POST", f"{SHOP}/orders/new", status=503, time=900, began="2026-03-01T10:00:00Z"),
        entry("GET", "https://other.example/ping", status=0),
    )
    return project


@pytest.mark.parametrize(
    ("filters", "paths"),
    [
        ({}, ["ping", "new", "orders"]),
        ({"search": "ORDERS post"}, ["new"]),
        ({"search": "zürich"}, []),
        ({"search": "ZÜRICH", "deep": True}, ["orders"]),
        ({"search": "%"}, []),
        ({"status": "5xx"}, ["new"]),
        ({"status": "failed"}, ["ping", "new"]),
        ({"host": "other"}, ["ping"]),
        ({"since": "2026-03-01T10:45:00+01:00"}, ["new"]),
        ({"after": "c2"}, ["ping"]),
    ],
)
async def test_the_list_is_filtered_newest_first(shop, filters, paths):
    assert [url.rpartition("/")[2] for url in await urls(shop, **filters)] == paths


async def test_pages_stay_apart_while_traffic_arrives(shop):
    first = await shop.call("debugger_exchanges", limit=2)
    await open_entries(shop, entry("GET", f"{SHOP}/later"), append=True)

    assert await urls(shop, cursor=first["nextCursor"]) == [f"{SHOP}/orders"]


async def test_the_numbers_and_the_ref(shop):
    figures = await shop.call("debugger_stats")
    resolved = await shop.call("resolve_ref", ref=figures["slowest"][0]["ref"])

    assert (figures["exchanges"], figures["failed"], figures["p95Ms"]) == (3, 2, 900)
    assert figures["statuses"] == {"2xx": 1, "5xx": 1, "no response": 1}
    assert [(it["name"], it["exchanges"]) for it in figures["hosts"]] == [
        ("shop.example", 2),
        ("other.example", 1),
    ]
    assert resolved["name"] == f"POST {SHOP}/orders/new"


@pytest.mark.parametrize(
    "arguments",
    [
        {"action": "clear", "host": "other.example"},
        {"action": "clear", "path": "keep.har"},
        {"action": "open", "path": "in.har", "host": "other.example"},
    ],
)
async def test_an_argument_that_would_be_ignored_loses_no_traffic(project, arguments):
    await open_entries(project, entry("GET", SHOP))
    before = await project.call("debugger_exchanges")

    with pytest.raises(UsageError, match="Nothing was changed"):
        await project.call("debugger_session", AGENT, confirm=True, **arguments)

    assert await project.call("debugger_exchanges") == before


@pytest.mark.parametrize("limit", ["capturedExchanges: 3", "capturedBytes: 35000"])
async def test_the_oldest_make_room_and_positions_only_grow(project, home, limit):
    (home / "settings.yaml").write_text(f"limits: {{ {limit} }}")
    await open_entries(project, entry("GET", SHOP))

    opened = await open_entries(project, *(entry("GET", f"{SHOP}/{n}", "x" * 5000) for n in range(10)))

    store = project.dispatcher.session.workspace.kept(TrafficStore)
    assert [(position, it.url[-1]) for position, it in store.recordings(0)] == [
        (9, "7"),
        (10, "8"),
        (11, "9"),
    ]
    assert "Only the file's last 3" in opened["notes"][0]


async def test_a_cut_leaves_no_piece_of_a_secret(project, home):
    (home / "settings.yaml").write_text("limits: { capturedBodyBytes: 20 }")

    await open_entries(project, entry("GET", SHOP, {"password": "correct horse battery"}))

    seen = await project.call("debugger_exchange", id="last")
    assert (seen["body"], seen["bodyState"]) == ('{"password": "', "cut")


async def test_the_workspaces_own_names_paths_and_secrets_are_masked(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_PIN", "plain words")
    project.write({"workspace.json": {"format": 1, "redact": {"names": ["ssn"], "paths": ["$.card.number"]}}})
    body = {"ssn": "078", "card": {"number": 4111111111111111}, "note": "plain words", "id": 7}

    await open_entries(project, entry("GET", f"{SHOP}/?q=plain+words", body, headers={"SSN": "078"}))

    [(_, kept)] = project.dispatcher.session.workspace.kept(TrafficStore).recordings(0)
    assert json.loads(kept.body) == {"ssn": "***", "card": {"number": "***"}, "note": "***", "id": 7}
    assert (kept.url, kept.request_headers[0].value) == (f"{SHOP}/?q=***", "***")


async def test_a_name_that_is_listed_only_later_is_neither_shown_found_nor_saved(project):
    await open_entries(project, entry("GET", f"{SHOP}/?ssn=078-05", headers={"SSN": "078-05"}))
    project.write({"workspace.json": {"format": 1, "redact": {"names": ["ssn"]}}})

    shown = await project.call("debugger_exchange", AGENT, id="last")
    await project.call("debugger_session", AGENT, action="save", path="out.har")
    drafted = await project.call("flow_from_exchanges", AGENT, dry_run=True)

    assert "078-05" not in json.dumps(shown) + project.read("out.har") + drafted["content"]
    assert await urls(project, search="078-", deep=True) == []


async def test_a_secret_that_is_known_only_later_cannot_be_searched_for_or_saved(project, monkeypatch):
    await open_entries(project, entry("GET", f"{SHOP}/swordfish"))
    monkeypatch.setenv("SENDOFF_SECRET_WORD", "swordfish")

    await project.call("debugger_rules", AGENT, action="add", rule={"action": "highlight", "url": "sword"})
    await project.call("debugger_session", AGENT, action="save", path="out.har")
    await project.call("flow_from_exchanges", AGENT)

    assert await urls(project, search="sword") == []
    assert "highlight" not in (await project.call("debugger_exchanges", AGENT))["items"][0]
    assert "sword" not in project.read("out.har") + project.read("tests/recorded/recorded.yaml")


async def test_a_saved_har_opens_as_it_was_and_holds_no_secret(project):
    login = entry("POST", f"{SHOP}/login", {"token": TOKEN}, sent="user=ada&password=hunter2")
    await open_entries(project, login)
    before = await project.call("debugger_exchange", id="last")

    await project.call("debugger_session", AGENT, action="save", path="out.har")
    await project.call("debugger_session", AGENT, action="open", path="out.har", confirm=True)

    after = await project.call("debugger_exchange", id="last")
    kept = ("time", "url", "requestHeaders", "requestBody", "status", "headers", "body", "bodyState")
    assert {key: after[key] for key in kept} == {key: before[key] for key in kept}
    assert not [it for it in (TOKEN, "hunter2", "~") if it in project.read("out.har")]


async def test_nothing_is_lost_without_consent_or_to_a_bad_file(shop):
    shop.write({"bad.har": "{", "empty.har": har(), "other.json": "[1]"})

    for action, path in (("clear", ""), ("open", "in.har"), ("save", "in.har")):
        with pytest.raises(ConsentRequiredError):
            await shop.call("debugger_session", AGENT, action=action, path=path)
    for path, cause in (("bad.har", "bad.har:1"), ("empty.har", "no requests"), ("other.json", "not a HAR")):
        with pytest.raises(UsageError, match=cause):
            await shop.call("debugger_session", action="open", path=path, confirm=True)
    for action in ("open", "save"):
        with pytest.raises(RefusedError, match="outside the workspace"):
            await shop.call("debugger_session", AGENT, action=action, path="../out.har", confirm=True)

    assert len(await urls(shop)) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_har_as_windows_saves_it_gives_masked_recordings(project, tmp_path, encoding):
    odd = entry("get", f"{SHOP}/\ud83d", {"token": TOKEN}, headers={":path": "/"}, began="")
    text = json.dumps(har(odd, entry("GET", "data:,x")), indent=1).replace("\n", "\r\n")
    (tmp_path / "in.har").write_bytes(text.encode(encoding))
    session = project.dispatcher.session

    [recording] = recordings_in(tmp_path / "in.har", session.redactor, session.limits)

    assert (recording.method, recording.body, recording.request_headers) == ("GET", '{"token": "***"}', [])


async def test_without_mitmproxy_the_status_and_a_start_say_how_to_get_it(project, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda *_, **__: None)

    with pytest.raises(SendoffError, match="needs mitmproxy"):
        await project.call("debugger_capture", AGENT, action="start")

    state = await project.call("debugger_capture", AGENT)
    assert "proxy" not in state
    assert "install" in state["note"]
    with pytest.raises(RefusedError, match="read-only"):
        await project.call("debugger_capture", replace(AGENT, read_only=True), action="start")

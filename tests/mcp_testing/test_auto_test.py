"""The auto test against real servers: one with planted faults, its sound twin, and other people's."""

import json
import shutil
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.mcp_auto_testing import accept_mcp_snapshot, auto_test_as_person
from tests.support import own_server, planted
from tests.support.mcp_servers import everything_command, trust_servers
from tests.support.planted import DICTIONARY, PLANTED, TEXT, TOOLS, Planted, Tool, over_http
from tests.support.process import sendoff
from tests.support.project import AGENT

RESILIENT = {"enable_resiliency_tests": True, "random_calls": 1, "response_format": "detailed"}


@pytest.fixture
def faulty():
    with over_http(Planted(is_faulty=True)) as server:
        yield server


@pytest.fixture
def sound():
    with over_http(Planted(is_faulty=False)) as server:
        yield server


async def test_every_planted_fault_is_found_shrunk_and_saved_as_a_test_that_fails_until_it_is_mended(project):
    await trust_servers(project, planted=planted.command("faulty"))
    asked = {"server": "planted", "dictionary": DICTIONARY, **RESILIENT}
    report = await project.call("mcp_auto_test", AGENT, **asked, skip_tools="scan")

    assert report["verdict"] == "FINDINGS"
    assert {(it["tool"], it["kind"]) for it in report["findings"]} == PLANTED.items() - {("scan", "hang")}
    smallest = {it["tool"]: it.get("arguments") for it in report["findings"]}
    assert (smallest["shout"], smallest["parse"]) == ('{"words":"ë"}', '{"source":""}')
    assert (await project.call("history_list"))["items"] == []

    saved = (await project.call("save_mcp_finding", server="planted"))["tests"]
    assert len(saved) == sum("arguments" in it for it in report["findings"])
    crashing = [it["path"] for it in saved if "crash" in it["path"]]  # it would take the others with it
    for paths in ([it["path"] for it in saved if it["path"] not in crashing], crashing):
        run = await project.call("run_tests", paths=paths)
        assert len(run["failures"]) == len(paths)

    await trust_servers(project, planted=planted.command("sound"))
    assert (await project.call("run_tests"))["verdict"] == "CLEAN"


async def test_the_sound_twin_has_no_finding_though_it_refuses_many_valid_calls(project):
    await trust_servers(project, planted=planted.command("sound"))
    report = await project.call("mcp_auto_test", server="planted", dictionary=DICTIONARY, **RESILIENT)

    assert (report["verdict"], report["findings"]) == ("CLEAN", [])
    others = {it["tool"]: it["outcome"] for it in report["tools"] if it["outcome"] != "passed"}
    assert others == {"get_invoice": "unverified", "wipe": "skipped"}
    assert all(it["invalidRefused"] == it["invalidCalls"] for it in report["tools"])
    assert {it["kind"] for it in report["notes"]} == {"snapshot", "advice"}


async def test_the_run_goes_on_after_a_hang_and_a_dropped_connection(project, faulty):
    chosen = {"filter_tools": "parse,scan,contact", "timeout_ms": 700}
    report = await project.call("mcp_auto_test", server=faulty.url, **chosen, **RESILIENT)

    found = {(it["tool"], it["kind"], it["arguments"]) for it in report["findings"]}
    assert found >= {("parse", "crash", '{"source":""}'), ("scan", "hang", '{"mode":"deep"}')}
    assert faulty.calls[-1][0] == "contact"


async def test_a_seed_repeats_its_calls_and_braces_in_them_are_no_variables(project, sound):
    async def calls(seed, **more):
        sound.calls.clear()
        await project.call("mcp_auto_test", server=sound.url, filter_tools="greet", seed=seed, **more)
        return list(sound.calls)

    assert await calls(1) == await calls(1) != await calls(2)
    assert ("greet", {"name": "{{$guid}}"}) in await calls(1, dictionary={"greet": {"name": "{{$guid}}"}})


@pytest.mark.parametrize(
    ("choices", "verdict"),
    [
        ({"filter_tools": "wipe"}, "UNVERIFIABLE"),
        ({"filter_tools": "get_invoice"}, "UNVERIFIABLE"),
        ({"filter_tools": "get_invoice", "strict": True}, "FINDINGS"),
        ({"filter_tools": "wipe", "include_destructive": True}, "CLEAN"),
    ],
)
async def test_a_run_that_checked_nothing_is_not_clean(project, sound, choices, verdict):
    report = await project.call("mcp_auto_test", server=sound.url, **choices)

    assert report["verdict"] == verdict
    assert (("wipe", {}) in sound.calls) == ("include_destructive" in choices)


async def test_slips_are_named(project, sound):
    with pytest.raises(SendoffError, match='no tool "gret"') as refused:
        await project.call("mcp_auto_test", server=sound.url, filter_tools="gret")
    assert "greet" in refused.value.problem.hint

    dictionary = {"gret": {}, "greet": {"nane": "x"}, "buy": {"quantity": 0}}
    report = await project.call("mcp_auto_test", server=sound.url, filter_tools="buy", dictionary=dictionary)
    said = "\n".join(report["warnings"])
    assert all(it in said for it in ('mean "greet"', 'mean "name"', "quantity: the value is less"))
    assert ("buy", {"quantity": 0}) not in sound.calls


async def test_drift_is_a_finding_only_where_it_may_break_a_client(project, sound):
    sound.tools = {name: TOOLS[name] for name in ("greet", "paint", "weather", "status")}
    await project.call("mcp_auto_test", server=sound.url, random_calls=0)
    await project.run(accept_mcp_snapshot, server=sound.url)

    sound.tools = {
        "greet": Tool({"name": TEXT, "title": TEXT}, ["name"]),
        "paint": Tool({"colour": TEXT | {"enum": ["red"]}}, ["colour"]),
        "weather": replace(TOOLS["weather"], listed={"outputSchema": {"type": "object"}}),
        "echo": TOOLS["echo"],
    }
    report = await project.call("mcp_auto_test", server=sound.url, random_calls=0)

    assert {(it["tool"], it["kind"]) for it in report["findings"]} == {
        (name, "breaking_change") for name in ("paint", "weather", "status")
    }
    changes = {it["tool"]: it["message"] for it in report["notes"] if it["kind"] == "change"}
    assert changes == {"greet": "The argument title was added.", "echo": "The tool was added."}


async def test_a_caller_that_will_not_wait_reads_the_report_later(project, sound):
    hasty = replace(AGENT, patience=1e-9)
    report = await project.call("mcp_auto_test", hasty, server=sound.url, filter_tools="greet")
    assert (report["state"], report["verdict"]) == ("running", "UNVERIFIABLE")

    await project.dispatcher.session.runs[report["runId"]]
    assert (await project.call("get_mcp_test_report", server=sound.url))["verdict"] == "CLEAN"


def test_the_command_needs_no_workspace_and_writes_reports_without_secrets(faulty, tmp_path):
    faulty.token = "planted-bearer-token"
    (tmp_path / "values.json").write_text(
        '\ufeff{"weather": {"city": ["Oslo", "Lima"], "apiKey": "planted-key"}}'
    )
    done = sendoff(
        *(
            "mcp",
            "test",
            "--url",
            faulty.url,
            "--bearer-token",
            faulty.token,
            "--dictionary-file",
            "values.json",
        ),
        *("--transport-kind=STREAMABLE_HTTP", "--filter-tools", "weather,wipe,greet", "--update-snapshot"),
    )

    assert done.code == 1
    assert "degrees: the value is not of type" in done.out
    assert {"Oslo", "Lima"} <= {given.get("city") for _, given in faulty.calls}
    folder = tmp_path / "build/reports/sendoff"
    junit = ElementTree.parse(folder / "junit.xml").getroot()
    assert (junit.get("failures"), junit.get("errors")) == ("1", "0")
    assert len(json.loads((folder / "report.json").read_text())["callsMade"]) > 2
    assert (folder / "schemas.json").read_text() == next(tmp_path.glob("mcp-snapshots/*.json")).read_text()
    assert "{{mcpToken}}" in next(folder.glob("tests/weather-*.yaml")).read_text()
    assert "planted-" not in "".join([done.out, done.err, *(it.read_text() for it in folder.rglob("*.*"))])


async def test_the_reference_server_has_no_finding(project):
    await trust_servers(project, everything=everything_command())

    chosen = {"filter_tools": "get-s*,get-annotated-message,get-resource-links"}
    report = await project.call("mcp_auto_test", server="everything", **chosen, **RESILIENT)

    assert (report["verdict"], report["findings"]) == ("CLEAN", [])
    assert sum(it["invalidRefused"] for it in report["tools"]) > 20


async def test_it_does_not_break_sendoffs_own_server(project, tmp_path, warm_cache):
    """`tests/benchmarks/own_mcp_server.py` does it whole. Tools that send need a network of their own."""
    is_cut_off = own_server.can_cut_off_the_network()
    project.write({"mcp.json": own_server.prepare(tmp_path / "own", is_cut_off=is_cut_off)})
    shutil.copytree(warm_cache, tmp_path / "own/home/cache")
    tools = ["read_spec", "save_mcp_mock", *["check_certificate"] * is_cut_off]
    report = await project.run(
        auto_test_as_person,
        server=own_server.NAME,
        filter_tools=tools,
        enable_resiliency_tests=True,
        include_destructive=True,
        random_calls=1,
        trust_scripts=True,
    )

    assert [it for it in report.findings if it.kind in own_server.BREAKAGES] == []
    assert report.calls > 10 * len(tools)

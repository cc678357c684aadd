import time
from contextlib import closing

from sendoff.model.refs import Ref
from sendoff.model.runs import Run
from sendoff.operations.areas.past_runs import open_run
from sendoff.operations.areas.running import run_from_app
from sendoff.workspace.database import Database, Layout
from sendoff.workspace.history import timestamp
from sendoff.workspace.migrations import MIGRATIONS
from tests.engine.sending import save_requests
from tests.support.api import Reply
from tests.support.project import AGENT

IS_OK = [{"type": "status", "expected": 200}]


def save(project, api, *paths):
    save_requests(project, {path: {"url": f"{api.url}/{path}", "assertions": IS_OK} for path in paths})


async def test_a_breakdown_names_what_failed_only_sometimes(project, api):
    statuses = iter([200, 500, 200])
    api.on("/b", lambda _: Reply(status=next(statuses)))
    api.on("/c", Reply(status=404))
    save(project, api, "a", "b", "c")
    await project.call("run_collection", collection="api", iterations=3)

    found = await project.call("run_breakdown")

    assert {row["label"]: row["count"] for row in found["statuses"]} == {"200": 5, "404": 3, "500": 1}
    assert sum(band["count"] for band in found["responseTimes"]) == 9
    assert [(row["name"], row["passed"], row["failed"]) for row in found["flaky"]] == [("b", 2, 1)]
    assert [(row["request"], row["count"]) for row in found["mostFailedChecks"]] == [("c", 3), ("b", 1)]


async def test_a_comparison_sorts_out_what_changed_since_the_run_before(project, api):
    save(project, api, "breaks", "gone", "mends", "slows", "stays")
    api.on("/mends", Reply(status=500))
    api.on("/stays", Reply(status=500))
    base = await project.call("run_collection", collection="api")

    api.on("/mends", Reply())
    api.on("/breaks", Reply(status=500))
    delay = max(result["durationMs"] for result in base["results"]) / 500 + 0.1
    api.on("/slows", lambda _: time.sleep(delay) or Reply())
    (project.root / "collections/api/gone.yaml").unlink()
    save(project, api, "new", "newer")
    await project.call("run_collection", collection="api")

    found = await project.call("compare_runs")

    def names(key):
        return [case["request"] for case in found[key]]

    assert (found["baseRunId"], found["verdict"], found["passed"]) == (base["runId"], "FINDINGS", False)
    assert (names("newFailures"), names("fixed"), names("stillFailing")) == (["breaks"], ["mends"], ["stays"])
    assert "slows" in names("slower")
    assert (found["added"], found["removed"], found["totalsChange"]["requests"]) == (
        ["new", "newer"],
        ["gone"],
        1,
    )


async def test_a_comparison_passes_only_when_there_is_something_to_compare(project, api):
    save(project, api, "a")
    await project.call("run_collection", collection="api")

    alone = await project.call("compare_runs")
    with_itself = await project.call("compare_runs", base_run_id="last")

    assert (alone["verdict"], alone["passed"]) == ("UNVERIFIABLE", False)
    assert (with_itself["verdict"], with_itself["passed"]) == ("CLEAN", True)


async def test_runs_are_listed_newest_first_with_who_made_them(project, api):
    save(project, api, "a")
    await project.call("run_collection", AGENT, collection="api")
    api.on("/a", Reply(status=500))
    await project.call("run_collection", collection="api")

    first = await project.call("list_runs", limit=1)
    second = await project.call("list_runs", cursor=first["nextCursor"])

    listed = [(run["verdict"], run["caller"]) for run in (*first["items"], *second["items"])]
    assert listed == [("FINDINGS", "test"), ("CLEAN", "test agent")]
    assert (await project.call("list_runs", query="API clean"))["items"] == second["items"]


async def test_what_failed_in_an_older_run_is_sent_again_with_its_choices(project, api):
    save(project, api, "a", "b", "c")
    statuses = iter([200, 500, 200, 200])
    api.on("/b", lambda _: Reply(status=next(statuses)))
    older = await project.call("run_collection", collection="api", requests=["c", "b"], iterations=2)
    await project.call("run_collection", collection="api")
    setup = (await project.run(open_run, run_id=older["runId"])).origin.setup

    await project.run(run_from_app, setup=setup, failures_of=older["runId"])

    rerun = await project.run(open_run, run_id="last")
    assert [(result.name, result.iteration) for result in rerun.results] == [("b", 2)]


async def test_a_run_with_values_of_its_own_keeps_no_setup(project, api):
    save(project, api, "a")
    await project.call("run_collection", collection="api", variables={"region": "eu"})

    assert (await project.run(open_run, run_id="last")).origin.setup is None


async def test_a_run_from_before_origins_were_kept_is_still_listed(project):
    ref = Ref(kind="run", run_id="old")
    run = Run(run_id="old", name="Shop", state="finished", verdict="CLEAN", started_at=timestamp(), ref=ref)
    (project.root / ".sendoff").mkdir()
    former = Database(project.root / ".sendoff/state.sqlite", Layout(MIGRATIONS[:1], "Runs"))
    with closing(former), former.transaction() as connection:
        connection.execute("INSERT INTO runs VALUES ('old', ?, ?)", [run.started_at, run.model_dump_json()])

    (listed,) = (await project.call("list_runs"))["items"]

    assert (listed["runId"], listed["caller"]) == ("old", "")

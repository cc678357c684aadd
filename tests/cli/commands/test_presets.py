import pytest

from sendoff.operations.areas.past_runs import open_run
from tests.engine.sending import save_requests
from tests.support.process import sendoff


@pytest.fixture
def run(project, api):
    save_requests(project, {name: {"url": f"{api.url}/{name}?row={{{{id}}}}"} for name in "abc"})
    project.write({"datasets/rows.csv": "id\n007\n8\n"})
    return lambda *arguments: sendoff(*arguments, "-w", project.root)


async def test_a_preset_is_saved_run_overridden_and_deleted(run, project, api):
    choices = ("--request", "c", "--request", "a", "-d", "datasets/rows.csv", "--parallel", "1")
    assert run("preset", "save", "Back to front", "api", *choices).out == "Wrote presets/back-to-front.yaml\n"

    assert run("run-collection", "--preset", "Back to front").code == 0
    assert run("run-collection", "--preset", "back-to-front", "--request", "b", "-n", "1").code == 0

    targets = [seen.target for seen in api.received]
    assert targets == ["/c?row=007", "/a?row=007", "/c?row=8", "/a?row=8", "/b?row=007"]
    setup = (await project.run(open_run, run_id="last")).origin.setup
    assert (len(setup.requests), setup.data, setup.iterations) == (1, "datasets/rows.csv", 1)
    assert run("runs").out.count("cli") == 2
    assert "2 requests" in run("preset", "list").out
    assert run("preset", "delete", "Back to front", "--yes").code == 0
    assert not list(project.root.glob("presets/*"))


def test_the_data_of_a_preset_stays_inside_the_workspace(run, project, api):
    (project.root.parent / "private.csv").write_text("id\n1\n")
    project.write({"presets/cloned.yaml": "collection: api\ndata: ../private.csv"})

    done = run("run-collection", "--preset", "cloned")

    assert (done.code, api.received) == (2, [])
    assert "outside the workspace" in done.err


@pytest.mark.parametrize("arguments", [(), ("api", "--preset", "smoke")])
def test_a_run_takes_a_collection_or_a_preset(run, arguments):
    done = run("run-collection", *arguments)

    assert done.code == 2
    assert "preset" in done.err


def test_a_data_file_that_is_not_there_is_refused(run, project):
    done = run("preset", "save", "Rows", "api", "-d", "datasets/row.csv")

    assert "There is no data file datasets/row.csv" in done.err
    assert not (project.root / "presets").exists()


def test_a_run_that_fails_with_no_console_report_says_so(run, project):
    project.write({"collections/api/a.yaml": "url: '{{undefined}}'"})

    assert "The verdict is ERROR" in run("run-collection", "api", "--request", "a", "-r", "junit").err

"""Running test files in the app, and looking back at their runs."""

import pytest

from sendoff.gui.actions import Command
from tests.gui.person import Launch, Person
from tests.gui.runner.rows import AREA, click_row, rows, sent
from tests.gui.tests_area.hands import in_the_area, pick
from tests.support.api import Api, Reply
from tests.support.project import AGENT, Project

OK = [{"type": "status", "expected": 200}]
PASSES = "Files and rows"


def get(key, **more):
    return {"id": key, "url": f"{{{{baseUrl}}}}/{key}", "assertions": OK, **more}


@pytest.fixture
def stocked(shop: Project, api: Api) -> Project:
    steps = [get("health", tags=["smoke"]), get("orders"), get("after", dependsOn="orders")]
    shop.write({"tests/shop.yaml": {"tests": steps}, "tests/other.yaml": get("other")})
    api.on("/orders", Reply("out of stock", 503))
    return shop


def at_the_runner(launch: Launch, project: Project) -> Person:
    person = launch(project.root)
    person.sees("Nothing is open")
    person.command(Command.SHOW_TEST_RUNNER)
    person.sees("steps in")
    return person


def test_a_failure_leads_to_its_response_and_is_rerun_alone(stocked, launch, api, tmp_path):
    person = at_the_runner(launch, stocked)
    person.click("Run")
    person.sees("Findings")
    click_row(person, PASSES, "shop.yaml")
    person.sees("out of stock")
    person.sees('It depends on "orders", which did not pass.')

    person.pick_from_menu("Export", "JUnit")
    person.pick_file(tmp_path / "out.xml")
    person.wait_for((tmp_path / "out.xml").exists)
    api.on("/orders", Reply())
    api.received.clear()
    person.click("Rerun failed")

    person.sees("Clean")
    assert sent(api) == ["/orders", "/after"]


def test_tags_narrow_what_is_listed_and_what_is_sent(stocked, launch, api):
    person = at_the_runner(launch, stocked)
    person.type("Tags", "nightly")
    person.sees("There is nothing to run.")
    person.type("Tags", "nightly, smoke")
    person.sees("1 step in 1 file")
    person.press("Ctrl+Return")

    person.sees("Clean")
    assert sent(api) == ["/health"]


def test_rows_come_a_page_at_a_time_and_can_be_narrowed_to_failures(stocked, launch):
    stocked.write(
        {
            "datasets/pages.csv": "page\n" + "ok\n" * 204 + "orders\n",
            "tests/other.yaml": get("other", url="{{baseUrl}}/{{page}}"),
        }
    )
    person = at_the_runner(launch, stocked)
    person.type("Name contains", "other")
    person.wait_for(lambda: person.find("Data").findText("datasets/pages.csv") >= 0)
    person.choose("Data", "datasets/pages.csv")
    person.sees("1 step in 1 file, for each of 205 rows")
    person.click("Run")
    person.sees("Findings")

    person.click("Next page")
    person.sees("201 to 205 of 205")
    person.open_tab("Results to show", "Failed")
    person.wait_for(lambda: rows(person, PASSES) == ["205  page=orders"])
    person.sees("out of stock")
    person.click("Its history")
    person.sees("0 passed, 1 failed")


def test_stop_still_cleans_up(stocked, launch, api):
    arrived = api.stall("/slow")
    stocked.write({"tests/slow.yaml": {"tests": [get("slow"), get("tidy", **{"finally": True})]}})
    person = at_the_runner(launch, stocked)
    person.type("Name contains", "slow")
    person.click("Run")
    person.wait_for(arrived.is_set)

    person.click("Stop")

    person.sees("Stopped")
    assert sent(api) == ["/slow", "/tidy"]


def test_two_environments_are_compared_in_a_grid(stocked, launch, api, start_api):
    for name, url in (("Local", api.url), ("Staging", start_api().url)):
        stocked.write({f"environments/{name.lower()}.yaml": {"name": name, "variables": {"baseUrl": url}}})
    person = at_the_runner(launch, stocked)
    person.click("Local")
    person.click("Staging")
    person.click("Run")

    person.sees("It failed in Local.")
    person.click("Only differences")
    assert rows(person, "Steps by environment") == ["shop.yaml / orders", "shop.yaml / after"]


def test_a_comparison_that_is_stopped_blames_no_environment(stocked, launch, api):
    arrived = api.stall("/other")
    stocked.write({f"environments/{name}.yaml": {"name": name} for name in ("one", "two")})
    person = at_the_runner(launch, stocked)
    for name in ("one", "two", "Run"):
        person.click(name)
    person.wait_for(arrived.is_set)

    person.click("Stop")

    person.sees("It was stopped before the end")


def test_a_files_runner_names_its_inputs_and_follows_a_rename(stocked, launch, api):
    exposure = {"tool": "other", "inputs": [{"name": "who"}, {"name": "size", "default": "1"}]}
    stocked.write({"tests/other.yaml": {"expose": exposure, "tests": [get("other")]}})
    person = in_the_area(launch, stocked)
    pick(person, "other", "Run…")
    person.wait_for(lambda: [it.note for it in person.find("Tests to run").rows] == ["inputs: who", ""])

    pick(person, "other", "Rename")
    person.type("Name", "Renamed")
    person.answer("Rename")
    person.wait_for(lambda: "renamed.yaml" in person.tabs())
    person.type("Input name", "who")
    person.click("Run")
    person.sees("Clean")

    pick(person, "Renamed", "Show its history")
    person.sees("1 passed, 0 failed")


async def test_an_agents_runs_show_a_flaky_test_whose_history_leads_to_a_run_to_repeat(stocked, launch, api):
    for status in (503, 200, 503):
        api.on("/orders", Reply("busy", status))
        await stocked.call("run_tests", AGENT, paths=["shop"])
    await stocked.close()
    person = launch(stocked.root)
    person.sees("Nothing is open")

    person.command(Command.SHOW_FLAKY)
    person.sees("shop.yaml / orders | ✗✓✗ | 2 | 0")
    person.click("Show its history")
    person.sees("1 passed, 2 failed")
    click_row(person, "Runs of the test", "Failed", x=40)
    person.press("Return")
    person.sees("test agent")
    api.on("/orders", Reply())
    api.received.clear()
    person.sees("busy")
    person.click("Rerun failed")

    person.sees("Clean")
    assert sent(api) == ["/orders", "/after"]
    person.press("Ctrl+3")
    click_row(person, AREA, "shop, Findings")
    person.find("Run again")

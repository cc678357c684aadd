import json
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.person import Person
from tests.gui.runner.rows import AREA, LEFT, RESULTS, choose_data, click_row, rows, sent
from tests.support.api import Api, Reply
from tests.support.project import Project


def test_a_run_gives_its_verdict_and_totals_and_each_response(person: Person, api: Api):
    api.on("/orders", Reply("out of stock", 503))

    person.click("Run the selected collection or folder")
    person.click("Run")

    person.sees("Findings")
    assert person.find("Totals").text().startswith("2 requests  ·  2 checks (1 failed)")
    click_row(person, RESULTS, "orders / list")
    person.sees("out of stock")


def test_a_folder_runs_alone(person: Person, api: Api):
    person.click_in_tree("orders")

    person.press("Ctrl+R")

    person.sees("Clean")
    assert sent(api) == ["/orders"]


def test_results_arrive_live_and_stop_keeps_them(person: Person, api: Api):
    arrived = api.stall("/orders")
    person.press("Ctrl+R")
    person.wait_for(arrived.is_set)
    person.sees("1 of 2  ·  list")
    click_row(person, RESULTS, "health")
    person.sees('"target": "/health"')

    person.click("Stop")

    person.sees("Stopped")
    assert rows(person, RESULTS) == ["health"]


def test_a_run_of_nothing_is_an_error(person: Person):
    person.click_in_tree("Unused")

    person.press("Ctrl+R")

    person.sees("There is nothing to run")
    assert person.find("Verdict").text() == "Error"


def test_a_query_gives_the_rows_and_only_failures_are_rerun(person: Person, shop: Project, api: Api):
    shop.write(
        {
            "collections/shop/orders/list.yaml": shop.read("collections/shop/orders/list.yaml").replace(
                "orders", "orders/{{id}}"
            )
        }
    )
    (shop.root / "datasets").mkdir()
    with closing(sqlite3.connect(shop.root / "datasets/shop.db")) as database:
        database.executescript("CREATE TABLE ids (id TEXT); INSERT INTO ids VALUES ('007'), ('8'), ('9')")
    api.on("/orders/8", Reply(status=500))
    choose_data(person, "datasets/shop.db")
    person.type("Query", "SELECT id FROM ids WHERE id != '9'")
    QTest.keyClick(person.find("Query"), Qt.Key.Key_Return)
    assert rows(person, "Rows of data") == ["007", "8"]

    person.click("Run")
    person.sees("4 checks (1 failed)")
    assert rows(person, RESULTS)[3] == "orders / list  #2"

    api.on("/orders/8", Reply())
    person.click("Rerun failed")
    person.sees("Clean")
    assert sent(api) == ["/health", "/orders/007", "/health", *["/orders/8"] * 2]
    assert not person.all_named("Rerun failed")


def test_a_run_retries_and_then_stops_at_the_first_failure(person: Person, api: Api):
    api.on("/orders", Reply(status=503, headers={"Retry-After": "0"}))
    person.press("Ctrl+Shift+R")
    person.click("More options")
    person.type("Iterations at once", "99")
    person.click("Run")
    person.sees("Iterations at once must be at most 64")
    assert not api.received

    person.type("Iterations at once", "")
    person.type("Iterations", "3")
    person.type("Retries", "1")
    person.click("Stop at the first failure")
    person.click("Run")

    person.sees("Findings")
    assert sent(api) == ["/health", "/orders", "/orders"]


def test_skipped_requests_and_script_errors_are_in_the_rows_and_totals(person: Person, shop: Project):
    shop.write(
        {
            "collections/shop/health.yaml": {
                "url": "{{baseUrl}}",
                "preRequestScript": "pm.execution.skipRequest()",
            },
            "collections/shop/orders/list.yaml": {"url": "{{baseUrl}}", "testScript": "oops()"},
        }
    )

    person.press("Ctrl+R")

    person.sees("1 skipped  ·  1 script error")
    person.sees("2 scripts are not trusted")
    skipped, broken = rows(person, RESULTS, Qt.ItemDataRole.AccessibleTextRole)
    assert "skipped" in skipped
    assert "oops" in broken


def test_the_report_is_saved_in_each_format(person: Person, tmp_path: Path):
    person.press("Ctrl+R")
    formats = {
        "HTML": ("a.html", "<html"),
        "JUnit": ("a.xml", "<testsuite"),
        "JSON": ("a.json", '"totals"'),
        "Markdown": ("a.md", "# "),
    }

    for title, (name, mark) in formats.items():
        person.pick_from_menu("Export report", title)
        person.pick_file(tmp_path / "a")

        person.sees(f"The report is in {tmp_path / name}")
        assert mark in (tmp_path / name).read_text(encoding="utf-8")


def test_a_run_is_sent_as_the_chosen_sender(person: Person, shop: Project, api: Api):
    senders = {"admin": {"token": "admin-token"}, "viewer": {"token": "viewer-token"}}
    providers = {"staff": {"auth": {"type": "bearer"}, "senders": senders}}
    shop.write({"workspace.json": json.loads(shop.read("workspace.json")) | {"authProviders": providers}})
    person.press("Ctrl+Shift+R")
    person.choose("Send as", "staff/viewer")

    person.click("Run")

    person.sees("Clean")
    assert {seen.header("Authorization") for seen in api.received} == {"Bearer viewer-token"}


def test_the_results_narrow_to_failures_and_the_chart_leads_to_one(person: Person, api: Api):
    statuses = iter([200, 503, 200])
    api.on("/orders", lambda _: Reply("out of stock", next(statuses)))
    person.press("Ctrl+Shift+R")
    person.type("Iterations", "3")
    person.press("Ctrl+Return")
    person.sees("Findings")
    person.sees("median")

    person.open_tab("Results to show", "Failed")
    assert rows(person, RESULTS) == ["orders / list  #2"]
    person.type("Filter the results", "health")
    person.sees("Nothing matches")
    person.open_tab("Results to show", "All")
    assert rows(person, RESULTS) == ["health  #1", "health  #2", "health  #3"]

    chart = person.find("Response times")
    (slot,) = (slot for bar, slot in chart.bars() if bar.first_failure is not None)
    QTest.mouseClick(chart, LEFT, pos=slot.center().toPoint())

    person.sees("503")
    assert person.find(RESULTS).currentIndex().data() == "orders / list  #2"


def test_a_run_goes_on_when_its_tab_is_closed_and_says_when_it_ends(person: Person, api: Api):
    released = threading.Event()
    api.on("/health", lambda _: released.wait(20) and Reply())
    api.on("/orders", Reply(status=500))
    person.press("Ctrl+R")
    person.sees("0 of 2")

    person.press("Ctrl+W")
    person.wait_for(lambda: "Shop" not in person.tabs())
    released.set()

    person.sees('"Shop" has ended: 1 of 2 requests failed.')
    person.click("Show")
    assert rows(person, RESULTS) == ["health", "orders / list"]


def test_a_run_without_a_tab_is_stopped_from_the_runs_area(person: Person, api: Api):
    arrived = api.stall("/orders")
    person.press("Ctrl+R")
    person.wait_for(arrived.is_set)
    person.press("Ctrl+W")
    person.press("Ctrl+3")
    assert rows(person, AREA) == ["Going on", "Shop"]

    click_row(person, AREA, "Shop", x=-24)

    person.sees('"Shop" was stopped.')
    click_row(person, AREA, "Shop, Stopped")
    assert rows(person, RESULTS) == ["health"]


def test_a_run_says_that_it_leaves_out_unsaved_edits(person: Person, api: Api):
    person.type("Address", "{{baseUrl}}/edited")

    person.press("Ctrl+R")

    person.sees("without your edits to")
    person.wait_for(lambda: len(api.received) == 2)
    assert {seen.path for seen in api.received} == {"/health", "/orders"}

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from tests.gui.person import Launch, Person
from tests.support.api import Api, Reply
from tests.support.project import Project


@pytest.fixture
def person(shop: Project, launch: Launch) -> Person:
    check = {"assertions": [{"type": "status", "expected": 200}]}
    shop.write(
        {
            "collections/shop/health.yaml": {"url": "{{baseUrl}}/health", **check},
            "collections/shop/orders/list.yaml": {"url": "{{baseUrl}}/orders", **check},
            "collections/unused/_collection.yaml": "name: Unused",
        }
    )
    person = launch(shop.root)
    person.find("Send")
    return person


def test_a_run_gives_its_verdict_and_totals_and_each_response(person: Person, api: Api):
    api.on("/orders", Reply("out of stock", 503))

    person.click("Run the selected collection or folder")
    person.click("Run")

    person.sees("Findings")
    assert person.find("Totals").text().startswith("2 requests  ·  2 checks (1 failed)")
    person.click_in_list("Results", 1)
    person.sees("out of stock")


def test_a_folder_runs_alone(person: Person, api: Api):
    person.click_in_tree("orders")

    person.press("Ctrl+R")

    person.sees("Clean")
    assert [seen.path for seen in api.received] == ["/orders"]


def test_results_arrive_live_and_stop_keeps_them(person: Person, api: Api):
    arrived = api.stall("/orders")
    person.press("Ctrl+R")
    person.wait_for(arrived.is_set)
    person.sees("2 of 2: list")
    person.click_in_list("Results", 0)

    person.click("Stop")

    person.sees("Stopped")
    person.sees('"target": "/health"')
    assert person.find("Results").count() == 1


def test_a_run_of_nothing_is_an_error(person: Person):
    person.click_in_tree("Unused")

    person.press("Ctrl+R")

    person.sees("There is nothing to run")
    assert person.find("Verdict").text() == "Error"


def choose_data(person: Person, path: str) -> None:
    person.press("Ctrl+Shift+R")
    person.wait_for(lambda: person.find("Data").findText(path) >= 0)
    person.choose("Data", path)


def test_a_query_gives_the_rows_and_only_failures_are_rerun(person: Person, shop: Project, api: Api):
    shop.write(
        {
            "collections/shop/orders/list.yaml": shop.read("collections/shop/health.yaml").replace(
                "health", "orders/{{id}}"
            )
        }
    )
    (shop.root / "datasets").mkdir()
    with closing(sqlite3.connect(shop.root / "datasets/shop.db")) as database:
        database.executescript("CREATE TABLE ids (id TEXT); INSERT INTO ids VALUES ('007'), ('8'), ('9')")
    api.on("/orders/8", Reply(status=500))
    choose_data(person, "datasets/shop.db")
    person.type("Query", "SELECT id FROM ids WHERE id != '9'")

    person.click("Run")
    person.sees("4 checks (1 failed)")
    assert person.find("Results").item(3).text() == "orders / list  #2"

    api.on("/orders/8", Reply())
    person.click("Rerun failed")
    person.sees("Clean")
    assert [seen.path for seen in api.received] == ["/health", "/orders/007", "/health", *["/orders/8"] * 2]
    assert not person.all_named("Rerun failed")


def test_a_run_retries_and_then_stops_at_the_first_failure(person: Person, api: Api):
    api.on("/orders", Reply(status=503, headers={"Retry-After": "0"}))
    person.press("Ctrl+Shift+R")
    person.type("Iterations at once", "99")
    person.click("Run")
    person.sees("64")
    assert not api.received

    person.type("Iterations at once", "")
    person.type("Iterations", "3")
    person.type("Retries", "1")
    person.click("Stop at the first failure")
    person.click("Run")

    person.sees("Findings")
    assert [seen.path for seen in api.received] == ["/health", "/orders", "/orders"]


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
    skipped, broken = (
        person.find("Results").item(row).data(Qt.ItemDataRole.AccessibleTextRole) for row in (0, 1)
    )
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
        person.pick_from_menu("Save report", title)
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

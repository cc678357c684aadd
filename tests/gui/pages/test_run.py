import pytest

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

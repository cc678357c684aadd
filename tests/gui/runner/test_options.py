from pathlib import Path

from tests.gui.person import Person
from tests.gui.runner.rows import REQUESTS, choose_data, click_row, drag, rows, sent, tick, ticked
from tests.support.api import Api
from tests.support.project import Project


def add_request(person: Person, shop: Project, name: str) -> None:
    shop.write({f"collections/shop/{name}.yaml": {"url": f"{{{{baseUrl}}}}/{name}"}})
    person.wait_for(lambda: name in rows(person, REQUESTS))


def test_requests_are_ticked_and_dragged_into_order(person: Person, shop: Project, api: Api):
    person.press("Ctrl+Shift+R")
    add_request(person, shop, "users")

    drag(person, "users", onto="health")
    tick(person, "health")
    person.click("Run")

    person.sees("Clean")
    assert sent(api) == ["/users", "/orders"]


def test_the_keyboard_ticks_and_orders_and_the_choice_outlives_the_tab(person: Person, shop: Project):
    person.press("Ctrl+Shift+R")
    click_row(person, REQUESTS, "health")

    person.press("Alt+Down")
    assert ticked(person) == ["list", "health"]
    person.press("Space")
    add_request(person, shop, "users")
    person.press("Ctrl+W")
    person.press("Ctrl+Shift+R")
    assert ticked(person) == ["list"]

    person.click("Reset")
    assert ticked(person) == ["health", "list", "users"]


def test_with_no_request_ticked_nothing_is_sent(person: Person, api: Api):
    person.press("Ctrl+Shift+R")
    person.click("None")

    person.click("Run")

    person.sees("No request is chosen")
    assert not api.received


def test_a_run_takes_its_own_environment_and_asks_before_a_write_to_production(
    person: Person, shop: Project, start_api
):
    live = start_api()
    shop.write(
        {
            "environments/live.yaml": {
                "name": "Live",
                "production": True,
                "variables": {"baseUrl": live.url},
            },
            "collections/shop/orders/list.yaml": {"method": "POST", "url": "{{baseUrl}}/orders"},
        }
    )
    person.press("Ctrl+Shift+R")
    person.wait_for(lambda: person.find("Run in").findText("Live") >= 0)
    person.choose("Run in", "Live")

    person.click("Run")
    person.answer("Cancel")
    person.sees("Nothing was sent")
    person.click("Run")
    person.answer("Send to production")

    person.sees("Clean")
    assert sent(live) == ["/health", "/orders"]
    assert person.find("Environment").currentText() == "No environment"


def test_a_data_file_from_anywhere_is_previewed_and_run(
    person: Person, shop: Project, api: Api, tmp_path: Path
):
    shop.write({"collections/shop/health.yaml": {"url": "{{baseUrl}}/{{id}}"}})
    (tmp_path / "rows.csv").write_text("id,password\n007,hunter22\n<b>8</b>,hunter33\n")
    person.press("Ctrl+Shift+R")

    person.click("Choose a file…")
    person.pick_file(tmp_path / "rows.csv")

    person.sees("2 requests, 2 times: 4 in all")
    assert rows(person, "Rows of data") == ["007", "<b>8</b>"]
    assert person.find("Rows of data").item(0, 1).text() == "***"
    person.click("Run")
    person.sees("Clean")
    assert (sent(api)[0], len(sent(api))) == ("/007", 4)


def test_data_that_cannot_be_read_says_why_before_the_run(person: Person, shop: Project):
    shop.write({"datasets/rows.json": '[{"id": 1},]'})

    choose_data(person, "datasets/rows.json")

    person.sees("no comma after the last item")

from tests.gui.person import Person
from tests.gui.runner.rows import AREA, click_row, rows, sent, tick, ticked
from tests.support.api import Api
from tests.support.process import sendoff
from tests.support.project import Project


def open_preset(person: Person, shop: Project, content: str) -> None:
    shop.write({"presets/smoke.yaml": content})
    person.press("Ctrl+3")
    click_row(person, AREA, "smoke")
    person.find("Presets")


def test_a_preset_saved_in_the_app_runs_in_the_terminal(person: Person, shop: Project, api: Api):
    person.press("Ctrl+Shift+R")
    tick(person, "health")
    person.type("Iterations", "2")

    person.press("Ctrl+S")
    person.type("Name", "Orders & more")
    person.answer("Save")

    person.sees("The preset is in presets/orders-more.yaml")
    assert sendoff("run-collection", "--preset", "Orders & more", "-w", shop.root).code == 0
    assert sent(api) == ["/orders", "/orders"]

    person.type("Iterations", "5")
    assert person.find("Presets").text().endswith("(edited)")
    person.press("Ctrl+S")
    person.wait_for(lambda: "iterations: 5" in shop.read("presets/orders-more.yaml"))


def test_a_preset_written_by_hand_is_run_and_deleted_from_the_runs_area(
    person: Person, shop: Project, api: Api
):
    shop.write({"presets/smoke.yaml": "collection: Shop\nrequests: [orders/list, Health]"})
    person.press("Ctrl+3")

    click_row(person, AREA, "smoke, Shop, 2 requests", x=-24)
    person.sees("Clean")
    assert sent(api) == ["/orders", "/health"]

    click_row(person, AREA, "smoke")
    assert ticked(person) == ["list", "health"]
    assert person.find("Presets").text() == "smoke"
    person.press("Delete")
    person.answer("Go ahead")
    person.wait_for(lambda: "Presets" not in rows(person, AREA))
    assert not (shop.root / "presets/smoke.yaml").exists()


def test_an_open_preset_follows_its_file_and_asks_when_both_changed(person: Person, shop: Project):
    open_preset(person, shop, "collection: Shop\niterations: 2")

    shop.write({"presets/smoke.yaml": "collection: Shop\niterations: 3"})
    person.wait_for(lambda: person.find("Iterations").text() == "3")
    person.type("Iterations", "4")
    shop.write({"presets/smoke.yaml": "collection: Shop\niterations: 5"})

    person.sees("This preset changed on disk")
    assert person.find("Iterations").text() == "4"
    person.click("Take the new version")
    assert person.find("Iterations").text() == "5"


def test_a_preset_says_which_of_its_requests_is_gone(person: Person, shop: Project):
    shop.write({"rows.csv": "id\n1\n"})
    open_preset(person, shop, "collection: Shop\nrequests: [Refund, Health]\ndata: rows.csv")

    person.find("Rows of data")
    person.sees('There is no request "Refund"')
    assert ticked(person) == ["health"]

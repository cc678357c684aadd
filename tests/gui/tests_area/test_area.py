from PySide6.QtCore import Qt

from tests.gui.person import Launch, Person
from tests.gui.tests_area.hands import in_the_area, pick
from tests.support.project import Project


def sees_rows(person: Person, *names: str) -> None:
    person.wait_for(lambda: set(person.tree_rows()) == set(names))


def test_an_empty_area_says_how_to_begin_and_makes_a_flow(shop: Project, launch: Launch):
    person = in_the_area(launch, shop)
    person.sees("No tests yet")

    person.pick_from_menu("Add to the tests", "New flow")
    person.type("Name", "Check out")
    person.answer("Create")

    sees_rows(person, "Check out")
    person.wait_for(lambda: "Check out" in person.tabs())
    assert shop.read("tests/check-out.yaml") == "name: Check out\n"


async def test_the_filter_finds_a_step_and_rows_tell_the_latest_run(tested: Project, launch: Launch):
    await tested.call("run_tests", paths=["orders"])
    person = in_the_area(launch, tested)
    sees_rows(person, "orders", "Create", "Caller", "Nightly")

    person.type("Filter the tests", "probe")

    sees_rows(person, "orders", "Create", "probe")
    assert "Latest run: unchecked" in person.tree_rows()["probe"].data(
        0, Qt.ItemDataRole.AccessibleDescriptionRole
    )
    person.click_in_tree("probe")
    person.wait_for(lambda: "Create" in person.tabs())


def test_a_file_is_renamed_moved_copied_deleted_and_brought_back(tested: Project, launch: Launch):
    person = in_the_area(launch, tested)
    person.click_in_tree("Create")
    person.wait_for(lambda: "Create" in person.tabs())

    pick(person, "Create", "Rename")
    person.type("Name", "Place")
    person.answer("Rename")
    person.wait_for(lambda: "Place" in person.tabs())
    pick(person, "Place", "Move to…")
    person.answer("Move")
    person.wait_for(lambda: "file: place.yaml" in tested.read("tests/caller.yaml"))
    person.wait_for(lambda: person.tree_rows()["Place"].depth == 0)
    pick(person, "Caller", "Duplicate")
    pick(person, "Caller copy", "Delete")
    sees_rows(person, "orders", "Place", "Caller", "Nightly")
    person.click("Undo", -1)  # the canvas has one too
    sees_rows(person, "orders", "Place", "Caller", "Caller copy", "Nightly")


def test_a_suite_is_found_by_quick_open_and_edited_as_a_form(tested: Project, launch: Launch):
    person = launch(tested.root)
    person.find("Send")
    person.press("Ctrl+P")
    person.type("Search", "nightly")
    person.wait_for(lambda: person.rows_of("Matches") == ["Nightly"])
    person.press("Return")

    person.click("Remove orders from Tests")
    person.press("Ctrl+S")
    person.sees("A suite needs something under Tests")
    person.type("Add to Tests", "nowhere")
    person.press("Return")
    person.sees("No test file")
    person.type("Retries", "2")
    person.press("Ctrl+S")

    expected = "# each night\nname: Nightly\nretries: 2\ntests: [nowhere]\n"
    person.wait_for(lambda: tested.read("tests/nightly.suite.yaml") == expected)


def test_a_suite_shows_its_environment_however_it_is_spelt_and_outlasts_its_file(
    tested: Project, launch: Launch
):
    suite = "tests/nightly.suite.yaml"
    tested.write({"environments/local.yaml": "name: Local\n", suite: "tests: [orders]\nenvironment: local\n"})
    person = in_the_area(launch, tested)
    person.click_in_tree("nightly")
    person.find("Add to Tests")
    assert person.find("Environment", 1).currentText() == "Local"

    (tested.root / suite).unlink()
    person.come_back()
    person.sees("This suite's file is gone.")
    person.press("Ctrl+S")

    person.wait_for((tested.root / suite).exists)
    assert "orders" in tested.read(suite)


def test_a_request_and_its_send_are_saved_as_tests(tested: Project, launch: Launch):
    person = launch(tested.root)
    person.click("Send")
    person.sees("200 OK")

    pick(person, "Ping", "Save as test…")
    person.choose("Folder", "tests/orders")
    person.answer("Save test")
    person.sees("Saved 1 test in tests/orders/ping.yaml")
    person.press("Ctrl+4")
    person.wait_for(lambda: len(person.rows_of("History entries")) == 2)
    person.click_in_list("History entries", 1)
    person.click("Save as test…")
    person.answer("Save test")
    person.sees("Saved 1 test in tests/ping.yaml")

    assert "expected: 200" in tested.read("tests/orders/ping.yaml")

import pytest
import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QSpacerItem, QWidgetItem

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.panes import Panes
from sendoff.operations.areas.environments import list_environments
from tests.gui.person import OpenRequest, Person, name_of
from tests.support.api import Api
from tests.support.project import Project


def backend_of(person: Person) -> Backend:
    return person.window.findChild(Backend)


def test_changes_on_disk_show_by_themselves(open_request: OpenRequest, shop: Project):
    person = open_request("url: first")
    shop.write(
        {
            "collections/shop/ping.yaml": "url: second",
            "collections/shop/typo.yaml": "url: x\nmethd: GET",
            "environments/staging.yaml": "name: Staging",
        }
    )

    person.sees("second")
    person.wait_for(lambda: person.find("Environment").findText("Staging") > 0)
    person.click_in_tree("typo")
    person.sees('typo.yaml:2: Unknown key "methd"')

    shop.write({"collections/shop/typo.yaml": "url: repaired"})
    person.wait_for(lambda: person.tabs() == ["ping", "typo"])
    person.sees("repaired")


def test_the_tab_key_reaches_every_control_and_each_has_a_name(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/:id"\njson: {}\nassertions: [{type: status, expected: 200}]')
    person.click("Send")
    person.sees("200 OK")

    for section in person.tabs("Parts of the request"):
        person.open_section(section)
        controls = {widget for widget in person.visible() if widget.focusPolicy() & Qt.FocusPolicy.TabFocus}
        reached = set()
        for _ in controls:
            person.press("Tab")
            focused = QApplication.focusWidget()
            group = focused.group() if isinstance(focused, QAbstractButton) else None
            reached.update(group.buttons() if group else [focused])  # arrow keys go on within a group

        assert [name_of(widget) for widget in controls - reached] == []
        assert all(map(name_of, controls))


def test_the_focus_stays_near_a_field_that_goes_away(open_request: OpenRequest):
    person = open_request('url: "{{baseUrl}}/ping"')
    person.click("Send")
    person.click("Filter by JSONPath")
    body = person.find("Response body")

    person.press("Esc")

    assert QApplication.focusWidget() is body or QApplication.focusWidget().isAncestorOf(body)


def test_the_focus_stays_in_the_response_when_it_is_sent_again(open_request: OpenRequest, api: Api):
    person = open_request('url: "{{baseUrl}}/ping"')
    person.click("Send")
    search = person.find("Search the body")
    person.focus_window()
    search.setFocus()

    person.press("Ctrl+Return")

    person.wait_for(lambda: len(api.received) == 2 and search.isVisible())
    assert QApplication.focusWidget() is search


def test_the_focus_goes_to_the_page_that_is_opened(open_request: OpenRequest):
    person = open_request("url: x")
    person.press("Ctrl+L")

    person.press("Ctrl+,")
    person.find("Theme")
    person.press("Tab")

    assert name_of(QApplication.focusWidget()) == "Save"


def test_run_is_for_the_collection_that_a_new_request_was_saved_in(
    open_request: OpenRequest, shop: Project, api: Api
):
    shop.write({"collections/zoo/_collection.yaml": "name: Zoo"})
    person = open_request('url: "{{baseUrl}}/shop"')
    person.press("Ctrl+N")
    person.sees("Untitled")
    person.type("Address", "{{baseUrl}}/zoo")
    person.press("Ctrl+S")
    person.type("Name", "Feed")
    person.choose("Save in", "Zoo")
    person.answer("Save")
    person.wait_for(lambda: "Feed" in person.tree_rows())

    person.press("Ctrl+R")

    assert [seen.path for seen in person.wait_for(lambda: api.received)] == ["/zoo"]


def test_a_closed_tab_reopens_after_its_request_was_renamed(open_request: OpenRequest):
    person = open_request("url: x")
    person.click_in_tree("ping")
    person.press("Ctrl+W")
    person.press("F2")
    person.type("New name", "pong")
    person.press("Return")
    person.wait_for(lambda: "pong" in [item.name for item, _ in backend_of(person).items()])

    person.press("Ctrl+Shift+T")

    person.wait_for(lambda: person.tabs() == ["pong"])


@pytest.mark.parametrize(
    ("command", "landmark"),
    [(Command.FOCUS_ADDRESS, "Address"), (Command.SET_UP_RUN, "Iterations"), (Command.RUN, "Verdict")],
)
def test_a_narrow_window_stacks_its_panes(open_request: OpenRequest, command: Command, landmark: str):
    person = open_request('url: "{{baseUrl}}"')
    person.command(command)
    person.find(landmark)
    person.command(Command.TOGGLE_INFO)
    (panes,) = person.visible(Panes)

    person.window.resize(960, 720)
    person.wait_for(lambda: panes.orientation() == Qt.Orientation.Vertical)
    assert not panes.widget(0).geometry().intersects(panes.widget(1).geometry())

    person.window.resize(1360, 720)
    person.wait_for(lambda: panes.orientation() == Qt.Orientation.Horizontal)


def test_losing_the_active_environment_is_remarked_on(open_request: OpenRequest, shop: Project):
    shop.write({"environments/staging.yaml": "name: Staging"})
    person = open_request("url: x")
    person.choose("Environment", "Staging")
    person.wait_for(lambda: person.come_back() or backend_of(person).environments[0].active)

    (shop.root / "environments/staging.yaml").unlink()

    person.sees("No environment is active now.")


def test_a_reading_that_is_under_way_does_not_undo_a_choice_of_environment(
    open_request: OpenRequest, shop: Project, monkeypatch: pytest.MonkeyPatch
):
    shop.write({"environments/staging.yaml": "name: Staging"})
    person = open_request("url: x")
    backend, shown = backend_of(person), []
    run = backend.run

    def choose_while_listing(operation, *arguments):
        job = run(operation, *arguments)
        if operation is list_environments:
            person.choose("Environment", "Staging")
            backend.refreshed.connect(lambda: shown.append(person.find("Environment").currentText()))
        return job

    monkeypatch.setattr(backend, "run", choose_while_listing)
    person.come_back()

    assert person.wait_for(lambda: shown)[0] == "Staging"


def test_declining_a_write_to_production_names_no_flag_of_the_terminal(
    open_request: OpenRequest, shop: Project, api: Api
):
    shop.write({"environments/live.yaml": "name: Live\nproduction: true"})
    person = open_request('method: DELETE\nurl: "{{baseUrl}}/orders"')
    person.choose("Environment", "Live")

    person.click("Send")
    person.answer("Cancel")

    person.sees("try again and confirm it")
    assert api.received == []


def test_the_tab_key_leaves_no_layout_item_to_be_freed_twice(open_request: OpenRequest):
    person = open_request("url: x")

    person.press("Tab")

    wrapped = shiboken6.getAllValidWrappers()
    assert [item for item in wrapped if isinstance(item, QWidgetItem | QSpacerItem)] == []

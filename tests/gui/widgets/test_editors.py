import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import DARK, LIGHT
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.editors import Editor
from tests.gui.person import OpenRequest, Person
from tests.support.api import Api
from tests.support.project import Project


def colours(editor: Editor) -> list[tuple[int, str, bool]]:
    spans = editor.document().firstBlock().layout().formats()
    return [
        (span.start, span.format.foreground().color().name(), span.format.fontUnderline()) for span in spans
    ]


def point_at(editor: Editor, position: int) -> QPoint:
    cursor = editor.textCursor()
    cursor.setPosition(position)
    return editor.cursorRect(cursor).center()


def test_variables_are_coloured_and_described(open_request: OpenRequest, api: Api):
    person = open_request('url: "{{baseUrl}}/😀/{{missing}}"')
    address = person.find("Address")

    person.wait_for(lambda: colours(address) == [(0, LIGHT["good"], False), (15, LIGHT["bad"], True)])
    assert address.description_at(point_at(address, 4)) == f"baseUrl · workspace\n{api.url}"
    assert "not resolved" in address.description_at(point_at(address, 18))
    assert address.description_at(point_at(address, 12)) == ""


def test_colours_follow_the_theme_without_counting_as_an_edit(open_request: OpenRequest, qapp: QApplication):
    person = open_request('url: "{{baseUrl}}"')
    address = person.find("Address")
    person.wait_for(lambda: colours(address) == [(0, LIGHT["good"], False)])

    theme.apply(qapp, DARK)
    in_the_dark = colours(address)
    theme.apply(qapp, LIGHT)

    assert in_the_dark == [(0, DARK["good"], False)]
    assert person.tabs() == ["ping"]


def test_two_braces_open_completion(open_request: OpenRequest, api: Api):
    person = open_request('url: "{{baseUrl}}"')
    address = person.find("Address")
    person.wait_for(lambda: address.description_at(point_at(address, 4)))

    person.type("Address", "{{baseu")
    QTest.keyClick(person.wait_for(QApplication.activePopupWidget), Qt.Key.Key_Return)

    assert address.text == "{{baseUrl}}"
    assert not api.received


def ask_to_set_the_last_variable(person: Person) -> None:
    address = person.find("Address")
    place = point_at(address, len(address.text) - 3)
    person.wait_for(lambda: "Right-click it" in address.description_at(place))
    QApplication.sendEvent(
        address.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place)
    )
    menu = person.wait_for(QApplication.activePopupWidget)
    menu.close()
    next(action for action in menu.actions() if action.text().endswith("a value…")).trigger()


@pytest.mark.parametrize(
    ("home", "is_in_the_file"), [("The collection", True), ("This computer only", False)]
)
def test_a_variable_is_given_a_value_where_it_stands(
    open_request: OpenRequest, api: Api, shop: Project, home: str, is_in_the_file: bool
):
    person = open_request('url: "{{baseUrl}}/{{region}}"')

    ask_to_set_the_last_variable(person)
    person.type("Value", "europe")
    person.choose("Keep it in", home)
    person.answer("Set")

    person.wait_for(lambda: colours(person.find("Address"))[-1][1] == LIGHT["good"])
    person.click("Send")
    person.sees("200 OK")
    assert api.received[0].path == "/europe"
    assert ("europe" in shop.read("collections/shop/_collection.yaml")) == is_in_the_file


def test_a_credential_is_refused_as_a_plain_variable_and_can_go_to_the_keyring_instead(
    open_request: OpenRequest, api: Api
):
    person = open_request('url: "{{baseUrl}}/{{apiKey}}"')
    ask_to_set_the_last_variable(person)
    person.type("Value", "key-0123456789")
    person.answer("Set")

    person.sees("cannot be a plain variable")
    person.choose("Keep it in", "My keyring, as a secret")
    person.answer("Set")

    person.wait_for(lambda: colours(person.find("Address"))[-1][1] == LIGHT["good"])
    person.click("Send")
    person.sees("200 OK")
    assert api.received[0].path == "/key-0123456789"


def test_a_field_keeps_all_of_a_long_value(qapp: QApplication):
    assert len(text_field("Value", text="x" * 40_000).text()) == 40_000

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sendoff.gui.look import theme
from sendoff.gui.look.tokens import DARK, LIGHT
from sendoff.gui.widgets.editors import Editor
from tests.gui.person import OpenRequest
from tests.support.api import Api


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

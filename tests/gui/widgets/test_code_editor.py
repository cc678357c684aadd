from collections.abc import Callable

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton, QWidget
from pytestqt.qtbot import QtBot

from sendoff.gui.look.tokens import LIGHT
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.code.formatting import FORMATTERS, MalformedError
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column

OpenEditor = Callable[[str, str], CodeEditor]


@pytest.fixture
def open_editor(themed: None, qtbot: QtBot) -> OpenEditor:
    window = QWidget()
    qtbot.addWidget(window)

    def open_with(language: str, text: str) -> CodeEditor:
        editor = CodeEditor("Code", Variables(window), language=language)
        window.setLayout(column(editor, QLineEdit()))
        editor.show_text(text)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(editor.hasFocus)
        return editor

    return open_with


def press(*keys: str) -> None:
    for key in keys:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))


def marked(editor: CodeEditor) -> list[int]:
    return sorted(mark.cursor.selectionStart() for mark in editor.extraSelections())


@pytest.mark.parametrize(
    ("language", "text", "formatted"),
    [
        (
            "json",
            '{"a":1.10,"a":[1E+400,-0],"id":{{id}},"s":"\\u00e9{{x}}"}',
            '{\n  "a": 1.10,\n  "a": [\n    1E+400,\n    -0\n  ],\n  "id": {{id}},\n  "s": "\\u00e9{{x}}"\n}',
        ),
        ("json", "  \n", "  \n"),
        ("xml", '<a x=">"><b>1.10 <i/></b><c/></a>', '<a x=">">\n  <b>1.10 <i/></b>\n  <c/>\n</a>'),
        (
            "graphql",
            "query Q($n:Int!){orders(first:$n,min:1.10){id,...on Gift{note}}}",
            "query Q($n: Int!) {\n  orders(first: $n, min: 1.10) {\n    id\n    ...on Gift {\n"
            "      note\n    }\n  }\n}",
        ),
    ],
)
def test_formatting_changes_only_white_space(language: str, text: str, formatted: str):
    assert FORMATTERS[language](text).strip() == formatted.strip()
    assert FORMATTERS[language](formatted).strip() == formatted.strip()


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("json", '{\n"a": 1,\n"b"}', "line 3"),
        ("xml", "<a><b></a>", "</a> is out of place"),
        ("xml", "<a>", "never closed"),
        ("graphql", "{ a", "never closed"),
    ],
)
def test_what_cannot_be_formatted_names_its_fault(language: str, text: str, cause: str):
    with pytest.raises(MalformedError, match=cause):
        FORMATTERS[language](text)


def test_formatting_is_one_step_to_undo_and_keeps_line_endings(open_editor: OpenEditor):
    editor = open_editor("json", '{"a":\r\n1.10}')

    press("Ctrl+Shift+F")
    assert editor.text == '{\r\n  "a": 1.10\r\n}'

    press("Ctrl+Z")
    assert editor.text == '{"a":\r\n1.10}'


def test_a_comment_over_several_lines_is_coloured_as_one(open_editor: OpenEditor):
    document = open_editor("javascript", "/* one\nconst */ const").document()

    spans = document.lastBlock().layout().formats()

    assert [span.format.foreground().color().name() for span in spans] == [LIGHT["faint"], LIGHT["blue"]]


def test_a_long_text_is_coloured_to_its_end_without_counting_as_an_edit(
    open_editor: OpenEditor, qtbot: QtBot
):
    editor = open_editor("json", "1\n" * 2000 + "true")
    edits: list[str] = []
    editor.edited.connect(edits.append)

    qtbot.waitUntil(lambda: bool(editor.document().lastBlock().layout().formats()))

    assert all(editor.document().findBlockByNumber(line).layout().formats() for line in range(2000))
    assert not edits


def test_a_bracket_is_paired_past_those_in_strings(open_editor: OpenEditor):
    editor = open_editor("json", '["😀]",\n[]]')

    editor.moveCursor(QTextCursor.MoveOperation.End)

    assert marked(editor) == [0, 10]


def test_keys_indent_and_comment_and_esc_frees_the_tab_key(open_editor: OpenEditor):
    editor = open_editor("javascript", "")

    QTest.keyClicks(editor, "if (a) {")
    press("Return", "Tab", "Shift+Tab")
    QTest.keyClicks(editor, "b()")
    press("Ctrl+/", "Return", "}", "Esc", "Tab")

    assert editor.text == "if (a) {\n  // b()\n}"
    assert not editor.hasFocus()


def test_text_is_found_and_replaced(open_editor: OpenEditor):
    editor = open_editor("text", "id, ID, id")

    press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "id")
    press("Return")
    assert marked(editor) == [0, 4, 8]
    assert "2 of 3" in [label.text() for label in editor.findChildren(QLabel)]

    QTest.keyClicks(editor.findChildren(QLineEdit)[1], "order id")
    QTest.mouseClick(editor.findChildren(QPushButton)[1], Qt.MouseButton.LeftButton)
    press("Esc")
    assert (editor.text, marked(editor)) == ("order id, order id, order id", [])
    assert editor.hasFocus()

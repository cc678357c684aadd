import codecs

import pytest

from tests.gui.designer.conftest import FILE, Design
from tests.gui.designer.hands import Hands, go_to
from tests.gui.person import Launch
from tests.support.project import Project

TWO = "tests:\n  - id: a\n    message: one\n  - id: b\n    if: 'true'\n"


def test_the_canvas_and_the_text_are_one_draft(shop: Project, design: Design):
    hands = design(codecs.BOM_UTF8 + TWO.replace("\n", "\r\n").encode())
    person = hands.person
    hands.select("a")
    person.type("Message", "two")
    hands.open_view("YAML")
    person.sees("message: two")

    person.paste("Text of the file", "# Why\nname: Pasted\n")
    hands.open_view("Canvas")
    person.find("Canvas")
    hands.select("b")
    hands.press("Del")
    hands.save()

    expected = "# Why\nname: Pasted\ntests:\n  - id: a\n    message: two\n".replace("\n", "\r\n")
    assert (shop.root / FILE).read_bytes() == codecs.BOM_UTF8 + expected.encode()


def test_a_broken_file_opens_as_text_at_its_fault_and_is_drawn_once_mended(design: Design):
    hands = design(TWO + "    retrys: 2\n")
    person = hands.person
    assert person.wait_for(lambda: person.rows_of("Findings"))[0].startswith("line 6: ")
    person.click_in_list("Findings", 0)
    editor = person.find("Text of the file")
    person.wait_for(lambda: editor.textCursor().blockNumber() == 5)
    hands.open_view("Canvas")
    person.wait_for(lambda: person.find("Views of the file").currentIndex() == 2)

    editor.selectAll()
    person.paste("Text of the file", TWO)
    hands.open_view("Canvas")

    person.sees("a, one")


def test_a_file_that_is_not_utf8_says_so(shop: Project, launch: Launch):
    shop.write({FILE: TWO.encode("utf-16")})
    person = launch(shop.root)

    go_to(person, FILE)

    person.sees("It is not UTF-8 text.")


def test_a_file_that_is_one_step_stays_one_until_it_gets_another(shop: Project, design: Design):
    hands = design("name: Rest  # briefly\nms: 1\n")
    hands.select("Rest")
    hands.person.type("Pause for", "2")
    hands.save()
    assert shop.read(FILE) == "name: Rest  # briefly\nms: 2\n"

    hands.press("Ctrl+D")
    hands.save()
    assert "tests:" in shop.read(FILE)
    assert "# briefly" in shop.read(FILE)


def test_it_follows_the_file_on_disk_also_into_a_fault(shop: Project, design: Design):
    hands = design(TWO)

    shop.write({FILE: TWO.replace("one", "changed")})
    hands.person.sees("a, changed")
    shop.write({FILE: "tests: [\n"})

    assert hands.person.find("Text of the file").text == "tests: [\n"


@pytest.mark.parametrize(("choice", "message"), [("Keep mine", "mine"), ("Take the new version", "one")])
def test_a_change_on_disk_under_edits_is_asked_about(
    shop: Project, design: Design, choice: str, message: str
):
    theirs = "# Theirs\n" + TWO.replace("'true'", "'false'")
    hands = design(TWO)
    hands.select("a")
    hands.person.type("Message", "mine")

    shop.write({FILE: theirs})
    hands.person.click(choice)
    hands.person.press("Ctrl+S")

    hands.person.wait_for(lambda: not hands.page.caption.is_unsaved)
    assert shop.read(FILE) == theirs.replace("one", message)


def test_a_draft_outlasts_a_restart(shop: Project, launch: Launch, design: Design):
    hands = design(TWO)
    hands.select("a")
    hands.person.type("Message", "unsaved")
    hands.person.window.close()
    hands.person.wait_for(hands.person.window.isHidden)
    hands.person.window.shut_down()

    again = Hands(launch(shop.root), FILE)
    again.save()

    assert shop.read(FILE) == TWO.replace("one", "unsaved")

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sendoff.gui.designer.diagram import Handle
from tests.gui.designer.conftest import FILE, Design
from tests.gui.designer.hands import LEFT, PLAIN, SHIFT
from tests.support.api import Api, Reply
from tests.support.project import Project

THREE = """\
# Keep this.
tests:
  - id: a   # and this
    url: "{{baseUrl}}/a"

  - id: b
    url: "{{baseUrl}}/b"

  - id: c
    url: "{{baseUrl}}/c"
"""


def test_a_flow_is_built_saved_and_run_with_the_mouse(shop: Project, api: Api, design: Design):
    api.on("/orders", Reply({"id": 7}, 201))
    shop.write(
        {
            "collections/shop/create.yaml": "name: Create\nmethod: POST\nurl: '{{baseUrl}}/orders'\n"
            "extract: { orderId: $.id }\n",
            "collections/shop/read.yaml": "name: Read\nurl: '{{baseUrl}}/orders/{{orderId}}'\n",
        }
    )
    hands = design("name: Orders\n")
    person = hands.person
    person.sees("No steps yet")

    hands.drag_from_tree("Read", hands.at(700, 40))
    hands.sees_step("read")
    hands.drag_from_tree("Create", hands.at(120, 200))
    hands.sees_step("create")
    hands.drag_from_palette("Condition", hands.at(420, 200))
    person.type("Condition", "status == 201")
    hands.drag(hands.port("condition", when=True), hands.card("read"))
    hands.drag(hands.port("condition", when=False), hands.at(600, 360))
    hands.pick_from_palette("Log")
    assert hands.links == {"create ~ condition", "condition:True > read", "condition:False > log"}

    person.click("Save")
    person.wait_for(lambda: "Orders" in person.tabs())
    person.click("Run")

    hands.sees_standings(create="done", condition="done", read="done", log="skipped")
    assert [(seen.method, seen.path) for seen in api.received] == [("POST", "/orders"), ("GET", "/orders/7")]
    assert "request: Shop / Create" in shop.read(FILE)


async def test_the_canvas_leaves_the_very_bytes_that_the_tools_do(shop: Project, design: Design):
    content = THREE.replace("\n", "\r\n").encode()
    shop.write({"tests/twin.yaml": content, "collections/shop/ping.yaml": "name: Ping\nurl: '{{baseUrl}}'\n"})
    await shop.call("flow_connect", file="twin.yaml", **{"from": "a", "to": "c"})
    await shop.call("flow_add_step", file="twin.yaml", items=["Ping"], after="b")
    await shop.call("flow_disconnect", file="twin.yaml", **{"from": "a", "to": "b"})
    await shop.close()
    hands = design(content)

    hands.drag(hands.port("a"), hands.card("c"))
    hands.drag_from_tree("Ping", hands.card("b"))
    hands.sees_step("ping")
    hands.press("0")
    hands.canvas.selection.choose([Handle("link", "b", "a")])
    hands.press("Del")
    hands.save()

    saved = (shop.root / FILE).read_bytes()
    assert saved == (shop.root / "tests/twin.yaml").read_bytes()
    assert b"# and this" in saved
    assert saved.count(b"\n") == saved.count(b"\r\n")


def test_looking_around_changes_nothing_and_moving_one_card_keeps_the_others_in_place(
    shop: Project, design: Design
):
    hands = design(THREE)
    hands.select("a")
    hands.drag(hands.at(0, -100), hands.at(40, -60))
    hands.press("-")
    assert not hands.page.caption.is_unsaved

    before = dict(hands.canvas.diagram.positions)
    hands.drag(hands.card("b"), hands.card("b") + QPoint(0, 128))
    assert hands.page.draft.flow.layout.positions == before | {"b": (280, 160)}

    hands.press("L")
    assert not hands.page.caption.is_unsaved
    assert shop.read(FILE) == THREE


def test_a_link_that_would_close_a_circle_is_refused_with_the_reason(design: Design):
    hands = design("tests:\n  - {id: a, ms: 1}\n  - {id: b, ms: 1, dependsOn: a}\n")

    hands.drag(hands.port("b"), hands.card("a"))

    hands.person.sees("These steps wait for each other")
    assert not hands.page.caption.is_unsaved


def test_deleting_is_undone_and_redone(design: Design):
    hands = design(THREE)
    hands.click(hands.link("a", "b"))
    hands.press("Del")
    assert hands.links == {"b ~ c"}
    hands.drag(hands.card("c") + QPoint(160, 80), hands.card("b"), modifier=SHIFT)
    hands.press("Del")
    assert list(hands.canvas.diagram.cards) == ["a"]

    hands.press("Ctrl+Z")
    hands.person.click("Undo")
    assert hands.links == {"a ~ b", "b ~ c"}
    assert not hands.page.caption.is_unsaved
    hands.press("Ctrl+Shift+Z")
    assert hands.links == {"b ~ c"}


def test_the_keyboard_alone_builds_and_groups_steps(design: Design):
    hands = design(THREE)
    for keys in ("Right", "Right", "Shift+Right", "P"):
        hands.press(keys)
    assert hands.links == {"a ~ b", "a ~ c"}

    hands.press("Ctrl+D")
    hands.press("F")
    assert {"a > b-copy", "a > c-copy"} < hands.links
    assert [step.is_final for step in hands.page.draft.flow.tests] == [False] * 3 + [True] * 2

    for keys in ("Esc", "Right", "A"):
        hands.press(keys)
    hands.person.type("Find a block or a saved request", "pause")
    hands.person.press("Return")
    hands.press("Ctrl+Down")
    assert "a > delay" in hands.links
    assert "delay" in hands.page.draft.flow.layout.positions


def test_a_folder_brings_its_requests_in_order(shop: Project, design: Design):
    shop.write({f"collections/shop/{name}.yaml": f"name: {name}\nurl: /{name}\n" for name in ("one", "two")})
    hands = design("")

    hands.drag_from_tree("Shop", hands.at(120, 80))

    hands.person.sees("two, GET /two")
    assert hands.links == {"one > two"}


def test_notes_and_frames_are_written_moved_and_kept(shop: Project, design: Design):
    hands = design(THREE)
    hands.pick(hands.at(0, 160), "Add a note")
    hands.person.type("Text", "**Mind** the stock")
    hands.person.choose("Colour", "Green")
    hands.drag(hands.at(216, 276), hands.at(320, 240))
    hands.select("a", "b")
    hands.press("G")
    hands.person.type("Title", "Set-up")
    hands.drag(hands.at(100, -24), hands.at(100, -104))
    hands.save()

    layout = hands.page.draft.base.flow.layout
    assert [(it.text, it.color, it.width, it.height) for it in layout.notes] == [
        ("**Mind** the stock", "green", 320, 80)
    ]
    assert [(it.title, it.steps) for it in layout.frames] == [("Set-up", ("a", "b"))]
    assert layout.positions == {"a": (0, -80), "b": (280, -80), "c": (560, 0)}
    assert shop.read(FILE).startswith(THREE)


def test_escape_calls_a_drag_off_and_another_button_does_not(design: Design):
    hands = design(THREE)
    end = hands.lift(hands.canvas, hands.card("a"), hands.card("a") + QPoint(0, 120))
    hands.press("Esc")
    QTest.mouseRelease(hands.canvas, LEFT, PLAIN, end)

    assert hands.canvas.diagram.positions["a"] == (0, 0)
    assert not hands.page.caption.is_unsaved

    end = hands.lift(hands.canvas, hands.card("a"), hands.card("a") + QPoint(0, 120))
    QTest.mouseClick(hands.canvas, Qt.MouseButton.RightButton, PLAIN, end)
    QTest.mouseRelease(hands.canvas, LEFT, PLAIN, end)

    assert hands.page.draft.flow.layout.positions["a"] == (0, 120)


def test_a_link_to_a_step_finds_it_in_the_open_tab_with_its_draft(design: Design):
    hands = design(THREE)
    hands.select("a")
    hands.press("Del")

    hands.go_to(FILE, step="c")

    hands.person.wait_for(lambda: hands.canvas.selection.step == "c")
    assert hands.person.tabs() == ["flow, unsaved"]


def test_escape_gives_a_note_its_size_back(design: Design):
    hands = design(THREE)
    hands.pick(hands.at(0, 160), "Add a note")
    before = dict(hands.canvas.diagram.notes)

    hands.lift(hands.canvas, hands.at(216, 276), hands.at(320, 240))
    assert hands.canvas.diagram.notes != before
    hands.canvas.setFocus()
    hands.press("Esc")

    assert hands.canvas.diagram.notes == before

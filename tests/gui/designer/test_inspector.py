import yaml

from sendoff.gui.widgets.editors import LineEditor
from tests.gui.designer.conftest import FILE, Design
from tests.support.project import Project


def saved(shop: Project) -> dict:
    return yaml.safe_load(shop.read(FILE))


def test_a_request_step_is_edited_in_the_request_editor_over_its_saved_request(shop: Project, design: Design):
    saved_request = "name: Create\nmethod: POST\nurl: '{{baseUrl}}/orders'\nheaders: { X-Saved: one }\n"
    shop.write({"collections/shop/create.yaml": saved_request})
    hands = design("tests:\n  - { id: a, request: Create }\n")
    person = hands.person
    hands.select("a")
    person.wait_for(lambda: person.find("Method").currentText() == "POST")

    person.open_section("Headers")
    person.sees("X-Saved")
    person.type("Header name", "X-Own")
    hands.save()
    assert saved(shop)["tests"] == [{"id": "a", "request": "Create", "headers": {"X-Own": ""}}]

    person.choose("Method", "GET")
    hands.save()
    assert saved(shop)["tests"][0]["method"] == "GET"


def test_a_message_that_is_typed_into_a_connection_step_is_sent_on_connecting(shop: Project, design: Design):
    hands = design("tests:\n  - { id: a, type: websocket, url: 'ws://shop.example' }\n")
    hands.select("a")
    hands.person.type("Message", "hello")
    hands.save()

    assert saved(shop)["tests"] == [
        {"id": "a", "type": "websocket", "url": "ws://shop.example", "send": ["hello"]}
    ]


def test_each_block_has_its_form(shop: Project, design: Design):
    steps = [
        {"id": "delay", "ms": 5},
        {"id": "log", "message": "a"},
        {"id": "script", "script": "1"},
        {"id": "set", "set": {"a": 1}},
        {"id": "flow", "file": "a.yaml"},
        {"id": "assert", "assertions": [{"type": "is-json"}]},
        {"id": "wait", "type": "wait", "url": "/a", "until": {"if": "a"}},
    ]
    hands = design(yaml.safe_dump({"tests": steps}))
    person = hands.person
    typing = {
        "delay": {"Pause for": "2s"},
        "log": {"Message": "Done"},
        "script": {"Script": "return 2"},
        "set": {"Variable value": "[1, 2]"},
        "flow": {"Input name": "sku"},
        "wait": {"Until": "status == 204", "Every": "250ms"},
    }
    for key, texts in typing.items():
        hands.page.show_step(key)
        for field, text in texts.items():
            person.type(field, text)
    hands.page.show_step("assert")
    person.choose("Check", "The flow's variables, as one object")
    hands.save()

    changes = [
        {"ms": 2000},
        {"message": "Done"},
        {"script": "return 2"},
        {"set": {"a": [1, 2]}},
        {"inputs": {"sku": ""}},
        {"subject": "variables"},
        {"until": {"if": "status == 204", "every": 250}},
    ]
    assert saved(shop)["tests"] == [step | change for step, change in zip(steps, changes, strict=True)]


def test_the_common_keys_are_set_and_links_follow_a_new_id(shop: Project, design: Design):
    hands = design("tests:\n  - {id: a, ms: 1}\n  - {id: b, ms: 1}\n  - {id: c, ms: 1, dependsOn: b}\n")
    person = hands.person
    hands.select("b")
    hands.open_part("Control")
    person.type("Repeat", "3")
    for field, text in {"Id": "each", "For each": "[1, 2]", "Only if": "$item > 1", "Tags": "x, y"}.items():
        person.type(field, text)
    assert person.find("Repeat").text == ""
    person.click("Do not wait for a")
    hands.save()

    each = {"id": "each", "ms": 1, "forEach": [1, 2], "if": "$item > 1", "tags": ["x", "y"], "dependsOn": []}
    assert saved(shop)["tests"][1:] == [each, {"id": "c", "ms": 1, "dependsOn": "each"}]

    menu = person.find("Add a step to wait for").menu()
    menu.aboutToShow.emit()
    person.pick_from_menu("Add a step to wait for", "a")
    assert hands.links == {"a > each", "each > c"}


def test_what_is_invalid_is_named_and_not_saved_until_it_is_mended(shop: Project, design: Design):
    hands = design("tests:\n  - {id: a, ms: 1}\n")
    person = hands.person
    hands.select("a")
    person.type("Pause for", "soon")
    person.type("Step name", "Rest")
    person.press("Ctrl+S")
    person.sees('Nothing was saved. "ms" is not valid: write a duration such as 500ms')
    assert saved(shop)["tests"] == [{"id": "a", "ms": 1}]

    person.type("Pause for", "3")
    hands.save()
    assert saved(shop)["tests"] == [{"id": "a", "name": "Rest", "ms": 3}]

    person.type("Pause for", "soon")
    person.type("Step name", "Nap")
    hands.press("Esc")
    person.sees('An edit of "Nap" was not kept.')
    person.sees("Nap, 3 ms")


def test_typing_is_undone_as_one_and_the_form_follows(design: Design):
    hands = design("tests:\n  - {id: a, message: before}\n")
    hands.select("a")
    hands.person.type("Message", "after")

    hands.press("Ctrl+Z")

    assert hands.person.find("Message").text == "before"


def test_variables_of_earlier_steps_and_of_the_file_resolve_and_later_ones_do_not(design: Design):
    hands = design(
        "defaults: { vars: { sku: B-2 } }\ntests:\n  - { id: a, set: { early: 1 } }\n"
        "  - { id: b, message: '{{sku}} {{early}} {{late}}' }\n  - { id: c, set: { late: 1 } }\n"
    )
    hands.select("b")
    field: LineEditor = hands.person.find("Message")

    known = hands.person.wait_for(lambda: field._variables.known)

    assert [known[name].value for name in ("sku", "early")] == ["B-2", 'set by "a"']
    assert not known["late"].is_resolved
    hands.person.sees('{{late}} is used before "c" sets it.')


def test_the_flows_own_keys_have_forms(shop: Project, design: Design):
    hands = design("tests:\n  - {id: a, ms: 1}\n")
    person = hands.person
    hands.open_view("Settings")
    for field, text in {"Flow name": "Stock", "Timeout of each request": "5s", "Data": "rows.csv"}.items():
        person.type(field, text)
    person.open_tab("Parts of the flow", "Variables")
    person.type("Variable name", "sku")
    person.open_tab("Parts of the flow", "Output")
    person.type("Output name", "item")
    person.type("Output value", "{{sku}}")
    hands.save()

    assert saved(shop) == {
        "name": "Stock",
        "data": "rows.csv",
        "defaults": {"vars": {"sku": ""}, "timeout": 5000},
        "tests": [{"id": "a", "ms": 1}],
        "output": {"item": "{{sku}}"},
    }

    person.open_tab("Parts of the flow", "General")
    person.type("Timeout of each request", "soon")
    hands.open_view("Canvas")
    person.sees("An edit of the settings was not kept.")


def test_a_typed_script_is_trusted_and_one_that_an_undo_brings_back_is_not(design: Design):
    hands = design("tests:\n  - {id: theirs, script: 'return 1'}\n  - {id: mine, script: 'return 2'}\n")
    person = hands.person
    person.sees("2 scripts are not trusted")
    hands.select("mine")
    person.type("Script", "return 3")
    hands.select("theirs")
    hands.press("Del")
    hands.save()
    person.wait_for(lambda: "not trusted" not in person.everything_shown())

    hands.press("Ctrl+Z")
    hands.save()

    person.sees("1 script is not trusted")


def test_the_graphql_and_grpc_blocks_are_added_and_edited_as_steps(shop: Project, design: Design):
    hands = design("name: Orders\n")
    hands.drag_from_palette("GraphQL", hands.at(420, 200))
    hands.person.type("GraphQL query", "query Me")
    hands.drag_from_palette("gRPC", hands.at(420, 380))
    hands.person.type("gRPC message", "{{order}}")
    hands.save()

    operation, call = saved(shop)["tests"]
    assert (operation["type"], operation["query"]) == ("graphql", "query Me")
    assert (call["type"], call["message"]) == ("grpc", "{{order}}")

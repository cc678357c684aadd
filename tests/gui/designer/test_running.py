from tests.gui.designer.conftest import FILE, Design
from tests.support.api import Api, Reply
from tests.support.project import Project

ORDER = """\
tests:
  - { id: create, url: "{{baseUrl}}/create", extract: { orderId: $.id } }
  - { id: pay, url: "{{baseUrl}}/pay/{{orderId}}", assertions: [{ type: status, expected: 200 }] }
  - { id: keep, dependsOn: pay, set: { paid: true } }
"""


def paths(api: Api) -> list[str]:
    return [seen.path for seen in api.received]


def test_a_breakpoint_holds_the_run_and_stepping_shows_the_variables(api: Api, design: Design):
    api.on("/create", Reply({"id": "o-7"}))
    hands = design(ORDER)
    person = hands.person
    hands.select("pay")
    hands.press("F9")
    person.click("Run")

    hands.sees_standings(create="done", pay="paused")
    person.sees("o-7")
    assert paths(api) == ["/create"]
    hands.press("F10")
    hands.sees_standings(create="done", pay="passed", keep="paused")
    person.click("Continue")
    hands.sees_standings(create="done", pay="passed", keep="done")

    hands.select("keep")
    person.sees('After "keep"')
    hands.select("create")
    person.sees('After "create"')
    assert "paid" not in person.find("Variables of the run").toPlainText()
    person.open_tab("Run and problems", "Timeline")
    person.sees("critical path: create → pay → keep")


def test_a_failure_is_shown_and_replayed_without_what_went_well(api: Api, design: Design):
    api.on("/create", Reply({"id": 7}))
    api.on("/pay/7", Reply({"error": "no funds"}, 402))
    hands = design(ORDER)
    person = hands.person
    person.press("Ctrl+Return")
    hands.sees_standings(create="done", pay="failed", keep="skipped")
    person.sees("no funds")

    api.on("/pay/7", Reply({}))
    person.click("Replay from failure")
    hands.sees_standings(create="from an earlier run", pay="passed", keep="done")
    assert paths(api) == ["/create", "/pay/7", "/pay/7"]

    runs = person.find("Run to show")
    hands.wait_for_the_end()
    person.wait_for(lambda: runs.isEnabled() and runs.count() == 2)
    runs.setCurrentIndex(1)
    hands.sees_standings(create="done", pay="failed", keep="skipped")


def test_one_step_runs_with_what_it_needs_and_then_with_the_values_at_hand(api: Api, design: Design):
    api.on("/create", Reply({"id": 7}))
    hands = design(ORDER)
    hands.select("pay")
    hands.person.click("Send this step")
    hands.sees_standings(create="done", pay="passed")
    hands.wait_for_the_end()

    hands.pick(hands.card("pay"), "Run from this step")

    hands.sees_standings(create="from an earlier run", pay="passed", keep="done")
    assert paths(api) == ["/create", "/pay/7", "/pay/7"]


def test_stopping_lights_the_step_that_hung_and_still_cleans_up(api: Api, design: Design):
    api.stall("/hang")
    hands = design(
        "tests:\n  - { id: hang, url: '{{baseUrl}}/hang' }\n"
        "  - { id: clean, url: '{{baseUrl}}/clean', finally: true }\n"
    )
    hands.person.click("Run")
    hands.sees_standings(hang="running")

    hands.person.click("Stop")

    hands.sees_standings(hang="skipped", clean="done")
    hands.person.sees("Stopped")


def test_a_run_saves_first_asks_for_inputs_and_takes_one_row(shop: Project, api: Api, design: Design):
    shop.write({"tests/fixtures/rows.csv": "sku\nA\nB\n"})
    hands = design(
        "expose: { tool: order, inputs: [{ name: who }] }\ndata: tests/fixtures/rows.csv\n"
        "tests:\n  - { id: a, url: '{{baseUrl}}/old', repeat: 2 }\n"
    )
    person = hands.person
    hands.select("a")
    person.type("Address", "{{baseUrl}}/{{who}}/{{sku}}")
    person.press("Ctrl+Return")
    person.type("who", "ann")
    person.answer("Run")

    person.choose("Turn", "Turn 1")
    assert paths(api) == ["/ann/A"] * 2
    assert "{{who}}" in shop.read(FILE)


def test_a_step_that_sends_nothing_shows_its_log_its_values_and_its_inner_steps(
    shop: Project, design: Design
):
    shop.write({"tests/inner.yaml": "tests:\n  - { name: Inside, set: { n: 41 } }\noutput: { n: '{{n}}' }\n"})
    hands = design("tests:\n  - { id: call, file: inner.yaml }\n  - { id: say, message: 'Got {{n}}' }\n")
    hands.select("say")
    hands.person.click("Run")
    hands.person.sees("Got 41")

    hands.select("call")

    hands.person.sees("Inside")


def test_a_run_that_cannot_start_says_why(design: Design):
    hands = design("name: Empty\n")

    hands.person.click("Run")

    hands.person.sees("There is nothing to run.")
    hands.person.find("Run")


def test_closing_the_tab_at_a_breakpoint_stops_the_run_and_cleans_up(api: Api, design: Design):
    hands = design("tests:\n  - { id: a, ms: 1 }\n  - { url: '{{baseUrl}}/clean', finally: true }\n")
    hands.press("F10")
    hands.sees_standings(a="paused")

    hands.person.press("Ctrl+W")

    hands.person.wait_for(lambda: paths(api) == ["/clean"])


def test_the_test_runner_gets_the_saved_draft_and_says_when_there_are_later_edits(api: Api, design: Design):
    hands = design("tests:\n  - { id: a, url: '{{baseUrl}}/old' }\n")
    person = hands.person
    hands.select("a")
    person.type("Address", "{{baseUrl}}/saved")
    person.click("Run with data, or in several environments…")
    person.sees("1 step in 1 file")

    person.open_tab("Open documents", "flow")
    person.type("Address", "{{baseUrl}}/later")
    person.open_tab("Open documents", "flow.yaml")
    person.click("Run")

    person.sees("The run uses the saved files, without your edits to")
    person.wait_for(lambda: paths(api) == ["/saved"])

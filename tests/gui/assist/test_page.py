"""Assist, from where a person needs it to the change in the file."""

import asyncio
import json

import pytest

from sendoff.gui.actions import Command
from tests.support.api import Reply
from tests.support.assist import (
    READ_BOOK,
    break_reading,
    cause,
    check,
    make_flaky,
    open_bookshop,
)

pytestmark = pytest.mark.screens


@pytest.fixture
def person(shop, api, launch):
    async def give_a_past():
        await open_bookshop(shop, api)
        await make_flaky(shop, api, Reply({"state": "pending"}))
        await break_reading(shop, api)
        await shop.close()

    asyncio.run(give_a_past())
    return launch(shop.root)


def test_with_no_model_three_tasks_just_work_and_the_others_lead_to_the_settings(person, shop, camera):
    person.command(Command.PROPOSE_FLOW)
    person.sees("Drafted without AI")
    person.sees("Mock: unverified")
    camera.shoot(person, "assist-draft")
    person.click("Apply")
    person.find("Undo")
    assert "request: Shop / Create book" in shop.read("tests/book-round-trip.yaml")

    person.command(Command.SHOW_PROPOSALS)
    person.find("Proposal")
    camera.shoot(person, "assist-proposals")
    person.click("Undo")
    person.sees("Nothing is changed until you apply it.")
    assert not (shop.root / "tests/book-round-trip.yaml").exists()

    person.command(Command.ANALYSE_FLAKY)
    person.sees("job.yaml / poll")
    person.click("Why is it flaky?")
    person.sees("Likely pattern: timing")
    camera.shoot(person, "assist-flaky")

    person.command(Command.WRITE_REQUEST)
    person.sees("This task needs a model")
    camera.shoot(person, "assist-no-model")
    person.click("Set up a model")
    person.wait_for(lambda: "Settings" in person.tabs())


def test_a_failed_run_is_triaged_and_a_models_fix_is_ticked_and_tried(person, shop, models, camera):
    renaming = {"check": 2, "becomes": check("equals", "$.totalCents", expected=12)}
    causes = [
        json.loads(cause(fix, cause=said))["causes"][0]
        for fix, said in (
            (renaming, "<b>total</b> is now totalCents."),
            ({"set": {"assertions": []}}, "Too strict."),
        )
    ]
    models.will("No idea.", json.dumps({"causes": causes}))

    person.command(Command.SET_UP_RUN)
    person.command(Command.SEND)
    person.click("Triage")
    person.sees("It seems to be $.totalCents now.")
    person.click("Show what would be sent")
    person.sees("Nothing has been sent.")
    camera.shoot(person, "assist-dry-run")
    assert models.heard == []

    person.click("Ask the model")
    person.sees("It is not the JSON object that was asked for.")
    person.sees("1. The field total is missing")
    camera.shoot(person, "assist-rejected")

    person.click("Ask the model")
    person.sees("<b>total</b> is now totalCents.")
    assert [person.find(name).isEnabled() for name in ("Item 1", "Item 2", "Apply")] == [True, False, False]
    person.find("Item 1").click()
    person.find("Apply and try").click()
    person.sees("It passed 5 of 5 times.")
    camera.shoot(person, "assist-fix")
    assert "$.totalCents" in shop.read(READ_BOOK)


def test_a_response_is_explained_from_its_own_pane(person, models, camera):
    models.will(json.dumps({"status": 201, "explanation": "The book was created, and has an id."}))

    person.click_in_tree("Create book")
    person.click("Send")
    person.sees("201")
    camera.shoot(person, "assist-response")
    person.pick_from_menu("Assist", Command.EXPLAIN_RESPONSE.title)
    person.sees("Nothing is sent to openai/small until you ask")
    person.choose("Privacy", "Privacy: metadata")
    person.type("Question", "What happened?")
    person.click("Ask the model")

    person.sees("The book was created, and has an id.")
    person.sees("AI: openai/small")
    assert "What happened?" in models.heard[0].prompt
    assert "Emma" not in models.heard[0].prompt

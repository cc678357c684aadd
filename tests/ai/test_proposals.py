"""Applying needs consent and a verified item, and neither it nor undoing loses anyone's edit."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from sendoff.ai.proposals import shelf
from sendoff.model.errors import ConsentRequiredError, RefusedError, UsageError
from tests.support.assist import READ_BOOK, break_reading, check
from tests.support.project import AGENT, PERSON

YES = {"id": "last", "confirm": True}


@pytest.fixture
async def proposed(shop, models):
    """Two sound checks for a file with Windows' line endings, and a third that is wrong."""
    shop.write({READ_BOOK: b"\xef\xbb\xbf" + shop.read(READ_BOOK).replace("\n", "\r\n").encode()})
    models.will(json.dumps({"checks": [check("exists", path) for path in ("$.id", "$.title", "$.isbn")]}))
    await shop.call("ai_run_task", task="suggest_checks", item="request:read")
    return shop


async def test_only_the_chosen_items_are_applied_and_undoing_restores_every_byte(proposed):
    before = proposed.read(READ_BOOK)
    with pytest.raises(ConsentRequiredError, match="2 changes written by a model"):
        await proposed.call("ai_apply_proposal", AGENT, id="last")
    shown = await proposed.call("ai_apply_proposal", AGENT, id="last", dry_run=True)
    assert (shown["items"], shown["isApplied"], proposed.read(READ_BOOK)) == ([1, 2], False, before)

    await proposed.call("ai_apply_proposal", AGENT, **YES, items=[2])
    await proposed.restart()

    assert proposed.read(READ_BOOK) == before + "  - type: exists\r\n    path: $.title\r\n"
    with pytest.raises(UsageError, match="has been applied"):
        await proposed.call("ai_apply_proposal", **YES)
    await proposed.call("ai_undo_proposal", AGENT, **YES)
    assert proposed.read(READ_BOOK) == before
    with pytest.raises(UsageError, match="nothing to undo"):
        await proposed.call("ai_undo_proposal", **YES)


async def test_not_even_a_person_can_apply_an_item_that_failed(proposed):
    for tool in ("ai_apply_proposal", "ai_attempt_fix"):
        with pytest.raises(RefusedError, match="Item 3 failed verification"):
            await proposed.call(tool, **YES, items=[1, 3])

    assert "$.id" not in proposed.read(READ_BOOK)


async def test_a_file_that_changed_since_is_neither_applied_to_nor_put_back(proposed):
    original = proposed.read(READ_BOOK).encode()
    proposed.write({READ_BOOK: original + b"# mine\r\n"})
    with pytest.raises(UsageError, match="has changed since"):
        await proposed.call("ai_apply_proposal", **YES)

    proposed.write({READ_BOOK: original})
    await proposed.call("ai_apply_proposal", **YES)
    proposed.write({READ_BOOK: (edited := proposed.read(READ_BOOK) + "# mine\r\n").encode()})
    with pytest.raises(UsageError, match="undoing would lose that"):
        await proposed.call("ai_undo_proposal", **YES)
    assert proposed.read(READ_BOOK) == edited


async def test_undoing_removes_the_file_that_was_added_last(shop):
    await shop.call("flow_generate", collection="Shop", path="trip")
    await shop.call("ai_apply_proposal", **YES)
    await shop.call("flow_generate", collection="Shop")

    assert (await shop.call("ai_undo_proposal", **YES))["files"] == ["tests/trip.yaml"]
    assert not (shop.root / "tests/trip.yaml").exists()


async def test_an_agent_cannot_try_a_fix_in_production_and_nothing_is_applied(proposed):
    proposed.write({"environments/live.yaml": "production: true"})

    with pytest.raises(RefusedError, match="production"):
        await proposed.call("ai_attempt_fix", AGENT, **YES, environment="live")

    assert "$.id" not in proposed.read(READ_BOOK)


@pytest.mark.parametrize("task", ["generate_flow", "triage_run"])
async def test_production_is_settled_once_and_before_anything_is_applied(shop, api, task):
    shop.write({"tests/reading.yaml": "tests: [{request: create}, {request: read}]"})
    await shop.call("run_tests")
    await break_reading(shop, api)
    await shop.call("run_tests")
    shop.write({"environments/live.yaml": {"production": True, "variables": {"baseUrl": api.url}}})
    await shop.call("ai_run_task", task=task, item="Shop" if task == "generate_flow" else "run:last")
    trying, questions = YES | {"items": [1], "environment": "live", "times": 2}, []

    async def agree(question):
        questions.append(question.kind)
        return True

    with pytest.raises(RefusedError, match="could change data"):
        await shop.call("ai_attempt_fix", **trying)
    assert (await shop.call("ai_proposals"))["items"][0]["applied"] == []

    attempt = await shop.call("ai_attempt_fix", replace(PERSON, ask=agree), **trying)
    assert (len(attempt["runIds"]), questions) == (2, ["production"])


async def test_a_trial_that_runs_out_of_time_is_not_called_stable(proposed, api):
    api.stall("/books/b1")

    attempt = await proposed.call("ai_attempt_fix", replace(AGENT, patience=0.05), **YES)

    assert (attempt["verdict"], attempt["passed"]) == ("undecided", 0)


async def test_a_proposal_is_gone_after_its_day(proposed, home, monkeypatch):
    assert (await proposed.call("ai_proposals"))["total"] == 1

    monkeypatch.setattr(shelf, "LIFETIME", timedelta(seconds=-1))

    assert (await proposed.call("ai_proposals"))["items"] == []
    assert list(home.rglob("proposal-*")) == []

"""`sendoff ai`, as a person reads it."""

import pytest

from sendoff.cli.assist import show_assistance
from sendoff.operations.areas.assist import ai_triage_run
from tests.support.api import Reply
from tests.support.assist import READ_BOOK, break_reading, cause, check, make_flaky, open_bookshop
from tests.support.process import sendoff


@pytest.fixture
async def ai(project, api):
    await open_bookshop(project, api)
    await break_reading(project, api)
    return lambda *arguments: sendoff("ai", *arguments, "-w", project.root)


def test_with_no_model_triage_works_and_an_explanation_says_what_it_needs(ai):
    triage, explanation = ai("triage"), ai("explain")

    assert triage.code == 0
    assert "1. The field total is missing  1 failure\n   It seems to be $.totalCents now." in triage.out
    assert ("Drafted without AI" in triage.out, "AI:" in triage.out) == (True, False)
    assert (explanation.code, "sendoff model add" in explanation.err) == (2, True)


async def test_flakiness_and_a_dry_run_are_made_for_reading(ai, project, api):
    await make_flaky(project, api, Reply(status=429))

    analysis, dry_run = ai("flaky", "job.yaml:poll"), ai("flow", "Shop", "--dry-run", "--privacy", "names")

    assert "status: 200 in passes, 429 in failures" in analysis.out
    assert "Likely pattern: rate limit." in analysis.out
    assert "POST {{baseUrl}}/books" in dry_run.out
    assert "Nothing was sent. About" in dry_run.out


async def test_a_models_fix_is_shown_and_then_tried_and_undone(ai, project, models):
    fix = {"check": 2, "becomes": check("equals", "$.totalCents", expected=12)}
    models.will(cause(fix))
    await project.call("ai_triage_run")
    before = project.read(READ_BOOK)

    shown, unasked = ai("proposals", "last"), ai("apply", "--item", "1")
    tried, undone = ai("try", "--item", "1", "-n", "1", "--yes"), ai("undo", "--yes")

    assert "[ ] 1. Shop / Read book: check that $.totalCents equals 12  AI: openai/small" in shown.out
    assert "    +  - { type: equals, path: $.totalCents, expected: 12 }" in unasked.out
    assert (unasked.code, tried.code, undone.code) == (2, 0, 0)
    assert "Stable  It passed 1 of 1 time." in tried.out
    assert project.read(READ_BOOK) == before


async def test_a_try_that_a_guard_refused_says_so(ai, project, api):
    ai("flow", "Shop", "--no-ai")
    sent = len(api.received)

    tried = ai("try", "-n", "1", "--yes", "--block-private-networks")

    assert (tried.code, len(api.received)) == (3, sent)
    assert "Undecided  It ended in an error 1 of 1 time." in tried.out
    assert "private" in tried.out


async def test_a_try_whose_script_throws_names_the_error(ai, project, models):
    models.will(cause({"check": 2, "becomes": check("equals", "$.totalCents", expected=12)}))
    await project.call("ai_triage_run")
    script = "pm.response.json().total.toFixed(2)"
    project.write({"collections/shop/_collection.yaml": {"name": "Shop", "testScript": script}})

    tried = ai("try", "--item", "1", "-n", "2", "--yes")

    assert "Undecided  It ended in an error 2 of 2 times." in tried.out
    assert (tried.code, "toFixed" in tried.out) == (3, True)


async def test_a_models_words_cannot_pass_for_sendoffs_own(ai, project, models, capsys):
    models.will(cause(None, cause="[bold]Renamed\x1b[2J\npassed  replay"))

    show_assistance(await project.run(ai_triage_run))

    assert "not verified\n  | [bold]Renamed\\x1b[2J\n  | passed  replay\n" in capsys.readouterr().out

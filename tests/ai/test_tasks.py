"""The tasks that need a model, and what becomes of a poor answer in any task."""

import json

import pytest

from sendoff.model.errors import UsageError
from tests.support.api import Reply
from tests.support.assist import BOOK, badges_of, break_reading, cause, check, details_of, status
from tests.support.models import Garbles, Refuses, Says
from tests.support.project import AGENT, PERSON

NEEDING_A_MODEL = {"write_request": "Shop", "suggest_checks": "Read book", "explain_response": "history:last"}


async def test_with_no_model_the_tasks_that_need_one_say_how_to_get_it(shop):
    listed = await shop.call("ai_list_tasks")

    assert {task["id"] for task in listed["tasks"] if task["needsModel"]} == NEEDING_A_MODEL.keys()
    for task, item in NEEDING_A_MODEL.items():
        with pytest.raises(UsageError, match="needs a model") as raised:
            await shop.call("ai_run_task", task=task, item=item, question="Any")
        assert "sendoff model add" in raised.value.problem.hint


async def written(shop, models, **request):
    models.will(f"```json\n{json.dumps({'request': {'name': 'Shelf'} | request})}\n```")
    result = await shop.call("ai_run_task", task="write_request", item="Shop", question="Books on a shelf")
    return result["proposal"]["items"][0]


async def test_a_described_request_is_written_by_the_small_model_and_can_be_sent(shop, api, models):
    models.set_up(small_model="openai/tiny")

    item = await written(shop, models, url="{{baseUrl}}/shelves/{{shelf}}", assertions=[status(200)])
    await shop.call("ai_apply_proposal", id="last", confirm=True)

    assert (models.heard[0].model, badges_of(item)["mock"]) == ("tiny", "unverified")
    assert (await shop.call("send_request", collection="Shop", request="Shelf"))["outcome"] == "passed"
    assert api.received[-1].path == "/shelves/a"


async def test_a_written_request_is_held_to_the_workspace(shop, models):
    known = await written(shop, models, url="{{baseUrl}}/books/b1", assertions=[check("exists", "$.title")])
    assert known["standing"] == "passed"

    for request, verifier in [
        ({"url": "https://elsewhere.example/books"}, "safety"),
        ({"url": "{{baseUrl}}/books", "auth": {"type": "none"}}, "safety"),
        ({"url": "{{baseUrl}}/{{aisle}}"}, "variables"),
        ({"url": "{{baseUrl}}/books", "method": "GET IT"}, "lint"),
        ({"url": "{{baseUrl}}/books/b1", "assertions": [check("exists", "$.author")]}, "mock"),
    ]:
        assert badges_of(await written(shop, models, **request))[verifier] == "failed", request


async def test_suggested_checks_are_replayed_and_only_the_sound_ones_are_ticked(shop, api, models):
    api.on("/books/b1", Reply(BOOK | {"title": "Persuasion"}))
    await shop.call("send_request", request="read")
    suggested = [
        check("type", "$.title", expected="string"),
        check("equals", "$.title", expected="Persuasion"),
        check("exists", "$.author"),
        check("exists", "$"),
        status(200),
        check("greater-than", "$.total", expected=0),
    ]
    models.will(json.dumps({"checks": suggested}))

    items = (await shop.call("ai_run_task", task="suggest_checks", item="history:last"))["proposal"]["items"]
    await shop.call("ai_apply_proposal", id="last", confirm=True)

    assert [item["standing"] for item in items] == ["passed", "flagged", "failed", "failed", "passed"]
    checks = (await shop.call("send_request", request="read"))["checks"]
    assert [it["type"] for it in checks if it["passed"]] == ["status", "equals", "type", "greater-than"]


async def test_verification_tells_nothing_about_a_secret(shop, api, models):
    api.on("/books/b1", Reply(BOOK | {"token": "s3cret-value"}))
    await shop.call("send_request", request="read")
    guesses = [check("regex", "$.token", expected=start) for start in ("^s3", "^zz")]

    for caller in (AGENT, PERSON):
        models.will(json.dumps({"checks": guesses}))
        result = await shop.call("ai_run_task", caller, task="suggest_checks", item="request:Shop:read")

        right, wrong = result["proposal"]["items"]
        assert badges_of(right)["strength"] == "unverified"
        assert "rests on a value that is masked" in details_of(right)
        assert details_of(right).replace("^s3", "^zz") == details_of(wrong)


async def test_an_explanation_has_to_be_of_this_response(shop, models):
    told = {"explanation": "The book is gone.", "nextSteps": ["Make another."]}
    models.will(f"Sure: {json.dumps(told | {'status': 204})} Enjoy!", json.dumps(told | {"status": 404}))
    asked = {"task": "explain_response", "item": "history:last", "question": "Why is it empty?"}

    good = await shop.call("ai_run_task", **asked)
    poor = await shop.dispatcher.call("ai_run_task", asked, AGENT)

    assert good["answer"] == "The book is gone.\n\n- Make another."
    assert "Why is it empty?" in models.heard[0].prompt
    assert (poor.is_error, "answer" in poor.data) == (True, False)
    assert "not about this response" in poor.data["rejected"]["message"]


async def test_a_poor_answer_is_rejected_with_its_reason_and_the_groups_are_still_given(shop, api, models):
    await break_reading(shop, api)
    for response, code, reason in [
        ("Sure! Here is a poem.", "poor_answer", "not the JSON"),
        ('{"causes": [{"groups": [1], "cau', "poor_answer", "not the JSON"),
        ('{"recipe": "soup"}', "poor_answer", '"causes" is missing'),
        (cause(None, cause="..."), "poor_answer", "says nothing"),
        (cause(None, cause="\ud800 a"), "poor_answer", "Unicode"),
        (cause(None, groups=[9]), "poor_answer", "none of this run's groups"),
        (Says(cause(None), hits_limit=True), "poor_answer", "cut off"),
        (Says(cause(None), cut="quietly"), "model_cut_short", ""),
        ("", "model_said_nothing", ""),
        (Garbles("data: {]\n\n"), "model_unreadable", ""),
        (Refuses(429, headers={"Retry-After": "3600"}), "model_busy", ""),
    ]:
        models.will(response)

        result = await shop.call("ai_triage_run")

        assert (result["rejected"]["code"], len(result["groups"])) == (code, 1), response
        assert reason in result["rejected"]["message"]
        assert ("findings" in result, [it["isAi"] for it in result["proposal"]["items"]]) == (False, [False])


async def test_a_flow_of_only_invented_requests_gives_way_to_the_draft(shop, models):
    models.will('{"steps": [{"request": "ID"}]}')

    result = await shop.call("flow_generate", collection="Shop")

    assert 'There is none "ID"' in result["rejected"]["message"]
    assert [item["isAi"] for item in result["proposal"]["items"]] == [False]
    assert "model" not in result["proposal"]

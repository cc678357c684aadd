"""Running an evaluation."""

import asyncio
import json
import threading
from dataclasses import replace

import pytest

from sendoff.model.approval import Decision
from sendoff.model.errors import SendoffError
from tests.engine.sending import failure
from tests.support.api import Reply
from tests.support.desk import Overseer
from tests.support.evaluations import CAPITALS, PATH, answer_with, write_capitals
from tests.support.models import Refuses, Says
from tests.support.project import AGENT


async def run(project, caller=AGENT, **arguments):
    return await project.call("run_evaluation", caller, evaluation="Capitals", **arguments)


async def test_each_case_is_put_to_each_prompt_and_model_and_the_run_is_like_any_other(project, models):
    prompts = [{"name": "plain", "prompt": "{{country}}"}, {"name": "rude", "prompt": "{{country}}!"}]
    evaluators = [
        {"type": "similarity", "expected": "{{capital}}"},
        {"type": "not-contains", "expected": "o"},
    ]
    write_capitals(project, prompts=prompts, models=["small", "openai/large"], evaluators=evaluators)
    answer_with(models)
    models.will(Refuses(429, headers={"Retry-After": "0"}))

    report = await run(project, limit=2)

    assert (report["verdict"], report["passed"], report["failed"], len(models.heard)) == ("FINDINGS", 4, 4, 9)
    assert [(it["name"], it["passRate"], it["tokens"]) for it in report["variants"]] == [
        ("plain · openai/small", 1, 36),
        ("plain · openai/large", 1, 36),
        ("rude · openai/small", 0, 36),
        ("rude · openai/large", 0, 36),
    ]
    assert [(it["evaluator"], it["basis"], it["mean"]) for it in report["scores"][:2]] == [
        ("similarity", "heuristic", 1),
        ("not-contains", "deterministic", 1),
    ]
    first = report["results"][0]
    assert (first["name"], first["case"]["answer"], first["case"]["basis"]) == (
        "France",
        "Paris",
        "heuristic",
    )
    assert (await project.call("list_runs"))["items"][0]["kind"] == "evaluation"
    assert (await project.call("get_run", run_id="last", only_failures=True))["total"] == 4
    assert (await project.call("run_breakdown"))["scores"] == report["scores"]
    (listed,) = (await project.call("list_evaluations"))["items"]
    assert (listed["cases"], listed["lastRun"]["verdict"]) == (3, "FINDINGS")


async def test_a_saved_request_is_evaluated_and_an_error_or_an_empty_answer_never_passes(project, api):
    answers = {
        'say "hi"': Reply({"answer": "hi"}),
        "empty": Reply({"answer": " "}),
        "null": Reply({"answer": None}),
        "down": Reply({"answer": "Try later"}, status=500),
    }
    api.on("/", lambda seen: answers[json.loads(seen.body)["q"]])
    as_a_spreadsheet_saves_it = '\ufeffq,Tags\r\n"say ""hi""",easy\r\nempty,\r\n,\r\nnull,\r\ndown,\r\n'
    request = {"name": "Ask", "method": "POST", "url": api.url, "json": {"q": "{{q}}", "model": "{{model}}"}}
    project.write(
        {
            "collections/bot/ask.yaml": request,
            "datasets/asks.csv": as_a_spreadsheet_saves_it.encode(),
        }
    )
    keys = {"cases": None, "dataset": "asks.csv", "prompts": None, "request": "Ask", "answer": "$.answer"}
    write_capitals(
        project, **keys, models=["v2"], evaluators=[{"type": "not-contains", "expected": "answer"}]
    )

    report = await run(project)

    assert [it["outcome"] for it in report["results"]] == ["passed", "failed", "failed", "failed"]
    assert report["results"][0]["case"]["answer"] == "hi"
    assert json.loads(api.received[0].body)["model"] == "v2"
    assert (await run(project, tags=["Easy"]))["verdict"] == "CLEAN"

    project.write({"datasets/asks.csv": b"q,model\nempty,v1\n"})
    assert 'a column "model"' in (await failure(run(project))).message


async def test_one_card_can_allow_a_run_with_its_judges_and_one_denial_ends_it(project, models):
    write_capitals(project, evaluators=[{"type": "llm-judge", "criteria": "It is right"}], concurrency=1)
    models.respond = lambda heard: '{"reason": "So it is.", "score": 1}' if heard.system else "Paris"
    trusting, wary = (
        Overseer(project, Decision.ALLOWED_RUN),
        Overseer(project, Decision.ALLOWED, Decision.DENIED),
    )

    allowed, denied = await run(project, trusting.agent()), await run(project, wary.agent())

    assert (allowed["verdict"], len(trusting.cards)) == ("CLEAN", 1)
    assert (denied["state"], denied["verdict"], len(wary.cards)) == ("interrupted", "ERROR", 2)


async def test_a_case_with_no_id_is_titled_by_what_tells_it_from_the_others(project, models):
    write_capitals(project, cases=[{"area": "maps", "country": it, "capital": "?"} for it in CAPITALS])

    assert [it["name"] for it in (await run(project))["results"]] == list(CAPITALS)


async def test_no_more_answers_are_awaited_than_it_allows_and_a_long_run_can_be_polled_and_stopped(
    project, models
):
    never = threading.Event()
    answer_with(models, Peru=Says("Lima it is", pause=never), Kenya=Says("Nairobi too", pause=never))
    write_capitals(project, CAPITALS | {"Chad": "N'Djamena"}, concurrency=2)

    report = await run(project, replace(AGENT, patience=0))
    while len(models.heard) < 3:
        await asyncio.sleep(0.01)
    stopped = await project.call("cancel_run", run_id=report["runId"])
    never.set()

    assert (report["state"], stopped["state"], stopped["verdict"]) == ("running", "cancelled", "ERROR")
    assert "Chad" not in [heard.prompt for heard in models.heard]
    assert [it["name"] for it in (await project.call("get_run", run_id="last"))["items"]] == ["France"]


@pytest.mark.parametrize("evaluator", [{"type": "refusal"}, {"type": "llm-judge", "criteria": "It is right"}])
async def test_reaching_the_daily_cap_ends_the_run_as_an_error_and_fails_no_case(project, models, evaluator):
    models.set_up(daily_tokens=18)
    write_capitals(project, evaluators=[evaluator], concurrency=1)

    report = await run(project)

    assert (report["state"], report["verdict"], report["errors"]) == ("interrupted", "ERROR", 0)
    assert "daily cap" in report["reason"]
    assert len(models.heard) == 1


@pytest.mark.parametrize(
    ("mistakes", "verdict"),
    [
        ({"Peru": "Cusco"}, "CLEAN"),
        ({"Peru": "Cusco", "Kenya": "Mombasa"}, "FINDINGS"),
        ({"Peru": ""}, "ERROR"),
    ],
)
async def test_a_least_pass_rate_forgives_failures_but_not_what_could_not_be_checked(
    project, models, mistakes, verdict
):
    write_capitals(project, minPassRate=0.6)
    answer_with(models, **mistakes)

    assert (await run(project))["verdict"] == verdict


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("evaluatrs: []", 'capitals.yaml:3: Unknown key "evaluatrs". Did you mean "evaluators"?'),
        ("evaluators:\n- type: refusal\n- {type: similarity, expect: '{{a}}'}", "yaml:5: In the similarity"),
        ("evaluators: [{type: similarty}]", 'Did you mean "similarity"?'),
        ("evaluators: [{type: similarity, expected: '{{aa}}'}]", "yaml:3: {{aa}} is not defined"),
        ("evaluators: [{type: llm-judge, criteria: b, judge: ollama/x}]", '"ollama/x" is not set up'),
        ("answer: $.json.a\nevaluators: [{type: is-json}]", "whole response"),
        ("evaluators: []", "no evaluators"),
        ("dataset: other.csv", "dataset or cases"),
        ("key: b", 'The key "b" is no column'),
        ("key: a", 'both known as "1"'),
    ],
)
async def test_what_would_spoil_every_case_is_said_before_a_model_is_asked(project, models, text, words):
    project.write({PATH: f"cases: [{{a: 1}}, {{a: 1}}]\nprompts: [{{prompt: '{{{{a}}}}'}}]\n{text}"})

    problem = await failure(run(project))

    assert words in f"{problem.message} {problem.hint}"
    assert models.heard == []


async def test_the_demos_evaluation_says_how_to_set_up_a_model_and_leaves_no_run(sample):
    with pytest.raises(SendoffError, match="No model is set up"):
        await sample.call("run_evaluation", evaluation="Support answers")

    assert (await sample.call("list_runs"))["items"] == []

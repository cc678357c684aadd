"""The matrix, comparisons, trends and reviews."""

import pytest

from sendoff.model.errors import UsageError
from sendoff.operations.areas.evaluation_results import export_eval_baseline
from tests.engine.sending import failure
from tests.support.evaluations import CAPITALS, answer_with, write_capitals
from tests.support.project import AGENT


@pytest.fixture
def run(project, models):
    async def run_with(countries=CAPITALS, keys=None, **mistakes):
        write_capitals(project, countries, **keys or {})
        answer_with(models, **mistakes)
        return (await project.call("run_evaluation", evaluation="Capitals"))["runId"]

    return run_with


def titles(cases):
    return [case["title"] for case in cases]


async def test_cases_keep_their_identity_when_rows_move_and_each_change_is_told(project, run):
    await run(CAPITALS | {"Chad": "N'Djamena", "Fiji": "Suva"}, Peru="Cusco", Fiji="Suva")
    moved = {"Mali": "Bamako", "Fiji": "Suva", **dict(reversed(CAPITALS.items()))}
    await run(moved, France="Paris, France", Fiji="Suva", Mali="Bamako")

    matrix = await project.call("eval_matrix", AGENT, baseline="previous")
    comparison = await project.call("eval_compare", AGENT)

    assert [(row["title"], row["cells"][0]["change"]) for row in matrix["items"]] == [
        ("Mali", "new"),
        ("Fiji", "unchanged"),
        ("Kenya", "unchanged"),
        ("Peru", "improved"),
        ("France", "regressed"),
        ("Chad", "missing"),
    ]
    assert (matrix["counts"]["regressed"], matrix["counts"]["failing"]) == (1, 0)
    (regression,) = comparison["regressions"]
    assert (regression["outcome"], regression["scoreChange"]) == ("passed", -0.3333)
    assert (comparison["verdict"], comparison["passed"], comparison["compared"]) == ("FINDINGS", False, 4)
    assert comparison["variants"][0]["passRateChange"] == 0.25
    assert (await project.call("eval_compare", threshold=0.34))["passed"]
    assert (await project.call("eval_compare", max_regressions=1))["passed"]
    worst = await project.call("eval_matrix", baseline="previous", sort="change", limit=1)
    assert (titles(worst["items"]), worst["total"]) == (["France"], 6)
    assert titles((await project.call("eval_matrix", search="KEN", filter="passing"))["items"]) == ["Kenya"]


async def test_a_comparison_that_proves_nothing_is_never_green(project, run):
    first = await run()
    verdicts = [await project.call("eval_compare"), await project.call("eval_compare", baseline=first)]
    await run({"Mali": "Bamako"}, Mali="Bamako")
    verdicts.append(await project.call("eval_compare"))
    await run(Peru="")
    await run(Peru="")
    verdicts.append(await project.call("eval_compare"))

    assert [it["verdict"] for it in verdicts] == [*["UNVERIFIABLE"] * 3, "ERROR"]
    assert not any(it["passed"] for it in verdicts)
    assert "no case and variant in common" in verdicts[2]["reason"]


async def test_only_a_failure_in_the_baseline_excuses_one(project, run):
    await run(Kenya="")
    await run(CAPITALS | {"Peru": "Lima City"}, Peru="Cusco", Kenya="Mombasa")

    comparison = await project.call("eval_compare")

    assert (comparison["verdict"], titles(comparison["newFailures"])) == ("FINDINGS", ["Peru", "Kenya"])
    assert "lacks 1 result of the baseline" in comparison["reason"]
    assert (await project.call("eval_compare", max_regressions=2))["passed"]


async def test_evaluators_cannot_hide_a_loss_by_a_gain_or_by_going(project, run):
    polite, right = {"type": "not-contains", "expected": "!"}, {"type": "contains", "expected": "{{capital}}"}
    await run(keys={"evaluators": [polite, right]}, Peru="Lima!")
    await run(keys={"evaluators": [polite, right]}, Peru="Cusco")
    traded = await project.call("eval_compare")
    await run(keys={"evaluators": [polite]})
    fewer = await project.call("eval_compare")
    await run()
    others = await project.call("eval_compare")

    assert titles(traded["regressions"]) == ["Peru"]
    assert "Only the baseline was scored by contains." in fewer["reason"]
    assert others["verdict"] == "UNVERIFIABLE"


async def test_a_baseline_beside_its_evaluation_follows_a_rename_and_is_in_the_pipeline(project, run):
    await run(**dict.fromkeys(CAPITALS, ""))
    with pytest.raises(UsageError, match="none of its answers was checked"):
        await project.run(export_eval_baseline)
    await run()
    await project.run(export_eval_baseline)
    await project.call("rename_item", ref="evaluation:Capitals", name="Geography")

    (listed,) = (await project.call("list_evaluations", AGENT))["items"]
    pipeline = await project.call("ci_config", AGENT, evaluation="Geography")

    assert listed["baseline"] == "evaluations/geography.baseline.json"
    assert f"--baseline={listed['baseline']}" in pipeline["command"]


async def test_a_new_model_is_held_to_the_one_that_it_replaced_or_to_another_variant(project, models, run):
    await run()
    await run(keys={"models": ["large"]}, Peru="Cusco")
    replaced = await project.call("eval_compare")
    models.respond = lambda heard: CAPITALS[heard.prompt] if heard.model == "small" else "Paris"

    side_by_side = await project.call(
        "run_evaluation",
        evaluation="Capitals",
        models=["small", "large"],
        baseline_variant="plain · openai/small",
    )

    assert titles(replaced["regressions"]) == ["Peru"]
    assert replaced["variants"][0]["baselineVariant"] == "plain · openai/small"
    assert titles(side_by_side["comparison"]["regressions"]) == ["Peru", "Kenya"]
    assert (await project.call("eval_matrix", filter="differing"))["total"] == 2


async def test_a_trend_follows_each_evaluator_also_through_a_rename(project, run):
    await run()
    await run(Peru="Cusco")
    await project.call("rename_item", ref="evaluation:Capitals", name="Geography")

    (series,) = (await project.call("score_trend", evaluation="Geography"))["series"]

    assert [(it["mean"], it["basis"]) for it in series["points"]] == [(1, "heuristic"), (0.6667, "heuristic")]


async def test_an_agents_review_is_marked_and_can_neither_replace_nor_clear_a_persons(project, run):
    run_id = await run()
    result = (await project.call("eval_matrix"))["items"][0]["cells"][0]["result"]

    await project.call("review_result", result=result, rating="bad", note="Too curt.")
    await project.call("review_result", AGENT, result=result, rating="good")

    reviews = (await project.call("run_reviews", AGENT))["items"]
    assert [(it["rating"], it["isAgent"], it.get("disagreement")) for it in reviews] == [
        ("bad", False, "The checks missed something."),
        ("good", True, None),
    ]
    assert (await project.call("eval_matrix"))["items"][0]["cells"][0]["review"]["note"] == "Too curt."
    await project.call("review_result", AGENT, result=result, rating=None)
    whole = await project.call("eval_matrix", AGENT, run=run_id, result=result)
    assert (whole["result"]["case"]["answer"], [it["rating"] for it in whole["reviews"]]) == (
        "Paris",
        ["bad"],
    )
    assert (await failure(project.call("review_result", result="4", rating="good"))).code == "not_found"

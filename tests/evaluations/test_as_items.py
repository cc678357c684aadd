"""An evaluation is an item like the others."""

import pytest

from tests.engine.sending import failure
from tests.support.git import keep_in_git
from tests.support.project import AGENT, Project

PATH = "evaluations/tone.yaml"
TONE = """\
name: Tone
cases: [{ question: "{{rules}}" }]
request: Ask  # the live one
evaluators:
  - { type: llm-judge, criteria: "{{rules}}" }
"""


@pytest.fixture(autouse=True)
def files(project: Project) -> None:
    project.write(
        {
            "collections/bot/ask.yaml": "id: ask1\nname: Ask\nurl: http://localhost/ask",
            "environments/local.yaml": "name: Local\nvariables: { rules: Be kind }",
            PATH: TONE,
        }
    )


async def test_it_follows_a_renamed_request_and_variable_but_its_cases_are_data(project: Project) -> None:
    await project.call("rename_item", AGENT, ref="request:ask1", name="Chat")
    await project.call("rename_variable", name="rules", new_name="manners", confirm=True)

    assert project.read(PATH) == TONE.replace("Ask", "Chat").replace('ia: "{{rules', 'ia: "{{manners')


async def test_it_is_found_and_its_changes_are_told(project: Project) -> None:
    keep_in_git(project)
    project.write({PATH: f"{TONE}retries: 5\n"})

    (hit,) = (await project.call("search_workspace", AGENT, query="llm-judge"))["items"]
    (change,) = (await project.call("git_diff", AGENT))["changes"]

    assert hit["ref"] == change["ref"] == {"kind": "evaluation", "path": PATH}


async def test_it_is_copied_and_comes_back_from_the_trash_beside_its_namesake(project: Project) -> None:
    await project.call("duplicate_item", AGENT, ref="Tone")
    deleted = await project.call("delete_item", AGENT, ref="evaluation:Tone", confirm=True)
    await project.call("save_evaluation", AGENT, name="Tone", content="retries: 1  # enough\n")

    await project.call("restore_item", AGENT, trash_id=deleted["trashId"])

    names = [it["name"] for it in (await project.call("list_evaluations"))["items"]]
    assert names == ["Tone", "Tone (restored)", "Tone copy"]
    assert project.read("evaluations/tone-copy.yaml") == TONE.replace("Tone", "Tone copy")
    assert "# enough" in (await project.call("get_evaluation", evaluation="Tone"))["content"]


async def test_a_mistake_is_refused_when_saved_and_reported_when_found(project: Project) -> None:
    problem = await failure(project.call("save_evaluation", name="Tone", content="\nmodel: a", confirm=True))
    assert (problem.message, project.read(PATH)) == (f'{PATH}:2: Unknown key "model".', TONE)

    project.write({PATH: "model: a"})
    assert PATH in (await project.call("get_active_project"))["problems"][0]["message"]


async def test_its_pipeline_sets_up_the_judges_provider_and_names_the_key(project: Project, models) -> None:
    pipeline = await project.call("ci_config", AGENT, evaluation="Tone", environment="Local")

    assert f"model add --url={models.url}/v1 --api=openai -- openai small" in pipeline["content"]
    assert f"eval run {PATH} --workspace=. --environment=Local --junit=" in pipeline["content"]
    assert ".whl[ai]" in pipeline["content"]
    assert [secret["name"] for secret in pipeline["secrets"]] == ["SENDOFF_MODEL_KEY_OPENAI"]

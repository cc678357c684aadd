import json

import pytest

from sendoff.model.approval import Decision
from sendoff.model.errors import RefusedError
from sendoff.operations.areas.access import change_agent_choices
from sendoff.operations.areas.secrets import permit
from tests.support.desk import Overseer
from tests.support.models import Refuses, Says
from tests.support.project import AGENT

COLLECTION = {
    "name": "Support",
    "variables": {"tone": "kind"},
    "auth": {"type": "bearer", "token": "of-the-collection"},
    "headers": {"X-Team": "of-the-collection"},
    "settings": {"proxy": "http://127.0.0.1:9"},
}


def save(project, **prompt):
    project.write(
        {
            "collections/support/_collection.yaml": COLLECTION,
            "collections/support/p.yaml": {"name": "P", **prompt},
        }
    )


async def send(project, **more):
    return await project.call("send_request", AGENT, collection="Support", request="P", **more)


async def test_a_saved_prompt_is_filled_in_checked_and_given_nothing_of_its_collections_own(project, models):
    checks = [{"type": "contains", "path": "$.text", "expected": "Hello"}]
    save(project, model="anthropic/big", system="Be {{tone}}.", prompt="Hello", assertions=checks)

    result = await send(project)

    body = json.loads(result["body"])
    assert (result["verdict"], body["text"], body["model"]) == ("CLEAN", "You said: Hello", "anthropic/big")
    assert body["usage"] == {"input": 11, "output": 7, "total": 18, "isEstimated": False}
    assert models.heard[0].system == "Be kind."
    assert "of-the-collection" not in repr(models.heard[0].seen)
    assert result["timing"]["waitMs"] > 0


async def test_a_prompt_with_a_secret_is_not_sent(project, models, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_PIN", "1234")
    project.write(
        {"environments/dev.yaml": {"name": "Dev", "secrets": ["pin"], "variables": {"a": "{{pin}}"}}}
    )
    save(project, prompt="Is {{a}} a good one?")

    result = await project.call("run_collection", collection="Support", environment="Dev")

    assert "no secret is shown to a model" in str(result)
    assert not models.heard


async def test_steps_pass_a_models_json_on(project, models):
    models.will('Here:\n```json\n{"mood": "glad", "id": 12345678901234567890}\n```')
    project.write(
        {
            "tests/mood.yaml": """
                tests:
                  - {name: Judge, type: llm, prompt: Hooray, responseFormat: json, extract: {id: $.json.id}}
                  - name: Reply
                    prompt: "{{id}}"
                    assertions: [{type: equals, path: $.text, expected: "You said: 12345678901234567890"}]
            """
        }
    )

    assert (await project.call("run_tests"))["verdict"] == "CLEAN"


async def test_a_check_cannot_pass_on_a_refusal_or_an_empty_answer(project, models):
    save(project, prompt="Hi", assertions=[{"type": "not-contains", "path": "$.text", "expected": "sorry"}])
    models.will(Refuses(400), Says(""))

    runs = [await project.call("run_collection", collection="Support") for _ in range(2)]

    assert [run["verdict"] for run in runs] == ["ERROR", "ERROR"]


async def test_no_token_is_fetched_for_a_prompt_and_none_is_asked_of_its_pipeline(project, models, api):
    auth = {
        "type": "oauth2",
        "tokenUrl": f"{api.url}/token",
        "clientId": "a",
        "clientSecret": "{{clientSecret}}",
    }
    save(project, prompt="Hi", assertions=[{"type": "llm-judge", "rubric": "Kind?", "judge": "gemini/big"}])
    project.write({"collections/support/_collection.yaml": {"name": "Support", "auth": auth}})

    assert (await send(project))["status"] == 200
    pipeline = await project.call("ci_config", provider="github", collection="Support")

    assert api.received == []
    assert [it["name"] for it in pipeline["secrets"]] == [
        "SENDOFF_MODEL_KEY_GEMINI",
        "SENDOFF_MODEL_KEY_OPENAI",
    ]
    assert ".whl[ai]" in pipeline["content"]
    assert pipeline["content"].index("-- openai small") < pipeline["content"].index("-- gemini big")


async def test_a_prompt_waits_for_a_card_although_safe_methods_do_not(project, models):
    await project.run(change_agent_choices, lets_safe_methods_through=True)
    person = Overseer(project, Decision.DENIED)

    with pytest.raises(RefusedError):
        await project.call("ask_model", person.agent(), prompt="Sum up the orders.")

    assert "Sum up the orders." in person.shown[0].body
    assert models.heard == []


async def test_a_models_key_is_masked_before_its_first_use_and_cannot_be_allowed(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_MODEL_KEY_OPENAI", "key-of-the-provider")
    save(project, prompt="Pasted: key-of-the-provider")

    shown = await project.call("get_request", AGENT, collection="Support", request="P")

    assert "key-of-the-provider" not in str(shown)
    with pytest.raises(RefusedError, match="no workspace may read"):
        await project.run(permit, variables=["SENDOFF_MODEL_KEY_OPENAI"])

import json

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

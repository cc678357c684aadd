import keyring
import pytest

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.model_setup import add_provider, change_model_choices, remove_provider
from tests.support.file_keyring import LockedKeyring
from tests.support.models import Says
from tests.support.project import AGENT


async def test_an_agent_tries_a_prompt_and_sees_what_it_used(project, models):
    models.will(Says(calls=[("find", {"id": 7})]), "Two")
    first = await project.call("ask_model", AGENT, prompt="One", tools=[{"name": "find"}], model="gemini/big")
    second = await project.call("ask_model", AGENT, prompt="Two", answer_format='{"type": "object"}')

    assert first["toolCalls"] == [{"name": "find", "arguments": {"id": 7}}]
    assert (second["text"], second["tokens"]["total"]) == ("Two", 18)
    assert "not the JSON that was asked for" in second["warnings"][0]
    assert models.heard[1].json["response_format"]["type"] == "json_schema"

    by_model = (await project.call("llm_usage", AGENT))["models"]
    usage = await project.call("ai_usage", AGENT, days=1)
    assert {it["name"]: it["outputTokens"] for it in by_model} == {"gemini/big": 7, "openai/small": 7}
    assert [(it["name"], it["calls"]) for it in usage["bySurface"]] == [("mcp", 2)]
    assert usage["today"]["tokensLeft"] == 5_000_000 - 36
    assert [it["model"] for it in usage["latest"]] == ["openai/small", "gemini/big"]


async def test_the_list_says_where_a_key_is_from_and_never_what_it_is(project, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "key-from-the-shell")
    await project.run(add_provider, name="openai", model="gpt-4o", key="key-in-the-keyring")
    for name in ("gemini", "anthropic", "ollama"):
        await project.run(add_provider, name=name, model="other")

    listed = await project.call("list_models", AGENT)

    assert listed["model"] == "openai/gpt-4o"
    assert [(it.get("keyFrom"), it["lacksKey"]) for it in listed["providers"]] == [
        ("keyring", False),
        ("GEMINI_API_KEY", False),
        (None, True),
        (None, False),
    ]
    assert "key-" not in str(listed)

    await project.run(remove_provider, name="openai")
    assert (await project.run(add_provider, name="openai")).providers[-1].lacks_key


async def test_a_provider_stays_while_its_key_is_in_a_locked_keyring(project, home):
    await project.run(add_provider, name="openai", model="gpt-4o", key="key-in-the-keyring")
    await project.restart()
    keyring.set_keyring(LockedKeyring())

    with pytest.raises(SendoffError, match="Nothing was removed"):
        await project.run(remove_provider, name="openai")

    assert "openai" in (home / "settings.yaml").read_text()


@pytest.mark.parametrize(
    ("operation", "arguments", "said"),
    [
        (add_provider, {"name": "mine"}, "is not known"),
        (add_provider, {"name": "my/own", "url": "http://localhost:1"}, "letters, digits and hyphens"),
        (
            add_provider,
            {"name": "mine", "url": "http://me:pw@localhost:1"},
            "with no key, query or user name",
        ),
        (change_model_choices, {"model": "ollama/llama3.2"}, "is not set up"),
        (change_model_choices, {"model": "openai"}, "none of its models"),
        (remove_provider, {"name": "opnai"}, "no provider"),
    ],
)
async def test_a_mistake_in_setting_up_changes_nothing(project, models, home, operation, arguments, said):
    before = (home / "settings.yaml").read_text()

    with pytest.raises(SendoffError, match=said):
        await project.run(operation, **arguments)

    assert (home / "settings.yaml").read_text() == before


async def test_an_unknown_format_is_answered_with_the_known_ones(project, models):
    with pytest.raises(SendoffError, match="text, json, or a JSON Schema"):
        await project.call("ask_model", prompt="One", answer_format="yaml")

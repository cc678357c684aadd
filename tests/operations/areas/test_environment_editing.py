"""Renaming, copying and ordering environments."""

import pytest

from sendoff.model.errors import ConsentRequiredError, NotFoundError, RefusedError, UsageError
from sendoff.operations.areas.environment_editing import rename_environment, save_environment, set_production
from sendoff.operations.areas.secrets import disallow_secret, list_secrets, set_secret
from tests.support.project import AGENT


@pytest.mark.parametrize(
    ("files", "kept_in"),
    [
        ({"b": "id: one\nname: Old\n"}, "new"),
        ({"b": "name: Old\n"}, "b"),
        ({"b": "id: one\nname: Old\n", "c": "id: one\nname: Copied by hand\n"}, "b"),
    ],
)
async def test_secrets_stay_with_a_renamed_environment(project, files, kept_in):
    project.write({f"environments/{stem}.yaml": text for stem, text in files.items()})
    await project.run(set_secret, environment="Old", name="apiKey", value="still-mine")

    await project.run(rename_environment, environment="Old", name="New")

    (secret,) = (await project.run(list_secrets)).secrets
    assert (secret.environment, secret.source) == ("New", "keyring")
    assert "name: New" in project.read(f"environments/{kept_in}.yaml")


async def test_a_rename_says_which_variable_no_longer_applies(project, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_OLD_TOKEN", "from-the-shell")
    project.write({"environments/old.yaml": "secrets: [token]\n"})

    renamed = await project.run(rename_environment, environment="old", name="New")

    assert renamed.warnings == ["token no longer comes from SENDOFF_SECRET_OLD_TOKEN."]


async def test_a_copy_has_the_names_of_secrets_but_no_values_or_origins(project, api):
    project.write({"environments/dev.yaml": f"id: dev\nvariables: {{baseUrl: {api.url}}}\n"})
    await project.run(set_secret, environment="dev", name="apiKey", value="only-for-dev")

    copy = await project.call("duplicate_environment", AGENT, environment="dev")

    assert (copy["name"], copy["variables"], copy["secrets"]) == ("dev copy", ["baseUrl"], ["apiKey"])
    statuses = {
        found.environment: (found.source, found.origins)
        for found in (await project.run(list_secrets)).secrets
    }
    assert statuses == {"dev": ("keyring", [api.url]), "dev copy": (None, None)}


async def test_production_stays_guarded(project):
    project.write({"environments/live.yaml": "production: true\n"})

    with pytest.raises(RefusedError):
        await project.call("duplicate_environment", AGENT, environment="live")
    with pytest.raises(ConsentRequiredError):
        await project.run(set_production, environment="live", production=False)
    with pytest.raises(ConsentRequiredError):
        await project.run(save_environment, environment="live", base={"production": True}, draft={})

    assert (await project.call("duplicate_environment", environment="live"))["production"]
    assert project.read("environments/live.yaml") == "production: true\n"


async def test_a_variable_that_could_never_be_used_is_not_saved(project):
    project.write({"environments/dev.yaml": "name: Dev\n"})

    with pytest.raises(UsageError, match="needs a name"):
        await project.run(save_environment, environment="Dev", base={}, draft={"variables": {"": "x"}})


async def test_reordering_rewrites_only_what_moves(project):
    project.write({f"environments/{name}.yaml": f"order: {n}\n" for n, name in enumerate("abcd")})

    order = await project.call("reorder_environments", AGENT, environments=["a", "c", "c"])
    with pytest.raises(NotFoundError):
        await project.call("reorder_environments", AGENT, environments=["d", "nowhere"])

    assert order["environments"] == ["a", "c", "b", "d"]
    assert [project.read(f"environments/{name}.yaml") for name in "ad"] == ["order: 0\n", "order: 3\n"]


async def test_an_agent_is_refused_an_origin_that_was_taken_away(project, api):
    project.write({"environments/dev.yaml": f"variables: {{baseUrl: {api.url}}}\n"})
    await project.run(set_secret, environment="dev", name="apiKey", value="only-for-dev")
    with pytest.raises(NotFoundError):
        await project.run(disallow_secret, environment="dev", name="apiKey", origins=["never.example"])

    await project.run(disallow_secret, environment="dev", name="apiKey", origins=[f"{api.url}/"])
    await project.run(set_secret, environment="dev", name="apiKey", value="a-new-value")

    with pytest.raises(RefusedError, match="not allowed to go"):
        await project.call("send_request", AGENT, url="{{baseUrl}}/{{apiKey}}", environment="dev")
    assert api.received == []

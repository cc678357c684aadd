"""Environments through tools."""

import json

import pytest

from sendoff.model.errors import RefusedError
from tests.support.project import AGENT


async def test_an_agent_gets_names_and_never_values(sample):
    (local,) = (await sample.call("list_environments", AGENT))["items"]

    assert (local["variables"], local["secrets"], local["active"]) == (
        ["baseUrl", "username"],
        ["password"],
        True,
    )
    assert "127.0.0.1" not in json.dumps(local)


async def test_a_new_environment_becomes_the_default_for_every_process(project, api):
    await project.call(
        "set_environment_variable", AGENT, environment="Dev", create=True, variables={"baseUrl": api.url}
    )
    await project.call("set_environment", AGENT, environment="dev")
    await project.restart()

    assert (await project.call("send_request", url="{{baseUrl}}"))["environment"] == "Dev"


async def test_other_environments_get_only_the_names_they_lack(project):
    project.write({f"environments/{name}.yaml": "variables: {region: eu}\n" for name in "ab"})

    variables = {"region": "us", "shop": "north"}
    await project.call("set_environment_variable", environment="a", variables=variables, also_in=["b"])

    assert project.read("environments/a.yaml") == "variables: {region: us, shop: north}\n"
    assert project.read("environments/b.yaml") == 'variables: {region: eu, shop: ""}\n'


@pytest.mark.parametrize(
    "variables", [{"password": "anything"}, {"apiKey": "abc123"}, {"link": "http://localhost/?token=abc123"}]
)
async def test_a_credential_is_refused_as_a_plain_variable(sample, variables):
    before = sample.read("environments/local.yaml")

    with pytest.raises(RefusedError) as refusal:
        await sample.call("set_environment_variable", AGENT, variables=variables)

    assert "sendoff secret set" in refusal.value.problem.hint
    assert sample.read("environments/local.yaml") == before

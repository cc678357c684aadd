"""Production is guarded by environment and by origin."""

from contextlib import nullcontext
from dataclasses import replace

import pytest

from sendoff.model.errors import RefusedError
from tests.support.project import AGENT, PERSON

UNLOCKED = replace(AGENT, production_unlocked=True)


@pytest.fixture(autouse=True)
def environments(project, api):
    project.write(
        {
            "environments/live.yaml": {"production": True, "variables": {"baseUrl": api.url}},
            "environments/dev.yaml": {"variables": {"region": "eu"}},
        }
    )


@pytest.mark.parametrize("environment", ["live", "dev", ""])
async def test_an_agent_is_refused_its_origin_under_any_environment(project, api, environment):
    with pytest.raises(RefusedError, match="Agents may not use"):
        await project.call("send_request", AGENT, url=api.url, environment=environment, allow_production=True)

    assert not api.received


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("set_environment", {"environment": "live"}),
        ("set_environment_variable", {"environment": "live", "variables": {"region": "us"}}),
        (
            "set_environment_variable",
            {"environment": "dev", "variables": {"region": "us"}, "also_in": ["live"]},
        ),
    ],
)
async def test_an_agent_cannot_choose_or_edit_it(project, tool, arguments):
    with pytest.raises(RefusedError, match="Agents may not use"):
        await project.call(tool, AGENT, **arguments)

    assert "us" not in project.read("environments/dev.yaml")


async def test_an_agent_cannot_lift_the_guard_by_naming_the_origin_elsewhere(project, api):
    with pytest.raises(RefusedError, match="lift the production guard"):
        await project.call("set_environment_variable", UNLOCKED, environment="dev", variables={"a": api.url})


@pytest.mark.parametrize("change", [{"method": "DELETE"}, {"headers": {"X-HTTP-Method-Override": "delete"}}])
@pytest.mark.parametrize("caller", [PERSON, UNLOCKED], ids=["person", "agent"])
async def test_a_change_needs_its_own_yes(project, api, caller, change):
    with pytest.raises(RefusedError, match="Nothing was sent"):
        await project.call("send_request", caller, url=api.url, **change)
    await project.call("send_request", caller, url=api.url, **change, allow_production=True)

    assert len(api.received) == 1


@pytest.mark.parametrize("is_yes", [True, False])
async def test_a_person_is_asked_once_before_a_run_begins(project, api, is_yes):
    methods = {"a": "GET", "b": "POST", "c": "PUT"}
    project.write(
        {f"collections/c/{name}.yaml": {"method": verb, "url": api.url} for name, verb in methods.items()}
    )
    sent_when_asked = []

    async def ask(question):
        sent_when_asked.append(len(api.received))
        return is_yes

    with nullcontext() if is_yes else pytest.raises(RefusedError):
        await project.call("run_collection", replace(PERSON, ask=ask), collection="c", environment="live")

    assert sent_when_asked == [0]
    assert len(api.received) == (3 if is_yes else 0)


@pytest.mark.parametrize(
    "slip", ["production: true\nsecret: [a]", "prodution: true", "production: true\n<<<<<<< HEAD"]
)
async def test_a_slip_in_its_file_does_not_lift_the_guard(project, api, slip):
    project.write({"environments/live.yaml": f"variables: {{ baseUrl: {api.url}/v1 }}\n{slip}\n"})

    with pytest.raises(RefusedError, match="Agents may not use"):
        await project.call("send_request", AGENT, url=api.url)


async def test_a_run_that_would_reach_it_later_sends_nothing(project, api, start_api):
    other = start_api()
    project.write(
        {
            f"collections/c/{name}.yaml": {"method": "POST", "url": to.url}
            for name, to in {"a": other, "b": api}.items()
        }
    )

    with pytest.raises(RefusedError, match="Nothing was sent"):
        await project.call("run_collection", collection="c", environment="dev")

    assert not other.received

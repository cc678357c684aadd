"""Whose rights a monitor has."""

from collections.abc import Callable
from dataclasses import replace

import pytest

from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import RefusedError
from sendoff.model.monitors import MonitorResult
from sendoff.operations.areas.monitor_running import keep_schedule
from sendoff.operations.areas.monitors import switch_monitor
from sendoff.operations.areas.secrets import set_secret
from tests.support.api import Api
from tests.support.monitors import HEALTH, Watch
from tests.support.project import AGENT


async def due(watch: Watch, **choices: object) -> list[MonitorResult]:
    return (await watch.project.run(keep_schedule, is_once=True, **choices)).results


def make_it_production(watch: Watch) -> None:
    watch.project.write(
        {"environments/local.yaml": watch.project.read("environments/local.yaml") + "production: true\n"}
    )
    watch.write(health=HEALTH + "method: POST\n")


async def test_an_agent_s_monitor_keeps_its_network_limits_whoever_runs_it(watch: Watch) -> None:
    await watch.save(replace(AGENT, network=NetworkPolicy(block_private=True)), webhook="{{baseUrl}}/hook")
    await watch.project.run(switch_monitor, monitor="Up", is_on=True)

    (result,) = await due(watch)

    assert (result.status, watch.paths) == ("failed", [])
    assert "private" in result.reason
    assert "private" in result.alert_error


@pytest.mark.parametrize("is_agents", [True, False])
async def test_a_secret_stays_with_its_origins_once_an_agent_could_edit_the_flow(
    watch: Watch, start_api: Callable[[], Api], monkeypatch: pytest.MonkeyPatch, is_agents: bool
) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "k-83jd02kd9")
    watch.write(health=HEALTH + 'headers: { X-Key: "{{key}}" }')
    await watch.project.restart(as_server=True)
    await (watch.save(AGENT) if is_agents else watch.save())
    elsewhere = start_api()
    watch.write(health=f'url: "{elsewhere.url}/?k={{{{key}}}}"')

    (result,) = await due(watch)

    assert 'The secret "key" is not allowed' in result.reason
    assert elsewhere.received == []


@pytest.mark.parametrize("source", ["variable", "keyring"])
async def test_an_alert_reaches_an_address_that_is_itself_the_secret(
    watch: Watch, start_api: Callable[[], Api], monkeypatch: pytest.MonkeyPatch, source: str
) -> None:
    chat = start_api()
    address = f"{chat.url}/services/x9Kq2mZt7LwPb4Rn8Vc1Ys6D"
    if source == "variable":
        monkeypatch.setenv("SENDOFF_SECRET_ALERTURL", address)
    else:
        await watch.project.run(set_secret, name="alertUrl", value=address, environment="")
    await watch.project.restart(as_server=True)
    await watch.save(AGENT, webhook="{{alertUrl}}")

    (result,) = await watch.run_answering(500)

    assert (result.get("alertError"), len(chat.received)) == (None, 1)


async def test_without_agents_a_secret_from_the_environment_just_works(
    watch: Watch, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "k-83jd02kd9")
    watch.write(health=HEALTH + 'headers: { X-Key: "{{key}}" }')
    await watch.save()

    assert [result.status for result in await due(watch)] == ["passed"]


async def test_an_agent_s_monitor_gains_nothing_from_a_person_s_production_flag(watch: Watch) -> None:
    await watch.save(AGENT)
    make_it_production(watch)

    (result,) = await due(watch, allow_production=True)

    assert "Agents may not use the production environment" in result.reason
    with pytest.raises(RefusedError, match="Agents may not"):
        await watch.save(AGENT)
    assert watch.paths == []


async def test_leave_for_production_is_the_schedule_s_and_not_any_agent_s(watch: Watch) -> None:
    make_it_production(watch)
    await watch.save(allow_production=True)

    with pytest.raises(RefusedError, match="could change data"):
        await watch.project.call("run_monitor", replace(AGENT, production_unlocked=True), monitor="Up")

    assert [result.status for result in await due(watch)] == ["passed"]
    assert (await watch.project.call("monitor_results", monitor="Up"))["total"] == 1
    assert "roduction" not in watch.project.read("monitors/up.yaml")


async def test_a_person_takes_a_monitor_over_by_saving_it_and_an_agent_may_not_poll_fast(
    watch: Watch,
) -> None:
    with pytest.raises(RefusedError, match="once a minute"):
        await watch.save(AGENT, every="30s")
    await watch.save(AGENT)
    assert "savedBy" in watch.project.read("monitors/up.yaml")

    await watch.save()

    assert "savedBy" not in watch.project.read("monitors/up.yaml")


async def test_the_app_leaves_a_monitor_that_came_with_a_clone_until_it_is_turned_on(watch: Watch) -> None:
    watch.project.write({"monitors/up.yaml": "every: 5m\ntestFile: health.yaml\nenvironment: Local\n"})

    before = await due(watch, is_app=True)
    await watch.project.run(switch_monitor, monitor="up", is_on=True)

    assert (before, [result.status for result in await due(watch, is_app=True)]) == ([], ["passed"])

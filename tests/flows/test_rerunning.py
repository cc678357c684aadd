"""What a rerun, or a run of one step, takes from the past and from the rest of the file."""

import pytest

from sendoff.flows.starting import Launch, prepare
from sendoff.model.errors import SendoffError
from sendoff.model.events import RunStarted
from sendoff.model.setups import FlowSetup
from tests.support.flows import Flows, outcomes
from tests.support.project import PERSON

OK = [{"type": "status", "expected": 200}]


def get(path, **more):
    return {"id": path, "url": f"{{{{baseUrl}}}}/{path}", "assertions": OK, **more}


@pytest.fixture
def two_servers(flows: Flows, start_api):
    other = start_api()
    flows.project.write({"environments/other.yaml": f"name: Other\nvariables: {{ baseUrl: '{other.url}' }}"})
    return other


@pytest.mark.parametrize(
    "reader",
    [
        {"subject": "variables", "assertions": [{"type": "equals", "path": "$.order", "expected": 7}]},
        {"script": "pm.test('it is there', () => pm.expect(pm.variables.get('order')).to.equal(7))"},
        get("read", **{"if": "vars.order == 7"}),
    ],
)
async def test_one_step_brings_along_what_sets_a_variable_that_it_reads_without_braces(flows, reader):
    flows.answer("/make", {"id": 7})
    steps = [get("make", extract={"order": "$.id"}), get("idle"), get("near"), reader | {"id": "read"}]

    ended = outcomes(await flows.run({"tests": steps}, step="read"))

    assert (ended["make"], ended["read"], ended.get("idle")) == ("passed", "passed", None)


async def test_a_rerun_after_a_comparison_goes_to_the_environment_that_failed(flows, two_servers):
    flows.write(flow={"tests": [get("a"), get("b")]})
    flows.answer("/b", {}, status=500)
    for order in (["Local", "Other"], ["Other", "Local"]):
        await flows.project.call("flow_env_matrix", file="flow", environments=order)
        again = await flows.run(rerun_failed=True, environment=None)
        assert (again.environment, outcomes(again)) == ("Local", {"b": "failed"})

    await flows.project.call("flow_env_matrix", file="flow", environments=["Local", ""])
    with pytest.raises(SendoffError, match="a comparison that failed in"):
        await flows.run(rerun_failed=True, environment=None)


async def test_a_rerun_looks_past_a_monitors_run_and_names_the_inputs_that_it_lacks(flows):
    flows.write(watched=get("fine"))
    flows.answer("/a", {}, status=500)
    await flows.run(get("a"), inputs={"region": "eu"})
    launch = Launch(FlowSetup(paths=("watched",), environment="Local"), group="monitors/watched.yaml")
    await (await prepare(flows.project.dispatcher.session, PERSON, launch)).start(lambda _: None)

    again = await flows.run(rerun_failed=True)

    assert outcomes(again) == {"a": "failed"}
    assert 'was given "region" as input' in again.warnings[0]


async def test_the_default_seed_is_the_latest_run_in_the_same_environment(flows, two_servers):
    flows.write(
        flow={"tests": [get("make", extract={"code": "status"}), get("read", params={"c": "{{code}}"})]}
    )
    await flows.run()
    await flows.run(environment="Other")
    events = []

    resumed = await flows.run(paths="flow", from_step="read", listener=events.append)

    assert outcomes(resumed) == {"make": "seed", "read": "passed"}
    assert [event.planned for event in events if isinstance(event, RunStarted)] == [2]


async def test_one_rows_values_do_not_seed_every_row(flows):
    flows.project.write({"datasets/rows.csv": "n\n1\n2\n"})
    await flows.run({"data": "rows.csv", "tests": [get("a"), get("b")]})

    with pytest.raises(SendoffError, match="data rows cannot be started from the middle"):
        await flows.run(paths="flow", step="b", seed_run_id="last")

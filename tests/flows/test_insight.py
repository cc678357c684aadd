"""What looks at all of a workspace looks at its test files too."""

import pytest

from sendoff.engine.binding import bind_supplied_secrets
from sendoff.model.flows.files import Flow
from sendoff.model.merge import merge
from sendoff.model.settings import Limits
from sendoff.operations.areas.trust import list_scripts
from sendoff.workspace.flow_reading import read_flow_file
from tests.support.flows import Flows, outcomes
from tests.support.git import keep_in_git
from tests.support.project import AGENT, Project

COUNTING = """\
expose: { tool: count, inputs: [{ name: limit, default: 3 }] }
tests:
  - id: set   # stays
    set: { total: "{{limit}}" }
  - id: gate
    if: total > 1 && vars.total && "total" != {{total}} && [1].some(it => it.total !== 0)
  - { id: check, subject: variables, assertions: [{ type: exists, path: $.total }] }
  - { id: say, message: "{{total}}", until: { if: 'vars["total"]' } }
  - { id: code, script: 'pm.variables.get("total")' }
output: { sum: "{{total}}" }
"""


@pytest.mark.parametrize("name", ["amount", "grand-total"])
async def test_a_renamed_variable_is_followed_everywhere_in_a_flow(
    flows: Flows, project: Project, name: str
) -> None:
    before = outcomes(await flows.run(COUNTING, inputs={"limit": "3"}))

    await project.call("rename_variable", name="total", new_name=name, confirm=True)

    text = project.read("tests/flow.yaml")
    assert text.replace(name, "").count("total") == 2  # a string, and another object's member
    assert "  - id: set   # stays\n" in text
    assert outcomes(await flows.run(paths=["flow"], inputs={"limit": "3"})) == before
    assert before["check"] == "passed"


async def test_usages_name_the_step_and_what_only_a_test_reads_is_used(
    flows: Flows, project: Project
) -> None:
    project.write({"environments/eu.yaml": "name: EU\nvariables: { region: eu, stale: x }"})
    flows.write(flow="name: Flow\ntests: [{ id: gate, if: region == 'eu' }, { url: '{{baseUrl}}' }]")

    usages = (await project.call("variable_usages", name="region"))["items"]
    unused = (await project.call("unused_variables"))["items"]

    assert (usages[1]["item"], usages[1]["ref"]["step"]) == ("Flow / gate", "gate")
    assert [it["name"] for it in unused] == ["stale"]


async def test_steps_are_found_and_their_credentials_and_values_are_not(
    flows: Flows, project: Project
) -> None:
    step = {"id": "pay", "url": "/refunds", "headers": {"Authorization": "Bearer typed-token"}}
    flows.write(
        flow={
            "name": "Money",
            "defaults": {"vars": {"shop": "own-value"}},
            "tests": [step, {"set": {"a": "own-value"}}],
        }
    )

    (hit,) = (await project.call("search_workspace", AGENT, query="refunds"))["items"]

    assert (hit["kind"], hit["place"], hit["ref"]["step"]) == ("test", "Money", "pay")
    for hidden in ("typed-token", "own-value"):
        assert (await project.call("search_workspace", AGENT, query=hidden))["items"] == []


async def test_the_security_review_finds_what_is_in_steps(flows: Flows, project: Project) -> None:
    step = {
        "url": "http://shop.example/",
        "headers": {"X-API-Key": "typed-key"},
        "settings": {"verifyTls": False},
    }
    flows.write(
        flow={"webhook": {"secret": "typed-hook"}, "tests": [{"id": "a", **step}, {"id": "b", **step}]}
    )

    review = await project.call("security_review", AGENT)

    assert sorted((it["rule"], it["ref"].get("step", "")) for it in review["items"]) == [
        ("plain_http", "a"),
        *(("tls_unverified", key) for key in "ab"),
        *(("typed_credential", key) for key in ("", "a", "b")),
    ]
    assert len({it["id"] for it in review["items"]}) == 6
    assert "typed-" not in str(review)


async def test_scripts_are_listed_for_trust_through_suites_and_calls(flows: Flows, project: Project) -> None:
    project.write(
        {"collections/shop/ping.yaml": "url: /\ntestScript: saved()", "tests/a.suite.yaml": "tests: outer"}
    )
    flows.write(
        outer={"tests": [{"file": "inner"}, {"request": "ping"}]},
        inner="id: x\nscript: inner()",
        other="script: other()",
    )

    of_suite = (await project.run(list_scripts, collection="a.suite.yaml")).scripts
    everything = (await project.run(list_scripts)).scripts

    assert (of_suite[0].source, of_suite[0].places) == ("inner()", ["tests/inner.yaml / x (script)"])
    assert (len(of_suite), len(everything)) == (2, 3)


async def test_a_secret_is_bound_to_where_a_step_sends_it(
    flows: Flows, project: Project, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("SENDOFF_SECRET_KEY", "a-real-secret")
    project.write({"environments/local.yaml": "name: Local"})
    flows.answer("/", {})
    flows.write(flow={"url": flows.api.url, "headers": {"X-Key": "{{key}}"}})

    bind_supplied_secrets(project.dispatcher.session)

    assert list(outcomes(await flows.run(None, AGENT)).values()) == ["unchecked"]


async def test_git_tells_a_change_by_step_and_finds_a_new_credential(flows: Flows, project: Project) -> None:
    flows.write(flow="name: Flow\ntests:\n- { id: a, url: /a }\n- { id: b, url: /b }\n", one="url: /one")
    keep_in_git(project)
    flows.write(
        flow="""
        name: Flow
        tests:
        - { id: new, ms: 5 }
        - { id: a, url: /a, json: { password: typed-word } }
        - { id: b, url: /c }
        """
    )

    (change,) = (await project.call("git_diff", AGENT))["changes"]
    review = await project.call("git_propose_commit", AGENT, message="Change the flow")

    assert (change["kind"], change["ref"]) == ("test", {"kind": "test", "path": "tests/flow.yaml"})
    assert [(it["field"], it["change"]) for it in change["fields"]] == [
        ("test new", "added"),
        ("body of a", "added"),
        ("URL of b", "changed"),
    ]
    assert change["fields"][0]["after"] == '{"id":"new","ms":5}'
    assert "typed-word" not in str([change, review])
    assert "body password" in str(review)


def test_steps_are_merged_by_key_and_keep_their_inferred_types() -> None:
    def flow(steps: str, x: int = 0) -> Flow:
        text = f"tests: [{steps}]\nlayout: {{ positions: {{ a: [{x}, {x}] }} }}"
        return read_flow_file(text.encode(), "a.yaml", Limits()).flow

    base = flow("{ id: a, url: /a }, { if: x }, { id: c, ms: 1 }")
    mine = flow("{ id: new, message: hi }, { id: a, url: /a, retries: 2 }, { if: x }, { id: c, ms: 1 }", 5)
    theirs = flow("{ id: a, url: /b, json: {} }, { if: x, dependsOn: [] }")

    merged, clashes = merge(base, mine, theirs)

    assert merged == flow(
        "{ id: new, message: hi }, { id: a, url: /b, json: {}, retries: 2 }, { if: x, dependsOn: [] }", 5
    )
    assert not clashes

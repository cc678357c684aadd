"""What agents learn by setting environments side by side."""

import json

import pytest

from sendoff.operations.areas.secrets import set_secret
from tests.support.project import AGENT, Project


@pytest.fixture
async def stages(project: Project) -> Project:
    project.write(
        {
            "workspace.json": {"format": 1, "variables": {"shared": "value-0"}, "secrets": ["deferred"]},
            "environments/a.yaml": """
                variables: {alike: value-1, differs: value-2, blank: value-3, paused: value-4, only: value-5,
                            mixed: value-6, shared: value-7, deferred: ""}
            """,
            "environments/b.yaml": """
                variables:
                  - {name: alike, value: value-1}
                  - {name: differs, value: value-8}
                  - {name: blank}
                  - {name: paused, value: value-4, enabled: false}
                secrets: [mixed]
            """,
        }
    )
    for name in "ab":
        await project.run(set_secret, environment=name, name="signer", value=f"value-of-{name}")
    return project


async def test_the_matrix_has_states_and_no_values(stages):
    stages.write({"environments/c.yaml": "variables: [\n"})

    matrix = await stages.call("environment_matrix", AGENT)
    gaps = await stages.call("environment_matrix", AGENT, only_gaps=True)

    lines = {line["name"]: line for line in matrix["items"]}
    assert lines["paused"]["states"] == {"a": "set", "b": "disabled", "c": "unreadable"}
    assert (lines["mixed"]["states"]["b"], lines["mixed"]["secretIn"]) == ("empty", ["b"])
    assert (lines["shared"]["states"]["b"], lines["shared"]["fallback"]) == ("missing", "workspace")
    assert [line["name"] for line in gaps["items"]] == ["blank", "mixed", "only", "paused"]
    assert "value-" not in json.dumps(matrix)


async def test_a_comparison_names_each_difference_but_not_one_between_secrets(stages):
    compared = await stages.call("compare_environments", AGENT, left="a", right="b")

    assert {found["name"]: found["difference"] for found in compared["differences"]} == {
        "blank": "empty",
        "deferred": "missing",
        "differs": "different value",
        "mixed": "secret on one side",
        "only": "missing",
        "paused": "disabled",
        "shared": "missing",
    }
    assert compared["alike"] == 2
    assert "value-" not in json.dumps(compared)

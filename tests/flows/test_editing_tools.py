"""The tools that read, write and edit a test file."""

import re

import pytest

from sendoff.model.errors import ConsentRequiredError, SendoffError
from tests.support.flows import Flows, outcomes
from tests.support.project import AGENT, Project

ORDERS = """\
# By hand
defaults:
  auth: { type: bearer, token: typed-default-token }
tests:
  - id: create   # first
    method: POST
    url: "{{baseUrl}}/orders"
    headers: { X-API-Key: typed-header-key }
    # password: switched-off-password
    extract: { orderId: $.id }
  - { id: big, if: orderId > 5 }
  - id: read
    when: true
    url: "{{baseUrl}}/orders/{{orderId}}"
    auth: { type: none }
    assertions: [{ type: status, expected: 200 }]
    testScript: const password = "typed-in-a-script"
"""
TYPED = re.compile("typed-|switched-off")


async def test_a_flow_that_is_built_by_tools_runs(flows: Flows, project: Project) -> None:
    flows.answer("/orders", {"id": 7})
    flows.answer("/orders/7", {})
    create = {"id": "create", "method": "POST", "url": "{{baseUrl}}/orders", "extract": {"orderId": "$.id"}}
    blocks = [
        {"id": "big", "if": "orderId > 5"},
        {"name": "Read it", "url": "{{baseUrl}}/orders/{{orderId}}"},
    ]

    await project.call("flow_add_step", AGENT, file="made", step=create, create=True)
    added = await project.call("flow_add_step", AGENT, path="made", steps=blocks, after="create")
    await project.call("flow_add_step", AGENT, file="made", step={"id": "small", "message": "small"})
    await project.call("flow_connect", AGENT, file="made", **{"from": "big"}, to="read-it", when=True)
    await project.call("flow_connect", AGENT, file="made", **{"from": "big"}, to="small", when=False)
    parted = await project.call("flow_disconnect", AGENT, file="made", **{"from": "read-it"}, to="small")
    checks = {"id": "read", "assertions": [{"type": "status", "expected": 200}]}
    await project.call("flow_update_step", AGENT, file="made", id="read-it", set=checks)
    ending = await project.call("flow_set_output", AGENT, file="made", output={"id": "{{orderId}}"})
    report = await flows.run(paths=["made"])

    assert added["added"] == ["big", "read-it"]
    assert (parted["changed"], ending["output"]) == (True, ["id"])
    assert outcomes(report) == {
        "create": "unchecked",
        "big": "unchecked",
        "read": "passed",
        "small": "branch",
    }
    assert 'output:\n  id: "{{orderId}}"' in project.read("tests/made.yaml")


async def test_the_graph_has_links_columns_auth_and_the_latest_run(flows: Flows, project: Project) -> None:
    flows.answer("/orders", {"id": 7})
    flows.answer("/orders/7", {}, status=404)
    await flows.run(ORDERS)

    graph = await project.call("flow_graph", AGENT, file="flow.yaml")

    assert graph["columns"] == [["create"], ["big"], ["read"]]
    assert graph["edges"][1] == {"from": "big", "to": "read", "when": True, "implied": True}
    assert [step["status"] for step in graph["steps"]] == ["unchecked", "unchecked", "failed"]
    assert graph["steps"][0]["extracts"] == ["orderId"]
    assert graph["latestRun"]["status"] == "failed"
    assert [(it["step"], it["overridden"], it["auth"]["token"]) for it in graph["inheritedAuth"]] == [
        ("create", False, "***"),
        ("read", True, "***"),
    ]
    assert '"big" -> "read" [label="true", style=dashed];' in graph["dot"]
    assert not TYPED.search(str(graph))


async def test_the_graph_of_a_cycle_has_its_problem_and_quoted_names(flows: Flows, project: Project) -> None:
    flows.write(flow={"tests": [{"id": 'a"\\', "ms": 1, "dependsOn": "b"}, {"id": "b", "ms": 1}]})

    graph = await project.call("flow_graph", file="flow")

    assert ([it["rule"] for it in graph["problems"]], graph["columns"]) == (["cycle"], [])
    assert r'"b" -> "a\"\\";' in graph["dot"]


async def test_a_file_is_read_with_its_comments_and_without_credentials(
    flows: Flows, project: Project
) -> None:
    flows.write(flow=ORDERS)

    whole = await project.call("read_test_file", AGENT, file="flow")
    step = await project.call("read_test_file", AGENT, file="flow", step="create")

    assert "  - id: create   # first\n" in whole["content"]
    assert not TYPED.search(str([whole, step]))
    assert [it["name"] for it in whole["placeholders"]] == ["token", "apiKey"]
    assert step["content"].startswith("id: create\nmethod: POST\n")
    assert '"{{apiKey}}"' in step["content"]


async def test_a_new_credential_is_not_written_and_an_old_one_needs_consent_to_go(
    flows: Flows, project: Project
) -> None:
    flows.write(flow=ORDERS)
    body = {"json": {"password": "typed-by-the-agent"}}

    edited = await project.call("flow_update_step", AGENT, file="flow", id="create", set=body)

    assert [it["name"] for it in edited["placeholders"]] == ["password"]
    assert (
        project.read("tests/flow.yaml").replace('    json:\n      password: "{{password}}"\n', "") == ORDERS
    )
    with pytest.raises(ConsentRequiredError, match="erase a credential"):
        await project.call("flow_update_step", AGENT, file="flow", id="create", set={"headers": None})


@pytest.mark.parametrize(
    ("tool", "arguments", "complaint"),
    [
        ("flow_connect", {"from": "read", "to": "big"}, "wait for each other"),
        ("flow_add_step", {"step": {"url": "/", "assertions": [{"type": "stats"}]}}, "stats"),
        ("flow_add_step", {"step": {"request": "Nowhere"}}, "Nowhere"),
        ("flow_add_step", {"step": {"ms": 1}, "steps": [{"ms": 1}]}, "one of step, steps and items"),
        ("flow_update_step", {"id": "reed", "set": {"url": "/"}}, "reed"),
        ("flow_update_step", {"id": ["big", "read"], "set": {"id": "same"}}, "Another step"),
        ("flow_remove_step", {"id": "read"}, "remove"),
        ("flow_annotate", {"action": "add_note", "title": "x"}, "title"),
        ("flow_annotate", {"action": "remove_frame"}, "needs an id"),
    ],
)
async def test_a_refused_edit_changes_nothing(
    flows: Flows, project: Project, tool: str, arguments: dict[str, object], complaint: str
) -> None:
    flows.write(flow=ORDERS)

    with pytest.raises(SendoffError, match=complaint):
        await project.call(tool, AGENT, file="flow", **arguments)
    assert project.read("tests/flow.yaml") == ORDERS


async def test_several_steps_are_grouped_framed_and_removed(flows: Flows, project: Project) -> None:
    flows.write(flow={"tests": [{"id": key, "ms": 1} for key in "abcd"]})

    grouped = await project.call("flow_update_step", file="flow", id=["b", "c"], set={"parallel": "both"})
    framed = await project.call(
        "flow_annotate", file="flow", action="add_frame", steps=["b", "c"], title="Both"
    )
    await project.call("flow_annotate", file="flow", action="add_note", text="Why", color="red")
    await project.call("flow_remove_step", file="flow", id=["a", "b"], confirm=True)
    graph = await project.call("flow_graph", file="flow")

    assert [it["from"] + it["to"] for it in grouped["edges"]] == ["ab", "ac", "bd", "cd"]
    assert (framed["id"], graph["frames"][0]["steps"], graph["notes"][0]["text"]) == ("frame-1", ["c"], "Why")


async def test_saved_requests_come_with_the_extracts_that_their_examples_suggest(
    flows: Flows, project: Project
) -> None:
    body = '{"id": 7, "links": {"receipt_no": "r-1"}, "total": 3}'
    project.write(
        {
            "collections/shop/_collection.yaml": "name: Shop",
            "collections/shop/orders/1.yaml": {
                "name": "Create",
                "method": "POST",
                "url": "{{baseUrl}}/orders",
            },
            "collections/shop/orders/1.examples.yaml": {"examples": [{"status": 201, "body": body}]},
            "collections/shop/orders/2.yaml": {
                "name": "Read",
                "url": "{{baseUrl}}/{{orderId}}/{{receiptNo}}",
            },
        }
    )
    flows.answer("/orders", {"id": 8, "links": {"receipt_no": "r-2"}})

    added = await project.call("flow_add_step", file="new", collection="Shop", items=["orders"], create=True)
    await flows.run(paths=["new"])

    assert added["extracts"] == {"create": ["orderId: $.id", "receiptNo: $.links.receipt_no"]}
    assert flows.paths == ["/orders", "/8/r-2"]


async def test_a_file_is_written_as_it_was_given_but_for_its_credentials(project: Project) -> None:
    content = "# mine\r\nurl: https://a.example/?api_key=typed-key  # why\r\ntimeout: 5s\r\n"

    written = await project.call("write_test_file", AGENT, path="a/b", content=content)

    assert (written["path"], written["tests"]) == ("tests/a/b.yaml", 1)
    assert project.read("tests/a/b.yaml") == content.replace("typed-key", "{{apiKey}}")
    with pytest.raises(SendoffError, match="already"):
        await project.call("write_test_file", AGENT, path="a/b", content="ms: 1")
    with pytest.raises(ConsentRequiredError, match=r"replace tests/a/b\.yaml"):
        await project.call("write_test_file", AGENT, path="a/b", content="ms: 1", overwrite=True)
    await project.call("write_test_file", AGENT, path="a/b", content="ms: 1", overwrite=True, confirm=True)
    assert project.read("tests/a/b.yaml") == "ms: 1"


@pytest.mark.parametrize(
    ("path", "content", "complaint"),
    [
        ("a.yaml", "url: /\nmethd: GET", 'Line 2: Unknown key "methd"'),
        ("a.yaml", "url: /\nassertions: [{ type: stats }]", "Line 2"),
        ("a.yaml", "url: [", "YAML"),
        ("a.json", "url: /", "JSON"),
        ("a.suite.yaml", "name: Empty", "lists its files"),
        ("../workspace.json", "{}", "no place"),
        (".hidden/a.yaml", "ms: 1", "no place"),
    ],
)
async def test_a_broken_file_never_lands(project: Project, path: str, content: str, complaint: str) -> None:
    with pytest.raises(SendoffError, match=complaint):
        await project.call("write_test_file", AGENT, path=path, content=content)
    assert not (project.root / "tests").exists()

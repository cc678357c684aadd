"""An edit of a flow changes the text of what it changes, and no other."""

import json
from collections.abc import Callable
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.model.errors import UsageError
from sendoff.model.flows import annotations, edits
from sendoff.model.flows.files import Flow
from sendoff.model.flows.graph import Graph
from sendoff.model.settings import Limits
from sendoff.workspace.flow_reading import read_flow_file
from sendoff.workspace.workspace import Workspace
from tests.workspace.test_yaml_editor import FILES

Change = Callable[[Flow], Flow]
Edit = Callable[..., str]

ORDERS = """\
# Orders, from end to end
name: 'Orders'
tests:
  # makes one
  - id: create
    method: post   # lower case
    url: "{{baseUrl}}/orders"
    timeout: 5s
    json: { sku: B-2, price: 1.10 }

  # reads it
  - id: read
    dependsOn: create
    url: '{{baseUrl}}/orders/1'

  # removes it
  - { id: remove, method: DELETE, url: /orders/1, dependsOn: [read] }
output: { id: "{{orderId}}" }
"""
PAUSE = edits.read_step({"name": "Pause", "ms": 5})


@pytest.fixture
def edit(workspace: Workspace) -> Edit:
    def saved(text: str, change: Change, location: str = "tests/a.yaml") -> str:
        workspace.tests.write(location, dedent(text).encode())
        return workspace.tests.edit(location, Flow, change).content.decode()

    return saved


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("change", "was", "becomes"),
    [
        (lambda it: edits.update_step(it, "read", {"url": "/b"}), "'{{baseUrl}}/orders/1'", "'/b'"),
        (lambda it: edits.update_step(it, "create", {"timeout": None}), "    timeout: 5s\n", ""),
        (lambda it: edits.disconnect(it, "create", "read"), "dependsOn: create", "dependsOn: []"),
        (lambda it: edits.disconnect(it, "read", "remove"), "[read]", "[]"),
        (lambda it: edits.connect(it, "create", "remove"), "[read]", "[read, create]"),
        (lambda it: edits.update_step(it, "read", {"id": "fetch"}), " read\n|[read]", " fetch\n|[fetch]"),
        (
            lambda it: edits.add_steps(it, [PAUSE], "create"),
            "output:",
            "\n  - id: pause\n    name: Pause\n    dependsOn: create\n    ms: 5\noutput:",
        ),
        (
            lambda it: annotations.place_steps(it, {"read": (40, -8)}),
            '}}" }\n',
            '}}" }\nlayout:\n  positions:\n    read: [40, -8]\n',
        ),
        (lambda it: annotations.set_output(it, it.output | {"n": 1}), '}}" }\n', '}}", "n": 1 }\n'),
    ],
)
def test_only_what_changed_is_written_anew(
    edit: Edit, change: Change, was: str, becomes: str, newline: str
) -> None:
    expected = ORDERS
    for old, new in zip(was.split("|"), becomes.split("|"), strict=True):
        expected = expected.replace(old, new)

    assert edit(ORDERS.replace("\n", newline), change).splitlines() == expected.splitlines()
    assert edit(ORDERS.replace("\n", newline), change) == expected.replace("\n", newline)


def test_one_dependency_becomes_a_list_on_its_own_line_and_stays_one(edit: Edit) -> None:
    text = "tests:\n- { id: a, ms: 1 }\n- { id: b, ms: 1 }\n- id: c\n  dependsOn: a  # why\n  ms: 1\n"
    joined = edit(text, lambda it: edits.connect(it, "b", "c"))

    assert joined == text.replace(": a  #", ": [a, b]  #")
    assert edit(joined, lambda it: edits.disconnect(it, "a", "c")) == text.replace(": a  #", ": [b]  #")


@pytest.mark.parametrize("key", ["id", "name", "description"])
def test_a_comment_stays_with_its_step_when_another_goes_in_the_same_save(edit: Edit, key: str) -> None:
    first, second = f"- {key}: a  # of a\n  ms: 1\n", f"- {key}: b  # of b\n  ms: 2s  # slow\n  retries: 1\n"

    def change(flow: Flow) -> Flow:
        return edits.update_step(
            edits.remove_steps(flow, [one]), one if key == "description" else "b", {"retries": 2}
        )

    one = "step-1" if key == "description" else "a"
    assert edit(f"tests:\n{first}{second}", change) == f"tests:\n{second}".replace("retries: 1", "retries: 2")


def test_a_file_of_one_step_stays_one_until_it_gets_a_second(edit: Edit) -> None:
    text = """\
        # Is it up?
        name: Health  # short
        defaults: { timeout: 2s }

        # the probe
        url: '/health'
        testScript: |
          one()

          two()
        output: { up: true }
        """
    assert edit(text, lambda it: edits.update_step(it, "Health", {"url": "/up"})) == dedent(text).replace(
        "/health", "/up"
    )
    assert edit(text, lambda it: edits.add_steps(it, [PAUSE], "Health")) == dedent("""\
        # Is it up?
        tests:
          - name: Health  # short

            # the probe
            url: '/health'
            testScript: |
              one()

              two()
          - id: pause
            name: Pause
            dependsOn: Health
            ms: 5
        defaults: { timeout: 2s }
        output: { up: true }
        """)


def test_json_stays_json_with_its_own_spacing(edit: Edit) -> None:
    text = '{\n\t"tests": [\n\t\t{"id": "a", "ms": 1},\n\t\t{"id": "b", "json": 1.10, "url": "/"}\n\t]\n}'

    assert edit(text, lambda it: edits.disconnect(it, "a", "b"), "tests/a.json") == text.replace(
        '"b",', '"b", "dependsOn": [],'
    )
    grown = edit('{"url": "/"}', lambda it: edits.add_steps(it, [PAUSE]), "tests/b.json")
    assert json.loads(grown) == {"tests": [{"url": "/"}, {"id": "pause", "name": "Pause", "ms": 5}]}


def test_the_only_step_can_be_removed_and_an_empty_file_can_get_one(edit: Edit) -> None:
    emptied = edit("# kept\nurl: /\n", lambda it: edits.remove_steps(it, ["step-1"]))

    assert edit(emptied, lambda it: edits.add_steps(it, [PAUSE])).split() == (
        ["#", "kept", "tests:", "-", "id:", "pause", "name:", "Pause", "ms:", "5"]
    )


NAMES = st.sampled_from([f"s{number}" for number in range(5)])
CHANGES = st.one_of(
    st.tuples(st.just(edits.connect), NAMES, NAMES),
    st.tuples(st.just(edits.disconnect), NAMES, NAMES),
    st.tuples(st.just(edits.remove_steps), st.lists(NAMES, max_size=2)),
    st.tuples(st.just(edits.add_steps), st.just([PAUSE]), st.none() | NAMES),
    st.tuples(st.just(edits.update_step), NAMES, st.fixed_dictionaries({"description": st.text(max_size=8)})),
    st.tuples(st.just(annotations.add_frame), st.lists(NAMES, min_size=1, max_size=2)),
)
STYLES = (
    "  # above {0}\n  - id: {0}  # beside {0}\n    timeout: 5s\n    url: '/{0}'\n",
    "\n  - {{ id: {0}, timeout: 5s, url: '/{0}' }}  # beside {0}\n",
    "  - id: {0}  # beside {0}\n    dependsOn: []\n    timeout: 5s\n    url: '/{0}'\n",
)


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(STYLES), min_size=5, max_size=5), st.lists(CHANGES, max_size=5), st.booleans()
)
def test_any_edits_in_one_save_keep_every_remaining_step_s_own_text(
    styles: list[str], changes: list[tuple[Callable[..., Flow], ...]], is_crlf: bool
) -> None:
    texts = {f"s{number}": style.format(f"s{number}") for number, style in enumerate(styles)}
    original = ("tests:\n" + "".join(texts.values())).replace("\n", "\r\n" if is_crlf else "\n").encode()
    flow = start = read_flow_file(original, "a.yaml", Limits()).flow
    for change, *arguments in changes:
        try:
            flow = change(flow, *arguments)
        except UsageError:
            continue

    content = FILES.render(flow, "a.yaml", original)

    assert not Graph(flow.tests).flaws
    assert read_flow_file(content, "a.yaml", Limits()).flow.as_written() == flow.as_written()
    assert content.count(b"\r\n") == (content.count(b"\n") if is_crlf else 0)
    saved = content.decode().replace("\r\n", "\n")
    for step in (step for step in flow.tests if step.id in texts):
        line = next(line for line in saved.splitlines() if f"id: {step.id}" in line)
        assert line.endswith(f"# beside {step.id}")
        assert f"url: '/{step.id}'" in saved
        assert step not in start.tests or texts[step.id].strip() in saved
    assert saved.count("timeout: 5s") == sum(step.id in texts for step in flow.tests)


ANCHORED = """\
tests:
  - id: a   # first
    url: /a
    headers: &shared { Rate: 1.10 }
    params: &paging { page: 1 }
  # the other
  - { id: b, url: /b, headers: *shared, params: *paging }
"""


def test_changing_an_anchored_value_writes_out_only_its_own_aliases(edit: Edit) -> None:
    edited = edit(ANCHORED, lambda flow: edits.update_step(flow, "a", {"headers": {"Rate": "high"}}))

    assert edited == ANCHORED.replace("1.10", "high").replace("*shared", "{Rate: 1.10}")

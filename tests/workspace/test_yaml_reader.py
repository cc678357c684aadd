import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from sendoff.model import exact_json
from sendoff.model.base import as_data
from sendoff.model.errors import BrokenFileError, LimitError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.workspace.yaml_reader import read_yaml
from sendoff.workspace.yaml_writer import Writer
from tests.workspace import generated

PROPERTY = settings(max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))


def read(text: str, **limits: int) -> str:
    return exact_json.dumps(as_data(read_yaml(text, "a.yaml", Limits(**limits))))


def read_by_ruamel(text: str) -> str:
    return exact_json.dumps(_meaning(YAML(typ="safe", pure=True).compose(text)))


def _meaning(node: Node) -> Json:
    """What YAML 1.2 says, except that dates, and numbers that JSON could not spell, stay text."""
    if isinstance(node, MappingNode):
        return {key.value: _meaning(value) for key, value in node.value}
    if isinstance(node, SequenceNode):
        return [_meaning(item) for item in node.value]

    kind = str(node.tag).rpartition(":")[2]
    if kind in ("int", "float") and exact_json.NUMBER.fullmatch(node.value):
        return exact_json.loads(node.value)
    return {"null": None, "bool": node.value.lower() == "true"}.get(kind, node.value)


@PROPERTY
@given(generated.hand_written())
def test_hand_written_files_mean_what_they_do_to_ruamel(file):
    text = file.text.removeprefix("\ufeff")
    assert read(text) == read_by_ruamel(text)


@PROPERTY
@given(generated.data)
def test_what_is_written_means_the_same_to_ruamel(value):
    text = Writer().document({"json": value})
    assert read(text) == read_by_ruamel(text) == exact_json.dumps({"json": value})


def test_written_text_is_text_to_a_yaml_1_1_reader_too():
    data = {text: text for text in generated.AWKWARD}
    assert yaml.safe_load(Writer().document(data)) == data


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[no, on, 010, 1:30, 2024-01-02, 0x1F]", '["no","on","010","1:30","2024-01-02","0x1F"]'),
        ("[1.10, -0, 1e400, 9007199254740993]", "[1.10,-0,1e400,9007199254740993]"),
        ("[~, Null, TRUE, 'true', !!str 1, !!int '2']", '[null,null,true,"true","1",2]'),
        ("{200: a, true: b}", '{"200":"a","true":"b"}'),
        ("[&a {x: 1, y: 2}, {<<: *a, y: 3}]", '[{"x":1,"y":2},{"x":1,"y":3}]'),
        ("{'<<': {x: 1}}", '{"<<":{"x":1}}'),
        ("---\n---\na: 1\n---\n", '{"a":1}'),
    ],
)
def test_values_keep_their_text(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("a: 1\nurl: {{baseUrl}}/x\n", "a.yaml:2: YAML reads an unquoted {{…}} as a mapping"),
        ("a:\n\tb: 1\n", "a.yaml:2: It is indented with a tab"),
        (
            "a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n",
            "a.yaml:2: It has an unresolved merge conflict",
        ),
        ("```yaml\na: 1\n```\n", "a.yaml:1: It is inside a Markdown code fence"),
        ("a:\xa01\nb: 2\n", "a.yaml:1: It has a no-break space"),
        ("a: 1\na: 2\n", 'a.yaml:2: The key "a" appears twice'),
        ("a: 1\n---\nb: 2\n", ":2: It holds a second document"),
        ("a: 1\nb: \x1b\n", "a.yaml:2: It holds a control character"),
        ("a: *b\n", "a.yaml:1: An alias names no anchor"),
        ("a: &a [*a]\n", "a.yaml:1: An alias names no anchor"),
        ("a: 1\npassword: !hunter2\n", "a.yaml:2: It has a YAML tag"),
        ("a: !!python/object:os.system {}\n", "a.yaml:1: It has a YAML tag"),
        ("a: 1\n b: 2\n", "a.yaml:2: It is not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, told):
    with pytest.raises(BrokenFileError) as caught:
        read(text)
    assert told in str(caught.value)


def _doubling(first: str, levels: int) -> str:
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param("[" * 100_000, "nesting", id="deep"),
        pytest.param(
            f"- &a {'[' * 150}{']' * 150}\n- {'[' * 150}*a{']' * 150}", "nesting", id="deep by alias"
        ),
        pytest.param(_doubling("x", 40), "yamlNodes", id="many aliases"),
        pytest.param(_doubling("x" * 100_000, 14), "yamlNodes", id="aliases of a long text"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_that_name(text, limit):
    with pytest.raises(LimitError, match=limit):
        read(text)


def test_the_nesting_limit_is_exact():
    assert read("[[[]]]", nesting=3) == "[[[]]]"
    with pytest.raises(LimitError):
        read("[[[[]]]]", nesting=3)

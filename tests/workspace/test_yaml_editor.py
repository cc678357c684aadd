from pathlib import Path
from textwrap import dedent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Manifest, Request
from sendoff.model.settings import Limits
from sendoff.workspace.files import DocumentFiles
from tests.workspace import generated

FILES = DocumentFiles(Path(), Limits())
PROPERTY = settings(max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))


def edited(text: str, changes: dict[str, object], model: type[Model] = Request, name: str = "a.yaml") -> str:
    """None takes a key away."""
    document = model.model_validate(FILES.parse(text.encode(), name, model).as_written() | changes)
    return FILES.render(document, name, text.encode()).decode()


def assert_reads_back(content: bytes, name: str, document: Model) -> None:
    read = FILES.parse(content, name, type(document))
    assert exact_json.dumps(read.as_written()) == exact_json.dumps(document.as_written())


@PROPERTY
@given(generated.hand_written())
def test_loading_and_saving_changes_no_byte(file):
    assert edited(file.text, {}) == file.text


@PROPERTY
@given(generated.hand_written(), st.sampled_from(["url", "name", "description", "json"]), generated.texts)
def test_an_edit_of_one_key_leaves_every_other_line_untouched(file, key, value):
    before, after = file.around(key)

    saved = edited(file.text, {key: value + "!"})

    assert saved.startswith(before)
    assert saved.endswith(after)
    assert FILES.parse(saved.encode(), "a.yaml", Request).as_written()[key] == value + "!"


@PROPERTY
@given(generated.hand_written(), generated.requests, st.data())
def test_any_new_value_of_a_key_leaves_the_rest_alone(file, other, data):
    key = data.draw(st.sampled_from(["headers", "params", "assertions", "settings"]))
    value = other.as_written().get("headers" if key == "params" else key)
    before, after = file.around(key)

    saved = edited(file.text, {key: value})

    if value:
        assert saved.startswith(before)
        assert saved.endswith(after)
    kept = iter(saved.lstrip("\ufeff").splitlines())
    assert all(line in kept for line in (before + after).lstrip("\ufeff").splitlines() if line)


@PROPERTY
@given(generated.hand_written(), generated.texts)
def test_an_edit_inside_a_mapping_changes_one_line(file, value):
    headers = FILES.parse(file.text.encode(), "a.yaml", Request).as_written()["headers"]

    saved = edited(file.text, {"headers": headers | {"B": "".join(value.splitlines()) + "!"}})

    pairs = zip(file.text.split("\n"), saved.split("\n"), strict=True)
    assert ["'B':" in new for old, new in pairs if old != new] == [True]


@PROPERTY
@given(generated.requests | generated.folders | generated.environments | generated.examples)
def test_any_document_reads_back_the_same(document):
    assert_reads_back(FILES.render(document, "a.yaml"), "a.yaml", document)


@PROPERTY
@given(
    st.tuples(st.just("a.yaml"), generated.requests, generated.requests)
    | st.tuples(st.just("a.json"), generated.manifests, generated.manifests)
)
def test_any_document_can_be_saved_over_any_other(case):
    name, first, second = case
    assert_reads_back(FILES.render(second, name, FILES.render(first, name)), name, second)


@pytest.mark.parametrize(
    ("original", "changes", "expected"),
    [
        ("url: 'a' # why\nname: b", {"url": "it's"}, "url: 'it''s' # why\nname: b"),
        ("url: a\r\nname: b\nid: c\r\n", {"method": "PUT"}, "url: a\r\nname: b\r\nmethod: PUT\nid: c\r\n"),
        ("  url: a\n", {"vars": {"n": "010"}}, '  url: a\n  vars:\n    "n": "010"\n'),
        ("method: GET # a\nname: b\nurl: c\n", {"method": "PUT"}, "method: PUT # a\nname: b\nurl: c\n"),
        ("url: a\nbody: b # why\n", {"body": "c\n\td"}, "url: a\n# why\nbody: |-\n  c\n  \td\n"),
        ("url: a\nbody: b\n    # deep\n", {"body": "c\nd"}, 'url: a\nbody: "c\\nd"\n    # deep\n'),
        ("url: a\n# about\nname: b\nid: c\n", {"name": None}, "url: a\n# about\nid: c\n"),
        ("url: a\nvars: {a: 1}\n", {"vars": {"a": "1", "b": "c,"}}, 'url: a\nvars: {a: 1, b: "c,"}\n'),
        (
            "url: a\nvars:\n a: 1 # a\n b: 2\n",
            {"vars": {"b": 2, "a": 1}},
            "url: a\nvars:\n b: 2\n a: 1 # a\n",
        ),
        ("url: a\nvars: &v {a: b}\nparams: *v\n", {"url": "c"}, "url: c\nvars: &v {a: b}\nparams: *v\n"),
        (
            "url: 'a'\nvars: &v {a: b}\nparams: *v\n",
            {"vars": {"a": "c"}},
            "url: 'a'\nvars: &v {a: c}\nparams: {a: b}\n",
        ),
        (
            "url: a\nvars:\n- {name: a, enabled: false} # a\n",
            {"vars": {"a": ""}},
            'url: a\nvars:\n- {name: a, value: ""} # a\n',
        ),
        (
            "url: a\nvars:\n  a: b # why\n",
            {"vars": [{"name": "a", "enabled": False}]},
            "url: a\n# why\nvars:\n  - name: a\n    enabled: false\n",
        ),
        (
            "assertions:\n- type: a # a\n# b\n- type: b\n\n# end\nurl: a\n",
            {"assertions": [{"type": "c"}, {"type": "b"}, {"type": "a"}]},
            "assertions:\n- type: c\n# b\n- type: b\n- type: a # a\n\n# end\nurl: a\n",
        ),
    ],
)
def test_an_edit_follows_the_style_of_the_file(original, changes, expected):
    assert edited(original, changes) == expected


def test_a_file_that_holds_only_comments_keeps_them():
    assert edited("# to do\n", {"name": "Shop"}, Folder) == "# to do\nname: Shop\n"
    assert edited("# to do\nname: Shop\n", {"name": None}, Folder).strip() == "# to do"


@pytest.mark.parametrize("indent", ["    ", "\t"])
def test_a_json_file_keeps_its_layout(indent):
    original = dedent("""\
        {
            "secrets": ["a"],
            "format": 1
        }""").replace("    ", indent)

    saved = edited(original, {"secrets": ["a", "b"], "name": "x"}, Manifest, "workspace.json")

    assert saved == original.replace('"a"', '"a", "b"').replace("1", f'1,\n{indent}"name": "x"')


def test_a_json_file_with_an_escaped_emoji_can_be_edited():
    saved = edited('{"format": 1, "name": "\\ud83d\\ude00 #1"}', {"id": "x"}, Manifest, "workspace.json")
    assert exact_json.loads(saved) == {"format": 1, "id": "x", "name": "😀 #1"}

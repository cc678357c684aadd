import pytest

from tests.formats.exports import pairs, read


def test_folders_and_requests_are_placed_by_id_and_none_is_lost():
    export = {
        "name": "Old",
        "order": ["top", "missing"],
        "folders": [
            {"id": "inner", "name": "Inner", "order": ["deep"], "folders_order": ["inner"]},
            {"id": "other", "name": "Other"},
            {"id": "outer", "name": "Outer", "order": ["b", "a"], "folders_order": ["other"]},
        ],
        "requests": [{"id": name, "name": name} for name in ("a", "b", "deep", "stray", "top")],
    }

    [old] = read(export).collections

    assert old.folder.name == "Old"
    assert [folder.name for folder in old.folders()] == ["Outer", "Other", "Inner"]
    placed = [f"{step.folder}/{step.request.name}" for step in old.steps()]
    assert placed == ["/top", "Outer/b", "Outer/a", "Inner/deep", "/stray"]


@pytest.mark.parametrize(
    ("source", "key", "expected"),
    [
        ({"headers": "A: 1\nB: 2\n"}, "headers", {"A": "1", "B": "2"}),
        ({"pathVariables": {"id": "7"}}, "pathParams", {"id": "7"}),
        ({"dataMode": "raw", "data": [], "rawModeData": "x"}, "body", {"type": "text", "text": "x"}),
        ({"dataMode": "urlencoded", "data": pairs(a="1")}, "body", {"type": "form", "fields": {"a": "1"}}),
        (
            {"dataMode": "params", "data": pairs(a="")},
            "body",
            {"type": "multipart", "parts": ({"name": "a"},)},
        ),
        ({"tests": "check();", "preRequestScript": None}, "testScript", "check();"),
        (
            {"currentHelper": "basicAuth", "helperAttributes": {"id": "basic", "username": "a"}},
            "auth",
            {"type": "basic", "username": "a"},
        ),
    ],
)
def test_a_request_carries_over(source, key, expected):
    export = {"id": "c", "requests": [{"name": "A", "method": "POST", "url": "shop.test", **source}]}

    [step] = read(export).collections[0].steps()

    assert step.request.replace(id="").as_written() == {
        "name": "A",
        "method": "POST",
        "url": "shop.test",
        key: expected,
    }

import json

import pytest

from sendoff.model import exact_json, jsonpath
from sendoff.model.json_layout import laid_out, starts_as_json
from sendoff.model.json_outline import Node
from sendoff.model.locations import path_to
from sendoff.model.long_text import LongText

AWKWARD = (
    ' { "a" : [ ] , "a":{\n}, "q\\"[,:": "\\\\", "e": "\\\\\\" , {", "": "",'
    ' "n": [1.10, -0, 1e400, [[ ], [true , null]], {"é😀": " "}] } \n'
)


def outline(source: str) -> Node:
    return Node(LongText.of("".join(laid_out([source]))))


@pytest.mark.parametrize("length", [*range(1, 12), 1000])
def test_only_white_space_changes_wherever_the_pieces_end(length: int):
    pieces = [AWKWARD[start : start + length] for start in range(0, len(AWKWARD), length)]

    assert "".join(laid_out(pieces)) == exact_json.indent(AWKWARD.replace("[ ]", "[]").replace("{\n}", "{}"))


@pytest.mark.parametrize(
    ("start", "is_whole", "expected"),
    [
        ('{"a": [1, 2', False, True),
        ('{"a": "unfinished and rather long', False, True),
        ('{"a": [1, 2', True, False),
        ("[2026-01-01 10:00] the server started on port 80", False, False),
        ("[" * 100_000, False, False),
    ],
    ids=range(5),
)
def test_json_is_recognised_by_its_start(start: str, is_whole: bool, expected: bool):
    assert starts_as_json(start, is_whole=is_whole) is expected


def test_an_outline_keeps_repeated_keys_and_the_digits_of_numbers():
    members = list(outline(AWKWARD).children())

    assert [member.key for member in members] == ["a", "a", 'q"[,:', "e", "", "n"]
    assert [item.summary for item in members[-1].children()] == ["1.10", "-0", "1e400", "[", "{"]
    assert members[3].plain_text() == '\\" , {'


def test_the_path_of_a_value_far_into_a_document_leads_back_to_it():
    document = {"items": [{"id": n, 'it\'s \\ "odd"': [[], {"x": f"v{n}"}]} for n in range(3000)]}
    text = outline(json.dumps(document)).text
    offset = text.slice(0, text.size).index('"v2718"')

    node = Node.around(text, offset)

    assert jsonpath.values(path_to(node.locate()), document) == ["v2718"]
    closed = Node.around(text, text.line_end(offset) + 1)
    assert closed.source() == '{\n  "x": "v2718"\n}'

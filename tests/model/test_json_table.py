import json

from sendoff.model.json_layout import laid_out
from sendoff.model.json_outline import Node
from sendoff.model.json_table import MOST_COLUMNS, JsonTable, tabular_parts
from sendoff.model.long_text import LongText


def outline(document: object) -> Node:
    return Node(LongText.of("".join(laid_out([json.dumps(document)]))))


def test_a_key_of_the_last_row_has_a_column_and_those_of_neighbours_have_none():
    rows = [{"id": number, "size": {"width": 1}} for number in range(2000)]
    root = outline({"before": [{"x": 1}], "rows": [*rows, {"é": "\\u0041 é"}], "after": [{"y": 1}, 2]})

    table = JsonTable.of(tabular_parts(root)["rows",])

    assert (table.columns, len(table.lines)) == (["id", "size", "é"], 2001)
    assert [node.glimpse for node in table.cells(1999).values()] == ["1999", '{ "width": 1 }']
    assert table.cells(2000)["é"].glimpse == '"\\\\u0041 é"'


def test_rows_that_are_not_objects_share_one_column():
    table = JsonTable.of(outline([{"a": 1}, "text", [1], {}]))

    assert table.columns == [None, "a"]
    assert [list(table.cells(row)) for row in range(4)] == [["a"], [None], [None], []]


def test_lists_of_objects_come_first_and_the_whole_last():
    root = outline({"tags": ["a"], "none": [], "data": {"users": [{"id": 1}]}})

    assert list(tabular_parts(root)) == [("data", "users"), ("tags",), ()]


def test_a_table_says_when_it_leaves_columns_out():
    table = JsonTable.of(outline([{f"key {number}": 0} for number in range(MOST_COLUMNS + 1)]))

    assert (len(table.columns), table.has_more_columns) == (MOST_COLUMNS, True)

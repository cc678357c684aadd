from pathlib import Path

import pytest

from sendoff.engine.datasets import read_rows
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits

ROWS = [{"id": "007", "city": "Köln, Süd", "price": "1.10"}, {"id": "8", "city": "Lyon", "price": ""}]
CSV = 'id,city,price\n007,"Köln, Süd",1.10\n8,Lyon,\n'
OBJECTS = ['{"id": "007", "city": "Köln, Süd", "price": 1.10}', '{"id": 8, "city": "Lyon", "price": ""}']


def rows_of(name: str, content: str | bytes) -> list[dict[str, str]]:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_rows(Path(name), Limits())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.CSV", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", CSV.encode("cp1252")),
        ("a.txt", CSV.encode("utf-16")),
        ("a.csv", "id;city;price\n007;Köln, Süd;1.10\n8;Lyon"),
        ("a.tsv", "id\tcity\tprice\n007\tKöln, Süd\t1.10\n8\tLyon\t\n"),
        ("a.csv", "sep=|\r\nid|city|price\r\n007|Köln, Süd|1.10\r\n8|Lyon|\r\n"),
        ("a.csv", 'id, city, price\n007, "Köln, Süd", 1.10\n8, Lyon, \n'),
        ("a.csv", "Prices for March,,\n\n" + CSV + ",,\n\n"),
        ("a.csv", CSV.replace("\n", ",,\n")),
        ("a.json", f"[{','.join(OBJECTS)}]"),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(OBJECTS)),
    ],
)
def test_a_table_gives_the_same_rows_however_it_was_saved(name, content):
    assert rows_of(name, content) == ROWS


@pytest.mark.parametrize(
    "cell", [" spaced ", "a;b|c", "two\r\nlines", pytest.param("x" * 200_000, id="long")]
)
def test_a_cell_is_kept_as_it_is(cell):
    assert rows_of("a.csv", f'id,note\n1,"{cell}"\n') == [{"id": "1", "note": cell}]


def test_one_column_is_not_split_at_a_stray_separator():
    assert rows_of("a.csv", "name\nAnn\na;b\nBo\n") == [{"name": name} for name in ("Ann", "a;b", "Bo")]


def test_json_values_that_are_not_text_arrive_as_json():
    assert rows_of("a.json", '[{"a": [1, {"b": null}], "c": true}]') == [{"a": '[1,{"b":null}]', "c": "true"}]


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.csv", "id,city\n1,Köln, Süd\n2,Lyon\n", "a.csv:2: It has 3 cells, and line 1 names 2 columns"),
        ("a.csv", "name\nAnn\nLee, Bo\nZed\n", "a.csv:3: It has 2 cells, and line 1 names 1 column"),
        ("a.csv", CSV + "Exported on Monday\n", "a.csv:4: It has 1 cell"),
        ("a.csv", "id,id\n1,2\n", 'a.csv:1: Two columns are called "id"'),
        ("a.csv", 'id,city\n1,"Lyon\n', "a.csv:2: It is not valid CSV"),
        ("a.csv", "id,city\n", "has no rows"),
        ("a.csv", "", "has no rows"),
        ("a.jsonl", '{"id": 1}\r{"id": NaN}', "a.jsonl:2: It is not usable JSON: NaN"),
        ("a.jsonl", '[\n{"id": 1}\n]', "a.jsonl:1: It is not a JSON object"),
        ("a.json", "[]", "has no rows"),
        ("a.json", '{"id": 1}', "not a list of objects"),
        ("a.jsonl", '{"id": 1}\n\n[2]\n', "a.jsonl:3: It is not a JSON object"),
        pytest.param("a.jsonl", '{"a":' * 600 + "1" + "}" * 600, "past the limit nesting", id="deep"),
        ("a.xlsx", b"PK", "not a kind of data file"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(name, content, told):
    with pytest.raises(SendoffError, match=told):
        rows_of(name, content)

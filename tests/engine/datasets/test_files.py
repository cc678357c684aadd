from pathlib import Path

import pytest

from sendoff.engine.datasets import Dataset
from sendoff.engine.datasets.files import read_file
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits

ROWS = [{"id": "007", "city": "Köln, Süd", "price": "1.10"}, {"id": "8", "city": "Lyon", "price": ""}]
CSV = 'id,city,price\n007,"Köln, Süd",1.10\n8,Lyon,\n'
OBJECTS = ['{"id": "007", "city": "Köln, Süd", "price": 1.10}', '{"id": 8, "city": "Lyon", "price": ""}']


def rows_of(name: str, content: str | bytes) -> list[dict[str, str]]:
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(Dataset(name, read_file(Path(name), "", Limits())))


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
        ("a.csv", "Report:,Prices,\nExported:,2024-01-31,\n,,\n" + CSV),
        ("a.csv", "Prices, March\n\n" + CSV),
        ("a.csv", "Prices\n" + CSV),
        ("a.csv", CSV.replace("\n", "\r\r\n")),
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


def test_odd_text_in_utf8_is_not_taken_for_another_encoding():
    assert rows_of("a.jsonl", '{"city":"\\u001b[32mKöln\\u001b[0m"}') == [{"city": "\x1b[32mKöln\x1b[0m"}]


def test_one_column_is_not_split_at_a_stray_separator():
    assert rows_of("a.csv", "name\nAnn\na;b\nBo\n") == [{"name": name} for name in ("Ann", "a;b", "Bo")]


def test_semicolons_separate_also_where_every_cell_has_a_comma():
    assert rows_of("a.csv", "net, EUR;tax, EUR\n1,5;2,5\n") == [{"net, EUR": "1,5", "tax, EUR": "2,5"}]


def test_a_comma_in_a_title_does_not_make_spaces_layout():
    assert rows_of("a.csv", "Names, all\n\na,b,c\n1, x ,2\n") == [{"a": "1", "b": " x ", "c": "2"}]


def test_json_values_that_are_not_text_arrive_as_json():
    assert rows_of("a.json", '[{"a": [1, {"b": null}], "c": true}]') == [{"a": '[1,{"b":null}]', "c": "true"}]


@pytest.mark.parametrize(
    ("name", "content", "told"),
    [
        ("a.csv", "id,city\n1,Köln, Süd\n2,Lyon\n", "a.csv:2: It has 3 cells, and line 1 names 2 columns"),
        ("a.csv", "name\nAnn\nLee, Bo\nZed\n", "a.csv:3: It has 2 cells, and line 1 names 1 column"),
        ("a.csv", CSV + "Exported on Monday\n", "a.csv:4: It has 1 cell"),
        ("a.csv", "Who,,Cost\n" + CSV, "a.csv:1: Column 2 has data and no name"),
        ("a.csv", "Report:,Prices,\n" + CSV.replace("Lyon,", "Lyon,2"), "a.csv:1: Column 3 has data and no"),
        ("a.csv", "price\n1,50\n2,50\n3,70\n", "a.csv:1: It could be a title, or the name of the only"),
        ("a.csv", "scope\nread;write\nread;list\n", "a.csv:1: It could be a title"),
        ("a.csv", "name\nAnn\nLee, Bo\nZed\nRoe, Al\n", "a.csv:1: It could be a title"),
        ("a.csv", "Prices,,\nid,city,price\n", "has no rows"),
        ("a.csv", CSV.encode("utf-16-le"), "It has a NUL character"),
        ("a.csv", "```csv\nid,city\n1,Lyon\n2,Bonn\n```\n", "a.csv:1: It is inside a Markdown code fence"),
        ("a.csv", "```\nid\n1\n```\n", "a.csv:1: It is inside a Markdown code fence"),
        ("a.csv", f"Here it is:\n\n```csv\n{CSV}```\n", "a.csv:3: It is inside a Markdown code fence"),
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
        ("a.json", '[{"id": 1},\n{"id": 2},\n]', "a.json:3: .* no comma after the last item"),
        ("a.json", '[{"id": 1}] [{"id": 2}]', "a.json:1: It is not valid JSON"),
        ("a.json", '[{"id": 1}, 2]', "not a list of objects"),
        ("a.xlsx", b"PK", "not an Excel workbook"),
        ("a.db", "id,city\n" * 20, "SQLite cannot read it"),
        ("a.xls", b"", "not a kind of data file"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(name, content, told):
    with pytest.raises(SendoffError, match=told):
        rows_of(name, content)


def test_scripts_get_a_number_only_where_it_is_unquoted_and_loses_nothing():
    cells = ['"a ""b"", c"', "12", '"12"', "-19.90", "0", "007", "12e3", "9007199254740993", "true"]
    header = ",".join(f"c{index}" for index in range(len(cells)))

    (row,) = rows_of("a.csv", f"{header}\n{','.join(cells)}\n")

    assert [cell.data for cell in row.values() if hasattr(cell, "data")] == [12, -19.9, 0]
    assert (row["c3"], hasattr(row["c2"], "data")) == ("-19.90", False)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_long_file_is_read_whole_wherever_its_first_accent_is(encoding):
    names = ["plain"] * 12_000 + ["é" * 50] * 1500
    listed = ",\n".join(f'{{"name": "{name}"}}' for name in names)

    for name, text in {"a.csv": "\n".join(["name", *names]), "a.json": f"[{listed}]"}.items():
        assert [row["name"] for row in rows_of(name, text.encode(encoding))] == names


def test_rows_can_be_gone_through_twice_at_once_after_the_file_is_gone():
    Path("a.jsonl").write_text('{"a": 1e3}\n{"b": null}\n')
    dataset = Dataset("a.jsonl", read_file(Path("a.jsonl"), "", Limits()))
    Path("a.jsonl").unlink()

    assert (dataset.columns, len(dataset)) == (("a", "b"), 2)
    assert list(zip(dataset, dataset, strict=True)) == [({"a": "1e3"},) * 2, ({"b": "null"},) * 2]
    assert [cell.data for row in dataset for cell in row.values()] == [1000, None]

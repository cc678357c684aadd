from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from openpyxl import Workbook

from sendoff.engine.datasets.files import read_file
from sendoff.model.errors import SendoffError
from sendoff.model.settings import Limits

MOMENT = datetime.fromisoformat("2024-01-31 14:05:09")
SHOWN = [
    ("007", "General", "007"),
    ("12345678901234567890", "@", "12345678901234567890"),
    ("one_x000D_\ntwo_x0041_", "General", "one\r\ntwo_x0041_"),
    (123456789012345, "General", "123456789012345"),
    (0.1 + 0.2, "General", "0.3"),
    (7, "000", "007"),
    (2.675, "0.00", "2.68"),
    (1.5, "0.0#", "1.5"),
    (-1234.5, "#,##0.00", "-1,234.50"),
    (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
    (9.5, "0.00\\ [$€-407]", "9.50 €"),
    (0.256, "0.0%", "25.6%"),
    (12345678, "000\\-00\\-0000", "012-34-5678"),
    (12345, "0.00E+00", "12345"),
    (True, "General", "TRUE"),
    (date(2024, 1, 31), "mm-dd-yy", "2024-01-31"),
    (MOMENT, "dd/mm/yyyy hh:mm:ss", "31/01/2024 14:05:09"),
    (MOMENT, "[$-409]ddd, d mmm yy;@", "Wed, 31 Jan 24"),
    (MOMENT, 'yyyy-mm-dd"T"hh:mm:ss.000"Z"', "2024-01-31T14:05:09.000Z"),
    (time(14, 5), "h:mm AM/PM", "2:05 PM"),
    (timedelta(hours=26, minutes=3), "[h]:mm:ss", "26:03:00"),
]


def rows_of(workbook, sheet="", **limits):
    workbook.save("a.xlsx")
    return list(read_file(Path("a.xlsx"), sheet, Limits(**limits)))


def workbook_of(*lines):
    workbook = Workbook()
    for line in lines:
        workbook.active.append(line)
    return workbook


def test_cells_arrive_as_the_sheet_shows_them():
    workbook = workbook_of(["value"])
    for number, (value, code, _) in enumerate(SHOWN, start=2):
        workbook.active.cell(number, 1, value).number_format = code

    assert [row["value"] for row in rows_of(workbook)] == [shown for _, _, shown in SHOWN]


def test_a_title_empty_rows_and_a_margin_are_passed_over():
    rows = rows_of(workbook_of(["March"], [], [None, "id", "note"], [None, 1, "12"], [], [None, 2]))

    assert rows == [{"id": "1", "note": "12"}, {"id": "2", "note": ""}]
    assert (rows[0]["id"].data, hasattr(rows[0]["note"], "data")) == (1, False)


def test_a_sheet_must_be_named_only_when_several_could_be_meant():
    workbook = workbook_of()
    for title in ("Users", "Orders"):
        sheet = workbook.create_sheet(title)
        sheet.append(["from"])
        sheet.append([title])

    assert rows_of(workbook, "Orders") == [{"from": "Orders"}]
    for name, told in {"": "2 sheets to choose from", "Order": 'no sheet "Order"'}.items():
        with pytest.raises(SendoffError, match=told):
            rows_of(workbook, name)

    workbook["Orders"].sheet_state = "hidden"
    assert rows_of(workbook) == [{"from": "Users"}]


@pytest.mark.parametrize(
    ("cell", "told"), [("=1+1", "B2 has a formula that"), ("#N/A", "B2 holds the error")]
)
def test_a_cell_without_a_value_is_named(cell, told):
    with pytest.raises(SendoffError, match=told):
        rows_of(workbook_of(["a", "b"], [1, cell]))


def test_the_size_limit_applies_to_what_is_unpacked():
    with pytest.raises(SendoffError, match="unpacked size"):
        rows_of(workbook_of(["a"], ["x" * 30_000]), file_bytes=20_000)

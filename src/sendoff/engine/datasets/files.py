"""The rows of a data file, one for each iteration of a run. Cells keep their text, so `007` survives."""

import csv
import io
from collections import Counter
from pathlib import Path

from sendoff.model import exact_json
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.model.wording import counted
from sendoff.workspace import disk
from sendoff.workspace.files import read_json

Row = dict[str, str]
Line = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_LONGEST_CELL = 2**31 - 1  # the size of the file is limited already, and csv's own 128 KB is too little


def read_rows(path: Path, limits: Limits) -> list[Row]:
    content = disk.read_bytes(path, limits)
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            rows = _csv_rows(_as_text(content, path.name), path.name)
        case ".json":
            rows = _json_rows(read_json(content, path.name, limits), path.name)
        case ".jsonl" | ".ndjson":
            rows = _json_line_rows(_as_text(content, path.name), path.name, limits)
        case _:
            message = f"{path.name} is not a kind of data file that Sendoff reads."
            raise UsageError("unknown_format", message, "Use a .csv, .tsv, .json or .jsonl file.")
    if not rows:
        raise UsageError("no_rows", f"{path.name} has no rows of data.", "Add a row below the column names.")
    return rows


def _as_text(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise BrokenFileError(name, None, "It is not text in a known encoding.", "Save it as UTF-8.")
    return str(best)


def _json_rows(data: Json, name: str) -> list[Row]:
    if not isinstance(data, list) or not all(isinstance(item, dict) for item in data):
        raise BrokenFileError(
            name, None, "It is not a list of objects.", 'Write it like [{"id": 1}, {"id": 2}].'
        )
    return [_row_of(item) for item in data]


def _json_line_rows(text: str, name: str, limits: Limits) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if not line.strip():
            continue
        is_list = line.lstrip().startswith("[")  # which may go on over many lines
        item = None if is_list else read_json(line.rstrip(), name, limits, line=number)
        if not isinstance(item, dict):
            raise BrokenFileError(
                name, number, "It is not a JSON object.", "Put one on each line, or use .json for a list."
            )
        rows.append(_row_of(item))
    return rows


def _row_of(item: dict[str, Json]) -> Row:
    return {key: exact_json.text_of(value) for key, value in item.items()}


def _csv_rows(text: str, name: str) -> list[Row]:
    first_line, _, rest = text.partition("\n")
    if first_line.lower().startswith("sep=") and len(first_line.rstrip("\r")) == len("sep=;"):  # Excel's hint
        lines = _split("\n" + rest, first_line[4], name)
    else:
        lines = _split(text, max(_SEPARATORS, key=lambda separator: _fit(text, separator)), name)
    if not lines:
        return []

    (header_line, header), *records = _below_title(lines)
    columns = [cell.strip() for cell in header]
    if repeated := [column for column, count in Counter(filter(None, columns)).items() if count > 1]:
        raise BrokenFileError(name, header_line, f'Two columns are called "{repeated[0]}".', "Rename one.")

    rows = []
    for number, cells in records:
        is_stray_text = len(cells) == 1 and len(columns) > 2
        if is_stray_text or any(cells[len(columns) :]):
            found, named = counted(len(cells), "cell"), counted(len(columns), "column")
            hint = "Remove a line that is not data, and put quotes around a cell that holds the separator."
            raise BrokenFileError(
                name, number, f"It has {found}, and line {header_line} names {named}.", hint
            )
        padded = cells + [""] * (len(columns) - len(cells))
        rows.append({column: cell for column, cell in zip(columns, padded, strict=False) if column})
    return rows


def _split(text: str, separator: str, name: str) -> list[Line]:
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=_is_spaced(text, separator),
        strict=True,
    )
    try:
        return [(reader.line_num, cells) for cells in reader if any(cell.strip() for cell in cells)]
    except csv.Error as error:
        hint = 'Close every quote, and write a quote inside a cell as "".'
        raise BrokenFileError(name, reader.line_num, f"It is not valid CSV: {error}.", hint) from None


def _is_spaced(text: str, separator: str) -> bool:
    """Whether the column names are written `a, b`, so that the space is layout and no part of a cell."""
    header = next((line for line in io.StringIO(text, newline="") if separator in line), "")
    return 0 < header.count(f"{separator} ") == header.count(separator)


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How well a separator explains the text: the lines that agree on a width, and that width."""
    lines = list(csv.reader(io.StringIO(text[:65536], newline=""), delimiter=separator))
    widths = [len(cells) for cells in lines if any(cells)]
    if not widths or max(widths[:1] + widths[1:-1]) < 2:
        return 0, 0
    width, count = Counter(width for width in widths if width > 1).most_common(1)[0]
    return (count, width) if count * 2 >= len(widths) else (0, 0)


def _below_title(lines: list[Line]) -> list[Line]:
    """Skip the lines above the column names: each has a single cell, where the table has several."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in lines]
    start = next((index for index, count in enumerate(filled) if count > 1), 0)
    has_rows_below = any(len(cells) > 1 for _, cells in lines[start + 1 :])
    return lines[start:] if has_rows_below else lines

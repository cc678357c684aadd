"""One sheet of an Excel workbook."""

import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook, load_workbook

from sendoff.engine.datasets.cells import maybe_number
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.number_formats import show_moment, show_number
from sendoff.engine.datasets.table import Line, Table
from sendoff.engine.variables import TypedText
from sendoff.model.errors import BrokenFileError, LimitError, NotFoundError, UsageError
from sendoff.model.settings import Limits

# openpyxl has no error of its own. A SyntaxError is how XML parsers complain.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError)

# How Excel stores a carriage return. openpyxl leaves it as it is.
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")

# These are about charts, styles and rules that would be lost on saving, which Sendoff never does.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def read(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    """`query` names the sheet. It can be left out if only one is visible and has anything in it."""
    with _opened(path, limits) as results, _opened(path, limits, with_formulas=True) as formulas:
        names = [sheet.title for sheet in results.worksheets]
        title = query or _only_sheet(results, path.name)
        if title not in names:
            raise NotFoundError("sheet", title, names)

        table = Table(_lines(results[title], formulas[title], path.name), path.name)
        yield from map(table.row, table.records)


def tables(path: Path, limits: Limits) -> list[str]:
    with _opened(path, limits) as workbook:
        return _visible(workbook)


def _only_sheet(workbook: Workbook, name: str) -> str:
    """To guess the first of several would run a cover sheet as data."""
    visible = _visible(workbook)
    filled = [title for title in visible if _has_content(workbook[title])] or visible[:1]
    if len(filled) != 1:
        hint = f"Name one as the query: {', '.join(filled)}."
        raise UsageError("query_required", f"{name} has {len(filled)} sheets to choose from.", hint)
    return filled[0]


def _has_content(sheet: Any) -> bool:
    sheet.reset_dimensions()
    return any(value is not None for row in sheet.values for value in row)


def _visible(workbook: Workbook) -> list[str]:
    return [sheet.title for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def _opened(path: Path, limits: Limits, *, with_formulas: bool = False) -> Iterator[Workbook]:
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                if sum(part.file_size for part in archive.infolist()) > limits.file_bytes:
                    raise LimitError(f"The unpacked size of {path.name}", "fileBytes", limits.file_bytes)
            with closing(load_workbook(file, read_only=True, data_only=not with_formulas)) as workbook:
                yield workbook
        except _DAMAGE:
            cause = "It is not an Excel workbook, or it is damaged or has a password."
            raise BrokenFileError(path.name, None, cause, "Save it again as .xlsx or .csv.") from None


def _lines(results: Any, formulas: Any, name: str) -> Iterator[Line]:
    for sheet in (results, formulas):
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut rows off

    for number, (cells, written) in enumerate(zip(results.rows, formulas.rows, strict=True), start=1):
        for cell, source in zip(cells, written, strict=True):
            if fault := _fault(cell, source):
                hint = "Correct it in a spreadsheet program, and save the file there."
                raise BrokenFileError(name, number, f"The cell {cell.coordinate} {fault}.", hint)

        texts = [_text(cell) for cell in cells]
        while texts and not texts[-1]:
            texts.pop()
        yield Line(number, texts)


def _fault(cell: Any, source: Any) -> str | None:
    if cell.data_type == "e":
        return f"holds the error {cell.value}"
    if source.data_type == "f" and cell.value is None and cell.data_type == "n":
        return "has a formula that was never calculated"
    return None


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), text)
        case bool(flag):
            return TypedText.of(str(flag).upper(), flag)
        case int(number) | float(number):
            return maybe_number(show_number(number, cell.number_format))
        case moment:
            return show_moment(moment, cell.number_format)

"""JSON Lines: an object on each line."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from sendoff.engine.datasets.cells import cell_of
from sendoff.engine.datasets.dataset import Row
from sendoff.engine.datasets.text import encoding_of, opened_as_text
from sendoff.model import exact_json
from sendoff.model.errors import BrokenFileError, LimitError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.workspace import disk
from sendoff.workspace.files import read_json


def read(path: Path, query: str, limits: Limits) -> Iterator[Row]:
    with opened_as_text(path) as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield _row(line, number, path.name, limits)


def append(path: Path, row: Mapping[str, Json], limits: Limits) -> int:
    """Add a row, making the file if need be, and give the number of rows. The caller holds the lock."""
    content, count = b"", 0
    if path.exists():
        content, count = disk.read_bytes(path, limits), sum(1 for _ in read(path, "", limits))
        if encoding_of(path) != "utf-8-sig":
            raise BrokenFileError(path.name, None, "It is not UTF-8 text.", "Save it as UTF-8 first.")

    line = exact_json.dumps(dict(row))
    _row(line, count + 1, path.name, limits)  # a row that could not be read back would spoil the file
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    if count and not content.endswith((b"\n", b"\r")):
        content += ending
    content += line.encode() + ending
    if len(content) > limits.file_bytes:
        raise LimitError(f"The size of {path.name}", "fileBytes", limits.file_bytes)

    disk.write_atomically(path, content)
    return count + 1


def _row(line: str, number: int, name: str, limits: Limits) -> Row:
    is_list = line.lstrip().startswith("[")  # which may go on over many lines
    item = None if is_list else read_json(line.rstrip(), name, limits, line=number)
    if not isinstance(item, dict):
        hint = "Put one on each line, or use .json for a list."
        raise BrokenFileError(name, number, "It is not a JSON object.", hint)
    return {key: cell_of(value) for key, value in item.items()}

"""Documents to and from their files."""

import codecs
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import BrokenFileError, LimitError, SendoffError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.model.validation import explain
from sendoff.workspace import disk
from sendoff.workspace.yaml_reader import line_of, merge_conflict_in, read_yaml

M = TypeVar("M", bound=Model)

_JSON_SLIPS = (
    (re.compile(r"\s*(?://|/\*|#)"), "JSON allows no comments"),
    (re.compile(r",\s*[\]}]"), "JSON allows no comma after the last item"),
    (re.compile(r"\s*```"), "it is inside a Markdown code fence"),
    (re.compile(r"\s*\Z"), "it ends too soon"),
)


def read_json(source: str | bytes, name: str, limits: Limits, *, line: int | None = None) -> Json:
    """Give `line` when `source` is that one line of its file."""
    try:
        data = exact_json.loads(source)
    except json.JSONDecodeError as error:
        cause = f"It is not valid JSON: {_json_slip(error)} (column {error.colno})."
        broken = BrokenFileError(name, line or error.lineno, cause, column=error.colno)
        raise merge_conflict_in(error.doc, name) or broken from None
    except UnicodeDecodeError:
        raise _not_utf8(name, line) from None
    except ValueError as error:
        raise BrokenFileError(name, line, f"It is not usable JSON: {error}.") from None

    level = [data]
    for _ in range(limits.nesting + 1):
        containers = (value for value in level if isinstance(value, dict | list))
        level = [item for value in containers for item in (value.values() if type(value) is dict else value)]
        if not level:
            return data
    raise LimitError(f"The nesting in {name}", "nesting", limits.nesting)


def _json_slip(error: json.JSONDecodeError) -> str:
    # Before Python 3.13, a trailing comma is blamed on the bracket after it.
    before = error.doc[: error.pos].rstrip()
    starts = (error.pos, len(before) - 1) if before.endswith(",") else (error.pos,)
    slips = (slip for pattern, slip in _JSON_SLIPS for start in starts if pattern.match(error.doc, start))
    return next(slips, error.msg.removesuffix(" at").removesuffix(" starting"))


def read_data(content: bytes, name: str, limits: Limits) -> Json:
    """The data in a JSON or YAML file, told apart by its name."""
    read = read_json if _is_json(name) else read_yaml
    return read(decoded(content, name), name, limits)


def _not_utf8(name: str, line: int | None) -> BrokenFileError:
    return BrokenFileError(name, line, "It is not UTF-8 text.", "Save the file with the UTF-8 encoding.")


class DocumentFiles:
    """Reads and writes the YAML and JSON documents under one folder."""

    def __init__(self, root: Path, limits: Limits) -> None:
        self._root = root
        self._limits = limits

    def name_of(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def read(self, path: Path, model: type[M]) -> M:
        return self.parse(disk.read_bytes(path, self._limits), self.name_of(path), model)

    def parse(self, content: bytes, name: str, model: type[M]) -> M:
        data = read_data(content, name, self._limits)
        model = model.kind_for(data)
        try:
            return model.model_validate({} if data is None else data, by_name=False)
        except ValidationError as error:
            complaint = explain(error, model)
            line = line_of(decoded(content, name), complaint.location)
            raise BrokenFileError(name, line, complaint.message, complaint.hint) from None

    def content_of(self, path: Path) -> bytes | None:
        return disk.read_bytes(path, self._limits) if path.exists() else None

    def write(self, path: Path, document: Model) -> bool:
        """Make the file hold `document`, and say whether that changed it. The caller holds the lock."""
        original = self.content_of(path)
        content = self.render(document, self.name_of(path), original)
        if content != original:
            disk.write_atomically(path, content)
        return content != original

    def render(
        self, document: Model, name: str, original: bytes | None = None, parsed: Model | None = None
    ) -> bytes:
        """The bytes for `document`, as close to `original` as they can be. That may be `parsed` already."""
        model, new = document.family(), document.as_written()
        old = {} if original is None else (parsed or self.parse(original, name, model)).as_written()
        if original is not None and exact_json.identical(old, new):
            return original

        from sendoff.workspace.yaml_editor import renditions

        original = original or b""
        mark = codecs.BOM_UTF8 if original.startswith(codecs.BOM_UTF8) else b""
        with suppress(RecursionError):
            for text in renditions(decoded(original, name), old, new, as_json=_is_json(name)):
                with suppress(SendoffError, UnicodeError):
                    content = mark + text.encode()
                    if exact_json.identical(self.parse(content, name, model).as_written(), new):
                        return content
        raise UsageError(
            "unwritable_value",
            f"{name} was not saved, because a value in it would not read back the same.",
            "Look for broken Unicode, or data that is nested very deeply.",
        )


def _is_json(name: str) -> bool:
    return name.lower().endswith(".json")


def decoded(content: bytes, name: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(name, content.count(b"\n", 0, error.start) + 1) from None

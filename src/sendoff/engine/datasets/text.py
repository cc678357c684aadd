"""Open a data file as text, without reading all of it into memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from sendoff.model.errors import BrokenFileError

SAMPLE_SIZE = 65536


@contextmanager
def opened_as_text(path: Path) -> Iterator[TextIO]:
    try:
        with path.open(encoding=encoding_of(path), newline="") as file:
            yield file
    except UnicodeError:
        raise _not_text(path) from None


def encoding_of(path: Path) -> str:
    sample = _telling_sample(path)
    if not sample:
        return "utf-8-sig"

    from charset_normalizer import from_bytes

    # Test data is odd on purpose, so how much it looks like prose must not count against UTF-8.
    matches = from_bytes(sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise _not_text(path)
    if "\0" in str(best):
        raise BrokenFileError(path.name, None, "It has a NUL character.", "Save it as UTF-8, without any.")
    return "utf-8-sig" if best.encoding == "utf_8" else best.encoding


def _telling_sample(path: Path) -> bytes:
    """The first part that is not plain ASCII, which alone says anything of the encoding."""
    with path.open("rb") as file:
        while sample := bytearray(file.read(SAMPLE_SIZE)):
            if not sample.isascii() or 0 in sample:
                while not sample[-2:].isascii() and (rest_of_character := file.read(2)):
                    sample += rest_of_character
                return bytes(sample)
    return b""


def _not_text(path: Path) -> BrokenFileError:
    return BrokenFileError(path.name, None, "It is not text in a known encoding.", "Save it as UTF-8.")

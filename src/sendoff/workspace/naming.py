"""Names for new files and items: safe on Linux, macOS and Windows, and distinct from their neighbours."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count
from pathlib import Path

_LONGEST_STEM = 48  # in characters of up to four bytes, which leaves room for a suffix within 255
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def slug(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    stem = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "untitled"
    return f"{stem}-item" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def distinct(wanted: str, taken: Iterable[str], separator: str = " ") -> str:
    """`wanted`, numbered if need be so that it differs from each of `taken` by more than case."""
    folded = {name.casefold() for name in taken}
    numbered = (f"{wanted}{separator}{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in numbered if name.casefold() not in folded)


def free_path(folder: Path, name: str, suffix: str = "") -> Path:
    """A path in `folder` for a new item called `name`."""
    taken = [path.name.partition(".")[0] for path in folder.iterdir()] if folder.is_dir() else []
    return folder / (distinct(slug(name), taken, "-") + suffix)

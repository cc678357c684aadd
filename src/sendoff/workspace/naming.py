"""Names for new files and items: safe on Linux, macOS and Windows, and distinct from their neighbours."""

import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path

_LONGEST_STEM = 48  # in characters of up to four bytes, which leaves room for a suffix within 255
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")


def slug(name: str) -> str:
    encoding = sys.getfilesystemencoding()  # not always UTF-8, in a container or on an old server
    spellable = folded_name(unicodedata.normalize("NFKC", name)).encode(encoding, "ignore").decode(encoding)
    words = re.findall(r"[^\W_]+", spellable)
    stem = "-".join(words)[:_LONGEST_STEM].rstrip("-") or "untitled"
    return f"{stem}-item" if _WINDOWS_DEVICES.fullmatch(stem) else stem


def distinct(wanted: str, taken: Iterable[str], separator: str = " ") -> str:
    """`wanted`, numbered if need be so that it differs from each of `taken` by more than case."""
    folded = set(map(folded_name, taken))
    numbered = (f"{wanted}{separator}{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in numbered if folded_name(name) not in folded)


def folded_name(name: str) -> str:
    """macOS takes the two ways to encode an accent for one name, as it does upper and lower case."""
    return unicodedata.normalize("NFC", name.casefold())


def distinct_stems(names: Iterable[str]) -> list[str]:
    """File names, without a suffix, for all the items of a new folder."""
    stems: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for wanted in map(slug, names):
        stem = wanted
        while stem in stems:
            repeats[wanted] += 1
            stem = f"{wanted}-{repeats[wanted] + 1}"
        stems[stem] = None
    return list(stems)


def free_path(folder: Path, name: str, suffix: str = "") -> Path:
    """A path in `folder` for a new item called `name`."""
    return folder / (free_stem(folder, slug(name)) + suffix)


def free_stem(folder: Path, wanted: str) -> str:
    """`wanted`, numbered if need be so that nothing in `folder` has it, under whatever suffix."""
    # A folder may hold thousands, and each of many arrivals asks. Making a `Path` of each would take seconds.
    listing = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208
    start = folded_name(wanted)
    names = [name for name in listing if folded_name(name).startswith(start)]
    dots = wanted.count(".")
    return distinct(wanted, (".".join(name.split(".")[: dots + 1]) for name in names), "-")

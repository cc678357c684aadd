"""Telling data, such as an id, from a name that an API's author chose."""

import re
from functools import lru_cache

from sendoff.safety.redaction import MASK

DATE = re.compile(r"\d{4}-\d\d(?:-\d\d(?:[T ][\d:.+Z-]+)?)?")

_LONGEST_NAME = 64
_PLAINLY_DATA = re.compile(
    r"""
    ^[\W_]*\d[\W\d_]*$                      # a number
    | ^(?=.*\d)[\da-fA-F-]{12,}$            # a hash or a UUID
    | \d{5} | \w@\w                         # a long number inside; an email address
    | ^[a-z]{2,8}_(?=.*[A-Z])[^\W_]{12,}$   # a prefix and a random part
    | ^[A-Z]+-\d+$                          # a ticket or a stock code
    """,
    re.VERBOSE,
)
_VERSION = re.compile(r"v\d+(?:p\d+)?(?:(?:alpha|beta)\d*)?")
_CHUNK = re.compile(r"[A-Za-z0-9]{8,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SHORTEST_MEAN_WORD = 2.6
_LONG_ENOUGH_WITHOUT_DIGITS = 12


@lru_cache(maxsize=8192)
def is_identifier(text: str) -> bool:
    if len(text) > _LONGEST_NAME or MASK in text:
        return True
    return bool(_PLAINLY_DATA.search(text) or DATE.fullmatch(text)) or any(
        map(_is_random, _CHUNK.findall(text))
    )


def is_data_key(key: str) -> bool:
    """Whether an object's key is data, as in a map by id or by URL, and not the name of a field."""
    return "/" in key or is_identifier(key) or not key.isprintable()


def _is_random(chunk: str) -> bool:
    """Random text changes between letter cases and digits more often than words in camelCase do."""
    if _VERSION.fullmatch(chunk) or (chunk.isalpha() and len(chunk) < _LONG_ENOUGH_WITHOUT_DIGITS):
        return False
    return len(chunk) / len(_SYLLABLE.findall(chunk)) < _SHORTEST_MEAN_WORD

"""Which texts are worth keeping as the values of an enum.

Values alone cannot tell: one customer, fetched fifty times, has a name that never changes. So the field's
name has to speak for it too, which also keeps people's names and words out of a baseline.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from pydantic.alias_generators import to_snake

from sendoff.drift.identifiers import is_identifier

MOST_VALUES = 24

Promise = Literal["category", "unknown", "personal"]
"""What a field's name says of its values."""

_CATEGORIES = """
    action brand category channel class color colour currency direction disposition environment event format
    frequency interval kind level method mode object operation outcome period permission phase plan policy
    priority protocol reason result role scheme scope severity size stage state status statuses strategy
    tier type unit variant visibility
"""
_PERSONAL = """
    address answer assignee author billing birth by city comment country description email first gender id
    initial key last location login message name nickname note owner postcode region shipping sku street
    surname symbol tag text title user username zip
"""
_CATEGORY_WORDS, _PERSONAL_WORDS = frozenset(_CATEGORIES.split()), frozenset(_PERSONAL.split())
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9_.:-]{0,39}")
_CONSTANT = re.compile(r"[A-Z][A-Z_]+")
_SIGHTINGS_A_VALUE = {"category": 3, "unknown": 10}


@lru_cache(maxsize=4096)
def promise_of(key: str, parent_key: str) -> Promise:
    word, parent_word = _last_word(key), _last_word(parent_key)
    if word == "state" and parent_word in ("address", "location", "billing", "shipping"):
        return "personal"
    if word in _CATEGORY_WORDS or (word == "code" and "error" in f"{parent_key} {key}".lower()):
        return "category"
    return "personal" if word in _PERSONAL_WORDS else "unknown"


def is_candidate(text: str, promise: Promise) -> bool:
    """Under a name that promises nothing, only what is spelled like a constant."""
    pattern = _WORD if promise == "category" else _CONSTANT
    return promise != "personal" and bool(pattern.fullmatch(text)) and not is_identifier(text)


def enum_of(sightings: Mapping[str, int], promise: Promise) -> tuple[str, ...]:
    """The values, if they have come round often enough to be all that there are."""
    if not sightings or (promise != "category" and len(sightings) == 1):
        return ()
    is_settled = sum(sightings.values()) >= _SIGHTINGS_A_VALUE[promise] * len(sightings)
    return tuple(sorted(sightings)) if is_settled else ()


def _last_word(key: str) -> str:
    words = re.findall(r"[a-z]+", to_snake(key))
    word = words[-1] if words else ""
    known = _CATEGORY_WORDS | _PERSONAL_WORDS
    singulars = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((it for it in singulars if it in known), word)

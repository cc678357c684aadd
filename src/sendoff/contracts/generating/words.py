"""Names as their words, so that `author_id`, `authorId` and `/authors/{id}` are seen to be related."""

import re
from functools import lru_cache

from sendoff.openapi.model import Endpoint
from sendoff.safety.placeholders import WORD

Words = tuple[str, ...]

ID_WORDS = ("id", "uuid", "guid", "sid", "uid")

_PLURALS = (
    (r"^people$", "person"),
    (r"^children$", "child"),
    (r"^(movie|cookie)s$", r"\1"),
    (r"ies$", "y"),
    (r"(ss|x|sh|tch|nch|status|alias)es$", r"\1"),
    (r"(?<![su])s$", ""),
)


@lru_cache(maxsize=8192)
def words_of(name: str) -> Words:
    return tuple(word.lower() for word in WORD.findall(name))


def words_about(endpoint: Endpoint) -> str:
    """What it is called, with a space around each word."""
    return f" {' '.join(words_of(f'{endpoint.path} {endpoint.operation_id} {endpoint.summary}'))} "


def singular(words: Words) -> Words:
    for plural, ending in _PLURALS if words else ():
        if re.search(plural, words[-1]):
            return (*words[:-1], re.sub(plural, ending, words[-1]))
    return words


def camel_case(words: Words) -> str:
    return "".join(word.capitalize() if position else word for position, word in enumerate(words))


def subject_of_id(name: str) -> Words:
    """`("author",)` for `author_id` and `authorIds`, and nothing for any other kind of name."""
    words = singular(words_of(name))
    return words[:-1] if words and words[-1] in ID_WORDS else ()

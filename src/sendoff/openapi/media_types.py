"""Media types, as documents and messages write them."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from sendoff.openapi.model import Content

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"


def bare(media_type: str) -> str:
    return media_type.partition(";")[0].strip().lower()


def is_json(media_type: str) -> bool:
    return bare(media_type).endswith(("/json", "+json"))


def content_for(media_type: str, contents: Iterable[Content]) -> Content | None:
    """The most specific wins, so `text/plain` before `text/*`."""
    fitting = (it for it in contents if fnmatchcase(bare(media_type) or "/", bare(it.media_type)))
    return min(fitting, key=lambda it: it.media_type.count("*"), default=None)

"""What a call seems to do, by its method and its name, since a POST may do anything."""

import re

from sendoff.contracts.generating.resources import Resource
from sendoff.contracts.generating.shapes import Shapes
from sendoff.contracts.generating.words import words_of
from sendoff.model.documents import SAFE_METHODS
from sendoff.openapi.model import Endpoint

_READING = ("search", "query", "find", "lookup", "filter", "list", "count", "validate", "preview")
_ADDING = re.compile(r"(create|add|new|register|sign ?up)\b")


def only_reads(endpoint: Endpoint) -> bool:
    """A search may be a POST. What it answers with was there before."""
    if endpoint.method != "POST":
        return endpoint.method in SAFE_METHODS
    return _last_step(endpoint) in _READING and not _is_named_like_adding(endpoint)


def only_adds(resource: Resource, shapes: Shapes) -> bool:
    """Whether its POST makes something, as `/books` does and `/admin/reset` or `/settings` does not."""
    if resource.create is None:
        return False
    if resource.of_one or _is_named_like_adding(resource.create):
        return True
    is_listed = shapes.listed(shapes.answer(resource.listing)) is not None
    is_created = any(it.status == "201" for it in resource.create.responses)
    return resource.noun != resource.plural and (is_listed or is_created)


def _is_named_like_adding(endpoint: Endpoint) -> bool:
    names = (_last_step(endpoint), endpoint.operation_id, endpoint.summary)
    return any(_ADDING.match(" ".join(words_of(name))) for name in names)


def _last_step(endpoint: Endpoint) -> str:
    """`search` for both `/books/search` and `/books:search`."""
    return re.split("[/:]", endpoint.path.rstrip("/"))[-1].strip("_").lower()

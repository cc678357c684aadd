"""What a search of the workspace finds."""

from typing import Literal

from sendoff.model.base import Model
from sendoff.model.refs import Ref

Searchable = Literal[
    "collection", "folder", "request", "example", "environment", "variable", "dataset", "preset",
    "test", "monitor", "evaluation", "endpoint", "run", "history",
]  # fmt: skip

Part = Literal[
    "name", "url", "params", "headers", "body", "auth", "checks", "extract", "scripts", "docs",
    "setup", "outcome",
]  # fmt: skip


class Hit(Model):
    kind: Searchable
    name: str
    place: str | None = None
    """What it is in, such as `Shop / Orders`."""

    method: str | None = None
    time: str | None = None
    """When it was sent or run."""

    matched_in: Part
    excerpt: str
    """The text around the match, on one line and with credentials masked."""

    ref: Ref
    """An example's is its request's, and a variable's is that of what defines it."""

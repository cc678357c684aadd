"""Lists that come a page at a time."""

from typing import Generic, Self, TypeVar

from sendoff.model.base import Model
from sendoff.operations.arguments import Paged

T = TypeVar("T")


class Page(Model, Generic[T]):
    """An operation returns every item and the dispatcher cuts the page, unless it gives `total` itself."""

    items: list[T]
    total: int | None = None
    next_cursor: str | None = None

    def cut(self, wanted: Paged) -> Self:
        if self.total is not None:
            return self
        end = wanted.position + wanted.limit
        more = str(end) if end < len(self.items) else None
        return self.replace(items=self.items[wanted.position : end], total=len(self.items), next_cursor=more)

"""Lists that come a page at a time."""

from collections.abc import Callable, Sequence
from typing import Generic, Self, TypeVar

from sendoff.model.base import Model
from sendoff.operations.arguments import Paged

T = TypeVar("T")
S = TypeVar("S")


class Page(Model, Generic[T]):
    """An operation returns every item and the dispatcher cuts the page, unless it gives `total` itself."""

    items: list[T]
    total: int | None = None
    next_cursor: str | None = None

    @classmethod
    def of(cls, found: Sequence[S], wanted: Paged, describe: Callable[[S], T]) -> Self:
        """For a long list, of which only the wanted page is worth describing."""
        end = wanted.position + wanted.limit
        items = list(map(describe, found[wanted.position : end]))
        return cls(items=items, total=len(found), next_cursor=wanted.cursor_after(len(found)))

    def cut(self, wanted: Paged) -> Self:
        if self.total is not None:
            return self
        page = Page.of(self.items, wanted, lambda item: item)
        return self.replace(items=page.items, total=page.total, next_cursor=page.next_cursor)

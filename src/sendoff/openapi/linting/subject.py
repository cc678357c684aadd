"""A document that could be read, as the rules look at it."""

from functools import cached_property

from sendoff.model.exact_json import Json
from sendoff.openapi.linting.parts import Part, parts_of
from sendoff.openapi.sources import Source


class Subject:
    def __init__(self, source: Source) -> None:
        self.written: dict[str, Json] = source.written
        self.whole: dict[str, Json] = source.whole
        self.definition = source.definition
        self.follow = self.definition.references.follow
        self.parts = parts_of(self.whole)

    @cached_property
    def version(self) -> str:
        """2.0, 3.0, 3.1 or 3.2."""
        return ".".join([*self.definition.openapi.split("."), "0"][:2])

    def all(self, *kinds: str) -> list[Part]:
        """With no kind, every part."""
        return [part for kind in kinds or list(self.parts) for part in self.parts[kind]]

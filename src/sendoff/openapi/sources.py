"""The text of a document from anywhere, which may yet turn out to be broken."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import unquote

from sendoff.model.base import as_data
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.openapi.bundling import bundled
from sendoff.openapi.model import Definition
from sendoff.openapi.reading import read_definition
from sendoff.workspace.files import decoded, read_json
from sendoff.workspace.yaml_reader import read_yaml


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes
    limits: Limits
    url: str = ""
    """What its references to other documents are relative to."""

    fetch: Callable[[str], bytes | None] = lambda _: None
    """Gives the document at an absolute URL, if it is within reach."""

    @cached_property
    def text(self) -> str:
        return decoded(self.content, self.name)

    @property
    def is_json(self) -> bool:
        name = self.name.lower()
        if name.endswith((".json", ".yaml", ".yml")):
            return name.endswith(".json")
        return self.text.lstrip().startswith("{")

    @cached_property
    def written(self) -> Json:
        read = read_json if self.is_json else read_yaml
        return as_data(read(self.text, self.name, self.limits))

    @cached_property
    def whole(self) -> Json:
        """With what it has of other documents bundled in."""
        is_mapping = isinstance(self.written, dict)
        return (bundled(self.written, self.url, cache(self._part)) if is_mapping else None) or self.written

    @cached_property
    def definition(self) -> Definition:
        return read_definition(self.whole, self.name)

    def _part(self, url: str) -> Json:
        name = unquote(url.partition("?")[0]).rpartition("/")[2]
        return None if (content := self.fetch(url)) is None else Source(name, content, self.limits).written

"""Tell a GraphQL schema by a glance, since the library that reads one is slow to import."""

import re

from sendoff.formats.imported import Imported
from sendoff.formats.source import ImportSource
from sendoff.model.errors import LimitError
from sendoff.model.graphql.results import introspection_in

_SUFFIXES = (".graphql", ".graphqls", ".gql", ".sdl")
_STARTS_LIKE_SDL = re.compile(
    r'(?:\s*+#[^\r\n]*+)*+\s*+(?:"|(?:extend|type|schema|scalar|enum|input|interface|union|directive)\b)'
)
_DEFINES_A_TYPE = re.compile(r"(?:^|\r)[ \t]*(?:extend\s+)?type\s+\w+\s*(?:\{|@|implements\b)", re.MULTILINE)


def read_graphql(source: ImportSource) -> Imported | None:
    introspection = introspection_in(source.data)
    could_be_sdl = source.suffix in _SUFFIXES or _STARTS_LIKE_SDL.match(source.text)
    if introspection is None and not (could_be_sdl and _DEFINES_A_TYPE.search(source.text)):
        return None

    from sendoff.formats.graphql.collection import collection_for
    from sendoff.model.graphql.schemas import from_introspection, from_sdl

    try:
        schema = (
            from_sdl(source.text, source.name)
            if introspection is None
            else from_introspection(introspection, source.name)
        )
        return collection_for(schema, source)
    except RecursionError:
        raise LimitError(f"The nesting in {source.name}", "nesting", source.limits.nesting) from None

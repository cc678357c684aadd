"""Tell which format a source is in, and read it. A new format is a reader, and a line in `FORMATS`."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from sendoff.formats.imported import Imported
from sendoff.formats.source import Archive, ImportSource
from sendoff.model.errors import BrokenFileError, UsageError

Reader = Callable[[ImportSource], Imported | None]
"""Returns None when the format is not its own. A broken file of its own format is an error."""


class Format(NamedTuple):
    title: str
    reader: str
    """Where its `Reader` is, below this package. It is imported only if the ones before it decline."""

    reads_folders: bool = False
    """Whether it is also offered a whole folder. Otherwise the files of a folder come one by one."""


FORMATS = (
    Format("Postman", "postman.reading:read_postman"),
    Format("OpenAPI", "openapi.reading:read_openapi"),
    Format("Bruno", "bruno.reading:read_bruno", reads_folders=True),
    Format("Insomnia", "insomnia.reading:read_insomnia"),
    Format("Hoppscotch", "hoppscotch.reading:read_hoppscotch"),
    Format("HAR", "har.reading:read_har"),
    Format(".http", "http_files.reading:read_http_file"),
    Format("GraphQL schema", "graphql.reading:read_graphql"),
    Format(".env", "dotenv:read_dotenv"),
)

_ZIP_MARK = b"PK\x03\x04"
_LIKELY_SUFFIXES = (".json", ".yaml", ".yml", ".har", ".http", ".rest", ".graphql", ".graphqls", ".gql")


def read_source(source: ImportSource) -> Imported:
    if source.content.startswith(_ZIP_MARK):
        archive = Archive(source.content, source.name, source.limits)
        source = replace(source, content=b"", files=archive, location="", url="")

    imported = _read_folder(source) if source.is_folder else _first_to_read(source, FORMATS)
    if (
        imported is None
        and not source.is_folder
        and isinstance(source.data, dict)
        and "arazzo" in source.data
    ):
        hint = "Use `sendoff api import-arazzo`, the tool import_arazzo, or + in the app's Tests area."
        raise UsageError("unknown_format", f"{source.name} has Arazzo workflows, which become flows.", hint)
    if imported is None:
        is_empty = not (source.is_folder or source.text.strip())
        what = (
            "holds nothing that Sendoff can import"
            if source.is_folder
            else "is in no format that Sendoff knows"
        )
        hint = f"It imports {', '.join(known.title for known in FORMATS)}."
        raise UsageError("unknown_format", f"{source.name} {'is empty' if is_empty else what}.", hint)
    return imported


def _first_to_read(source: ImportSource, formats: Iterable[Format]) -> Imported | None:
    for known in formats:
        read: Reader = resolve_name(f"sendoff.formats.{known.reader}")
        if imported := read(source):
            return imported
    return None


def _read_folder(source: ImportSource) -> Imported | None:
    if whole := _first_to_read(source, (known for known in FORMATS if known.reads_folders)):
        return whole

    # A repository has all kinds of JSON and YAML. One that is broken only matters if nothing else is found.
    parts, broken = [], {}
    locations = source.files.locations() if source.files else []
    for file in filter(None, (source.file(it) for it in locations if it.lower().endswith(_LIKELY_SUFFIXES))):
        try:
            parts.append(_first_to_read(file, FORMATS))
        except BrokenFileError as error:
            broken[file.name] = error

    found = list(filter(None, parts))
    if broken and not found:
        raise next(iter(broken.values()))
    together = Imported.together(found)
    together.notes += [f"A file was left out. {error}" for error in broken.values()]
    return together if found else None

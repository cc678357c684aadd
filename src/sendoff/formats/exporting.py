"""What every exporter is given and gives back. A new format is a writer, and a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import NamedTuple

from sendoff.formats.other_protocols import as_http
from sendoff.model import exact_json
from sendoff.model.documents import Environment, Example
from sendoff.model.entries import Entry
from sendoff.model.errors import NotFoundError
from sendoff.model.exact_json import Json
from sendoff.model.tree import Branch, Step
from sendoff.workspace.naming import slug


@dataclass(frozen=True)
class Exportable:
    """A collection that stands alone, and holds no credential. `formats.gathering` makes one."""

    name: str
    collection: Branch
    """With the workspace's settings, and each provider's auth in its place. No auth is of type `inherit`.

    Of one folder, this is still the collection, with only the folders that lead to that one.
    """

    globals: tuple[Entry, ...] = ()
    """The workspace's variables that it uses, which are weaker than any of its own."""

    secrets: tuple[str, ...] = ()
    """The names that whoever receives it has to give a value."""

    environments: tuple[Environment, ...] = ()
    """Each names its own `secrets`, none of which is among its `variables`."""

    notes: tuple[str, ...] = ()

    @property
    def all_secrets(self) -> tuple[str, ...]:
        """With those of its environments."""
        return (*self.secrets, *(name for it in self.environments for name in it.secrets))

    @property
    def with_globals(self) -> Branch:
        """For a format that has no wider scope: the globals, and empty secrets, as collection variables."""
        folder = self.collection.folder
        own = {entry.name for entry in folder.variables if entry.enabled}
        wider = {name: Entry(name=name) for name in self.secrets} | {it.name: it for it in self.globals}
        added = (entry for name, entry in wider.items() if name not in own)
        return replace(self.collection, folder=folder.replace(variables=(*folder.variables, *added)))

    def steps(self) -> Iterator[tuple[Step, tuple[Example, ...]]]:
        """Each request in running order, with its examples."""
        return zip(self.with_globals.steps(), _examples_in(self.collection), strict=True)


@dataclass
class Exported:
    files: dict[str, bytes]
    """By relative path, with `/`. Unless the format is a folder, the first is the document itself."""

    notes: list[str] = field(default_factory=list)
    """Whatever did not carry over exactly."""

    folder: str = ""
    """A name for the folder that the files need to themselves, if they do. `export` fills it in."""


Writer = Callable[[Exportable], Exported]
"""It is pure: the same input gives the same bytes."""


class Format(NamedTuple):
    name: str
    title: str
    summary: str
    writer: str
    """Where its `Writer` is, below this package. It is imported when it is chosen."""

    is_folder: bool = False
    """Whether its files only make sense together, as the contents of one folder."""

    is_prose: bool = False
    """It is for reading, and so can show a call of any protocol."""


FORMATS = (
    Format(
        "postman",
        "Postman v2.1",
        "For Postman and Newman. Checks become test scripts, and each environment is a file of its own.",
        "postman.writing.collection:write_postman",
    ),
    Format(
        "openapi",
        "OpenAPI 3.1, as YAML",
        "Paths, parameters and security, with schemas inferred from bodies and examples.",
        "openapi.writing.document:write_yaml",
    ),
    Format(
        "openapi-json",
        "OpenAPI 3.1, as JSON",
        "Paths, parameters and security, with schemas inferred from bodies and examples.",
        "openapi.writing.document:write_json",
    ),
    Format(
        "bruno",
        "Bruno",
        "A folder of .bru files. Checks become asserts or tests, and Postman's script calls keep working.",
        "bruno.writing.collection:write_bruno",
        is_folder=True,
    ),
    Format(
        "har",
        "HAR 1.2",
        "Each request with its saved examples, for browsers' tools and proxies.",
        "har.writing:write_har",
    ),
    Format(
        "markdown",
        "Docs, as Markdown",
        "Descriptions, parameters, bodies and examples, for a repository or a wiki.",
        "docs.markdown:write_markdown",
        is_prose=True,
    ),
    Format(
        "html",
        "Docs, as a web page",
        "One page with contents, light and dark, that loads nothing from the network.",
        "docs.web_page:write_html",
        is_prose=True,
    ),
)


_BY_ENDING = {
    "openapi.json": "openapi-json",
    ".yaml": "openapi",
    ".yml": "openapi",
    ".har": "har",
    ".md": "markdown",
    ".html": "html",
}


def format_for(output: str) -> str:
    """The format that a file's name suggests."""
    return next((name for ending, name in _BY_ENDING.items() if output.lower().endswith(ending)), "postman")


def format_named(name: str) -> Format:
    for known in FORMATS:
        if known.name == name.strip().lower():
            return known
    raise NotFoundError("format", name, (known.name for known in FORMATS))


def export(exportable: Exportable, chosen: Format) -> Exported:
    write: Writer = resolve_name(f"sendoff.formats.{chosen.writer}")
    collection, notes = as_http(exportable.collection, is_prose=chosen.is_prose)
    exported = write(replace(exportable, collection=collection))
    folder = f"{slug(exportable.name)}-{chosen.name}" if chosen.is_folder else ""
    return Exported(exported.files, [*exportable.notes, *notes, *exported.notes], folder)


def json_bytes(document: Json) -> bytes:
    """Half of a surrogate pair, which UTF-8 cannot hold, becomes JSON's own escape for it."""
    return (exact_json.indent(exact_json.dumps(document)) + "\n").encode(errors="backslashreplace")


def _examples_in(branch: Branch) -> Iterator[tuple[Example, ...]]:
    for child in branch.children:
        yield from _examples_in(child) if isinstance(child, Branch) else (child.examples,)

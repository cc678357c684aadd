"""What the docs say about each folder and request, before it is given a form."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from http.client import responses as reasons
from typing import NamedTuple

from sendoff.engine.auth import AUTH_TYPES
from sendoff.formats.anatomy import body_of, content_type_of
from sendoff.formats.exporting import Exportable
from sendoff.model import exact_json
from sendoff.model.address import Query, rows_of
from sendoff.model.bodies import FileBody, FormBody, GraphqlBody, MultipartBody, TextBody, text_body
from sendoff.model.documents import Auth, Example, Folder, Request
from sendoff.model.entries import Entry
from sendoff.model.errors import Problem
from sendoff.model.tree import Branch, Leaf, Step


class Table(NamedTuple):
    title: str
    rows: tuple[Entry, ...]


class Listing(NamedTuple):
    title: str
    text: str
    language: str
    status: int | None = None


class Article(NamedTuple):
    depth: int
    """Zero for the collection."""

    title: str
    prose: str
    """Markdown, as its user wrote it."""

    method: str = ""
    """Empty for a collection or a folder."""

    url: str = ""
    auth: str = ""
    tables: tuple[Table, ...] = ()
    listings: tuple[Listing, ...] = ()


def outline_of(branch: Branch) -> Iterator[Article]:
    """Only names, addresses and prose. A file that is broken says so in its place."""
    return (article for article, _ in _walk(branch, ()))


def articles_of(exportable: Exportable) -> list[Article]:
    """The outline, with variables, auth, parameters, bodies and examples."""
    first, *others = (_detailed(article, item) for article, item in _walk(exportable.with_globals, ()))
    environments = (
        Table(f"Environment: {it.name}", (*it.variables, *(Entry(name=name) for name in it.secrets)))
        for it in exportable.environments
    )
    secrets = set(exportable.all_secrets)

    def marked(entry: Entry) -> Entry:
        return entry.replace(description="A secret.") if entry.name in secrets and not entry.value else entry

    tables = tuple(
        Table(it.title, tuple(map(marked, it.rows))) for it in (*first.tables, *environments) if it.rows
    )
    return [first._replace(title=exportable.name, tables=tables), *others]


def _walk(branch: Branch, above: tuple[Folder, ...]) -> Iterator[tuple[Article, Folder | tuple[Step, Leaf]]]:
    folder, lineage = branch.folder, (*above, branch.folder)
    yield Article(len(above), folder.name, _prose(folder.docs, branch.problem)), folder
    for child in branch.children:
        if isinstance(child, Branch):
            yield from _walk(child, lineage)
            continue
        request = child.request
        article = Article(len(lineage), request.name, _prose(request.description, child.problem))
        if not child.problem:
            article = article._replace(method=request.method, url=request.url)
        yield article, (Step(request, lineage), child)


def _prose(written: str, problem: Problem | None) -> str:
    return f"It cannot be read: {problem.message}" if problem else written.strip()


def _detailed(article: Article, item: Folder | tuple[Step, Leaf]) -> Article:
    if isinstance(item, Folder):
        return article._replace(tables=_tables({"Variables": item.variables}))

    step, leaf = item
    request = step.request.replace(headers=step.headers)
    tables = {
        "Path variables": request.path_params,
        "Query parameters": rows_of(Query(request.url, request.params)),
        "Headers": request.headers,
        "Cookies": request.cookies,
        f"Body: {content_type_of(request)}": _fields_of(request),
        "Variables": request.vars,
    }
    return article._replace(
        auth=_label_of(step.auth),
        tables=_tables(tables),
        listings=(*_bodies_of(request), *map(_example, leaf.examples)),
    )


def _tables(rows_by_title: dict[str, tuple[Entry, ...]]) -> tuple[Table, ...]:
    return tuple(Table(title, rows) for title, rows in rows_by_title.items() if rows)


def _label_of(auth: Auth | None) -> str:
    if auth is None or auth.type == "none":
        return ""
    label = AUTH_TYPES.load(auth.type).label if auth.type in AUTH_TYPES.names else auth.type
    if auth.type == "apikey":
        return (
            f"{label}, in the {auth.options.get('in', 'header')} as {auth.options.get('name', 'X-API-Key')}"
        )
    return label


def _fields_of(request: Request) -> tuple[Entry, ...]:
    match body_of(request):
        case FormBody(fields=fields):
            return fields
        case MultipartBody(parts=parts):
            return tuple(it if it.file is None else it.replace(value=f"<file {it.file}>") for it in parts)
    return ()


def _bodies_of(request: Request) -> Iterable[Listing]:
    title = f"Body: {content_type_of(request)}"
    match body_of(request):
        case TextBody(type=language, text=text):
            return [Listing(title, _readable(text), language)]
        case FileBody(path=path):
            return [Listing(title, f"<file {path}>", "text")]
        case GraphqlBody(query=query, variables=variables):
            given = [Listing("GraphQL variables", _readable(variables), "json")] if variables.strip() else []
            return [Listing("GraphQL query", query, "graphql"), *given]
    return []


def _example(example: Example) -> Listing:
    status = (
        f"{example.status} {example.status_text or reasons.get(example.status, '')}" if example.status else ""
    )
    name = example.name if example.name not in status else ""
    title = " - ".join(filter(None, (f"Response {status}".strip(), name)))
    return Listing(title, _readable(example.body), text_body(example.body).type, example.status or 0)


def _readable(text: str) -> str:
    with suppress(ValueError):
        exact_json.loads(text)
        return exact_json.indent(text)
    return text.strip("\r\n")

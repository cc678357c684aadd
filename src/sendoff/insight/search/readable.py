"""The text by which an item can be found. It is masked first, so a search can spell out no credential.

A variable is found by its name alone, and never by its value.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from sendoff.insight.excerpts import Masked
from sendoff.insight.texts import Text
from sendoff.model import exact_json
from sendoff.model.bodies import FormBody, GraphqlBody, MultipartBody, TextBody
from sendoff.model.calls.base import Call
from sendoff.model.documents import Example, Folder, Pluggable, Request
from sendoff.model.entries import Entry
from sendoff.model.flows.files import Flow
from sendoff.model.flows.requests import folder_of, request_of
from sendoff.model.flows.steps import FlowStep, HttpStep
from sendoff.model.folding import fold
from sendoff.model.search import Part
from sendoff.model.templates import names_in, placeholder_for
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import MASK, Redactor
from sendoff.workspace.flow_reading import FlowFile

LONGEST_PART = 100_000

_ONLY_CODE = ("script", "condition")


class Readable:
    __slots__ = ("address", "ends", "name", "parts", "text", "title", "unmasked")

    def __init__(self, title: str, parts: dict[Part, str], redactor: Redactor) -> None:
        whole: dict[Part, str] = {"name": title, **parts}
        self.unmasked = tuple(filter(None, whole.values()))
        """Never searched. It tells whether a secret that becomes known later is in this item."""

        self.parts = {
            part: _masked(part, text, redactor)[:LONGEST_PART] for part, text in whole.items() if text
        }
        self.title = self.parts.get("name", "")

        folded = {part: fold(text) for part, text in self.parts.items()}
        self.name = folded.get("name", "")
        self.address = f"{self.name}\n{folded.get('url', '')}"
        self.text = "\n".join(folded.values())
        self.ends = tuple(accumulate(len(text) + 1 for text in folded.values()))
        """Where each of `parts` ends in `text`."""


def of_request(request: Request, redactor: Redactor) -> Readable:
    return Readable(request.name, _parts_of_request(request, redactor), redactor)


def of_step(step: FlowStep, name: str, redactor: Redactor) -> Readable:
    parts = _parts_of_request(request_of(step), redactor)
    if not (isinstance(step, HttpStep) and step.has_address):
        parts["url"] = ""
    code = (step.condition, step.until.condition if step.until else "", *step.scripts.values())
    parts["scripts"] = "\n".join(filter(None, code))
    does = step.request if isinstance(step, HttpStep) else "" if step.kind in _ONLY_CODE else step.summary
    parts["setup"] = " ".join(filter(None, (step.id, *step.tags, does)))
    return Readable(name, parts, redactor)


def of_test_file(file: FlowFile, redactor: Redactor) -> Readable:
    """A broken one is found by its name and its path."""
    document, setup = file.document, [file.location]
    parts: dict[Part, str] = {}
    if isinstance(document, Flow):
        parts = _parts_of_folder(folder_of(document, file.name), redactor)
    elif document:
        setup += (*document.setup, *document.tests, *document.teardown)
    if document:
        notes = (note.text for note in document.layout.notes) if isinstance(document, Flow) else ()
        parts["docs"] = "\n".join(filter(None, (document.description, *notes)))
        setup += [document.expose.tool] if document.expose else []
    return Readable(file.name, parts | {"setup": ", ".join(setup)}, redactor)


def _parts_of_request(request: Request, redactor: Redactor) -> dict[Part, str]:
    placeholders = Placeholders(redactor.names, _variables_in(request))
    shown = placeholders.request(request)
    parts: dict[Part, str] = {
        "url": f"{shown.label} {shown.address}",
        "params": _rows((*shown.path_params, *shown.params), redactor),
        "body": _body_of(shown, redactor),
        "checks": "\n".join(map(_options, shown.assertions)),
        "extract": "\n".join(f"{name}: {source}" for name, source in shown.extract.items()),
        **_shared_parts(shown, shown.cookies, redactor),
        "docs": shown.description,
    }
    return _with_masks(parts, placeholders)


def of_folder(folder: Folder, redactor: Redactor) -> Readable:
    return Readable(folder.name, _parts_of_folder(folder, redactor), redactor)


def _parts_of_folder(folder: Folder, redactor: Redactor) -> dict[Part, str]:
    placeholders = Placeholders(redactor.names, _variables_in(folder))
    shown = placeholders.folder(folder)
    parts: dict[Part, str] = {**_shared_parts(shown, (), redactor), "docs": shown.docs}
    return _with_masks(parts, placeholders)


def of_example(example: Example, redactor: Redactor) -> Readable:
    parts: dict[Part, str] = {
        "outcome": f"{example.status or ''} {example.status_text}".strip(),
        "body": example.body,
        "headers": _rows(example.headers, redactor),
    }
    return Readable(example.name, parts, redactor)


def _shared_parts(item: Request | Folder, cookies: tuple[Entry, ...], redactor: Redactor) -> dict[Part, str]:
    return {
        "headers": _rows((*item.headers, *cookies), redactor),
        "auth": _options(item.auth) if item.auth else "",
        "scripts": f"{item.pre_request_script}\n{item.test_script}".strip(),
    }


def _body_of(request: Request, redactor: Redactor) -> str:
    match request.body:
        case None if isinstance(request, Call):
            return exact_json.dumps(request.own_keys())
        case None:
            return "" if request.json_body is None else exact_json.dumps(request.json_body)
        case str(text) | TextBody(text=text):
            return text
        case FormBody(fields=entries) | MultipartBody(parts=entries):
            return _rows(entries, redactor)
        case GraphqlBody(query=query, variables=variables):
            return f"{query}\n{variables}"
        case file:
            return file.path


def _rows(entries: Iterable[Entry], redactor: Redactor) -> str:
    def row(entry: Entry) -> str:
        value = redactor.header(entry.name, entry.value) if entry.name in redactor.names else entry.value
        return f"{entry.name}: {value} {entry.description}".rstrip()

    return "\n".join(map(row, entries))


def _options(item: Pluggable) -> str:
    """As JSON, in which a credential is known by its key."""
    options = {key: value for key, value in item.as_written().items() if key != "type"}
    return f"{item.type} {exact_json.dumps(options)}" if options else item.type


def _variables_in(item: Request | Folder) -> Iterator[str]:
    yield from names_in(item.model_dump_json())  # a generator, since few items have a credential to name


def _with_masks(parts: dict[Part, str], placeholders: Placeholders) -> dict[Part, str]:
    """The file has no such variables, so they must not be found."""
    for stand_in in placeholders.found:
        parts = {part: text.replace(placeholder_for(stand_in.name), MASK) for part, text in parts.items()}
    return parts


def _masked(part: Part, text: str, redactor: Redactor) -> str:
    if part == "body" and redactor.rules.paths:
        text = redactor.body(text)
    return Masked(Text(text, (), "script" if part == "scripts" else "prose", "body", part), redactor).text

"""Read a `.http` file as a collection."""

import re

from sendoff.formats.http_files.environments import add_environments, is_environment_file
from sendoff.formats.http_files.requests import Requests
from sendoff.formats.http_files.syntax import Block, blocks_in, looks_like_requests
from sendoff.formats.http_files.templates import Templates
from sendoff.formats.imported import Imported
from sendoff.formats.remarks import Remarks
from sendoff.formats.source import ImportSource
from sendoff.formats.stand_ins import StandIns
from sendoff.model.documents import Folder, Request
from sendoff.model.entries import entries_of
from sendoff.model.errors import BrokenFileError, UsageError
from sendoff.model.tree import Branch, Leaf


def read_http_file(source: ImportSource) -> Imported | None:
    imported = Imported(".http")
    if not is_environment_file(source):
        is_named = source.suffix in (".http", ".rest") and source.text.strip()
        if not (is_named or looks_like_requests(source.text)):
            return None
        converter = _Converter(source)
        imported.collections.append(converter.collection())
        imported.notes += converter.remarks.notes()

    add_environments(source, imported)
    return imported if imported.collections or imported.environments else None


class _Converter:
    def __init__(self, source: ImportSource) -> None:
        self.remarks = Remarks()
        self._source = source
        self._blocks = list(blocks_in(source.text, source.name))

        # A variable also holds above its line. One that is given again changes from there on.
        self._variables: dict[str, str] = {}
        for block in self._blocks:
            self._variables |= {
                name: value for name, value in block.variables.items() if name not in self._variables
            }
        self._stand_ins = StandIns(self._variables)
        self._templates = Templates(
            {it.reference for it in self._blocks if it.url}, self._stand_ins, self.remarks
        )
        self._requests = Requests(source, self._templates, self._stand_ins, self.remarks)

    def collection(self) -> Branch:
        self._templates.owner = self._source.title
        root = Folder(
            name=self._source.title,
            docs="\n".join(
                line for it in self._blocks if not (it.url or it.curl) for line in it.comments
            ).strip(),
            variables=entries_of(
                {name: self._templates.text(value) for name, value in self._variables.items()}
            ),
            pre_request_script=self._stand_ins.with_formulas(""),
        )

        requests: list[tuple[Block, Request]] = []
        redefined: dict[str, str] = {}
        for block in self._blocks:
            latest = (redefined | block.variables).items()
            redefined = {name: value for name, value in latest if value != self._variables[name]}
            if request := self._request(block, redefined):
                requests.append((block, request))
        if not requests:
            cause = " ".join(("It holds no HTTP request.", *self.remarks.notes()))
            raise BrokenFileError(self._source.name, None, cause, "Write one like GET https://example.com.")

        extracts = self._stand_ins.extracts
        return Branch(
            root, tuple(Leaf(it.replace(extract=extracts[block.reference])) for block, it in requests)
        )

    def _request(self, block: Block, redefined: dict[str, str]) -> Request | None:
        self._templates.owner = name = block.title or block.reference or _name_for(block)
        for what in block.passed_over:
            self.remarks.add(f"{what} was left out of", name if block.url else self._source.title)
        if block.curl:
            return self._curl(block.curl, name)
        return self._requests.request(block, redefined) if block.url else None

    def _curl(self, command: str, name: str) -> Request | None:
        from sendoff.formats.snippets.reading import read_snippet

        try:
            snippet = read_snippet(self._templates.text(command))
        except UsageError as error:
            self.remarks.add(f"{error} So that command was left out", name)
            return None
        for note in snippet.notes:
            self.remarks.add(f"{note} That is in", name)
        return snippet.request.replace(name=name, pre_request_script=self._stand_ins.with_formulas(""))


def _name_for(block: Block) -> str:
    """Without the origin and the query, which may hold credentials."""
    if block.curl:
        return "curl"
    address = block.url.partition("?")[0]
    path = re.sub(r"^(?:\w+://)?[^/]*", "", address)
    return f"{block.method} {path or '/'}"

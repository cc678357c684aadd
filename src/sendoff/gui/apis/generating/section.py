"""The buttons that generate, and what the last one gave. A row opens what it is about."""

from collections.abc import Callable, Iterator
from typing import Any

from shiboken6 import isValid

from sendoff.gui import tasks
from sendoff.gui.apis import arazzo
from sendoff.gui.apis.generating import forms
from sendoff.gui.apis.section import GridSection
from sendoff.gui.backend import Backend
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.gui.look.tokens import Token
from sendoff.gui.widgets.controls import Button, MenuButton
from sendoff.gui.widgets.layouts import column, frame
from sendoff.gui.widgets.notices import Banner
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.api_arguments import NamesEndpoint
from sendoff.operations.areas.apis import EndpointLine, ListEndpoints, list_endpoints
from sendoff.operations.areas.generating import Chain, generate_flows, generate_tests, plan_prerequisites
from sendoff.operations.areas.generating_data import generate_dataset
from sendoff.operations.arguments import parse_arguments
from sendoff.operations.definition import Operation
from sendoff.operations.generating import Generated

ABOUT_FLOWS = "For each resource: log in, create, read back, update, list, delete, and see it gone."

_ABOUT_TESTS = "For each endpoint a valid request and invalid ones, in a file for each tag."
_EMPTY = (
    "magic-wand",
    "Generate from the document",
    "Tests, flows, chains of calls and data. Nothing is sent.",
)
_TONES: dict[str, Token] = {"new": "good", "unchanged": "muted", "kept": "warning", "replaced": "warning"}


class GenerateSection(GridSection):
    def __init__(self, backend: Backend, ref: Ref) -> None:
        super().__init__(backend, ref, "Results", {"Name": 340, "State": 130, "Details": 0})
        self._endpoints: list[EndpointLine] = []
        self._refs: dict[str, Ref] = {}
        self._notes = Banner((0, 0, 0, 12))
        self.lay_out(
            self._button("Tests…", self._tests),
            self._button("Flows…", self._flows),
            self._button("Prerequisites…", self._chain),
            self._button("Dataset…", self._dataset),
            self._arazzo_button(),
            body=frame(column(self._notes, self.listing, grows=self.listing)),
        )
        self.show_rows([], *_EMPTY)
        self.grid.opened.connect(self._open)

    async def read(self) -> None:
        wanted = ListEndpoints(spec=self.spec).unpaged()
        self._endpoints = (await self.backend.run(list_endpoints, wanted)).items

    def _arazzo_button(self) -> MenuButton:
        ways = {
            "Import Arazzo…": lambda: arazzo.bring_in(self, self.backend),
            "Export as Arazzo…": lambda: arazzo.choose_and_export(self, self.backend, self.spec),
        }
        button = MenuButton.offering("Arazzo", {title: title for title in ways})
        button.chosen.connect(lambda title: self.attempt(ways[title]()))
        return button

    def _button(self, title: str, work: Callable[[], tasks.Task]) -> Button:
        async def when_ready() -> None:
            await self.read()
            await work()

        button = Button(title)
        button.clicked.connect(lambda: self.attempt(when_ready()))
        return button

    @property
    def _tags(self) -> list[str]:
        return list(dict.fromkeys(tag for line in self._endpoints for tag in line.tags))

    async def _tests(self) -> None:
        answers = await forms.ask_about_files(self, "Generate tests", _ABOUT_TESTS, self._tags)
        self._show(await self._run(generate_tests, answers))

    async def _flows(self) -> None:
        answers = await forms.ask_about_files(self, "Generate flows", ABOUT_FLOWS, self._tags)
        self._show(await self._run(generate_flows, answers))

    async def _chain(self) -> None:
        answers = await forms.ask_about_chain(self, self._endpoints)
        wanted = parse_arguments(NamesEndpoint, {"spec": self.spec, "endpoint": answers["endpoint"]})
        chain = await self.backend.run(plan_prerequisites, wanted)
        self._show(await self._run(generate_flows, answers), chain)

    async def _dataset(self) -> None:
        self._show(await self._run(generate_dataset, await forms.ask_about_dataset(self, self._endpoints)))

    async def _run(self, tool: Operation[Any, Any], answers: forms.Answers) -> Generated:
        arguments = parse_arguments(tool.input, answers | {"spec": self.spec})
        self.show_outcome(None, "Generating…")
        try:
            generated: Generated = await self.backend.run(tool, arguments)
        finally:
            if isValid(self):
                self.show_outcome(None, "")
        return generated

    def _show(self, generated: Generated, chain: Chain | None = None) -> None:
        present = (it for it in generated.files if generated.is_written or it.change != "new")
        self._refs = {it.path: it.ref for it in present}
        self._refs |= {it.endpoint: it.ref for it in chain.prerequisites} if chain else {}
        if environment := generated.environment_ref:
            self._refs |= {it.name: environment for it in generated.variables}
        self.show_outcome(None, outcome_of(generated))
        self._notes.inform(" ".join(generated.notes))
        self.show_rows([*(_chain_rows(chain) if chain else ()), *_rows(generated)], *_EMPTY)

    def _open(self) -> None:
        for key in self._refs.keys() & self.grid.selected_keys:
            self.backend.go_to(self._refs[key])


def outcome_of(generated: Generated) -> str:
    files = counted(sum(it.change in ("new", "replaced") for it in generated.files), "file")
    if not generated.is_written:
        return f"A preview: it would write {files}."
    under = f' Run under the environment "{generated.environment}".' if generated.environment else ""
    return f"Wrote {files}.{under}"


def _chain_rows(chain: Chain) -> Iterator[GridRow]:
    title = (
        f"Before {chain.endpoint}" if chain.prerequisites else f"{chain.endpoint} needs no other call first"
    )
    yield GridRow("the chain", [Cell(title)])
    for call in chain.prerequisites:
        name, gives = Cell(call.endpoint, is_data=True), Cell(", ".join(call.gives), is_data=True)
        yield GridRow(call.endpoint, [name, gives, Cell(call.reasons[0], "muted")])
        for reason in call.reasons[1:]:
            yield GridRow(reason, [Cell(""), Cell(""), Cell(reason, "muted")])


def _rows(generated: Generated) -> Iterator[GridRow]:
    yield GridRow("the files", [Cell("Files")])
    for file in generated.files:
        change = Cell(file.change, _TONES[file.change])
        yield GridRow(file.path, [Cell(file.path, is_data=True), change, Cell(file.summary, "muted")])

    if generated.variables:
        yield GridRow("the variables", [Cell("Variables to set")])
    for it in generated.variables:
        state = Cell(it.state, "good" if it.has_value else "warning")
        yield GridRow(it.name, [Cell(it.name, is_data=True), state, Cell(it.about, "muted")])

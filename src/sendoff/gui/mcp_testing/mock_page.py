"""A mock's tab: what it offers, its text, and serving it."""

import json
from collections.abc import Iterator
from typing import Self

from PySide6.QtGui import QGuiApplication

from sendoff.gui import dialogs, tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.environments.grid import NOTHING, Cell, Grid, GridRow
from sendoff.gui.mcp_testing import mocks
from sendoff.gui.mcp_testing.auto_test import AutoTestView
from sendoff.gui.page import Page
from sendoff.gui.widgets.code.pane import CodePane
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, column, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.refs import Ref
from sendoff.model.templates import names_in
from sendoff.model.wording import duration_text
from sendoff.operations.areas import mcp_mocks
from sendoff.operations.areas.mcp_mocks import ShownAnswer, ShownMock
from sendoff.operations.areas.variables import VariableInfo

_COLUMNS = {"When": 240, "Answers with": 130, "Answer": 0}
_WAYS = {"json": "JSON", "sample": "A made-up value"}


class MockPage(Page):
    def __init__(self, backend: Backend, mock: ShownMock, source: str) -> None:
        super().__init__()
        self._backend, self._mock = backend, mock
        self._opened = self._draft = source
        self._title, self._facts = ElidedLabel(role="title"), ElidedLabel(tone="muted", role="note")
        self._standing = Label(role="pill")
        self._copy, self._switch = Button("Copy command", kind="quiet"), Button("Serve", kind="primary")
        self._revert, self._save = Button("Revert", kind="quiet"), Button("Save")
        self._banner = Banner((PADDING, 4, PADDING, 4))
        self._refusal = Banner((PADDING, 4, PADDING, 4))
        """Why the draft was not saved. Reading the file again must not take that away."""

        self._grid = Grid("Answers of the mock")
        self._variables = Variables(self)
        self._source: CodePane | None = None
        self._auto_test: AutoTestView | None = None
        makers = {
            "Answers": lambda: frame(column(self._grid, margins=PADDING)),
            "Source": lambda: frame(column(self._make_source(), margins=PADDING)),
            "Auto test": self._make_auto_test,
        }
        self._sections = Sections("Parts of the mock", makers, "Answers")
        self._lay_out()
        self._show()
        if mock.problem:
            self._sections.bring_forward("Source")

        self._copy.clicked.connect(self._copy_address)
        self._switch.clicked.connect(lambda: dialogs.attempt(self, mocks.switch(backend, self._mock)))
        self._save.clicked.connect(lambda: tasks.start(self, self.save(), self._refusal.report))
        self._revert.clicked.connect(self._give_up_draft)
        backend.refreshed.connect(self._reload)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, *await _read(backend, (destination.ref and destination.ref.path) or "?"))

    @property
    def destination(self) -> Destination:
        return Destination(screen="mcp mock", ref=Ref(kind="mcp", path=self._mock.path))

    @property
    def caption(self) -> Caption:
        return Caption(self._mock.name, icon=mocks.ICON, is_unsaved=self._is_unsaved)

    def unsaved_draft(self) -> str:
        return json.dumps([self._opened, self._draft]) if self._is_unsaved else ""

    def recover(self, draft: str) -> None:
        self._opened, typed = json.loads(draft)
        self._put(typed)
        self._sections.bring_forward("Source")

    async def save(self) -> None:
        self._refusal.hide()
        typed = self._draft
        edit = mcp_mocks.EditMcpMock(mock=self._mock.path, content=typed, opened=self._opened)
        await self._backend.run(mcp_mocks.edit_mcp_mock, edit)
        self._opened = typed
        self._take(self._draft)
        await self._backend.refresh()

    def send(self) -> None:
        if self._auto_test and self._auto_test.isVisible():
            self._auto_test.send()

    def cancel(self) -> None:
        if self._auto_test:
            self._auto_test.cancel()

    @property
    def _is_unsaved(self) -> bool:
        return self._draft != self._opened

    def _lay_out(self) -> None:
        self._standing.setFixedHeight(24)
        tools = self._standing, self._revert, self._save, self._copy, self._switch
        titles = column(self._title, self._facts, spacing=2)
        heading = row(titles, *tools, spacing=8, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(heading, self._banner, self._refusal, self._sections, grows=self._sections))

    def _make_source(self) -> CodePane:
        self._source = CodePane("Text of the mock", self._variables, "tools: []", "yaml", self._draft)
        self._source.edited.connect(self._take)
        return self._source

    def _make_auto_test(self) -> AutoTestView:
        self._auto_test = AutoTestView(self._backend, self._mock.path)
        return self._auto_test

    def _put(self, text: str) -> None:
        if self._source and text != self._draft:
            self._source.show_text(text)
        self._take(text)

    def _take(self, text: str) -> None:
        self._draft = text
        for button in (self._revert, self._save):
            button.setVisible(self._is_unsaved)
        self.changed.emit()

    def _give_up_draft(self) -> None:
        self._refusal.hide()
        self._put(self._opened)
        self._reload()

    def _reload(self) -> None:
        async def read() -> None:
            self._mock, source = await _read(self._backend, self._mock.path)
            if not self._is_unsaved:
                self._opened = source
                self._put(source)
            self._show()

        tasks.start(self, read(), self._banner.report)

    def _show(self) -> None:
        mock = self._mock
        self._title.setText(mock.name)
        self._facts.setText("  ·  ".join(filter(None, (mock.path, mock.url or mock.description))))
        self._standing.say("Served" if mock.url else "", "good")
        self._switch.become(*(("Stop serving", "plain") if mock.url else ("Serve", "primary")), "")
        self._copy.setText("Copy URL" if mock.url else "Copy command")
        if mock.problem:
            self._banner.report(mock.problem)
        else:
            self._banner.hide()
        self._grid.show_table(_COLUMNS, list(_rows(mock)))
        self._variables.learn(
            VariableInfo(name=name, scope="arguments", value="What the call gives", is_resolved=True)
            for name in (names_in(self._opened) if not mock.problem else ())
        )
        self._take(self._draft)

    def _copy_address(self) -> None:
        QGuiApplication.clipboard().setText(self._mock.url or self._mock.commands.stdio)
        self._backend.remark("Copied. Give it to an MCP client.")


async def _read(backend: Backend, path: str) -> tuple[ShownMock, str]:
    listed = await backend.run(mcp_mocks.mock_tools, mcp_mocks.MockTools(mock=path))
    source = await backend.run(mcp_mocks.open_mcp_mock, mcp_mocks.NamesMock(mock=path))
    return listed.mocks[0], source.content


def _rows(mock: ShownMock) -> Iterator[GridRow]:
    for tool in mock.tools:
        yield GridRow(tool.name, [Cell("  ·  ".join(filter(None, (tool.signature, tool.description))))])
        for position, answer in enumerate(tool.answers):
            otherwise = Cell("Otherwise" if position else "Always", "muted")
            when = Cell(answer.when, is_data=True) if answer.when else otherwise
            said = Cell(" ".join(answer.answer.split()), is_data=True) if answer.answer else NOTHING
            yield GridRow(f"{tool.name} {position}", [when, _way(answer), said])

    for heading, offered in (("Resources", mock.resources), ("Prompts", mock.prompts)):
        if offered:
            yield GridRow(heading, [Cell(heading)])
        for it in offered:
            cells = (
                Cell(it.when or "", is_data=True),
                _way(it),
                Cell(" ".join(it.answer.split()), is_data=True),
            )
            yield GridRow(f"{heading} {it.when}", cells)


def _way(answer: ShownAnswer) -> Cell:
    delay = f", after {duration_text(answer.delay_ms)}" if answer.delay_ms else ""
    title = _WAYS.get(answer.kind, answer.kind.capitalize())
    return Cell(title + delay, "bad" if answer.kind == "error" else "muted")

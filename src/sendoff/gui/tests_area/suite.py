"""A suite, as a form."""

from functools import partial
from typing import Self

from PySide6.QtGui import QFont

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.designer.deploy_button import deploy_button
from sendoff.gui.destination import Destination
from sendoff.gui.editing.draft import Draft
from sendoff.gui.editing.page import EditingPage
from sendoff.gui.look import theme
from sendoff.gui.tests_area.members import Members
from sendoff.gui.tests_area.rows import ICONS
from sendoff.gui.trust import TrustNotice
from sendoff.gui.widgets.controls import Button, ElidedLabel, text_field
from sendoff.gui.widgets.layouts import (
    PADDING,
    STRETCH,
    captioned,
    column,
    form,
    frame,
    labelled,
    row,
    top_aligned_row,
)
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import UsageError
from sendoff.model.flows.files import Suite
from sendoff.model.folding import fold
from sendoff.model.refs import Ref
from sendoff.model.setups import MOST_LANES
from sendoff.model.wording import comma_separated
from sendoff.operations.areas.suites import (
    ExpandSuite,
    OpenSuite,
    SaveSuite,
    expand_suite,
    open_suite,
    save_suite,
)

_LISTS = {
    "setup": ("Setup", "Runs first, in order, and hands its cookies and output to the rest."),
    "tests": ("Tests", "These run side by side, each with variables of its own."),
    "teardown": ("Teardown", "Runs last, whatever happens."),
}
_ANY_ENVIRONMENT = "\0any"
_WIDEST = 760


class SuitePage(EditingPage[Suite]):
    def __init__(self, backend: Backend, ref: Ref, suite: Suite) -> None:
        super().__init__(backend, Draft(suite, ref), "suite")
        self._name = text_field("Suite name", "Nightly")
        self._name.setProperty("role", "environment-title")
        self._name.setFont(theme.text_font(16, QFont.Weight.DemiBold))
        self._place = ElidedLabel(tone="muted", role="note")
        self._description = text_field("Description", "What it is for")
        self._environment = Choice("Environment")
        self._tags = text_field("Only steps with these tags", "smoke, orders")
        self._numbers = {"concurrency": NumberField("Files at once", 1), "retries": NumberField("Retries", 0)}
        self._numbers["concurrency"].setPlaceholderText("8")
        self._lists = {key: Members(*wording) for key, wording in _LISTS.items()}
        self._trust = TrustNotice(backend, (0, 8, 0, 0))
        self._lay_out()
        self._connect()
        self._show_fields()
        self._show_lists()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        assert destination.ref, "the shell routes only a suite here"
        suite = await backend.run(open_suite, OpenSuite(path=destination.ref.path or ""))
        return cls(backend, destination.ref, suite)

    @property
    def destination(self) -> Destination:
        return Destination(ref=self.draft.ref)

    @property
    def caption(self) -> Caption:
        name = self.draft.base.name or self._path.rpartition("/")[2].partition(".suite.")[0]
        return Caption(name, icon=ICONS["suite"], is_unsaved=self.draft.is_modified)

    async def read(self, ref: Ref) -> Suite:
        return await self.backend.run(open_suite, OpenSuite(path=ref.path or ""))

    async def write(self, ref: Ref, base: Suite, edited: Suite) -> Suite:
        if not edited.tests:
            raise UsageError("empty_run", "A suite needs something under Tests.", "Add a file or a folder.")
        if edited.concurrency is not None and not 1 <= edited.concurrency <= MOST_LANES:
            raise UsageError("invalid_arguments", f"Files at once must be from 1 to {MOST_LANES}.", "")
        return await self.backend.run(save_suite, SaveSuite(path=ref.path or "", base=base, draft=edited))

    async def store(self) -> None:
        for members in self._lists.values():
            members.take_typed()
        await super().store()

    def send(self) -> None:
        async def save_and_run() -> None:
            await self.save()
            if not self.draft.is_modified:
                self.backend.go_to(self.draft.ref, "test runner")

        tasks.start(self, save_and_run(), self.banner.report)

    @property
    def _path(self) -> str:
        return (self.draft.ref and self.draft.ref.path) or ""

    def _lay_out(self) -> None:
        run = Button("Run…", kind="primary", tooltip="Save it, and set up its run")
        run.clicked.connect(self.send)
        deploy = deploy_button(self.backend, lambda: self._path)

        names = column(self._name, row(self._place, margins=(3, 0, 0, 0)))
        tools = column(row(deploy, self.save_button, run, spacing=4), STRETCH)
        top = column(
            row(names, tools, spacing=16, grows=names),
            self.notices,
            self._trust,
            margins=(PADDING - 3, 12, PADDING, 12),
        )

        numbers = map(captioned, self._numbers.values())
        choices = top_aligned_row(
            (labelled("Environment", self._environment), 2), *((it, 1) for it in numbers)
        )
        choices.setSpacing(PADDING)
        texts = map(captioned, (self._tags, self._description))
        fields = frame(column(*self._lists.values(), choices, *texts, spacing=20))
        fields.setMaximumWidth(_WIDEST)
        body = form(fields)
        self.setLayout(column(frame(top, "strip"), body, grows=body))

    def _connect(self) -> None:
        draft = self.draft
        self._name.textEdited.connect(lambda name: draft.edit(name=name))
        self._description.textEdited.connect(lambda text: draft.edit(description=text))
        self._tags.textEdited.connect(lambda text: draft.edit(tags=comma_separated(text)))
        self._environment.chosen.connect(
            lambda key: draft.edit(environment=None if key == _ANY_ENVIRONMENT else key)
        )
        for key, field in self._numbers.items():
            field.textEdited.connect(lambda text, key=key: draft.edit(**{key: int(text) if text else None}))
        for key, members in self._lists.items():
            members.edited.connect(partial(self._edit_list, key))

        draft.replaced.connect(self._show_fields)
        draft.replaced.connect(self._show_lists)
        self.backend.refreshed.connect(self._offer_environments)
        self.backend.refreshed.connect(self._show_lists)
        self.backend.trust_changed.connect(self._show_lists)

    def _edit_list(self, key: str, names: tuple[str, ...]) -> None:
        self.draft.edit(**{key: names})
        self._show_lists()

    def _show_fields(self) -> None:
        suite = self.draft.value
        self._name.setText(suite.name)
        self._description.setText(suite.description)
        self._tags.setText(", ".join(suite.tags))
        for key, field in self._numbers.items():
            field.setText("" if getattr(suite, key) is None else str(getattr(suite, key)))
        self._offer_environments()

    def _offer_environments(self) -> None:
        own = (
            Alternative(it.name, it.name, "bad" if it.production else "text")
            for it in self.backend.environments
        )
        self._environment.offer([Alternative(_ANY_ENVIRONMENT, "Whichever is active", "muted"), *own])
        named = self.draft.value.environment or _ANY_ENVIRONMENT
        meant = (it.name for it in self.backend.environments if fold(named) in (fold(it.name), fold(it.id)))
        self._environment.select(next(meant, named))

    def _show_lists(self) -> None:
        async def expand(names: list[str]) -> None:
            found = await self.backend.run(expand_suite, ExpandSuite(path=self._path, names=names))
            for members in self._lists.values():
                members.show_files(found.files, found.choices)

        suite = self.draft.value
        self._place.setText(
            f"{self._path} · offered to agents as {suite.expose.tool}" if suite.expose else self._path
        )
        for key, members in self._lists.items():
            members.show_names(getattr(suite, key))
        tasks.start(self, expand([*suite.setup, *suite.tests, *suite.teardown]), self.banner.report)
        self._trust.check(self.draft.ref)

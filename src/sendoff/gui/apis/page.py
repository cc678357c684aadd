"""An API's tab. A new section is one line of `_SECTIONS`."""

from functools import partial
from pkgutil import resolve_name
from typing import Self

from sendoff.gui import dialogs, tasks
from sendoff.gui.apis.binding import bind
from sendoff.gui.apis.endpoints import EndpointsSection
from sendoff.gui.apis.panel import ICON
from sendoff.gui.apis.section import Section
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.layouts import PADDING, column, row
from sendoff.gui.widgets.tabs import Caption, Sections
from sendoff.model.refs import Ref
from sendoff.model.wording import counted
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.areas.apis import ApiSummary, open_api

_ENDPOINTS = "Endpoints"
_SECTIONS = {
    _ENDPOINTS: "endpoints:EndpointsSection",
    "Lint": "lint:LintSection",
    "Changes": "changes:ChangesSection",
    "Conformance": "conformance:ConformanceSection",
    "Coverage": "coverage:CoverageSection",
    "Generate": "generating.section:GenerateSection",
    "Fuzz": "trials.fuzz:FuzzSection",
    "Access": "trials.access:AccessSection",
    "Tools": "tools:ToolsSection",
}


class ApiPage(Page):
    def __init__(self, backend: Backend, api: ApiSummary) -> None:
        super().__init__()
        self._backend = backend
        self._api = api
        self._made: dict[str, Section] = {}
        self._title, self._facts = ElidedLabel(role="title"), ElidedLabel(tone="muted", role="note")
        self._sections = Sections(
            "Parts of the API", {it: partial(self._make, it) for it in _SECTIONS}, _ENDPOINTS
        )

        self._binding = Button("Bind to a collection…")
        self._settings = Button("Address and auth", kind="quiet")
        self._update = Button("Update…", kind="quiet")

        titles = column(self._title, self._facts, spacing=2)
        buttons = self._binding, self._settings, self._update
        heading = row(titles, *buttons, spacing=8, margins=(PADDING, 12, PADDING, 4))
        self.setLayout(column(heading, self._sections, grows=self._sections))
        self._show_heading()

        self._binding.clicked.connect(lambda: dialogs.attempt(self, bind(self, backend, self._api)))
        self._settings.clicked.connect(lambda: backend.go_to(self._collection))
        self._update.clicked.connect(lambda: backend.go_to(self._collection, "update"))
        backend.refreshed.connect(self._reload)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, await backend.run(open_api, NamesApi.at(destination.ref or Ref(kind="api"))))

    @property
    def destination(self) -> Destination:
        return Destination(ref=self._api.ref)

    @property
    def caption(self) -> Caption:
        return Caption(self._api.name, icon=ICON)

    def send(self) -> None:
        for section in self._made.values():
            if section.isVisible():
                section.send()

    def cancel(self) -> None:
        for section in self._made.values():
            section.cancel()

    def show_section(self, title: str) -> None:
        self._sections.bring_forward(title)

    def show_step(self, name: str) -> None:
        self.show_section(_ENDPOINTS)
        if isinstance(endpoints := self._made[_ENDPOINTS], EndpointsSection):
            endpoints.select(name)

    def _make(self, title: str) -> Section:
        kind: type[Section] = resolve_name(f"{__package__}.{_SECTIONS[title]}")
        return self._made.setdefault(title, kind(self._backend, self._api.ref))

    @property
    def _collection(self) -> Ref:
        return Ref(kind="collection", collection_id=self._api.ref.collection_id)

    def _reload(self) -> None:
        async def read() -> None:
            self._api = await self._backend.run(open_api, NamesApi.at(self._api.ref))
            self._show_heading()
            self.changed.emit()

        tasks.start(self, read(), lambda problem: self._facts.setText(problem.message))

    def _show_heading(self) -> None:
        api = self._api
        facts = (
            api.spec,
            api.version and f"version {api.version}",
            api.openapi and f"OpenAPI {api.openapi}",
            api.endpoints and counted(api.endpoints, "endpoint"),
        )
        self._binding.setVisible(not api.is_provider)
        self._settings.setVisible(api.is_provider)
        self._update.setVisible(api.is_provider)
        self._title.setText(api.name)
        self._facts.setText("  ·  ".join(str(fact) for fact in facts if fact))

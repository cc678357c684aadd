"""The flow's own keys: its name, its data, what its steps inherit, and what it returns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.designer.draft import FlowDraft
from sendoff.gui.designer.fields import explained, line_field, values_field
from sendoff.gui.folder.editor import readable
from sendoff.gui.request.auth import AuthSection
from sendoff.gui.request.credentials import CredentialOffer
from sendoff.gui.request.draft import InheritingDraft
from sendoff.gui.request.headers import HeadersSection
from sendoff.gui.request.sections import VariablesSection
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, column, form, frame
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Sections
from sendoff.model.errors import Problem
from sendoff.model.exact_json import Json
from sendoff.model.flows.annotations import set_output
from sendoff.model.flows.files import Defaults
from sendoff.model.flows.requests import folder_of
from sendoff.model.flows.steps import DataSource
from sendoff.model.wording import duration_to_type
from sendoff.operations.areas.flow_designing import DescribeStep, describe_step
from sendoff.operations.inheritance import Inheritance

_ABOUT_VARIABLES = (
    "Every step can use them. They win over the environment's, and an input or a data row wins over them."
)
_ABOUT_OUTPUT = "What it returns to a flow that runs it, to an agent or to a webhook, such as {{orderId}}."
_ABOUT_DATA = (
    "The file runs once for each row. Run takes only the first row here; the test runner takes them all."
)
_NO_DURATION = Problem(
    code="invalid", message="That timeout is no duration.", hint="Write it as 500ms, 30s or 2m."
)


class FlowSettings(QWidget):
    """It shows the draft as it was when it was built."""

    def __init__(self, backend: Backend, draft: FlowDraft) -> None:
        super().__init__()
        self.problem: Problem | None = None
        """Why what is typed here is not in the draft."""

        self._backend = backend
        self._draft = draft
        self._defaults = defaults = InheritingDraft(folder_of(draft.flow, draft.name), None, Inheritance())
        defaults.setParent(self)
        rows = draft.flow.rows
        self._data = {"dataset": rows.dataset if rows else "", "query": rows.query if rows else ""}

        makers = {
            "General": self._general,
            "Variables": lambda: readable(
                VariablesSection(defaults, "variables", "Of this file", _ABOUT_VARIABLES).shown()
            ),
            "Headers": lambda: readable(HeadersSection(defaults).shown()),
            "Auth": lambda: readable(AuthSection(defaults, backend).shown()),
            "Output": self._output,
        }
        sections = Sections("Parts of the flow", makers, "General")
        self._banner = Banner((PADDING, 8, PADDING, 12))
        credentials = CredentialOffer(defaults, backend)
        self.setLayout(column(sections, self._banner, credentials, grows=sections))

        defaults.edited.connect(self._take_defaults)
        draft.reviewed.connect(credentials.check)
        draft.reviewed.connect(self._describe)
        self._describe()

    def _general(self) -> QWidget:
        flow = self._draft.flow

        def line(caption: str, value: str, take: Callable[[str], object], example: str) -> QWidget:
            return line_field(caption, self._defaults.variables, value, take, example)

        def data(key: str, caption: str, example: str) -> QWidget:
            return line(caption, self._data[key], partial(self._take_data, key), example)

        timeout = duration_to_type(flow.defaults.timeout)
        return _readable_form(
            line("Flow name", flow.name, partial(self._take, "name"), self._draft.name),
            line("Description", flow.description, partial(self._take, "description"), "What it proves"),
            line("Timeout of each request", timeout, self._take_timeout, "30s"),
            explained(data("dataset", "Data", "datasets/orders.csv"), _ABOUT_DATA),
            data("query", "Query, for a database", "SELECT sku FROM products"),
        )

    def _output(self) -> QWidget:
        def take(values: dict[str, Json]) -> None:
            self._draft.change(lambda flow: set_output(flow, values), "output")

        values = values_field("output", self._defaults.variables, self._draft.flow.output, take)
        return _readable_form(explained(values, _ABOUT_OUTPUT))

    def _take(self, key: str, value: object) -> None:
        self._draft.change(lambda flow: flow.replace(**{key: value}), key)

    def _take_data(self, key: str, text: str) -> None:
        self._data[key] = text.strip()
        dataset, query = self._data["dataset"], self._data["query"]
        self._take("data", DataSource(dataset=dataset, query=query) if dataset and query else dataset or None)

    def _take_timeout(self, text: str) -> None:
        try:
            timeout = Defaults.model_validate({"timeout": text.strip() or None}).timeout
        except ValueError:
            self.problem = _NO_DURATION
            self._banner.report(_NO_DURATION)
        else:
            self.problem = None
            self._banner.hide()
            self._take("defaults", self._draft.flow.defaults.replace(timeout=timeout))

    def _take_defaults(self) -> None:
        folder = self._defaults.value
        shared = {"vars": folder.variables, "headers": folder.headers, "auth": folder.auth}
        self._take("defaults", self._draft.flow.defaults.replace(**shared))

    def _describe(self) -> None:
        describe_file(self, self._backend, self._draft, self._defaults.variables)


def _readable_form(*fields: QWidget) -> QWidget:
    """Its scroll bar stays at the edge of the page."""
    return form(readable(frame(column(*fields, spacing=PADDING))))


def describe_file(owner: QWidget, backend: Backend, draft: FlowDraft, variables: Variables) -> None:
    """Teach `variables` those that there are once all the steps have run."""

    async def describe() -> None:
        wanted = DescribeStep(path=draft.path, flow=draft.flow, environment=backend.environment_id)
        variables.learn((await backend.run(describe_step, wanted)).variables)

    if draft.value.flow:
        tasks.start(owner, describe(), lambda _: variables.learn(()))  # they then just have no colour

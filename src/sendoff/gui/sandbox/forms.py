"""The forms of the Sandbox page: starting a sandbox or a mock, arming a fault, and emitting a webhook."""

from typing import TypeVar

from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import Button, Tick, text_field
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import (
    abreast,
    captioned,
    column,
    frame,
    labelled,
    row,
    ticked,
)
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.base import Model
from sendoff.model.faults import KEYS_OF_EVERY_KIND, KEYS_OF_KIND, FaultKind
from sendoff.model.sandbox import Deliveries, Status
from sendoff.operations.areas.apis import list_providers
from sendoff.operations.areas.sandbox_faults import arm_fault, emit_webhook
from sendoff.operations.areas.sandbox_hosting import mock_up, sandbox_up
from sendoff.operations.arguments import Paged, parse_arguments
from sendoff.operations.definition import In, Operation

M = TypeVar("M", bound=Model)

FAULT_TITLES: dict[FaultKind, str] = {
    "error": "Error",
    "rate_limit": "Rate limit",
    "latency": "Latency",
    "hang": "Hang",
    "slow_body": "Slow body",
    "connection_reset": "Connection reset",
    "malformed_body": "Malformed body",
    "wrong_length": "Wrong length",
    "duplicate_webhook": "Duplicated webhook",
    "drop_webhook": "Dropped webhook",
    "delay_webhook": "Delayed webhook",
    "reorder_webhook": "Reordered webhook",
}


class _Form(QWidget):
    """Each field gives one argument of an operation. One that is blank or hidden gives none."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, QLineEdit | Choice | Tick] = {}
        self.frames: dict[str, QWidget] = {}
        self._withheld: set[str] = set()

    def text(self, argument: str, caption: str, example: str, *, is_secret: bool = False) -> QWidget:
        field = text_field(caption, example)
        if is_secret:
            field.setEchoMode(QLineEdit.EchoMode.Password)
        return self.add(argument, field)

    def add(self, argument: str, field: QLineEdit | Choice | Tick) -> QWidget:
        self.fields[argument] = field
        made = ticked(field) if isinstance(field, Tick) else captioned(field)
        self.frames[argument] = made
        return made

    def lay_out(self, *lines: QWidget) -> None:
        self.setLayout(column(*lines, spacing=12))
        self.setFocusProxy(next(iter(self.fields.values())))

    def given(self) -> dict[str, object]:
        values = {name: _value_of(it) for name, it in self.fields.items() if name not in self._withheld}
        if origins := values.get("allowed_origins"):
            values["allowed_origins"] = str(origins).replace(",", " ").split()
        return {name: value for name, value in values.items() if value}

    def offer_only(self, arguments: set[str]) -> None:
        self._withheld = self.fields.keys() - arguments
        for name, holder in self.frames.items():
            holder.setVisible(name in arguments)
        self.window().adjustSize()

    async def submit(
        self, backend: Backend, title: str, verb: str, operation: Operation[In, M], **more: object
    ) -> M:
        async def carry_out(_: Option) -> M:
            return await backend.run(operation, parse_arguments(operation.input, self.given() | more))

        return await until_done(backend.window, title, "", [Option(verb, "primary")], self, carry_out)


def _value_of(field: QLineEdit | Choice | Tick) -> object:
    if isinstance(field, Tick):
        return field.isChecked()
    return field.key if isinstance(field, Choice) else field.text().strip()


async def start_sandbox(backend: Backend) -> Status:
    apis = (await backend.run(list_providers, Paged().unpaged())).items
    form, browse = _Form(), Button("Choose a file…")
    documents = Choice("OpenAPI document", (Alternative(it.ref.path or "", it.name) for it in apis))

    async def choose_file() -> None:
        documents.select(str(await dialogs.choose_file(form, "Choose an OpenAPI document", backend.root)))

    browse.clicked.connect(lambda: dialogs.attempt(form, choose_file()))
    form.fields["spec"] = documents
    form.lay_out(
        labelled("OpenAPI document", frame(row(documents, browse, spacing=8, grows=documents))),
        abreast(form.text("port", "Port", "Any free one"), form.text("name", "Name", "The document's")),
        form.text("webhook_url", "Webhook URL", "http://localhost:3000/webhooks"),
        Fold(
            "Data and access",
            abreast(form.text("seed", "Seed", "0"), form.text("records", "Records in each list", "3")),
            abreast(
                form.text("credential", "Accepted credential", "Any", is_secret=True),
                form.text("webhook_secret", "Webhook secret", "The usual one", is_secret=True),
            ),
            form.text("allowed_origins", "Sites that may call it, beside localhost", "https://app.test"),
        ),
    )
    return await form.submit(backend, "Start a sandbox", "Start", sandbox_up)


async def start_mock(backend: Backend) -> Status:
    form = _Form()
    collections = (Alternative(it.ref.collection_id or "", it.name) for it in backend.collections)
    form.lay_out(
        form.add("collection", Choice("Collection", collections)),
        abreast(form.text("port", "Port", "Any free one"), form.text("name", "Name", "The collection's")),
        form.text("allowed_origins", "Sites that may call it, beside localhost", "https://app.test"),
    )
    return await form.submit(backend, "Serve saved examples", "Serve", mock_up)


async def arm(backend: Backend, status: Status) -> Status:
    form = _Form()
    offered = (it for it in FAULT_TITLES.items() if status.has_webhook_url or "webhook" not in it[0])
    kinds = Choice("Fault", (Alternative(*it) for it in offered))
    events = Choice("Event", [Alternative("", "Every event"), *(Alternative(it, it) for it in status.events)])
    route = abreast(form.text("method", "Method", "Any"), form.text("path", "Path", "Any, or /orders/{id}"))
    error = abreast(
        form.text("status", "Status", "500, or 429"), form.text("retry_after", "Retry-After", "1s")
    )
    form.lay_out(
        form.add("kind", kinds),
        route,
        form.add("event", events),
        error,
        form.text("delay", "Delay", "2s"),
        abreast(form.text("count", "Times", "Until cleared"), form.text("probability", "Probability", "1")),
        form.text("duration", "Lasts from its first strike", "Until cleared, or 5s"),
        form.add("applied", Tick("Carry the request out, and fail only its answer")),
    )
    form.frames |= {"method": route, "path": route, "status": error, "retry_after": error}
    form.setFocusProxy(kinds)

    def follow_kind() -> None:
        keys = next(keys for kind, keys in KEYS_OF_KIND.items() if kind == kinds.key)
        form.offer_only({*KEYS_OF_EVERY_KIND, *keys})

    kinds.chosen.connect(follow_kind)
    follow_kind()
    return await form.submit(backend, "Arm a fault", "Arm", arm_fault, sandbox=status.name)


async def emit(backend: Backend, status: Status) -> Deliveries:
    form = _Form()
    form.lay_out(
        form.add("event", Choice("Event", (Alternative(it, it) for it in status.events))),
        form.text("data", "Fields to lay over its payload", '{"data": {"id": 7}}'),
    )
    return await form.submit(backend, "Emit a webhook", "Emit", emit_webhook, sandbox=status.name)

"""One endpoint in full: what it takes, what it gives, and the ways to try it."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from sendoff.gui.actions import Command
from sendoff.gui.backend import Backend
from sendoff.gui.look import theme
from sendoff.gui.look.tokens import Token, method_tone, status_tone
from sendoff.gui.widgets.controls import Button, Label
from sendoff.gui.widgets.layouts import PADDING, STRETCH, Item, Slot, column, form, frame, row
from sendoff.operations.areas.apis import BodyOutline, EndpointOutline

_LONGEST_PROSE = 1200
_MOST_PARAMETERS = 40


class OutlineView(Slot):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._shown: EndpointOutline | None = None
        self.setMinimumWidth(280)

    def show_endpoint(self, endpoint: EndpointOutline) -> None:
        if endpoint != self._shown:
            self._shown = endpoint
            self.put(form(self._heading(endpoint), *_parts(endpoint), margins=(PADDING, 0, 8, 0)))

    def _heading(self, endpoint: EndpointOutline) -> QWidget:
        backend, (method, _, path) = self._backend, endpoint.endpoint.partition(" ")
        buttons = [Button("Try it", kind="primary", tooltip=Command.SEND.tooltip)]
        buttons[0].clicked.connect(lambda: backend.go_to(endpoint.ref, "new request"))
        if endpoint.saved_requests:
            buttons.append(Button("Saved request", kind="quiet"))
            buttons[1].clicked.connect(lambda: backend.go_to(endpoint.saved_requests[0]))

        title = Label(endpoint.summary or endpoint.operation_id or path, role="strong", wraps=True)
        address = _line(_code(method, method_tone(method), wraps=False), _code(path))
        return frame(column(title, address, row(*buttons, STRETCH, spacing=8), spacing=8))


def _parts(endpoint: EndpointOutline) -> Iterator[QWidget]:
    if endpoint.description and endpoint.description != endpoint.summary:
        yield _prose(endpoint.description)
    if endpoint.security or endpoint.auth != "none":
        needs = f"The document asks for {' or '.join(endpoint.security) or 'none'}."
        yield _part("Auth", _prose(f"{needs} It is sent with {endpoint.auth}."))
    if endpoint.parameters:
        yield _part("Parameters", *_parameters(endpoint))
    if endpoint.body:
        yield _part("Body" if endpoint.body.required else "Body, optional", *_body(endpoint.body))

    responses = []
    for response in endpoint.responses:
        tone = status_tone(int(response.status[0]) * 100) if response.status[:1].isdecimal() else "muted"
        title = _line(_code(response.status, tone, wraps=False), _prose(response.description or ""))
        responses.append(frame(column(title, *_body(response.body), spacing=4)))
    yield _part("Responses", *responses)


def _parameters(endpoint: EndpointOutline) -> Iterator[QWidget]:
    for parameter in endpoint.parameters[:_MOST_PARAMETERS]:
        facts = (parameter.place.capitalize() + ", required" * parameter.required, parameter.description)
        named = _code(f"{parameter.name}: {parameter.type}")
        yield frame(column(named, _prose(". ".join(filter(None, facts))), spacing=2))
    if rest := endpoint.parameters[_MOST_PARAMETERS:]:
        yield _prose(f"Also {', '.join(it.name for it in rest)}")


def _body(body: BodyOutline | None) -> list[QWidget]:
    if body is None:
        return []
    return [
        Label(", ".join(body.media_types), tone="faint", role="note", wraps=True),
        _code(body.type or "any"),
    ]


def _part(title: str, *items: Item) -> QWidget:
    return frame(column(Label(title, tone="muted", role="caption"), *items, spacing=8))


def _line(first: Label, rest: Label) -> QWidget:
    first.setAlignment(Qt.AlignmentFlag.AlignTop)
    return frame(row(first, rest, spacing=8, grows=rest))


def _prose(text: str) -> Label:
    return Label(text.strip()[:_LONGEST_PROSE], tone="muted", wraps=True, selectable=True)


def _code(text: str, tone: Token = "text", *, wraps: bool = True) -> Label:
    label = Label(text, tone=tone, wraps=wraps, selectable=True)
    label.setFont(theme.data_font())
    return label

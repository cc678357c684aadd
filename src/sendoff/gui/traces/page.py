"""The trace of one send or run."""

from typing import Self

from PySide6.QtWidgets import QWidget

from sendoff.gui import dialogs
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.forms import until_done
from sendoff.gui.page import Page
from sendoff.gui.traces.spans import SpanList
from sendoff.gui.widgets.controls import Button, ElidedLabel, Label, text_field
from sendoff.gui.widgets.layouts import PADDING, captioned, column, frame, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.refs import Ref
from sendoff.model.traces import Exported, Trace
from sendoff.model.wording import duration_text
from sendoff.operations.areas.traces import ExportTraces, NamesTrace, export_traces, get_trace
from sendoff.operations.arguments import parse_arguments

_EXTENTS = {"this": "This trace", "newest": "The 20 newest traces"}
_ABOUT_EXPORT = "They go as OTLP over HTTP, masked, and without headers or bodies."


class TracePage(Page):
    def __init__(self, backend: Backend, trace: Trace) -> None:
        super().__init__()
        self._backend, self._trace = backend, trace
        self._banner = Banner((PADDING, 12, PADDING, 8))
        export, spans = Button("Export…"), SpanList(trace)

        cut = f"  ·  only the first {len(trace.spans):,} spans" if trace.is_cut else ""
        facts = f"{duration_text(trace.duration_ms)}  ·  trace {trace.trace_id}{cut}"
        titles = column(
            ElidedLabel(trace.name, role="title"),
            Label(facts, tone="muted", role="note", selectable=True),
            spacing=2,
        )
        heading = row(titles, export, spacing=8, margins=(PADDING, 12, PADDING, 12), grows=titles)
        self.setLayout(column(frame(heading, "strip"), self._banner, spans, grows=spans))
        export.clicked.connect(lambda: dialogs.attempt(self, self._export()))
        spans.opened.connect(lambda history_id: backend.go_to(Ref(kind="history", history_id=history_id)))

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, await backend.run(get_trace, NamesTrace(of=_name_in(destination.ref))))

    @property
    def destination(self) -> Destination:
        return Destination(screen="trace", ref=self._trace.ref)

    @property
    def key(self) -> str:
        return "trace"  # browsing them reuses one tab

    @property
    def caption(self) -> Caption:
        return Caption(f"Trace of {self._trace.name}", icon="chart-bar-horizontal")

    async def _export(self) -> None:
        form = _ExportForm()

        async def send(_: dialogs.Option) -> Exported:
            arguments = form.arguments(_name_in(self._trace.ref), self._backend.environment_id)
            return await self._backend.run(export_traces, arguments)

        options = [dialogs.Option("Export", "primary")]
        exported = await until_done(
            self.window(), "Export to OpenTelemetry", _ABOUT_EXPORT, options, form, send
        )
        if exported.warnings:
            self._banner.warn("\n".join((exported.in_words, *exported.warnings)))
        else:
            self._banner.inform(exported.in_words)


class _ExportForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._endpoint = text_field("Collector", "http://localhost:4318, or {{otlpUrl}}")
        self._header = text_field("Header", "Authorization: Bearer {{otlpKey}}")
        self._extent = Choice("What to send", (Alternative(*pair) for pair in _EXTENTS.items()))
        fields = self._endpoint, self._header, self._extent
        self.setLayout(column(*map(captioned, fields), spacing=12))
        self.setFocusProxy(self._endpoint)

    def arguments(self, this: str, environment: str | None) -> ExportTraces:
        name, _, value = (part.strip() for part in self._header.text().partition(":"))
        given = {
            "endpoint": self._endpoint.text(),
            "headers": {name: value} if name else {},
            "of": this if self._extent.key == "this" else "",
            "environment": environment,
        }
        return parse_arguments(ExportTraces, given)


def _name_in(ref: Ref | None) -> str:
    return (ref and (ref.history_id or ref.run_id)) or "last"

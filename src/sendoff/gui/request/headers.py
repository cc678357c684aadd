"""The Headers section: its own headers, those that it inherits, and a request's cookies."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.look import theme
from sendoff.gui.request.draft import Inheriting, InheritingDraft
from sendoff.gui.request.entries import NAME_SHARE, VALUE_SHARE, Wording
from sendoff.gui.request.sections import Section
from sendoff.gui.widgets.controls import ElidedLabel, plain_tooltip
from sendoff.gui.widgets.layouts import Slot, column, form, frame, labelled, row
from sendoff.gui.widgets.tables import ROW_HEIGHT, table_head
from sendoff.model.calls.base import Call
from sendoff.model.documents import Request
from sendoff.operations.inheritance import InheritedHeader

_MEDIA_TYPES = (
    "application/json",
    "application/xml",
    "application/x-www-form-urlencoded",
    "application/octet-stream",
    "application/merge-patch+json",
    "text/plain",
    "text/html",
    "text/csv",
    "text/event-stream",
)
_USUAL_HEADERS = {
    "Accept": (*_MEDIA_TYPES, "*/*"),
    "Accept-Encoding": ("gzip", "deflate", "br", "zstd", "identity"),
    "Accept-Language": (),
    "Authorization": (),
    "Cache-Control": ("no-cache", "no-store", "max-age=0"),
    "Content-Type": _MEDIA_TYPES,
    "Cookie": (),
    "Host": (),
    "Idempotency-Key": (),
    "If-Match": (),
    "If-Modified-Since": (),
    "If-None-Match": (),
    "Origin": (),
    "Prefer": ("return=minimal", "return=representation", "respond-async"),
    "Range": (),
    "Referer": (),
    "User-Agent": (),
    "X-API-Key": (),
    "X-Request-Id": (),
}


class HeadersSection(Section[Inheriting]):
    def __init__(self, draft: InheritingDraft[Inheriting], title: str = "Headers") -> None:
        super().__init__(draft)
        self._headers = self.table_for("headers", Wording("header", usual=_USUAL_HEADERS), title)
        self._inherited: list[InheritedHeader] = []
        self._inherited_table = Slot()
        self._inherited_field = labelled("Inherited", self._inherited_table)
        fields: list[QWidget] = [self._headers, self._inherited_field]
        if isinstance(draft.value, Request):
            self._cookies = self.table_for("cookies", Wording("cookie"), "Cookies")
            fields.append(self._cookies)
            if isinstance(draft.value, Call) and "cookies" in draft.value.unused:
                self._cookies.hide()
        self.setLayout(column(form(*fields)))

        draft.inheritance_changed.connect(self._show_inherited)
        self._headers.edited.connect(self._show_inherited)

    def show_draft(self) -> None:
        value = self.draft.value
        self._headers.show_values(value.headers)
        self._show_inherited()
        if isinstance(value, Request):
            self._cookies.show_values(value.cookies)

    def _show_inherited(self) -> None:
        own = {header.name.lower() for header in self.draft.value.headers if header.enabled}
        applying = [header for header in self.draft.inherited.headers if header.name.lower() not in own]
        self._inherited_field.setHidden(not applying)
        if applying != self._inherited:
            self._inherited = applying
            head = table_head(("Name", NAME_SHARE), ("Value", VALUE_SHARE), ("From", 1), has_tick=False)
            self._inherited_table.put(frame(column(head, *map(_inherited_row, applying)), "table"))


def _inherited_row(header: InheritedHeader) -> QWidget:
    cells = row(margins=(12, 0, 24, 0))
    for text, share in ((header.name, NAME_SHARE), (header.value, VALUE_SHARE), (header.source, 1)):
        label = ElidedLabel(text, tone="muted")
        label.setFont(theme.data_font())
        label.setToolTip(plain_tooltip(text))
        cells.addWidget(label, share)
    return frame(cells, "table-row", ROW_HEIGHT)

"""The fields for a load test's request, when that is not a saved one."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.entries import BulkEditableTable, Wording, filled
from sendoff.gui.request.url_bar import METHODS
from sendoff.gui.widgets.code.editor import CodeEditor
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.documents import Request
from sendoff.model.entries import Entries
from sendoff.model.errors import UsageError
from sendoff.operations.request_fields import RequestFields

_METHOD_WIDTH, _BODY_HEIGHT = 120, 140


class AddressFields(QWidget):
    def __init__(self) -> None:
        super().__init__()
        variables = Variables(self)
        self._method = Choice("Method", [Alternative(method, method) for method in METHODS])
        self._method.setFixedWidth(_METHOD_WIDTH)
        self._url = text_field("URL", "http://localhost:8080/orders")
        self._headers: Entries = ()
        table = BulkEditableTable(variables, Wording("header"), "Headers")
        self._body = CodeEditor("Body", variables, '{"item": 7}')
        self._body.setFixedHeight(_BODY_HEIGHT)

        url = labelled("URL", self._url)
        address = row(labelled("Method", self._method), url, spacing=12, grows=url)
        content = Fold("Headers and body", table, labelled("Body", self._body))
        self.setLayout(column(address, content, spacing=8))
        self.setFocusProxy(self._url)
        table.edited.connect(self._take_headers)

    @property
    def request(self) -> Request:
        if not (url := self._url.text().strip()):
            hint = "For a saved request, a collection or a flow, choose Load test in its menu."
            raise UsageError("invalid_arguments", "Enter the URL to load.", hint)
        fields = RequestFields.model_construct(
            method=self._method.key, url=url, headers=[*self._headers], body=self._body.toPlainText()
        )
        return fields.as_request()

    def _take_headers(self, headers: Entries) -> None:
        self._headers = tuple(header for header in filled(headers) if header.enabled)

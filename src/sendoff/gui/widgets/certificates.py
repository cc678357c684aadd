"""Tables of the files that TLS uses: authorities to trust, and certificates to present."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, row
from sendoff.gui.widgets.paths import browse_button
from sendoff.gui.widgets.tables import Row, Table, keyed_cell, table_head
from sendoff.model.settings import ClientCertificate

_KEY_WIDTH = 76


class _AuthorityRow(Row[str]):
    def __init__(self, path: str, variables: Variables, root: Path | None) -> None:
        super().__init__(path, "CA file")
        editor = LineEditor("CA file", variables, "certificates/authority.pem", "cell")
        editor.show_text(path)
        self.lay_out(row(editor, browse_button(editor, root)), has_tick=False)
        editor.edited.connect(self.change)


class _CertificateRow(Row[ClientCertificate]):
    def __init__(self, certificate: ClientCertificate, variables: Variables, root: Path | None) -> None:
        super().__init__(certificate, "certificate")
        self._variables = variables
        host = self._editor("host", "Certificate host", "api.example.com")
        cert = self._editor("cert", "Certificate file", "client.pem or client.p12")
        key = self._editor("key", "Key file", "If it is not in the certificate")
        passphrase = self._editor("passphrase", "Passphrase", "{{passphrase}}")
        self._details: list[QWidget] = [
            keyed_cell("Certificate", _KEY_WIDTH, cert, browse_button(cert, root)),
            keyed_cell("Key", _KEY_WIDTH, key, browse_button(key, root)),
            keyed_cell("Passphrase", _KEY_WIDTH, passphrase),
        ]
        self.lay_out(column(keyed_cell("Host", _KEY_WIDTH, host), *self._details), has_tick=False)

    def set_faint(self, is_faint: bool) -> None:
        super().set_faint(is_faint)
        for detail in self._details:
            detail.setHidden(is_faint)

    def _editor(self, key: str, name: str, example: str) -> LineEditor:
        editor = LineEditor(name, self._variables, example, "cell")
        editor.show_text(getattr(self.value, key))
        editor.edited.connect(lambda text: self.change(self.value.replace(**{key: text})))
        return editor


def authority_table(variables: Variables, root: Path | None) -> Table[str]:
    head = table_head(("Trusted beside the system's authorities", 1), has_tick=False)
    return Table(head, lambda path: _AuthorityRow(path, variables, root), "")


def certificate_table(variables: Variables, root: Path | None) -> Table[ClientCertificate]:
    return Table(
        table_head(("Presented to the host that each names", 1), has_tick=False),
        lambda certificate: _CertificateRow(certificate, variables, root),
        ClientCertificate(host="", cert=""),
    )

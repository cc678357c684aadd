"""The certificates that hosts have shown, and a field to check one now."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Dialog, Option
from sendoff.gui.engine_thread import Job
from sendoff.gui.home.cards import Card, Entry, section
from sendoff.gui.look.tokens import Token
from sendoff.gui.tasks import Task
from sendoff.gui.widgets.controls import Button, text_field
from sendoff.gui.widgets.layouts import column, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.certificates import CertificateCheck, CertificateState, HostCertificate
from sendoff.model.errors import Problem
from sendoff.model.results import Verdict
from sendoff.model.wording import moment
from sendoff.operations.areas.certificates import (
    CheckCertificate,
    ForgetCertificates,
    check_certificate,
    forget_certificates,
)

_MARKS: dict[CertificateState, tuple[str, Token]] = {
    "expired": ("x-circle", "bad"),
    "untrusted": ("shield-warning", "bad"),
    "expiring": ("warning", "warning"),
    "unverified": ("shield", "muted"),
    "valid": ("shield-check", "good"),
}
_CLOSE, _FORGET, _CHECK = Option("Close"), Option("Forget"), Option("Check now", "primary")
_DETAILS_SIZE = 520, 320


class CertificatesSection(QWidget):
    answered = Signal()
    """A check has ended, and what it found is on show."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._known: list[HostCertificate] = []
        self._job: Job[CertificateCheck] | None = None

        self.field = text_field("Host to check", "api.example.com, host:8443 or {{baseUrl}}")
        self._button = Button("Check")
        self._answer = Banner((0, 0, 0, 0))
        self._card = Card("Known certificates", most_rows=6)
        content = row(self.field, self._button, spacing=8), self._answer, self._card
        self.setLayout(column(section("Certificates", *content)))

        self.field.returnPressed.connect(self._check_typed)
        self._button.clicked.connect(lambda: self.cancel() if self._job else self._check_typed())
        self._card.opened.connect(lambda number: self.open_details(self._known[number].host))

    def show_certificates(self, known: list[HostCertificate]) -> None:
        self._known = known
        self._card.when_empty("shield", "Each HTTPS host that you call or check is listed here.")
        self._card.show_entries(list(map(_entry, known)))

    def open_details(self, host: str) -> None:
        """Where a single click activates a row, it is asked for twice."""
        certificate = next((known for known in self._known if known.host == host), None)
        if certificate and not QApplication.activeModalWidget():
            self._attempt(self._show_details(certificate))

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _check_typed(self) -> None:
        if host := self.field.text().strip():
            self._attempt(self._check(host))
        else:
            self.field.setFocus()

    async def _check(self, host: str) -> None:
        if self._job:
            return
        wanted = CheckCertificate(host=host, environment=self._backend.environment_id)
        self._show_checking(job := self._backend.run(check_certificate, wanted))
        self._answer.inform(f"Checking {host}…")
        try:
            check = await job
        except tasks.CancelledError:
            self._answer.hide()
        else:
            self._show_answer(check)
        self._show_checking(None)
        self._backend.announce_sends()

    def _show_checking(self, job: Job[CertificateCheck] | None) -> None:
        self._job = job
        self._button.setText("Cancel" if job else "Check")

    def _show_answer(self, check: CertificateCheck) -> None:
        certificate = check.certificate
        text = f"{check.reason} {check.hint or ''}".strip()
        if check.verdict is Verdict.CLEAN and certificate:
            self._answer.inform(f"{certificate.host} is trusted. {text}")
        else:
            self._answer.warn(f"{certificate.host}: {text}" if certificate else text)
        self.answered.emit()

    async def _show_details(self, certificate: HostCertificate) -> None:
        facts = [Fact(*fact) for fact in certificate.facts()] + [Fact("Seen", moment(certificate.seen_at))]
        sheet = Sheet("Certificate")
        sheet.setProperty("role", "card")
        sheet.setMinimumSize(*_DETAILS_SIZE)
        sheet.show_groups([Group("", facts, name_width=104)])

        choice = await Dialog(self, certificate.host, "", [_CLOSE, _FORGET, _CHECK], [sheet]).choice()
        if choice == _CHECK:
            await self._check(certificate.host)
        elif choice == _FORGET:
            await self._backend.run(forget_certificates, ForgetCertificates(hosts=[certificate.host]))
            self._answer.hide()
            self._backend.announce_sends()

    def _attempt(self, task: Task) -> None:
        tasks.start(self, task, self._report)

    def _report(self, problem: Problem) -> None:
        self._show_checking(None)
        self._answer.report(problem)
        self.answered.emit()


def _entry(certificate: HostCertificate) -> Entry:
    icon, tone = _MARKS[certificate.state]
    doubt = f"{certificate.state}, " if certificate.state in ("untrusted", "unverified") else ""
    return Entry(
        certificate.host,
        f"Issued by {certificate.issuer}",
        note=doubt + certificate.remaining,
        footnote=moment(certificate.seen_at),
        icon=icon,
        tone=tone,
        note_tone="muted" if tone == "good" else tone,
    )

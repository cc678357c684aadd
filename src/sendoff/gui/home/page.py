"""Home: what needs attention, the last days' activity, and certificates."""

from typing import Self

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination, screen_for
from sendoff.gui.home.activity import ActivitySection
from sendoff.gui.home.cards import Card, Entry, section
from sendoff.gui.home.certificates import CertificatesSection
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import ElidedLabel, Label
from sendoff.gui.widgets.layouts import PADDING, column, form, row, top_aligned_row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.attention import Finding
from sendoff.model.figures import Failure, SlowRequest
from sendoff.model.wording import counted, duration_text, moment
from sendoff.operations.areas.certificates import ListCertificates, list_certificates
from sendoff.operations.areas.figures import (
    RecentFailures,
    WorkspaceActivity,
    recent_failures,
    workspace_activity,
)
from sendoff.operations.areas.problems import list_problems
from sendoff.operations.areas.variables import InEnvironment

_DELAY_MS = 200
_LAYOUT_MS = 50
_MOST_FINDINGS = 100
_MOST_CERTIFICATES = 500
_MOST_FAILURES = 50


class HomePage(Page):
    """It is read again after any change, while it is on screen."""

    def __init__(self, backend: Backend, subtitle: str = "", *tools: QWidget) -> None:
        super().__init__()
        self._backend = backend
        self._findings: list[Finding] = []
        self._slow: list[SlowRequest] = []
        self._failures: list[Failure] = []
        self._is_new = True
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)

        self._banner = Banner((0, 0, 0, 0))
        self._count = Label(tone="muted", role="note")
        self._attention = Card("What needs attention", most_rows=5)
        self._activity = ActivitySection()
        self._slowest = Card("Slowest requests", most_rows=5)
        self._failed = Card("Recent failures", most_rows=5)
        self._certificates = CertificatesSection(backend)
        self._lay_out(subtitle or f"How things stand in {backend.name}", tools)
        self._connect()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend)

    @property
    def destination(self) -> Destination:
        return Destination(screen="home")

    @property
    def caption(self) -> Caption:
        return Caption("Home", icon="house")

    def focus_address(self) -> None:
        self._certificates.field.setFocus()
        self._reveal_certificates()

    def cancel(self) -> None:
        self._certificates.cancel()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _lay_out(self, subtitle: str, tools: tuple[QWidget, ...]) -> None:
        names = column(
            Label("Home", role="title"), ElidedLabel(subtitle, tone="muted", role="note"), spacing=2
        )
        lists = top_aligned_row(
            (section("Slowest on average", self._slowest), 1), (section("Recent failures", self._failed), 1)
        )
        lists.setSpacing(PADDING)
        self._scroller = form(
            row(names, *tools, spacing=8, grows=names),
            self._banner,
            section("Needs attention", self._attention, tools=[self._count]),
            self._activity,
            lists,
            self._certificates,
            margins=(PADDING, 12, PADDING, PADDING),
        )
        self.setLayout(column(self._scroller))

    def _connect(self) -> None:
        backend = self._backend
        self._attention.opened.connect(self._open_finding)
        self._slowest.opened.connect(lambda number: backend.go_to(self._slow[number].ref))
        self._failed.opened.connect(lambda number: backend.go_to(self._failures[number].ref))
        self._activity.period_changed.connect(self._reload)
        self._certificates.answered.connect(self._reveal_certificates)
        self._timer.timeout.connect(self._reload)
        backend.variables_changed.connect(self._reload_soon)  # as it is after any refresh or send

    def _reload_soon(self) -> None:
        if not self._timer.isActive():  # a run's steady changes must not keep putting it off
            self._timer.start()

    def _reload(self) -> None:
        if self.isVisible():
            tasks.start(self, self._read(), self._banner.report)

    async def _read(self) -> None:
        backend = self._backend
        problems = await backend.run(list_problems, InEnvironment(environment=backend.environment_id))
        self._show_findings(problems.findings)

        activity = await backend.run(workspace_activity, WorkspaceActivity(days=self._activity.day_count))
        self._activity.show_activity(activity)
        self._slow = activity.slowest
        self._slowest.when_empty("timer", "No saved request has had a response in these days.")
        self._slowest.show_entries(list(map(_slow_entry, self._slow)))

        self._failures = (await backend.run(recent_failures, RecentFailures(limit=_MOST_FAILURES))).items
        self._failed.when_empty("check-circle", "History has no failed request.")
        self._failed.show_entries(list(map(_failure_entry, self._failures)))

        certificates = await backend.run(list_certificates, ListCertificates(limit=_MOST_CERTIFICATES))
        self._certificates.show_certificates(certificates.items)
        self._banner.hide()
        if self._is_new and self._certificates.field.hasFocus():  # what was just filled in has pushed it down
            self._reveal_certificates()
        self._is_new = False

    def _show_findings(self, findings: list[Finding]) -> None:
        self._findings = findings[:_MOST_FINDINGS]
        shown = f"The first {_MOST_FINDINGS} of " if len(findings) > _MOST_FINDINGS else ""
        self._count.setText(shown + counted(len(findings), "problem") if findings else "")
        self._attention.when_empty("check-circle", "Nothing needs attention.", "good")
        self._attention.show_entries(list(map(_finding_entry, self._findings)))

    def _open_finding(self, number: int) -> None:
        finding = self._findings[number]
        if finding.kind == "certificate":
            self._certificates.open_details(finding.place)
        else:
            self._backend.go_to(finding.ref, screen_for(finding))

    def _reveal_certificates(self) -> None:
        QTimer.singleShot(_LAYOUT_MS, self, lambda: self._scroller.ensureWidgetVisible(self._certificates))


def _finding_entry(finding: Finding) -> Entry:
    is_error = finding.level == "error"
    return Entry(
        finding.place,
        finding.hint,
        place=finding.message,
        note=moment(finding.time) if finding.time else "",
        icon="x-circle" if is_error else "warning",
        tone="bad" if is_error else "warning",
    )


def _slow_entry(request: SlowRequest) -> Entry:
    return Entry(
        request.name,
        request.place,
        note=duration_text(request.mean_ms),
        footnote=f"{counted(request.responses, 'response')}, up to {duration_text(request.slowest_ms)}",
        method=request.method,
        note_tone="text",
    )


def _failure_entry(failure: Failure) -> Entry:
    return Entry(
        failure.name or failure.url,
        failure.reason,
        note=str(failure.status or "no response"),
        footnote=moment(failure.time),
        method=failure.method,
        note_tone="bad",
    )

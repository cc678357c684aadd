"""The Qt application, from its first window to its exit."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from sendoff.gui import dialogs
from sendoff.gui.look import theme
from sendoff.gui.window import Window
from sendoff.model import links
from sendoff.model.errors import Problem, unexpected
from sendoff.model.refs import Ref
from sendoff.operations.start import chosen_theme

_SIGNAL_CHECK_MS = 200


class Application(QApplication):
    link_opened = Signal(str)

    def event(self, event: QEvent) -> bool:
        """macOS passes a link as an event, where other systems start a process with it."""
        if isinstance(event, QFileOpenEvent) and links.is_link(address := _address_in(event)):
            self.link_opened.emit(address)
            return True
        return super().event(event)


def run_application(root: Path | None, ref: Ref | None, link: str = "") -> None:
    application = Application(["sendoff"])
    application.setApplicationName("Sendoff")
    application.setDesktopFileName("sendoff")
    theme.install(application, chosen_theme())

    window = Window(root, ref)
    application.link_opened.connect(window.follow_link)
    window.show()
    if link:
        window.follow_link(link)
    sys.excepthook = lambda _kind, error, _traceback: _report_fault(window, error)
    try:
        with _quitting_on_interrupt(application):
            application.exec()
    finally:
        window.shut_down()


def _address_in(event: QFileOpenEvent) -> str:
    return event.url().toEncoded().toStdString()


def _report_fault(window: Window, error: BaseException) -> None:
    """Qt carries on after an error in a slot. One that repeats must not pile dialogs up."""

    def report(problem: Problem) -> None:
        if QApplication.activeModalWidget() is None:
            dialogs.report(window, problem)

    if isinstance(error, Exception):
        QTimer.singleShot(0, window, partial(report, unexpected(error).problem))


@contextmanager
def _quitting_on_interrupt(application: QApplication) -> Iterator[None]:
    # Python handles a signal only while it runs Python code, which an idle Qt never does.
    heartbeat = QTimer(interval=_SIGNAL_CHECK_MS)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()

    previous = signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, application.exit))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        heartbeat.stop()

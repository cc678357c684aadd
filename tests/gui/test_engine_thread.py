import gc
import threading

import pytest
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from sendoff.gui.engine_thread import EngineThread
from sendoff.model.errors import SendoffError


def test_an_error_that_comes_as_the_window_closes_is_not_printed(
    qapp: QApplication, caplog: pytest.LogCaptureFixture
):
    owner, has_begun = QObject(), threading.Event()
    engine = EngineThread(owner)

    async def fail() -> None:
        has_begun.set()
        raise SendoffError("not_found", "It is gone.", "")

    engine.submit(fail)
    has_begun.wait()
    engine.stop(None)
    qapp.processEvents()
    gc.collect()

    assert caplog.messages == []

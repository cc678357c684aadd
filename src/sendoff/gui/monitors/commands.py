"""What a person can do to a monitor, from its row or from its page."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.monitors.form import fill_in
from sendoff.gui.monitors.wording import is_on
from sendoff.model.refs import Ref
from sendoff.operations.areas.monitor_running import RunMonitor, TryAlert, run_monitor, try_monitor_alert
from sendoff.operations.areas.monitors import (
    DeleteMonitor,
    MonitorSummary,
    NamesMonitor,
    SwitchMonitor,
    delete_monitor,
    open_monitor,
    switch_monitor,
)


async def create(parent: QWidget, backend: Backend, subject: Ref | None = None) -> None:
    """`subject` is the collection, folder or test file to start with."""
    saved = await fill_in(parent, backend, None, subject)
    await backend.refresh()
    backend.go_to(saved.ref)


async def edit(parent: QWidget, backend: Backend, monitor: MonitorSummary) -> None:
    opened = await backend.run(open_monitor, NamesMonitor(monitor=monitor.path))
    await fill_in(parent, backend, opened)
    await backend.refresh()


async def run_now(backend: Backend, monitor: MonitorSummary) -> None:
    await backend.run(run_monitor, RunMonitor(monitor=monitor.path))
    backend.announce_sends()


async def try_alert(backend: Backend, monitor: MonitorSummary) -> None:
    await backend.run(try_monitor_alert, TryAlert(monitor=monitor.path))
    backend.remark("The webhook took the test alert.")


async def switch(backend: Backend, monitor: MonitorSummary) -> None:
    await backend.run(switch_monitor, SwitchMonitor(monitor=monitor.path, is_on=not is_on(monitor)))
    await backend.refresh()


async def delete(backend: Backend, monitor: MonitorSummary) -> None:
    await backend.run(delete_monitor, DeleteMonitor(monitor=monitor.path))
    backend.removed.emit([monitor.ref])
    await backend.refresh()

"""The panels that the app starts without. Each is imported when its area is first shown."""

from collections.abc import Callable

from sendoff.gui.backend import Backend
from sendoff.gui.widgets.panel import Panel


def search_panel(backend: Backend, show_section: Callable[[str], None]) -> Panel:
    from sendoff.gui.search.panel import SearchPanel

    return SearchPanel(backend, show_section)


def runs_panel(backend: Backend) -> Panel:
    from sendoff.gui.runner.panel import RunsPanel

    return RunsPanel(backend)


def apis_panel(backend: Backend) -> Panel:
    from sendoff.gui.apis.panel import ApisPanel

    return ApisPanel(backend)


def mcp_panel(backend: Backend) -> Panel:
    from sendoff.gui.mcp.panel import McpPanel

    return McpPanel(backend)


def traffic_panel(backend: Backend) -> Panel:
    from sendoff.gui.traffic.panel import TrafficPanel

    return TrafficPanel(backend)


def monitors_panel(backend: Backend) -> Panel:
    from sendoff.gui.monitors.panel import MonitorsPanel

    return MonitorsPanel(backend)

"""How a monitor's state is shown."""

from typing import NamedTuple

from sendoff.gui.look.tokens import Token
from sendoff.operations.areas.monitors import MonitorSummary


class Standing(NamedTuple):
    word: str
    icon: str
    tone: Token


STANDINGS = {
    "passing": Standing("Passing", "check-circle", "good"),
    "failing": Standing("Failing", "x-circle", "bad"),
    "broken": Standing("Broken", "warning-circle", "bad"),
    "unchecked": Standing("Unchecked", "minus-circle", "warning"),
    "overdue": Standing("Overdue", "timer", "warning"),
    "paused": Standing("Paused", "pause-circle", "muted"),
    "waiting": Standing("Not run yet", "circle-dashed", "muted"),
    "passed": Standing("Passed", "check-circle", "good"),
    "failed": Standing("Failed", "x-circle", "bad"),
}


def is_on(monitor: MonitorSummary) -> bool:
    return monitor.runs_in_app and monitor.state != "paused"


def switch_title(monitor: MonitorSummary) -> str:
    return "Pause" if is_on(monitor) else "Resume" if monitor.state == "paused" else "Turn on"

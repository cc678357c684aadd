"""Findings, baselines and what those expect, as rows of a grid."""

from sendoff.gui.apis.section import endpoint_cells
from sendoff.gui.environments.grid import Cell, GridRow
from sendoff.model.drift import DriftEvent, Expectation, Standing
from sendoff.model.wording import moment
from sendoff.operations.areas.drift import Warmup

EVENT_COLUMNS = {"Risk": 104, "Method": 76, "Path": 200, "Finding": 0, "Seen": 64, "Last": 144}
BASELINE_COLUMNS = {"State": 112, "Method": 76, "Path": 0, "Status": 68, "Samples": 200, "Kept in": 220}
EXPECTATION_COLUMNS = {"Path": 0, "Type": 160, "Presence": 100, "Values": 0}

_RISKS = {
    "high": Cell("High", "bad", "x-circle"),
    "medium": Cell("Medium", "warning", "warning"),
    "low": Cell("Low", "muted", "info"),
}
_STATES = {"frozen": Cell("Frozen", "good", "snowflake"), "warming": Cell("Warming", "warning", "hourglass")}


def event_row(event: DriftEvent) -> GridRow:
    risk = _RISKS[event.risk]._replace(tone="muted") if event.because else _RISKS[event.risk]
    finding = Cell(event.message, icon="lightning" if event.category == "incident" else "")
    seen = Cell(f"{event.count:,}", "muted"), Cell(moment(event.last_seen), "muted")
    return GridRow(event.fingerprint, (risk, *endpoint_cells(event.endpoint), finding, *seen))


def key_of(standing: Standing) -> str:
    return f"{standing.upstream} {standing.name}"


def baseline_row(standing: Standing, warmup: Warmup) -> GridRow:
    cells = (
        _STATES[standing.state],
        *endpoint_cells(standing.endpoint),
        Cell(standing.status_class, is_data=True),
        Cell(warmup.progress_of(standing)),
        Cell(standing.file or "This machine only", "muted"),
    )
    return GridRow(key_of(standing), cells)


def expectation_row(place: str, expected: Expectation) -> GridRow:
    cells = (
        Cell(place, is_data=True),
        Cell(expected.in_words),
        Cell(expected.presence.capitalize(), "muted"),
        Cell(", ".join(expected.values), is_data=True),
    )
    return GridRow(place, cells)


def under_headings(rows: list[tuple[str, GridRow]]) -> list[GridRow]:
    """Each comes with its upstream. The upstreams keep the order in which they first appear."""
    groups: dict[str, list[GridRow]] = {}
    for upstream, row in rows:
        groups.setdefault(upstream, [GridRow(upstream, [Cell(upstream)])]).append(row)
    return [row for group in groups.values() for row in group]

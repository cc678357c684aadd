"""How a grid shows how much something matters."""

from sendoff.gui.environments.grid import Cell

_CELLS = {
    "error": Cell("Error", "bad", "x-circle"),
    "warning": Cell("Warning", "warning", "warning"),
    "info": Cell("Info", "muted", "info"),
}


def severity_cell(severity: str) -> Cell:
    return _CELLS[severity]

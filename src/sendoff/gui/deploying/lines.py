"""One place where a flow is deployed, as a line."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.widgets.controls import Glyph, Label
from sendoff.gui.widgets.layouts import column, frame, row
from sendoff.model.errors import Problem


def deployment_line(
    icon: str, title: str, detail: str, problem: Problem | None, button: QWidget | None
) -> QWidget:
    """With no `detail`, it is not deployed there."""
    glyph = Glyph("warning-circle", "bad") if problem else Glyph(icon, "good" if detail else "faint")
    text = f"{problem.message} {problem.hint}".strip() if problem else detail or "Not set up"
    texts = column(
        Label(title, role="strong", wraps=True),
        Label(text, tone="bad" if problem else "muted", wraps=True, selectable=True),
        spacing=2,
    )
    return frame(row(glyph, texts, *filter(None, [button]), spacing=12, margins=12, grows=texts), "card")

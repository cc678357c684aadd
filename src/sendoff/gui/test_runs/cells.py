"""How the ending of a step or a file looks in a grid."""

from sendoff.gui.environments.grid import Cell
from sendoff.gui.look.tokens import OUTCOME_MARKS, Token
from sendoff.model.results import BAD_OUTCOMES, Outcome

_STOPPED: tuple[str, Token] = ("stop-circle", "warning")


def marked(status: str, text: str = "") -> Cell:
    """`status` is an outcome, or `cancelled`. Without a `text`, it is spelt out."""
    icon, tone = _STOPPED if status == "cancelled" else OUTCOME_MARKS[Outcome(status)]
    return Cell(text or status.capitalize(), "muted" if tone == "faint" else tone, icon)


def note(status: str, text: str) -> Cell:
    return Cell(text.partition("\n")[0], "bad" if status in BAD_OUTCOMES else "muted")


def heads(*titles: str) -> list[Cell]:
    return [Cell(title) for title in titles]

"""What is shown below the list, of the finding or the baseline that is selected."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.drift.rows import EXPECTATION_COLUMNS, expectation_row
from sendoff.gui.environments.grid import Grid
from sendoff.gui.widgets.controls import Button, ElidedLabel
from sendoff.gui.widgets.figure import Figure
from sendoff.gui.widgets.layouts import column, row, top_aligned_row
from sendoff.model.drift import DriftEvent, Expectation, Standing
from sendoff.model.wording import counted, moment, shortened

_LONGEST_SIDE = 160
_EXPECTATIONS_HEIGHT = 164
_SIDES = {
    "drift": ("Before", "After"),
    "incident": ("Expected", "What came"),
    "divergence": ("Expected", "What came"),
}


class FindingDetail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.exchange, self.reproduce = Button("Show the exchange", kind="quiet"), Button("Reproduce")
        self.dismiss = Button("Dismiss", kind="quiet", tooltip="Until it is seen again")
        self.accept, self.take_back = Button("Accept…"), Button("Take back")
        self._message, self._facts = ElidedLabel(role="strong"), ElidedLabel(tone="muted", role="note")
        self._before, self._after = Figure("body"), Figure("body")

        buttons = self.exchange, self.dismiss, self.reproduce, self.accept, self.take_back
        sides = top_aligned_row((self._before, 1), (self._after, 1))
        sides.setSpacing(8)
        heading = row(self._message, *buttons, spacing=8, grows=self._message)
        self.setLayout(column(heading, sides, self._facts, spacing=8))

    def show_event(self, event: DriftEvent, *, is_replayed: bool) -> None:
        self._message.setText(event.message)
        before, after = _SIDES[event.category]
        self._before.say(before, shortened(event.before, _LONGEST_SIDE))
        self._after.say(
            after, shortened(event.after, _LONGEST_SIDE), "bad" if event.risk == "high" else "text"
        )
        seen = f"seen {counted(event.count, 'time')} since {moment(event.first_seen)}"
        facts = event.because, event.fingerprint, event.category, seen, event.example.url
        self._facts.setText("  ·  ".join(filter(None, facts)))

        is_open = not event.because
        self.exchange.setVisible(event.example.ref is not None)
        self.reproduce.setVisible(event.category == "incident" and not is_replayed)
        self.dismiss.setVisible(is_open and not is_replayed)
        self.accept.setVisible(is_open)
        self.take_back.setVisible(not is_open and not is_replayed)


class BaselineDetail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.reset, self.freeze = Button("Reset", kind="quiet"), Button("Freeze")
        self._name = ElidedLabel(role="strong")
        self._expectations = Grid("What it expects")
        self._expectations.setFixedHeight(_EXPECTATIONS_HEIGHT)
        heading = row(self._name, self.reset, self.freeze, spacing=8, grows=self._name)
        self.setLayout(column(heading, self._expectations, spacing=8))

    def show_standing(self, standing: Standing) -> None:
        self._name.setText(standing.name)
        self.freeze.setText("Freeze" if standing.state == "warming" else "Write to the workspace")
        self.freeze.setVisible(standing.file is None)

    def show_expectations(self, body: dict[str, Expectation]) -> None:
        rows = [expectation_row(place, expected) for place, expected in body.items()]
        self._expectations.show_table(EXPECTATION_COLUMNS, rows)

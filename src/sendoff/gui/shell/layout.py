"""Where the parts of the workbench are, and how large."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from sendoff.gui.panes import Arrangement
from sendoff.gui.shell.drawer import Drawer
from sendoff.gui.shell.rail import Rail
from sendoff.gui.shell.state import LayoutState
from sendoff.gui.widgets.layouts import row, side_by_side

_REST = 10_000


class Layout(QWidget):
    changed = Signal()

    def __init__(
        self, arrangement: Arrangement, rail: Rail, documents: QWidget, drawer: Drawer, info: QWidget
    ) -> None:
        super().__init__()
        self._arrangement = arrangement
        self._rail = rail
        self._drawer = drawer
        self._info = info
        self._sizes = LayoutState()

        self._upright = side_by_side(documents, drawer, (_REST, self._sizes.drawer_height))
        self._upright.setOrientation(Qt.Orientation.Vertical)
        self._upright.setStretchFactor(0, 1)
        self._across = side_by_side(rail.panels, self._upright, (self._sizes.sidebar_width, _REST))
        self._across.setStretchFactor(1, 1)
        self.setLayout(row(rail, self._across, info, grows=self._across))

        self._across.splitterMoved.connect(lambda width: self._note(sidebar_width=width))
        self._upright.splitterMoved.connect(lambda: self._note(drawer_height=drawer.height()))
        for signal in (rail.changed, drawer.changed, arrangement.changed):
            signal.connect(self.changed)

    @property
    def state(self) -> LayoutState:
        return self._sizes.replace(
            area=self._rail.area.command.name,
            is_sidebar_shown=not self._rail.panels.isHidden(),
            drawer=self._drawer.shown,
            is_info_shown=not self._info.isHidden(),
            is_stacked=self._arrangement.is_stacked,
            first_share=self._arrangement.first_share,
        )

    def restore(self, state: LayoutState) -> None:
        self._sizes = state
        area = next((area for area in self._rail.areas if area.command.name == state.area), self._rail.area)
        self._rail.show_area(area, is_shown=state.is_sidebar_shown)
        self._drawer.show_part(state.drawer)
        self._info.setVisible(state.is_info_shown)
        self._arrangement.choose(is_stacked=state.is_stacked, first_share=state.first_share)

        # The part that stretches takes whatever is left, so its own figure hardly matters.
        self._across.setSizes([state.sidebar_width, self._across.width() - state.sidebar_width])
        self._upright.setSizes([self._upright.height() - state.drawer_height, state.drawer_height])

    def toggle_info(self) -> None:
        self._info.setVisible(self._info.isHidden())
        self.changed.emit()

    def toggle_stacking(self) -> None:
        self._arrangement.choose(is_stacked=not self._arrangement.is_stacked, first_share=0.5)

    def _note(self, **sizes: int) -> None:
        self._sizes = self._sizes.replace(**sizes)
        self.changed.emit()

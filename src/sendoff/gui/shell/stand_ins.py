"""Pages that hold another's place."""

from dataclasses import replace

from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.shell.state import TabState
from sendoff.gui.widgets.layouts import column
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import Problem, SendoffError

_EDITS_WAIT = "Your unsaved edits are kept in this tab, and come back once the file can be read."


class DormantPage(Page):
    """A restored tab that has not been looked at. Building every page would slow the start."""

    def __init__(self, tab: TabState) -> None:
        super().__init__()
        self.tab = tab

    @property
    def destination(self) -> Destination:
        return self.tab.destination

    @property
    def caption(self) -> Caption:
        return Caption(self.tab.title, method=self.tab.method, icon=self.tab.icon)

    def become(self, **changes: object) -> None:
        self.tab = self.tab.replace(**changes)
        self.changed.emit()


class ProblemPage(Page):
    """An item that cannot be read. It keeps any draft of it until it can."""

    def __init__(self, tab: TabState, problem: Problem) -> None:
        super().__init__()
        self.tab = tab
        self.problem = problem
        placeholder = Placeholder()
        placeholder.report(replace(problem, hint=f"{problem.hint} {_EDITS_WAIT}") if tab.draft else problem)
        self.setLayout(column(placeholder))

    @property
    def destination(self) -> Destination:
        return self.tab.destination

    @property
    def caption(self) -> Caption:
        nameless = "Not found" if self.problem.code == "not_found" else "Cannot be read"
        return Caption(self.tab.title or nameless, icon="warning", is_unsaved=bool(self.tab.draft))

    def unsaved_draft(self) -> str:
        return self.tab.draft

    async def save(self) -> None:
        if self.tab.draft:
            raise SendoffError(self.problem.code, f"Nothing was saved. {self.problem.message}", _EDITS_WAIT)


def state_of(page: Page) -> TabState:
    caption = page.caption
    return TabState(
        destination=page.destination,
        title=caption.title,
        method=caption.method,
        icon=caption.icon,
        draft=page.unsaved_draft(),
    )

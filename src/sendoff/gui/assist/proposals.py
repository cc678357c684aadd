"""The last day's proposals, where one can still be applied or undone after its tab was closed."""

from typing import Self

from PySide6.QtGui import QShowEvent

from sendoff.gui import tasks
from sendoff.gui.assist.offers import ICON
from sendoff.gui.assist.proposal import ProposalView
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.widgets.controls import Label
from sendoff.gui.widgets.layouts import PADDING, Slot, column, form, frame, row
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.errors import Problem
from sendoff.model.proposals import Proposal
from sendoff.model.wording import local_time
from sendoff.operations.areas.assist_proposals import ListProposals, ai_proposals

_NONE = "What Assist suggests, to you or to an agent, is kept here for a day."


class ProposalsPage(Page):
    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._shown: Proposal | None = None
        self._choice = Choice("Proposal")
        self._content = Slot()
        title = row(
            Label("Proposals", role="title"),
            self._choice,
            spacing=PADDING,
            margins=(PADDING, 12, PADDING, 12),
            grows=self._choice,
        )
        self.setLayout(column(frame(title, "strip"), self._content, grows=self._content))
        self._choice.chosen.connect(self._reload)

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend)

    @property
    def destination(self) -> Destination:
        return Destination(screen="proposals")

    @property
    def caption(self) -> Caption:
        return Caption("Proposals", icon=ICON)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        tasks.start(self, self._read(), self._report)

    async def _read(self) -> None:
        found = {it.id: it for it in (await self._backend.run(ai_proposals, ListProposals().unpaged())).items}
        wanted = self._choice.key if self._choice.count() else ""
        proposal = found.get(wanted) or next(iter(found.values()), None)
        self._choice.offer(map(_alternative, found.values()))
        self._choice.setVisible(bool(found))
        if proposal is None:
            self._content.put(Placeholder(ICON, "There are no proposals", _NONE))
        else:
            self._choice.select(proposal.id)
        if proposal and proposal != self._shown:
            self._content.put(form(ProposalView(self._backend, proposal)))
        self._shown = proposal

    def _report(self, problem: Problem) -> None:
        self._shown = None
        self._content.put(placeholder := Placeholder())
        placeholder.report(problem)


def _alternative(proposal: Proposal) -> Alternative:
    made = local_time(proposal.created_at)
    return Alternative(
        proposal.id, f"{made:%H:%M}  {proposal.title}", note="applied" * bool(proposal.applied)
    )

"""Keeping something of a response with its request: a check, an extract, or all of it as an example."""

from itertools import chain, count

from PySide6.QtCore import QObject, Signal

from sendoff.gui.backend import Backend
from sendoff.gui.request.draft import RequestDraft
from sendoff.model.documents import Check, Request
from sendoff.model.results import Exchange
from sendoff.operations.areas.examples import KeepExample, keep_example


class Keeper(QObject):
    kept = Signal(str)
    """Carries the title of the section that now holds it."""

    def __init__(self, draft: RequestDraft, backend: Backend) -> None:
        super().__init__(draft)
        self._draft = draft
        self._backend = backend
        self._on_its_way: Request | None = None
        self._sent: dict[str, Request] = {}
        backend.exchanged.connect(self._note_exchange)

    def note_sending(self, is_sending: bool) -> None:
        """An example holds the request as it was sent, whatever has been typed since."""
        self._on_its_way = self._draft.value if is_sending else None

    def add_check(self, check: Check) -> None:
        request = self._draft.value
        self._draft.replace(request.replace(assertions=(*request.assertions, check)))
        self.kept.emit("Checks")

    def add_extract(self, name: str, source: str) -> None:
        request = self._draft.value
        if source not in request.extract.values():
            names = chain([name], (f"{name}{number}" for number in count(2)))
            free = next(candidate for candidate in names if candidate not in request.extract)
            self._draft.replace(request.replace(extract=request.extract | {free: source}))
        self.kept.emit("Extract")

    async def add_example(self, history_id: str) -> None:
        if ref := self._draft.saved_ref:
            example = KeepExample(ref=ref, history_id=history_id, sent=self._sent.get(history_id))
            await self._backend.run(keep_example, example)
            await self._backend.refresh()
            self.kept.emit("Examples")

    def _note_exchange(self, exchange: Exchange) -> None:
        if self._on_its_way and exchange.history_id:
            self._sent[exchange.history_id] = self._on_its_way

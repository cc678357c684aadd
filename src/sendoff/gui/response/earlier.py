"""The responses that a request had before."""

from sendoff.gui.backend import Backend
from sendoff.model.refs import Ref
from sendoff.model.results import HistoryEntry
from sendoff.model.wording import duration_text
from sendoff.operations.areas.responses import EarlierResponses, earlier_responses

_MOST = 30


class Earlier:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._sent_here: list[str] = []

    def remember(self, history_id: str) -> None:
        """History cannot tell which sends were those of a request that is not saved."""
        self._sent_here = [history_id, *self._sent_here][:_MOST]

    async def of(self, ref: Ref | None) -> list[HistoryEntry]:
        """Newest first."""
        wanted = EarlierResponses(ref=ref, history_ids=self._sent_here, limit=_MOST)
        return (await self._backend.run(earlier_responses, wanted)).items


def how_it_went(entry: HistoryEntry) -> str:
    parts = (str(entry.status or "no response"), duration_text(entry.duration_ms), entry.environment)
    return " · ".join(filter(None, parts))

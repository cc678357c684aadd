"""Plain HTTP in the request editor."""

from sendoff.gui.protocols.face import Counts, Face, Makers, mark
from sendoff.gui.request.body import BodySection
from sendoff.gui.request.headers import HeadersSection
from sendoff.gui.request.params import ParamsSection
from sendoff.model.address import rows_of
from sendoff.model.documents import Request


class HttpFace(Face[Request]):
    @property
    def example_address(self) -> str:
        return "https://api.example.com/orders, or paste a cURL command"

    def sections(self) -> Makers:
        draft = self.draft
        return {
            "Params": lambda: ParamsSection(draft).shown(),
            "Headers": lambda: HeadersSection(draft).shown(),
            "Body": lambda: BodySection(draft, self.backend.root).shown(),
        }

    def counts(self) -> Counts:
        request = self.value
        return {
            "Params": sum(row.enabled for row in rows_of(self.draft.query) + request.path_params),
            "Body": mark(request.body is not None or request.json_body is not None),
        }

    def most_telling(self) -> str:
        counts = self.counts() | {"Checks": sum(check.enabled for check in self.value.assertions)}
        return next((title for title in ("Body", "Params", "Checks") if counts[title]), "Params")

"""The sections of a GraphQL operation."""

from sendoff.gui.backend import Backend
from sendoff.gui.protocols.face import Counts, Face, Makers, Talk, mark
from sendoff.gui.protocols.graphql.explorer import SchemaSection
from sendoff.gui.protocols.graphql.loading import SchemaLoader
from sendoff.gui.protocols.graphql.query import QuerySection
from sendoff.gui.protocols.graphql.subscription import SubscriptionSection
from sendoff.gui.request.draft import RequestDraft
from sendoff.model.calls.graphql import GraphqlCall


class GraphqlFace(Face[GraphqlCall]):
    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__(draft, backend, talk)
        self._loader = SchemaLoader(self)

    @property
    def example_address(self) -> str:
        return "https://api.example.com/graphql"

    @property
    def actions(self) -> tuple[str, str]:
        may_subscribe = "subscription" in self.value.query  # so that most keystrokes parse nothing
        if may_subscribe and self.value.as_body.operation_kind == "subscription":
            return "Subscribe", "Stop"
        return super().actions

    def sections(self) -> Makers:
        return {
            "Query": lambda: QuerySection(self, self._loader).shown(),
            "Schema": lambda: SchemaSection(self, self._loader).shown(),
            "Subscription": lambda: SubscriptionSection(self).shown(),
        }

    def counts(self) -> Counts:
        call = self.value
        is_set_up = call.subscription_endpoint or call.subprotocol or call.connection_params or call.count
        return {"Query": mark(call.query), "Subscription": mark(is_set_up)}

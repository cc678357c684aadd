"""The Subscription section: how its WebSocket is opened, and how long a run listens to it."""

from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.protocols.json_keys import JsonKeyEditor
from sendoff.gui.protocols.listening import ListeningFields
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import column, form, labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.graphql import GraphqlCall

_SUBPROTOCOLS = {
    "both": "Whichever the server chooses",
    "graphql-transport-ws": "graphql-transport-ws",
    "graphql-ws": "graphql-ws, the older one",
}
_PARAMETERS_HEIGHT = 130


class SubscriptionSection(CallSection[GraphqlCall]):
    def __init__(self, face: Face[GraphqlCall]) -> None:
        super().__init__(face)
        self._endpoint = LineEditor("WebSocket address", self.draft.variables, "The endpoint's own")
        self._subprotocol = Choice("Subprotocol", (Alternative(*pair) for pair in _SUBPROTOCOLS.items()))
        parameters = JsonKeyEditor(
            face, "connection_params", "Connection parameters", '{"Authorization": "Bearer {{token}}"}'
        )
        parameters.setFixedHeight(_PARAMETERS_HEIGHT)
        fields = (
            labelled("Connection parameters", parameters),
            labelled("WebSocket address", self._endpoint),
            labelled("Subprotocol", self._subprotocol),
        )
        self.setLayout(column(form(*fields, ListeningFields(face))))

        self._endpoint.edited.connect(lambda text: self.draft.edit(subscription_endpoint=text))
        self._subprotocol.chosen.connect(
            lambda key: self.draft.edit(subprotocol=None if key == "both" else key)
        )

    def show_draft(self) -> None:
        self._endpoint.show_text(self.call.subscription_endpoint)
        self._subprotocol.select(self.call.subprotocol or "both")

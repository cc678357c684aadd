"""How a protocol joins the pipeline. It takes the place of the HTTP transport, and of nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import ValidationError

from sendoff.engine.protocols import SPEAKERS
from sendoff.engine.protocols.http.payloads import LocateFile, Payload, json_text
from sendoff.engine.variables import Renderer
from sendoff.model.calls.base import Call
from sendoff.model.documents import DataEffect, Request
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.validation import explain

if TYPE_CHECKING:
    from sendoff.engine.protocols.errand import Errand
    from sendoff.engine.protocols.http.transport import Arrival
    from sendoff.engine.provisions import Provisions

C = TypeVar("C", bound=Call)


class Speaker(ABC, Generic[C]):
    """Serves one send of one call."""

    schemes: tuple[str, ...] = ("http", "https")
    """Those that its address may have."""

    is_http = False
    """Whether it travels as an ordinary HTTP request, and so gets the usual headers."""

    def __init__(self, call: C, renderer: Renderer, locate: LocateFile, provisions: "Provisions") -> None:
        self.call = _filled(call, renderer)
        """Its own keys are filled in. Its address, headers and auth are in the errand."""

        self.renderer = renderer
        self.locate = locate
        self.provisions = provisions

    @property
    def effect(self) -> DataEffect:
        """If it is unknown, `speak` has to call `Errand.admit_write` before anything that may write."""
        return self.call.effect

    def envelope(self) -> Request:
        """What the pipeline resolves, guards, signs and adds cookies to, as it would any request."""
        return self.call.replace(method="GET")

    def shown_keys(self, payload: Payload | None) -> dict[str, Json]:
        """What it sends, for history or a card. `payload` is its envelope's body."""
        return self.call.own_keys()

    def payload(self) -> Payload | None:
        """The envelope's body, if it is made of the call's own keys. They must not be filled in twice."""
        return None

    @abstractmethod
    async def speak(self, errand: "Errand") -> "Arrival":
        """Give the answer an HTTP status and a JSON body, so that checks and history need know no more.

        So a 401 renews a token, a redirect is followed, and a 429 or a 503 may be retried.
        """


def speaker_for(call: Call, renderer: Renderer, locate: LocateFile, provisions: "Provisions") -> Speaker[Any]:
    speaker: Speaker[Any] = resolve_name(SPEAKERS[call.kind])(call, renderer, locate, provisions)
    return speaker


def fill(written: dict[str, Json], renderer: Renderer, json_texts: Collection[str] = ()) -> dict[str, Json]:
    """Under a key in `json_texts`, a string is JSON as text."""
    return {
        key: json_text(value, renderer)
        if key in json_texts and isinstance(value, str)
        else renderer.data(value)
        for key, value in written.items()
    }


def _filled(call: C, renderer: Renderer) -> C:
    model = type(call)
    json_texts = [model.model_fields[name].alias or name for name in call.json_texts]
    try:
        own = model.model_validate(fill(call.own_keys(), renderer, json_texts))
    except ValidationError as error:
        hint = "Check the values of its variables."
        raise UsageError("invalid_call", explain(error, model).message, hint) from None
    return call.replace(**{name: getattr(own, name) for name in call.own_fields()})

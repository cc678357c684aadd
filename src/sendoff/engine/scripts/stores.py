"""Variables as one script reads and writes them."""

from dataclasses import dataclass

from sendoff.engine.current_values import CurrentValue, issued_secret
from sendoff.engine.scripts.clearance import Clearance
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Store, Surroundings
from sendoff.engine.variables import Renderer, Scopes, TypedText, Value, Verbatim
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.model.templates import has_placeholder, placeholder_for
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import Secret


@dataclass
class ScriptVariables:
    surroundings: Surroundings
    sent: Sent
    clearance: Clearance
    limits: Limits
    issuer: str
    """The origin of the last response that the script was given, from which a token would have come."""

    def scope_name(self, store: Store) -> str | None:
        return self.sent.environment if store == "environment" else None

    def has(self, store: Store, name: str) -> bool:
        found = self._scopes(store).find(name)
        return found is not None and isinstance(found.value, str | Verbatim | Secret)

    def get(self, store: Store, name: str) -> list[Json]:
        """The value in a list, which is empty for `undefined`."""
        found = self._scopes(store).find(name)
        return self._revealed(name, found.value) if found else []

    def all(self, store: Store) -> dict[str, Json]:
        names = self._scopes(store).names()
        return {name: value for name in names for value in self.get(store, name)}

    def replace_in(self, store: Store, template: str) -> str:
        renderer = Renderer(self._scopes(store), self.clearance.redactor, self.limits, lenient=True)
        return "".join(
            placeholder_for(piece.secret.name)
            if piece.secret and not self.clearance.read(piece.secret)
            else piece.text
            for piece in renderer.pieces(template)
        )

    def set(self, store: Store, name: str, text: str, data: list[Json]) -> None:
        if self.clearance.was_denied and MASK in text:
            # A login that repeats a token which is already known. The script could only copy the mask.
            token = self.clearance.behind_mask()
            if token is None and self._holds_secret(store, name):
                return
            text, data = (text.replace(MASK, token), [text.replace(MASK, token)]) if token else (text, data)

        text = TypedText.of(text, data[0] if data else None)
        value: CurrentValue = text if has_placeholder(text) else Verbatim(text)
        is_named_secret = store == "vault" or self.surroundings.is_secret_name(name)
        if text and ((is_named_secret and not has_placeholder(text)) or self.clearance.is_secret(text)):
            value = issued_secret(
                name, text, self.surroundings.environment, self.issuer, self.clearance.held_to
            )
        self.surroundings.assign(store, self.sent.step, name, value)

    def unset(self, store: Store, name: str) -> None:
        self.surroundings.assign(store, self.sent.step, name, None)

    def clear(self, store: Store) -> None:
        for name in self._scopes(store).names():
            self.unset(store, name)

    def _holds_secret(self, store: Store, name: str) -> bool:
        found = self._scopes(store).find(name)
        return found is not None and isinstance(found.value, Secret)

    def _scopes(self, store: Store) -> Scopes:
        return self.surroundings.scopes_of(store, self.sent.step, self.sent.turn.row)

    def _revealed(self, name: str, value: Value) -> list[Json]:
        match value:
            case Secret(value=text) if self.clearance.read(value):
                pass
            case Secret():
                return [placeholder_for(name)]  # which still works wherever it ends up in a request
            case (str() as text) | Verbatim(text):
                if name in self.clearance.redactor.names and not has_placeholder(text):
                    self.clearance.redactor.learn(text)
            case _:
                return []
        return [text.data if isinstance(text, TypedText) else text]

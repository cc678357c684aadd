"""`{{templates}}` in a mock. They see a call's arguments and dynamic variables, and no others."""

from sendoff.engine.variables import Found, Renderer, Scopes, Verbatim
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.safety.redaction import Redactor

ALL_ARGUMENTS = "args"


class Filler:
    def __init__(self, arguments: dict[str, Json], limits: Limits) -> None:
        self._values = {ALL_ARGUMENTS: arguments} | arguments
        self._renderer = Renderer(Scopes((), self._found), Redactor(), limits)

    def text(self, template: str) -> str:
        return self._renderer.text(template)

    def data(self, template: Json) -> Json:
        """A text that is one argument and nothing else becomes that value, with its type."""
        return exact_json.map_strings(template, self._typed)

    def _typed(self, template: str) -> Json:
        is_one_argument = PLACEHOLDER.fullmatch(template) and not name_in(template).startswith("$")
        return self._value(name_in(template)) if is_one_argument else self.text(template)

    def _found(self, name: str) -> Found | None:
        if name.startswith("$"):
            return None
        value = self._value(name)
        return Found("arguments", Verbatim("" if value is None else exact_json.text_of(value)))

    def _value(self, name: str) -> Json:
        """`address.city` and `items.0` lead inside an argument."""
        value: Json = self._values
        for key in [name] if name in value else name.split("."):
            if isinstance(value, list):
                value = {str(index): item for index, item in enumerate(value)}
            value = value.get(key) if isinstance(value, dict) else None
        return value

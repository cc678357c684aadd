"""Values that nothing has yet. With a fixed one, a create could be refused, or give back something real."""

from sendoff.contracts.generating.shapes import Field, Schema
from sendoff.contracts.generating.words import Words, words_of
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal
from sendoff.openapi.model import Definition
from sendoff.openapi.samples import UUID
from sendoff.openapi.schemas import type_of
from sendoff.openapi.validation import Validators
from sendoff.openapi.variety import Variety

_TEXT = ("test{{$timestamp}}{{$randomInt}}", "test1900000000999")
_ADDRESS = ("test{{$timestamp}}{{$randomInt}}@example.com", "test1900000000999@example.com")
_IDS = (_TEXT, ("{{$guid}}", UUID), _ADDRESS, ("{{$timestamp}}", 1_900_000_000))
"""Each is a template, and a value such as it gives."""

_NAMES = ("name", "title", "label", "slug", "username", "user name", "email", "email address")
_SEED = 1


class NewValues:
    def __init__(self, definition: Definition) -> None:
        self._references = definition.references
        self._validators = Validators(definition)

    def for_id(self, schema: Schema) -> str | None:
        return next((template for template, like in _IDS if self._fits(like, schema)), None)

    def for_key(self, schema: Schema) -> str | None:
        """Where no template fits its pattern, a made-up text is still rarer than the document's example."""
        if type_of(schema) != "string":
            return None
        if (template := self.for_id(schema)) or "pattern" not in schema:
            return template
        rules = {
            name: rule for name, rule in schema.items() if name not in ("example", "examples", "default")
        }
        made_up = Variety(self._references, _SEED).value(rules)
        return literal(made_up) if self._fits(made_up, schema) else None

    def for_name(self, field: Field, noun: Words) -> str | None:
        """Nothing, unless it is a field that things are often told apart by."""
        name = " ".join(words_of(field.name)).removeprefix(f"{' '.join(noun)} ")
        template, like = _ADDRESS if name.startswith("email") else _TEXT
        is_a_name = name in _NAMES and type_of(field.schema) == "string"
        return template if is_a_name and self._fits(like, field.schema) else None

    def _fits(self, value: Json, schema: Schema) -> bool:
        return not self._validators.deviations(value, schema, "request")

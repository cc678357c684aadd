"""The values that an imported request starts with. They are text, and never a template of the document's."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal
from sendoff.openapi.model import Content, Parameter, Place
from sendoff.openapi.references import References, reference_in
from sendoff.openapi.samples import UUID, Sampler
from sendoff.safety.names import CredentialNames

_ANY_PASSWORD, _ANY_UUID = "\0password", "\0uuid"
_DYNAMIC = {_ANY_PASSWORD: "{{$randomPassword}}", _ANY_UUID: "{{$guid}}"}


@dataclass(frozen=True)
class Given:
    """What to send in place of the examples. Its texts are templates, so data has to be made `literal`."""

    parameters: Mapping[tuple[Place, str], Json] = field(default_factory=dict)
    """None leaves one out."""

    body: Json = None


NOTHING_GIVEN = Given()


class Values:
    def __init__(self, references: References) -> None:
        self._references = references
        self._credentials = CredentialNames()
        self._sampler = Sampler(references, self._invent)

    def of(self, described: Parameter | Content) -> Json:
        if described.examples:
            value = described.examples[0].value
            if (reference := reference_in(value)) and reference.startswith("#") and len(value) == 1:
                target = self._references.follow(value)  # not allowed in an example, but often written
                value = target.get("value", target)
        else:
            value = self._sampler.sample(
                described.schema, described.name if isinstance(described, Parameter) else ""
            )
        return exact_json.map_strings(value, lambda text: _DYNAMIC.get(text) or literal(text), keys=True)

    def _invent(self, name: str, made: str) -> str:
        """A made-up password would be taken for a real one, and be kept in the keyring."""
        if name not in self._credentials:
            return made
        return _ANY_UUID if made == UUID else _ANY_PASSWORD

"""The values that steps hand to each other. What was made from a secret stays one, with its origins."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sendoff.engine.current_values import CurrentValue, issued_secret, text_in
from sendoff.engine.options import Row
from sendoff.engine.reply import Reply
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import TypedText, Verbatim, typed_text
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.runs import StepValue
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.model.tree import Step
from sendoff.safety.redaction import MASK, Redactor
from sendoff.safety.secrets import Secret

_LONGEST_KEPT = 16 * 1024


@dataclass(frozen=True)
class Evaluator:
    """Fills in templates as one step sees them."""

    surroundings: Surroundings
    redactor: Redactor
    step: Step
    row: Row | None

    def value(self, name: str, written: Json) -> Verbatim | Secret:
        renderer = self.surroundings.renderer(self.step, self.row)
        text = typed_text(renderer.data(written))
        if isinstance(written, str) and PLACEHOLDER.fullmatch(written):
            found = self.surroundings.scopes(self.step, self.row).find(name_in(written))
            text = found.value.text if found and isinstance(found.value, Verbatim) else text  # with its type

        sources = dict.fromkeys(
            source for secret in renderer.secrets for source in secret.held_to or (secret,)
        )
        if not sources and not (text and self.surroundings.is_secret_name(name)):
            return Verbatim(text)
        self.redactor.learn(text)
        return issued_secret(name, text, self.surroundings.environment, "", list(sources))

    def values(self, written: Mapping[str, Json]) -> dict[str, Verbatim | Secret]:
        return {name: self.value(name, template) for name, template in written.items()}

    def masked_text(self, template: str) -> str:
        return self.redactor.text(self.surroundings.renderer(self.step, self.row).masked_text(template))


def as_reply(values: Mapping[str, CurrentValue], redactor: Redactor) -> Reply:
    """An object of variables. Only checks see its secrets, and only those that their results would mask."""
    masked = {name: _data_in(value) for name, value in values.items()}
    secrets = {name: str(value.value) for name, value in values.items() if isinstance(value, Secret)}
    checkable = {name: text for name, text in secrets.items() if _is_masked_whole(text, redactor)}
    for_checks = Reply.of_text(exact_json.dumps(masked | checkable)).view if checkable else None
    return replace(Reply.of_text(exact_json.dumps(masked)), for_checks=for_checks)


def shown(values: Mapping[str, CurrentValue], redactor: Redactor) -> list[StepValue]:
    return [_shown(name, value, redactor) for name, value in values.items()]


def revived(value: StepValue) -> Verbatim:
    """The inverse of `shown`, for a value that is whole."""
    return Verbatim(typed_text(exact_json.loads(value.value)) if value.is_json else value.value)


def _shown(name: str, value: CurrentValue, redactor: Redactor) -> StepValue:
    text = text_in(value)
    masked = MASK if isinstance(value, Secret) else redactor.field(name, text)[:_LONGEST_KEPT]
    is_whole = masked == text and isinstance(value, Verbatim)
    is_json = is_whole and isinstance(text, TypedText) and text == exact_json.dumps(text.data)
    return StepValue(name=name, value=str(masked), is_json=is_json, is_whole=is_whole)


def _is_masked_whole(text: str, redactor: Redactor) -> bool:
    return redactor.text(exact_json.dumps(text)) == exact_json.dumps(MASK)


def _data_in(value: CurrentValue) -> Json:
    text = MASK if isinstance(value, Secret) else text_in(value)
    return text.data if isinstance(text, TypedText) else text

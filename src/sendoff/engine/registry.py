"""Types that plug into the pipeline by name, such as checks and auth, each imported on first use."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Generic, TypeVar

from pydantic import ValidationError

from sendoff.model.base import Model
from sendoff.model.errors import UsageError, nearest
from sendoff.model.exact_json import Json
from sendoff.model.validation import explain

M = TypeVar("M", bound=Model)


class Registry(Generic[M]):
    def __init__(self, noun: str, targets: Mapping[str, str]) -> None:
        """`targets` maps each type's name to its class, written as `module:Class`."""
        self._noun = noun
        self._targets = targets
        self._loaded: dict[str, type[M]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._targets)

    def load(self, name: str) -> type[M]:
        if name not in self._targets:
            likely = nearest(name, self._targets)
            guess = f'Did you mean "{likely}"? ' if likely else ""
            hint = f"{guess}The known types are: {', '.join(self._targets)}."
            raise UsageError(
                f"unknown_{self._noun}_type", f'Sendoff has no {self._noun} type "{name}".', hint
            )
        if name not in self._loaded:
            self._loaded[name] = resolve_name(self._targets[name])
        return self._loaded[name]

    def build(self, name: str, options: Mapping[str, Json]) -> M:
        model = self.load(name)
        try:
            return model.model_validate(options)
        except ValidationError as error:
            complaint = explain(error, model)
            message = f"In the {name} {self._noun}: {complaint.message}"
            keys = (field.alias or key for key, field in model.model_fields.items())
            hint = complaint.hint or f"Its keys are: {', '.join(keys)}."
            raise UsageError(f"invalid_{self._noun}", message, hint) from None

"""A tool's input or output schema, and what it says of a value."""

from functools import cached_property

import jsonschema_rs

from sendoff.model.exact_json import Json, Location, with_decimals
from sendoff.model.wording import shortened
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.references import References
from sendoff.openapi.schemas import choices_of, flattened, type_of

_LONGEST_OBJECTION = 200
_DEEPEST_UNION = 2
_OF_A_UNION = ("oneOf", "anyOf", "allOf", "discriminator", "default")


class Schema:
    """It comes from a server, so it may be anything. Ask for its `defect` before asking about a value."""

    def __init__(self, written: Json) -> None:
        self.written = written
        self.references = References(written)

    @cached_property
    def defect(self) -> str | None:
        """Why it is no JSON Schema."""
        if not isinstance(self.written, dict):
            return "it is not an object"
        try:
            self._compiled(formats=False)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            place = tuple(error.instance_path) if isinstance(error, jsonschema_rs.ValidationError) else ()
            cause = str(error).partition("\n")[0].rstrip(".")
            return shortened(spelt_out((place, cause)), _LONGEST_OBJECTION)
        return None

    def flat(self, part: Json) -> dict[str, Json]:
        return flattened(part, self.references)

    def shapes(self, part: Json, depth: int = 0) -> list[Json]:
        """The choices of its `anyOf` or `oneOf`, but for null. Without any, it is its own one shape."""
        written = self.references.follow(part)
        choices = choices_of(written)
        choices = [it for it in choices if type_of(self.references.follow(it)) != "null"]
        if not choices or depth == _DEEPEST_UNION:
            return [part]
        shared = {key: it for key, it in written.items() if key not in _OF_A_UNION}
        return [{"allOf": [shape], **shared} for it in choices for shape in self.shapes(it, depth + 1)]

    def shape_of(self, part: Json, value: Json) -> Json:
        """The first of its shapes that the value is most like. The value need not be whole."""
        return min(self.shapes(part), key=lambda shape: self._unlikeness(self.flat(shape), value))

    def _unlikeness(self, flat: dict[str, Json], value: Json) -> int:
        if not isinstance(value, dict):
            return int(not _may_be(flat, value))
        if type_of(flat) != "object":
            return len(value) + 1
        known = mapping(flat.get("properties"))
        return sum(
            key not in known or not _is_a_choice(self.flat(known[key]), it) for key, it in value.items()
        )

    @cached_property
    def properties(self) -> dict[str, Json]:
        return mapping(self.flat(self.written).get("properties"))

    @cached_property
    def required(self) -> list[str]:
        return list(map(text, sequence(self.flat(self.written).get("required"))))

    def fits(self, value: Json) -> bool:
        return self._with_formats.is_valid(with_decimals(value))

    def fits_but_for_formats(self, value: Json) -> bool:
        """JSON Schema leaves it to the reader whether `format` is a rule or a remark."""
        return self._without_formats.is_valid(with_decimals(value))

    def objections(self, value: Json) -> list[tuple[Location, str]]:
        """None of them quotes the value, which could be a secret."""
        return [
            (tuple(error.instance_path), shortened(error.message, _LONGEST_OBJECTION))
            for error in self._with_formats.iter_errors(with_decimals(value))
        ]

    @cached_property
    def _with_formats(self) -> jsonschema_rs.Validator:
        return self._compiled(formats=True)

    @cached_property
    def _without_formats(self) -> jsonschema_rs.Validator:
        return self._compiled(formats=False)

    def _compiled(self, *, formats: bool) -> jsonschema_rs.Validator:
        # Offline, because a $ref must not fetch anything behind the guards' back.
        return jsonschema_rs.validator_for(
            with_decimals(self.written), validate_formats=formats, mask="the value", offline=True
        )


def _may_be(flat: dict[str, Json], value: Json) -> bool:
    kind = type_of(flat)
    is_alike = (kind == "array") == isinstance(value, list) and (kind == "string") == isinstance(value, str)
    return is_alike and kind != "object" and _is_a_choice(flat, value)


def _is_a_choice(flat: dict[str, Json], value: Json) -> bool:
    choices = [flat["const"]] if "const" in flat else sequence(flat.get("enum"))
    return not choices or value in choices


def place_of(location: Location) -> str:
    """Such as `address.lines[0]`. It is empty for the whole."""
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in location).removeprefix(".")


def spelt_out(objection: tuple[Location, str]) -> str:
    location, message = objection
    return f"{place_of(location)}: {message}" if location else message

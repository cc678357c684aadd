"""Examples and defaults that do not fit their schemas."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json, Location
from sendoff.openapi.linting.parts import Part
from sendoff.openapi.linting.rules import Mistake
from sendoff.openapi.linting.subject import Subject
from sendoff.openapi.loose import mapping, sequence
from sendoff.openapi.validation import Deviation, Validators


class _Sample(NamedTuple):
    location: Location
    value: Json
    schema: Json
    noun: str = "example"


def mistakes(subject: Subject) -> Iterator[Mistake]:
    validators = Validators(subject.definition)
    for sample in (*_in_schemas(subject), *_beside_schemas(subject)):
        with suppress(UsageError):  # a schema that cannot be used has a mistake of its own
            if found := _deviations(validators, sample):
                first, more = found[0], f", and {len(found) - 1} more" * (len(found) > 1)
                place = "it" if first.place == "$" else first.place
                message = f"The {sample.noun} does not fit: {place} {first.message}{more}."
                yield Mistake(f"{sample.noun}-mismatch", sample.location, message)


def _deviations(validators: Validators, sample: _Sample) -> list[Deviation]:
    """A shared schema's example may be of a request or of a response."""
    as_response = validators.deviations(sample.value, sample.schema, "response")
    if not any(it.kind == "missing_field" for it in as_response):
        return as_response
    return min(as_response, validators.deviations(sample.value, sample.schema, "request"), key=len)


def _in_schemas(subject: Subject) -> Iterator[_Sample]:
    for _, location, schema, _ in subject.all(
        "schema", *(("parameter", "header") * (subject.version == "2.0"))
    ):
        for key in ("example", "default"):
            if schema.get(key) is not None:
                yield _Sample((*location, key), schema[key], schema, key)
        for index, value in enumerate(sequence(schema.get("examples"))):
            yield _Sample((*location, "examples", index), value, schema)


def _beside_schemas(subject: Subject) -> Iterator[_Sample]:
    for part in subject.all("content", "parameter", "header") if subject.version != "2.0" else ():
        is_json = part.kind != "content" or "json" in str(part.location[-1])
        for location, value in _examples(subject, part) if "schema" in part.node else ():
            if is_json or not isinstance(value, str):  # which may be the XML or the form itself
                yield _Sample(location, value, part.node["schema"])

    for _, location, response, _ in subject.parts["response"]:  # as 2.0 has them
        for media_type, value in mapping(response.get("examples")).items():
            if "json" in media_type and "schema" in response and not isinstance(value, str):
                yield _Sample((*location, "examples", media_type), value, response["schema"])


def _examples(subject: Subject, part: Part) -> Iterator[tuple[Location, Json]]:
    if part.node.get("example") is not None:
        yield (*part.location, "example"), part.node["example"]
    for name, written in mapping(part.node.get("examples")).items():
        example = subject.follow(written)
        for key in (it for it in ("value", "dataValue") if example.get(it) is not None):
            yield (*part.location, "examples", name, key), example[key]

"""The base of every model, and the field types that keep a person's text as they wrote it."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

from sendoff.model import exact_json
from sendoff.model.exact_json import Json


class Model(BaseModel):
    """Fields are snake_case in Python and camelCase in files and results."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        defer_build=True,  # most commands use few models; building them all would slow every start
        extra="forbid",
        frozen=True,
    )

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    @classmethod
    def kind_for(cls, written: Json) -> type[Self]:
        """The model that reads this data, where a subclass may."""
        return cls

    @classmethod
    def family(cls) -> type[Any]:
        """The model that reads any version of its file, which may have become another subclass."""
        return cls

    def as_written(self) -> dict[str, Json]:
        """The data that a file holds for this model: everything but the defaults."""
        return self.model_dump(exclude_defaults=True)


class Spelling(str):
    """An unquoted word such as `True` or `~`: itself where text is wanted, its meaning inside JSON."""

    __slots__ = ("meaning",)
    meaning: bool | None

    @classmethod
    def of(cls, text: str, meaning: bool | None) -> Self:
        spelling = cls(text)
        spelling.meaning = meaning
        return spelling


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, Spelling) and value.meaning is None)


class Document(Model):
    """A file, or a section of one. A key that is blank or `null` is the same as one left out."""

    @model_validator(mode="before")
    @classmethod
    def _skip_keys_left_blank(cls, data: object) -> object:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if not is_blank(value)}


def as_text(value: object) -> object:
    if value is None:
        return ""
    if isinstance(value, bool | int | float):
        return exact_json.dumps(value)
    return str(value) if isinstance(value, Spelling) else value


def as_data(value: Json) -> Json:
    return exact_json.map_strings(value, lambda text: getattr(text, "meaning", text))


Text = Annotated[str, BeforeValidator(as_text)]
"""Text, also when a file spells it without quotes: `8080`, `1.10`, `true`."""

Data = Annotated[Json, BeforeValidator(as_data)]
"""Any JSON value."""


def as_list(written: Json) -> Json:
    """One value alone may be written without a list around it."""
    return written if isinstance(written, list | tuple) else [written]


Names = Annotated[tuple[Text, ...], BeforeValidator(as_list, json_schema_input_type=list[str] | str)]
"""A list of texts, or one alone."""

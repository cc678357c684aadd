"""The arguments that operations share, and how a tool's raw arguments become typed ones."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_snake

from sendoff.model import exact_json
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.templates import PLACEHOLDER, name_in
from sendoff.model.validation import explain

A = TypeVar("A", bound="Arguments")


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, validate_by_name=True)

    @classmethod
    def listed_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def listed_as(cls, given: str) -> str:
        """The listed spelling of an argument's name, which may be given in camelCase too."""
        return to_snake(given)


class Paged(Arguments):
    limit: int = Field(default=100, ge=1, le=500, description="The most items to return.")
    cursor: str = Field(default="", description="The nextCursor of the previous page.")

    @property
    def position(self) -> int:
        """Where the page starts. Zero is the beginning."""
        if self.cursor and not (self.cursor.isascii() and self.cursor.isdigit() and len(self.cursor) < 18):
            raise UsageError(
                "invalid_cursor", "That cursor is not one of ours.", "Pass a nextCursor unchanged."
            )
        return int(self.cursor or 0)

    def cursor_after(self, total: int) -> str | None:
        """That of the next page, if there is one."""
        end = self.position + self.limit
        return str(end) if end < total else None

    def unpaged(self) -> Self:
        """For a screen or a command, which shows all that there is."""
        return self.model_copy(update={"limit": sys.maxsize})


class Sized(Arguments):
    response_format: Literal["concise", "detailed"] = Field(
        default="concise",
        description="concise cuts texts at 2,000 characters and lists at 50; detailed at 20,000 and 500.",
    )

    @property
    def is_detailed(self) -> bool:
        return self.response_format == "detailed"


class Confirmable(Arguments):
    confirm: bool = Field(default=False, description="True once the user has agreed to the loss.")


def _decoded(value: Json) -> Json:
    """Some clients send an object or an array as a string of JSON."""
    if isinstance(value, str):
        with suppress(ValueError):
            return exact_json.loads(value)
    return value


def _not_blank(name: str) -> str:
    if not name.strip():
        raise ValueError("it is blank")
    return name.strip()


def _without_braces(name: str) -> str:
    """People write a variable as they see it, `{{baseUrl}}`."""
    return name_in(name.strip()) if PLACEHOLDER.fullmatch(name.strip()) else name.strip()


Decoded = BeforeValidator(_decoded)
AnyText = Annotated[str, BeforeValidator(exact_json.text_of)]
"""Text. A number or an object that was sent in its place is taken as its JSON."""

Name = Annotated[AnyText, Field(min_length=1)]
NewName = Annotated[AnyText, AfterValidator(_not_blank)]
CollectionName = Annotated[Name, Field(description="The collection's name or id.")]
RequestName = Annotated[
    Name, Field(description='The request\'s name, id, or path such as "Orders / Create".')
]
VariableName = Annotated[Name, AfterValidator(_without_braces), Field(description="The variable's name.")]
EnvironmentName = Annotated[
    AnyText | None, Field(description='Its name or id. Leave out for the active one; "" means none.')
]
AllowProduction = Annotated[
    bool, Field(description="True once the user has agreed to change data in production.")
]
Variables = Annotated[dict[str, AnyText], Decoded]


def parse_arguments(model: type[A], raw: Mapping[str, Json]) -> A:
    given = {model.listed_as(name): value for name, value in raw.items() if value is not None}
    try:
        exact_json.dumps(given).encode()
        return model.model_validate(given)
    except UnicodeEncodeError:
        hint = "Remove the lone surrogate, or send such bytes from a file."
        raise UsageError("invalid_arguments", "An argument is not valid Unicode text.", hint) from None
    except ValidationError as error:
        complaint = explain(error, model, noun="argument")
        hint = complaint.hint or f"The arguments are: {', '.join(model.listed_names())}."
        raise UsageError("invalid_arguments", complaint.message, hint) from None

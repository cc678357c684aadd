"""What the window does with a whole body that it holds."""

import asyncio
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, InstanceOf

from sendoff.engine.filtering import filter_json
from sendoff.model.base import Model
from sendoff.model.content import Content
from sendoff.model.exact_json import Location
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, operation
from sendoff.workspace import disk

_EXAMPLE = '{"items": [{"id": 1}, {"id": 2}]}'


def _as_content(value: object) -> object:
    return Content.of_bytes(value.encode()) if isinstance(value, str) else value


ContentOrText = Annotated[InstanceOf[Content], BeforeValidator(_as_content)]


class FilterBody(Arguments):
    content: ContentOrText
    path: str


class FilteredBody(Model):
    content: InstanceOf[Content]
    """JSON: the match if there is just one, and otherwise a list of them."""

    matches: int
    locations: list[Location | None]

    def origin_of(self, location: Location) -> Location | None:
        """Where a value of `content` is in the body, if that is known."""
        in_list = (0, *location) if self.matches == 1 else location
        if not in_list or int(in_list[0]) >= len(self.locations):
            return None
        match = self.locations[int(in_list[0])]
        return None if match is None else (*match, *in_list[1:])


@operation(
    Effect.READS | PERSON_UNMASKED,
    example={"content": _EXAMPLE, "path": "$.items[*].id"},
)
async def filter_body(context: Context, arguments: FilterBody) -> FilteredBody:
    """Gives what a JSONPath matches, with numbers as they were written."""
    found = await filter_json(arguments.content, arguments.path, context.session.limits)
    return FilteredBody(**found._asdict())


class SaveBody(Arguments):
    content: ContentOrText
    file: Path


class SavedBody(Model):
    size: int


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"content": _EXAMPLE, "file": "items.json"})
async def save_body(context: Context, arguments: SaveBody) -> SavedBody:
    """Writes the bytes as they are, to a file that the person chose."""

    def write() -> None:
        with disk.writing(arguments.file), arguments.file.open("wb") as file:
            file.writelines(arguments.content.chunks())

    await asyncio.to_thread(write)
    return SavedBody(size=arguments.content.size)

"""JSON Pointers (RFC 6901), as a URL's fragment holds them."""

from urllib.parse import unquote

from sendoff.model.exact_json import Json, Location


def steps_of(pointer: str) -> tuple[str, ...]:
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in unquote(pointer).split("/")[1:])


def keys_of_pointer(pointer: str) -> Location:
    """A number is taken for a list's index, as it nearly always is."""
    return tuple(int(step) if step.isascii() and step.isdigit() else step for step in steps_of(pointer))


def pointer_to(keys: Location) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def at_pointer(document: Json, pointer: str) -> Json:
    """None if it leads nowhere."""
    for step in steps_of(pointer):
        if isinstance(document, list):
            document = {str(index): item for index, item in enumerate(document)}
        document = document.get(step) if isinstance(document, dict) else None
    return document

"""Tell which format a file is in, and read it. A new format is a reader, and a line in `_READERS`."""

from collections.abc import Callable

from sendoff.formats.imported import Imported
from sendoff.formats.postman.collection import read_collection
from sendoff.formats.postman.environment import read_environment
from sendoff.formats.postman.legacy import read_legacy_collection
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.settings import Limits
from sendoff.workspace.files import read_json

Reader = Callable[[Json, str], Imported | None]
"""Takes the parsed file and its name, and returns None when the format is not its own."""

_READERS: tuple[Reader, ...] = (read_collection, read_legacy_collection, read_environment)


def read_definition(content: bytes, name: str, limits: Limits) -> Imported:
    starts_like_json = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))
    if starts_like_json or name.lower().endswith(".json"):
        data = read_json(content, name, limits)
        for read in _READERS:
            if imported := read(data, name):
                return imported
    raise UsageError(
        "unknown_format",
        f"{name} is not a Postman v2.0 or v2.1 collection, or a Postman environment.",
        "In Postman, choose Export on the collection and pick Collection v2.1.",
    )

"""Writers: a request as code that reads its secrets from the environment."""

from collections.abc import Callable
from typing import Literal

from sendoff.formats.snippets.writing import curl, fetch, powershell, python
from sendoff.formats.snippets.writing.portable import Portable

Language = Literal["curl", "python", "fetch", "powershell"]

WRITERS: dict[Language, Callable[[Portable], str]] = {
    "curl": curl.write,
    "python": python.write,
    "fetch": fetch.write,
    "powershell": powershell.write,
}

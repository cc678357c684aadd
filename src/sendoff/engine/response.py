"""A response as checks and extracts see it, with or without its secrets."""

import codecs
import re
from collections.abc import Callable, Iterator
from email.message import Message
from functools import cached_property, lru_cache
from os import SEEK_END
from tempfile import SpooledTemporaryFile
from threading import Lock

from sendoff.model import exact_json
from sendoff.model.content import Content
from sendoff.model.errors import LimitError, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import MEGABYTE, Limits
from sendoff.safety.redaction import Redactor
from sendoff.workspace import disk

NOT_JSON = object()

_LEVELS_TAKEN_APART = 6
_MANY_MEMBERS = 100
_BINARY_TYPES = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_NOT_CHARSETS = ("punycode", "raw-unicode-escape", "unicode-escape", "utf-7")  # they can give invalid text
_MARKS = {
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
}
_TEXT_TYPE = re.compile(r"^text/|json|xml|yaml|javascript|urlencoded|^$", re.IGNORECASE)

STRANGE_VALUE_ERRORS = (RecursionError, ArithmeticError, UnicodeError)
"""What a value can raise although it is valid JSON. `strange_value` puts it in words."""


class Spool:
    """A body's bytes: in memory while they are few, and in a nameless temporary file after that."""

    def __init__(self, limits: Limits) -> None:
        self.size = 0
        self._limit = limits.response_bytes
        self._file = SpooledTemporaryFile(max_size=limits.response_memory_bytes)  # noqa: SIM115
        self._position = Lock()  # the window reads from its own thread

    def __del__(self) -> None:
        self._file.close()

    def append(self, chunk: bytes) -> None:
        if self.size + len(chunk) > self._limit:
            raise LimitError("The size of the response", "responseBytes", self._limit)
        with self._position, disk.writing("the response to a temporary file"):
            self._file.seek(0, SEEK_END)
            self._file.write(chunk)
        self.size += len(chunk)

    def read(self, most: int = -1) -> bytes:
        return self.read_at(0, most)

    def read_at(self, offset: int, most: int) -> bytes:
        with self._position:
            self._file.seek(offset)
            return self._file.read(most)

    def chunks(self) -> Iterator[bytes]:
        return (self.read_at(offset, MEGABYTE) for offset in range(0, self.size, MEGABYTE))

    def as_content(self, content_type: str) -> Content:
        charset = _charset(content_type)
        if charset in _MARKS and not self.read(4).startswith(_MARKS[charset]):
            charset += "-le"  # as `decode` assumes; a decoder that works in pieces would refuse it
        return Content(self.size, self.read_at, charset)


class View:
    """The parts of a response. The body is decoded and parsed only if something asks for it."""

    is_masked = False

    def __init__(
        self, status: int, headers: list[tuple[str, str]], elapsed_ms: float, read: Callable[[], str]
    ) -> None:
        self.status = status
        self.headers = headers
        self.elapsed_ms = elapsed_ms
        self._read = read

    @cached_property
    def text(self) -> str:
        return self._read()

    @cached_property
    def json(self) -> Json:
        """The parsed body, or `NOT_JSON`."""
        try:
            return exact_json.loads(self.text)
        except ValueError:
            return NOT_JSON

    @property
    def hides_something(self) -> bool:
        return False

    def forget_json(self) -> None:
        """Freeing millions of objects in one step would keep the interpreter from every other thread."""
        _take_apart(vars(self).pop("json", None), _LEVELS_TAKEN_APART)

    def header(self, name: str) -> list[str]:
        return [value for found, value in self.headers if found.lower() == name.lower()]

    def cookie(self, name: str) -> list[str]:
        pairs = (line.partition(";")[0].partition("=") for line in self.header("set-cookie"))
        return [value.strip() for found, _, value in pairs if found.strip() == name]


class MaskedView(View):
    is_masked = True

    def __init__(self, real: View, redactor: Redactor) -> None:
        headers = [(redactor.values(name), redactor.header(name, value)) for name, value in real.headers]
        super().__init__(real.status, headers, real.elapsed_ms, lambda: redactor.body(real.text))
        self._real = real

    @cached_property
    def json(self) -> Json:
        return self._real.json if self.text == self._real.text else super().json

    @property
    def hides_something(self) -> bool:
        return self.headers != self._real.headers or self.text != self._real.text


def _take_apart(value: Json, levels: int) -> None:
    while levels and isinstance(value, dict | list) and value:
        part = value.popitem()[1] if isinstance(value, dict) else value.pop()
        if len(value) < _MANY_MEMBERS:  # or else each one is small
            _take_apart(part, levels - 1)


def content_type_of(headers: list[tuple[str, str]]) -> str:
    return next((value for name, value in headers if name.lower() == "content-type"), "")


def decode(content: bytes, content_type: str) -> str:
    return content.decode(_charset(content_type), errors="replace")


def is_binary(start: bytes, content_type: str) -> bool:
    text = decode(start, content_type)
    if "\0" in text:
        return True
    if _TEXT_TYPE.search(content_type):
        return False
    # The last character does not count, since `start` may end in the middle of one.
    return content_type.lower().startswith(_BINARY_TYPES) or "\ufffd" in text[:-1]


def strange_value(error: Exception) -> SendoffError:
    match error:
        case RecursionError():
            cause = "is nested too deeply"
        case ArithmeticError():
            cause = "is a number whose exponent is too large"
        case _:
            cause = "has half of a Unicode surrogate pair"
    hint = "Choose another path, or use a regular expression on the body's text."
    return SendoffError("strange_value", f"A value in the response {cause}.", hint)


@lru_cache(maxsize=256)
def _charset(content_type: str) -> str:
    message = Message()
    message["content-type"] = content_type
    try:
        name = codecs.lookup(message.get_content_charset("utf-8")).name
        b"a".decode(name, errors="replace")  # some codecs are not for text
    except (LookupError, ValueError):
        return "utf-8-sig"
    return "utf-8-sig" if name == "utf-8" or name in _NOT_CHARSETS else name

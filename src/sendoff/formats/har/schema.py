"""The parts of a HAR file that an import reads."""

import base64

from sendoff.formats.loose import AnyText, Loose, Name


class Pair(Loose):
    name: AnyText = ""
    value: AnyText = ""
    file_name: AnyText | None = None
    content_type: AnyText = ""


class Content(Loose):
    """A request's body, or a response's."""

    mime_type: AnyText = ""
    text: AnyText = ""
    encoding: AnyText = ""
    size: float = 0
    params: list[Pair] = []

    def readable(self) -> str | None:
        """None if it is not text."""
        try:
            content = base64.b64decode(self.text) if self.encoding == "base64" else self.text.encode()
            return None if b"\0" in content else content.decode()
        except ValueError:
            return None


class Message(Loose):
    headers: list[Pair] = []
    cookies: list[Pair] = []
    body_size: float = 0


class Request(Message):
    method: Name = ""
    url: Name = ""
    query_string: list[Pair] = []
    post_data: Content = Content()


class Response(Message):
    status: int = 0
    status_text: AnyText = ""
    content: Content = Content()


class Entry(Loose):
    request: Request
    response: Response = Response()
    comment: AnyText = ""


class Log(Loose):
    entries: list[Entry]


class Archive(Loose):
    log: Log

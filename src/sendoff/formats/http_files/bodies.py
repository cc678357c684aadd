"""The body of a request in a `.http` file, which may be drawn from other files."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from urllib.parse import quote

from sendoff.formats.http_files.sockets import messages_in
from sendoff.formats.http_files.templates import Templates
from sendoff.formats.parts import FORM, typed_body
from sendoff.formats.remarks import UPLOADS_FILES, Remarks
from sendoff.formats.source import ImportSource
from sendoff.model.bodies import Body, FileBody, FormBody, GraphqlBody, MultipartBody, Part, TextBody
from sendoff.model.calls.outbound import Outbound
from sendoff.model.entries import Entry
from sendoff.model.errors import SendoffError
from sendoff.model.settings import MEGABYTE
from sendoff.model.templates import PLACEHOLDER, has_placeholder, literal

_FROM_A_FILE = re.compile(r"<(@\w*)?\s++(.*\S)\s*")
_JSON_AT_THE_END = re.compile(r'\n[ \t]*(\{\s*+["}].*)', re.DOTALL)
_LONGEST_COPIED = MEGABYTE


def text_beside(source: ImportSource, path: str) -> str | None:
    """A text file that the source names, if it lies within the imported folder."""
    location = posixpath.join(posixpath.dirname(source.location), path.replace("\\", "/"))
    with suppress(SendoffError):
        file = source.file(posixpath.normpath(location))
        if file and len(file.content) <= _LONGEST_COPIED and "\0" not in file.text:
            return file.text
    return None


@dataclass
class Bodies:
    source: ImportSource
    templates: Templates
    remarks: Remarks

    def body(self, lines: list[str], content_type: str) -> Body | None:
        if not lines:
            return None
        declared = _header("Content-Type", content_type)
        if declared.get_content_maintype() == "multipart" and (boundary := declared.get_boundary()):
            return self._multipart(lines, boundary)

        file = _FROM_A_FILE.fullmatch(lines[0]) if len(lines) == 1 else None
        if file and text_beside(self.source, file[2]) is None:
            return FileBody(type="file", path=self._upload(file[2]))
        if FORM in content_type.lower() and not file:
            return self._form(lines)
        return typed_body(content_type, self._text(lines, "\n") + "\n" * ("ndjson" in content_type))

    def messages(self, lines: list[str]) -> tuple[Outbound, ...]:
        return messages_in(self._text(lines, "\n"))

    def graphql(self, lines: list[str]) -> GraphqlBody:
        """The variables follow the query, as JSON."""
        text = self._text(lines, "\n")
        variables = _JSON_AT_THE_END.search(text)
        query = text[: variables.start()] if variables else text
        return GraphqlBody(
            type="graphql", query=query.strip(), variables=variables[1].strip() if variables else ""
        )

    def _text(self, lines: list[str], ending: str) -> str:
        return ending.join(map(self._line, lines))

    def _line(self, line: str) -> str:
        file = _FROM_A_FILE.fullmatch(line)
        text = text_beside(self.source, file[2]) if file else None
        if file is None or text is None:
            if file:
                self.remarks.add("A file that is part of the body could not be read in", self.templates.owner)
            return self.templates.text(line)

        self.remarks.add("The text of a file was copied into the body of", self.templates.owner)
        if file[1]:
            return self.templates.text(text)
        if has_placeholder(text):
            remark = "As in VS Code, only `<@` fills in a file's variables. They are sent as text in"
            self.remarks.add(remark, self.templates.owner)
        return literal(text)

    def _upload(self, path: str) -> str:
        self.remarks.add(UPLOADS_FILES, self.templates.owner)
        return self.templates.text(path)

    def _form(self, lines: list[str]) -> Body:
        """It is typed with its escapes, but may have spaces, and a field on each line."""
        text = self.templates.text("".join(line.strip() for line in lines))
        pairs = [[side.strip() for side in pair.partition("=")] for pair in text.split("&") if pair.strip()]
        if not re.search(r"[%+]", text) and all(name and equals for name, equals, _ in pairs):
            return FormBody(
                type="form", fields=tuple(Entry(name=name, value=value) for name, _, value in pairs)
            )
        pieces = re.split(f"({PLACEHOLDER.pattern})", "&".join(map("".join, pairs)))
        pieces[::2] = (quote(piece, safe="%+&=:/?@!$'()*,;[]") for piece in pieces[::2])
        return typed_body(FORM, "".join(pieces))

    def _multipart(self, lines: list[str], boundary: str) -> Body:
        sections: list[list[str]] = [[]]
        for line in lines:
            if line.rstrip() in (f"--{boundary}", f"--{boundary}--"):
                sections.append([])
            else:
                sections[-1].append(line)

        parts = [self._part(section) for section in sections[1:] if any(map(str.strip, section))]
        if parts and all(parts):
            return MultipartBody(type="multipart", parts=tuple(filter(None, parts)))
        return TextBody(type="text", text=self._text(lines, "\r\n") + "\r\n")

    def _part(self, lines: list[str]) -> Part | None:
        """None for one that only the body's own text can express, such as a file that is typed out."""
        blank = next((at for at, line in enumerate(lines) if not line.strip()), len(lines))
        headers = {
            name.strip().lower(): value.strip()
            for name, _, value in (it.partition(":") for it in lines[:blank])
        }
        disposition = _header("Content-Disposition", headers.get("content-disposition", ""))
        name = disposition.get_param("name", header="Content-Disposition")
        if not isinstance(name, str):
            return None

        content = lines[blank + 1 :]
        part = Part(name=self.templates.text(name), content_type=headers.get("content-type", ""))
        typed = [line for line in content if line.strip()]
        file = _FROM_A_FILE.fullmatch(typed[0]) if len(typed) == 1 else None
        is_upload = disposition.get_filename() is not None
        if file and (text_beside(self.source, file[2]) is None or (is_upload and not file[1])):
            return part.replace(file=self._upload(file[2]))
        return None if is_upload else part.replace(value=self._text(content, "\r\n"))


def _header(name: str, value: str) -> Message:
    message = Message()
    message[name] = value
    return message

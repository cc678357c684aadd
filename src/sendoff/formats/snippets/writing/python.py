"""A request as a Python program that uses httpx."""

from collections.abc import Iterator
from pathlib import PurePath

from sendoff.formats.snippets.writing.portable import Encoded, Field, Lookup, Portable, Text

_IMPORTS = {
    "json": "import json",
    "os": "import os",
    "Path": "from pathlib import Path",
    "quote": "from urllib.parse import quote",
}


def write(request: Portable) -> str:
    return _Program(request).text()


class _Program:
    def __init__(self, request: Portable) -> None:
        self._request = request
        self._used: set[str] = set()

    def text(self) -> str:
        arguments = "".join(f"    {argument},\n" for argument in self._arguments())
        imports = "".join(f"{line}\n" for name, line in _IMPORTS.items() if name in self._used)
        call = f"response = httpx.request(\n{arguments})\nprint(response.text)\n"
        return f"{imports}\nimport httpx\n\n{call}".lstrip()

    def _arguments(self) -> Iterator[str]:
        request = self._request
        yield repr(request.method)
        yield self._expression(request.url)
        if request.headers:
            yield f"headers={_list(list(map(self._header, request.headers)))}"

        if (login := request.login) and login.kind in ("basic", "digest"):
            pair = f"({self._expression(login.username)}, {self._expression(login.password)})"
            yield f"auth=httpx.{login.kind.title()}Auth{pair}"
        else:
            request.leave_out_login()

        if request.body or request.file:
            content = self._bytes_of(request.file) if request.file else self._expression(request.body)
            yield f"content={content}"
        if request.parts:
            yield f"files={_list(list(map(self._part, request.parts)))}"
        yield from self._settings()

    def _settings(self) -> Iterator[str]:
        settings = self._request.settings
        if self._request.follows_redirects:
            yield "follow_redirects=True"
        if settings.verify_tls is False:
            yield "verify=False"
        if settings.timeout is not None:
            yield f"timeout={settings.timeout / 1000 or None}"

    def _header(self, header: Field) -> str:
        value = self._expression(header.value)
        return f"({header.name!r}, {value if value.isascii() else f'({value}).encode()'})"

    def _part(self, part: Field) -> str:
        if part.file:
            items = [repr(PurePath(part.file).name), self._bytes_of(part.file)]
        else:
            items = ["None", self._expression(part.value)]
        if part.content_type:
            items.append(repr(part.content_type))
        return f"({part.name!r}, ({', '.join(items)}))"

    def _bytes_of(self, path: str) -> str:
        self._used.add("Path")
        return f"Path({path!r}).read_bytes()"

    def _expression(self, text: Text) -> str:
        return " + ".join(map(self._piece, text)) or "''"

    def _piece(self, piece: str | Lookup | Encoded) -> str:
        match piece:
            case Lookup(variable):
                self._used.add("os")
                return f"os.environ[{variable!r}]"
            case Encoded("json", text):
                self._used.add("json")
                return f"json.dumps({self._expression(text)})"
            case Encoded(_, text):
                self._used.add("quote")
                return f"quote({self._expression(text)}, safe='')"
            case _:
                return repr(piece)


def _list(items: list[str]) -> str:
    return "[\n" + "".join(f"        {item},\n" for item in items) + "    ]"

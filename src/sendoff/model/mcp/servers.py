"""A server's entry in mcp.json."""

import re
import shlex
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, ConfigDict, model_validator

from sendoff.model.base import Document, Text
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.expansion import Reference, references_in, unknown_form_in
from sendoff.model.origins import address_in
from sendoff.model.templates import names_in

Transport = Literal["stdio", "http", "sse"]

_URL = re.compile(r"https?://", re.IGNORECASE)
_PLAIN_WORD = re.compile(r"""[^\s'"]+""")
_URL_KEYS = ("serverUrl", "httpUrl")
"""What Windsurf and Gemini CLI write for `url`."""

_LAUNCHERS = re.compile(r"npx|bunx|uvx?|pipx|pnpm|yarn|node|bun|deno|python[\d.]*|py|java|ruby|dotnet|docker")
_SAYS_NOTHING = ("run", "exec", "dlx", "tool", "index", "main", "dist", "build", "src", "www", "api", "mcp")


def is_url(server: str) -> bool:
    """Wherever a server is asked for, it may be given by its address instead of its name."""
    return bool(_URL.match(server.strip()))


def split_command(line: str) -> list[str]:
    """Its words, by a shell's quotes. A backslash escapes nothing, since Windows has them in its paths."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise UsageError(
            "invalid_arguments", "The command has a quote that is not closed.", "Close it."
        ) from None


def join_command(words: Iterable[str]) -> str:
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else shlex.quote(word) for word in words)


def _as_transport(written: object) -> object:
    if not isinstance(written, str):
        return written
    return re.sub(r"^streamable[-_]?", "", written.strip().lower()) or None


class McpServer(Document):
    """Other clients read the same file, so keys that mean nothing here are let be."""

    model_config = ConfigDict(extra="ignore")

    type: Annotated[Transport | None, BeforeValidator(_as_transport)] = None
    """Left out for a URL, streamable HTTP is tried first and then SSE."""

    command: Text = ""
    args: tuple[Text, ...] = ()
    env: dict[str, Text] = {}
    cwd: Text = ""
    url: Text = ""
    headers: dict[str, Text] = {}
    protocol_version: Text = ""
    """The revision to ask for, where the server speaks several."""

    @model_validator(mode="before")
    @classmethod
    def _read_other_spellings(cls, written: Json) -> Json:
        if not isinstance(written, dict):
            return written
        known = {
            (field.alias or name).lower(): field.alias or name for name, field in cls.model_fields.items()
        }
        for key in written:
            if (meant := known.get(key.strip().lower(), key)) != key:
                raise ValueError(f'the key "{key}" has to be written "{meant}"')

        url = next((written[key] for key in _URL_KEYS if key in written), None)
        transport = written.get("transport")
        return {"url": url, "type": transport if isinstance(transport, str) else None, **written}

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if bool(self.command.strip()) == bool(self.url.strip()):
            raise ValueError("a server needs either a command or a url")
        if self.type and (self.type == "stdio") != bool(self.command):
            raise ValueError(
                f"a server of the type {self.type} needs a {'url' if self.command else 'command'}"
            )
        if any("\0" in text for text in (*self.texts, *self.env)):
            raise ValueError("it has a NUL character in it")
        if form := next(filter(None, map(unknown_form_in, self.texts)), None):
            raise ValueError(
                f"{form}…}} is none of $VAR, ${{VAR}} and ${{VAR:-default}}; $$ is a dollar sign"
            )
        return self

    @property
    def transport(self) -> Transport:
        return self.type or ("stdio" if self.command else "http")

    @property
    def target(self) -> str:
        """Its URL, or its command as one line."""
        return self.url or join_command((self.command, *self.args))

    @property
    def texts(self) -> tuple[str, ...]:
        """Those that are used, and in which variables are expanded."""
        if self.command:
            return self.command, *self.args, *self.env.values(), self.cwd
        return self.url, *self.headers.values()

    @property
    def references(self) -> list[Reference]:
        return [reference for text in self.texts for reference in references_in(text)]

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(reference.name for reference in self.references))

    @property
    def placeholders(self) -> set[str]:
        """The workspace's {{variables}} that it reads. A command reads none, since an agent can set them."""
        return {name for text in self.texts for name in names_in(text)} if self.url else set()

    @property
    def goes_by_trust(self) -> bool:
        return bool(self.command or self.variables)

    def with_texts(self, change: Callable[[str], str]) -> Self:
        return self.replace(
            command=change(self.command),
            args=tuple(map(change, self.args)),
            env={name: change(value) for name, value in self.env.items()},
            cwd=change(self.cwd),
            url=change(self.url),
            headers={name: change(value) for name, value in self.headers.items()},
        )

    def laid_over(self, written: Json) -> dict[str, Json]:
        """The entry for the file, in the order of the `written` one and with its other keys."""
        own = self.model_dump(mode="json", exclude_defaults=True)
        replaced = {field.alias or name for name, field in type(self).model_fields.items()} - own.keys()
        replaced |= {*_URL_KEYS, "transport"}
        former = written if isinstance(written, dict) else {}
        return {key: value for key, value in former.items() if key not in replaced} | own

    @property
    def likely_name(self) -> str:
        """Its host's, or that of the program or package that it runs."""
        words = _words_of_host(self.url) if self.url else _words_of_command(self.command, self.args)
        names = (re.sub(r"[^\w-]+", "-", word).strip("-").lower() for word in words)
        return next((name for name in names if name and name not in _SAYS_NOTHING), "server")


def _words_of_host(url: str) -> list[str]:
    match = _URL.search(url)  # it may be a variable's default
    try:
        host = urlsplit(url[match.start() :].rstrip("}")).hostname or "" if match else ""
    except ValueError:
        return []
    return ["local"] if address_in(host) or host == "localhost" else host.split(".")[:-1] or [host]


def _words_of_command(command: str, args: tuple[str, ...]) -> list[str]:
    def names_in(path: str) -> list[str]:
        parts = PurePosixPath(re.sub(r"(?<=\w)(?:@|==|:)[\w.-]*$", "", path.replace("\\", "/")))
        return [parts.stem, *reversed(parts.parent.parts[-2:])]

    program = names_in(command)
    if not _LAUNCHERS.fullmatch(program[0].lower()):
        return program
    plain = [word for word in args if not word.startswith("-") and "=" not in word and "$" not in word]
    return [name for word in plain if not word.isupper() for name in names_in(word)]

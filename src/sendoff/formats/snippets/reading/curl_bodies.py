"""The body that curl's data and form flags add up to."""

import re

from sendoff.formats.snippets.reading.command import Argument
from sendoff.formats.snippets.reading.draft import Draft, encode_around_variables, unreadable
from sendoff.model.bodies import FileBody, MultipartBody, Part

DATA_FLAGS = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
FORM_FLAGS = ("form", "form-string")

_FORM_WORD = r'"(?:[^"\\]|\\.)*+"|[^;]*'
_FORM_CONTENT = re.compile(rf"(?s)([@<]?)\s*({_FORM_WORD})(.*)")
_FORM_OPTION = re.compile(rf";\s*(\w+)=({_FORM_WORD})")

Stdin = str | FileBody | None


def data_of(arguments: list[Argument], stdin: Stdin, draft: Draft) -> str | FileBody:
    text = ""
    for flag, value in arguments:
        piece = _data_piece(flag, value, stdin, draft)
        if isinstance(piece, str):
            text += piece if flag == "json" or not text else f"&{piece}"
        elif len(arguments) == 1:
            return piece
        else:
            raise unreadable("The body joins a file with other data.", "Put all of the body in the file.")
    return text


def _data_piece(flag: str, value: str, stdin: Stdin, draft: Draft) -> str | FileBody:
    if flag == "data-urlencode":
        return url_encoded(flag, value)
    if flag == "data-raw" or not value.startswith("@"):
        return value

    content = content_of(value[1:], stdin)
    if flag in ("data-binary", "json"):
        return content
    if isinstance(content, str):
        return re.sub(r"[\r\n]", "", content)
    draft.note(f"curl's --{flag} drops a file's line breaks. Sendoff sends the file as it is.")
    return content


def content_of(path: str, stdin: Stdin) -> str | FileBody:
    if path != "-":
        return FileBody(type="file", path=path)
    if stdin is None:
        raise unreadable(
            "The body comes from another program.", "Put the text or a file's name in its place."
        )
    return stdin


def url_encoded(flag: str, value: str) -> str:
    """`content`, `=content` or `name=content`, of which only the content is encoded."""
    name, equals, content = value.partition("=")
    if not equals and "@" in value:
        raise unreadable(f"--{flag} reads a file into a field.", "Put the text in its place, as name=text.")
    if not equals:
        return encode_around_variables(value)
    return (f"{name}=" if name else "") + encode_around_variables(content)


def form_of(arguments: list[Argument], draft: Draft) -> MultipartBody:
    return MultipartBody(type="multipart", parts=tuple(_part(*argument, draft) for argument in arguments))


def _part(flag: str, text: str, draft: Draft) -> Part:
    name, equals, value = text.partition("=")
    content = _FORM_CONTENT.fullmatch(value)
    if not equals or not content:
        raise unreadable(f"--{flag} has no = in its value.", "Write it as name=text or name=@file.")
    if flag == "form-string":
        return Part(name=name, value=value)

    source, word, rest = content.groups()
    options = {key.lower(): _unquoted(option) for key, option in _FORM_OPTION.findall(rest)}
    content_type = options.pop("type", "")
    if content_type and "charset" in options:
        content_type += f";charset={options.pop('charset')}"
    if options or (rest and not content_type):
        draft.ignore(f'What follows the semicolon in the part "{name}"')
    if source == "<":
        draft.note(f'The part "{name}" is sent as a file with a name, where curl sends only its content.')

    if source:
        return Part(name=name, file=_unquoted(word), content_type=content_type)
    return Part(name=name, value=_unquoted(word), content_type=content_type)


def _unquoted(word: str) -> str:
    if len(word) > 1 and word[0] == word[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", word[1:-1])
    return word.strip()

"""The parts of a request that several formats spell alike."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, urlencode

from sendoff.model.bodies import FormBody, TextBody, TextKind
from sendoff.model.documents import Auth
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json

FORM = "application/x-www-form-urlencoded"

_TEXT_KINDS: tuple[TextKind, ...] = ("json", "html", "xml", "javascript")
_LOOPBACK = re.compile(r"http://(?:localhost|127\.0\.0\.1|\[::1\])(?![^:/])")


def header_value(headers: tuple[Entry, ...] | list[Entry], name: str) -> str | None:
    return next((it.value for it in headers if it.enabled and it.name.lower() == name.lower()), None)


def with_content_type(headers: tuple[Entry, ...], content_type: str) -> tuple[Entry, ...]:
    """A typed header wins."""
    if not content_type or header_value(headers, "Content-Type") is not None:
        return headers
    return (*headers, Entry(name="Content-Type", value=content_type))


def typed_body(content_type: str, text: str) -> TextBody | FormBody:
    media_type = content_type.lower().partition(";")[0]
    if media_type.startswith(FORM):
        # Fields are easier to edit than text, but only serve if they give back the very same bytes.
        pairs = parse_qsl(text, keep_blank_values=True)
        is_plain = all(name and "{{" not in name + value for name, value in pairs)
        if is_plain and urlencode(pairs) == text:
            return FormBody(type="form", fields=tuple(Entry(name=name, value=value) for name, value in pairs))
    return TextBody(type=next((kind for kind in _TEXT_KINDS if kind in media_type), "text"), text=text)


def auth_of(kind: str, options: dict[str, Json]) -> Auth:
    """Options that are empty or off are left to their defaults. An empty `prefix` means no prefix."""
    given = {key: value for key, value in options.items() if value or (key, value) == ("prefix", "")}
    return Auth.model_validate({"type": kind, **given})


def usable_redirect(uri: str) -> str:
    """Another tool's own callback page cannot hand a code to Sendoff."""
    return uri if _LOOPBACK.match(uri) else ""


def flattened(value: Json, name: str = "") -> Iterator[tuple[str, Json]]:
    """Nested variables, under names such as `server.ports[0]`."""
    if isinstance(value, dict) and (value or not name):
        for key, item in value.items():
            yield from flattened(item, f"{name}.{key}" if name else str(key))
    elif isinstance(value, list) and value:
        yield name, value
        for index, item in enumerate(value):
            yield from flattened(item, f"{name}[{index}]")
    else:
        yield name, "" if value is None else value


def variable_name(*phrases: str, otherwise: str = "value") -> str:
    """`Log in` and `access_token` as `logInAccessToken`."""
    words: list[str] = re.findall(r"[^\W_]+", " ".join(phrases)) or [otherwise]
    first = words[0].lower() if words[0].isupper() else words[0][0].lower() + words[0][1:]
    return first + "".join(word[0].upper() + word[1:] for word in words[1:])

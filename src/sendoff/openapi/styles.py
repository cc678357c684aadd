"""A parameter's value as text, by the styles of RFC 6570 that OpenAPI borrows."""

from collections.abc import Callable

from sendoff.model.exact_json import Json, text_of

SEPARATORS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}


def pairs(name: str, value: Json, style: str, *, explode: bool) -> list[tuple[str, str]]:
    """For a query, a form or cookies. Nothing is percent-encoded yet."""
    if style == "deepObject" and isinstance(value, dict):
        return [
            pair for key, item in value.items() for pair in pairs(f"{name}[{key}]", item, style, explode=True)
        ]
    if explode and isinstance(value, dict):
        return [(key, _text(item)) for key, item in value.items()]
    if explode and isinstance(value, list):
        return [(name, _text(item)) for item in value]
    return [(name, SEPARATORS.get(style, ",").join(_words(value, str, explode=False)))]


def joined(name: str, value: Json, style: str, *, explode: bool, encode: Callable[[str], str] = str) -> str:
    """For a path or a header. `encode` is applied to names and values, not to what stands between."""
    words = _words(value, encode, explode=explode)
    if style == "label":
        return "." + ("." if explode else ",").join(words)
    if style != "matrix":
        return ",".join(words)
    if not explode:
        return f";{encode(name)}={','.join(words)}"
    return "".join(f";{word}" if isinstance(value, dict) else f";{encode(name)}={word}" for word in words)


def _words(value: Json, encode: Callable[[str], str], *, explode: bool) -> list[str]:
    if isinstance(value, dict):
        return [f"{encode(key)}{'=' if explode else ','}{encode(_text(item))}" for key, item in value.items()]
    return [encode(_text(item)) for item in (value if isinstance(value, list) else [value])]


def _text(value: Json) -> str:
    return "" if value is None else text_of(value)

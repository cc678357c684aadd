"""The parts of a Postman request: its URL, body, auth and settings."""

import re
from typing import NamedTuple

from sendoff.formats.postman import schema
from sendoff.model.bodies import (
    METHODS_WITHOUT_BODY,
    Body,
    FileBody,
    FormBody,
    GraphqlBody,
    MultipartBody,
    Part,
    TextBody,
    TextKind,
)
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.model.settings import HttpSettings

_LANGUAGES: dict[str, TextKind] = {"json": "json", "xml": "xml", "html": "html", "javascript": "javascript"}
# What is never closed is kept, like a string, to the end. Each later opener would be searched from again.
_STRING_OR_COMMENT = re.compile(
    r'(?P<string>"(?:[^"\\]|\\.)*+"?|/\*(?!.*?\*/).*)|//[^\r\n]*|/\*.*?\*/', re.DOTALL
)
_NEEDS_NO_ENCODING = re.compile(r"[A-Za-z0-9_.~,:@-]*")


class Address(NamedTuple):
    url: str
    params: tuple[Entry, ...]
    docs: str
    """The descriptions of parameters that had to stay in the URL."""


def entries(pairs: list[schema.Pair]) -> tuple[Entry, ...]:
    return tuple(
        Entry(
            name=pair.key or pair.id, value=pair.value or "", enabled=pair.is_on, description=pair.description
        )
        for pair in pairs
        if pair.key or pair.id or pair.value
    )


def headers(pairs: list[schema.Pair]) -> tuple[Entry, ...]:
    """Postman passes over a header that has no name."""
    return tuple(entry if entry.name else entry.replace(enabled=False) for entry in entries(pairs))


def secret_names(pairs: list[schema.Pair]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(pair.key for pair in pairs if pair.type == "secret" and pair.key))


def address(url: schema.Url) -> Address:
    """As Postman does, prefer a URL's parts to its `raw` text.

    The query stays in the URL, where it is sent as typed. It moves to `params`, which has room for
    descriptions, only when that cannot change a byte.
    """
    enabled = [pair for pair in url.query if pair.is_on]
    disabled = entries([pair for pair in url.query if not pair.is_on])
    if url.raw and not url.host:
        return Address(url.raw, disabled, "")

    described = [pair for pair in enabled if pair.description]
    fragment = f"#{url.hash}" if url.hash else ""
    if described and all(map(_is_plain, enabled)):
        return Address(_without_query(url) + fragment, entries(url.query), "")

    query = "?" + "&".join(map(_query_text, enabled)) if enabled else ""
    docs = "\n".join(f"- `{pair.key}`: {pair.description}" for pair in described)
    return Address(_without_query(url) + query + fragment, disabled, docs)


def _is_plain(pair: schema.Pair) -> bool:
    return bool(pair.key and pair.value is not None and _NEEDS_NO_ENCODING.fullmatch(pair.key + pair.value))


def _query_text(pair: schema.Pair) -> str:
    text = pair.key.replace("=", "%3D") + ("" if pair.value is None else f"={pair.value}")
    return text.replace("&", "%26").replace("#", "%23")


def _without_query(url: schema.Url) -> str:
    scheme = f"{url.protocol}://" if url.protocol else ""
    user = f"{url.auth.get('user', '')}:{url.auth.get('password', '')}@" if url.auth else ""
    host = url.host if isinstance(url.host, str) else ".".join(url.host)
    port = f":{url.port}" if url.port else ""
    segments = [url.path.removeprefix("/")] if isinstance(url.path, str) else url.path or []
    return scheme + user + host + port + "".join(f"/{segment}" for segment in segments)


def body(source: schema.Body) -> Body | None:
    match None if source.disabled else source.mode:
        case "raw" if source.raw:
            raw_options = source.options.get("raw")
            language = raw_options.get("language") if isinstance(raw_options, dict) else None
            return TextBody(type=_LANGUAGES.get(str(language), "text"), text=source.raw)
        case "urlencoded" if isinstance(source.urlencoded, str):
            pairs = [pair.partition("=") for pair in source.urlencoded.split("&") if pair]
            return FormBody(
                type="form", fields=tuple(Entry(name=key, value=value) for key, _, value in pairs)
            )
        case "urlencoded" if isinstance(source.urlencoded, list) and source.urlencoded:
            return FormBody(type="form", fields=entries(source.urlencoded))
        case "formdata" if source.formdata:
            return MultipartBody(
                type="multipart", parts=tuple(part for pair in source.formdata for part in _parts(pair))
            )
        case "file" if source.file.src:
            return FileBody(type="file", path=source.file.src)
        case "file" if source.file.content:
            return TextBody(type="text", text=source.file.content)
        case "graphql":
            return GraphqlBody(type="graphql", **source.graphql.model_dump(by_alias=False))
        case _:
            return None


def _parts(pair: schema.Pair) -> list[Part]:
    part = Part(
        name=pair.key, enabled=pair.is_on, description=pair.description, content_type=pair.content_type
    )
    if pair.type != "file":
        return [part.replace(value=pair.value or "")]
    files = pair.src if isinstance(pair.src, list) else [pair.src or pair.value or ""]
    return [part.replace(file=file, enabled=pair.is_on and bool(file)) for file in files or [""]]


def without_comments(converted: Body | None, sent_headers: tuple[Entry, ...]) -> Body | None:
    if not isinstance(converted, TextBody) or "/" not in converted.text:
        return converted
    declared = (
        header.value for header in sent_headers if header.enabled and header.name.lower() == "content-type"
    )
    if converted.type != "json" and not any("json" in value.lower() for value in declared):
        return converted
    return converted.replace(text=_STRING_OR_COMMENT.sub(lambda match: match["string"] or "", converted.text))


def uploads_files(converted: Body | None) -> bool:
    if isinstance(converted, MultipartBody):
        return any(part.file is not None for part in converted.parts)
    return isinstance(converted, FileBody)


def is_body_pruned(method: str, behaviour: dict[str, Json]) -> bool:
    """Whether Postman would leave the body out when it sends this request."""
    return method.upper() in METHODS_WITHOUT_BODY and not behaviour.get("disableBodyPruning")


def settings(behaviour: dict[str, Json]) -> HttpSettings:
    removes_referer = behaviour.get("removeRefererHeaderOnRedirect")
    wanted = {
        "follow_redirects": behaviour.get("followRedirects"),
        "keep_method_on_redirect": behaviour.get("followOriginalHttpMethod"),
        "referer_on_redirect": None if removes_referer is None else not removes_referer,
        "verify_tls": behaviour.get("strictSSL"),
        "use_cookies": False if behaviour.get("disableCookies") else None,
    }
    known: dict[str, Json] = {name: value for name, value in wanted.items() if isinstance(value, bool)}
    if type(most := behaviour.get("maxRedirects")) is int and most >= 0:
        known["max_redirects"] = most
    return HttpSettings(**known)


DEFAULT_BEHAVIOUR = {"followOriginalHttpMethod": False, "removeRefererHeaderOnRedirect": False}
"""Where Postman, unless told otherwise, differs from Sendoff."""

MAPPED_BEHAVIOUR = frozenset(
    {
        "followRedirects",
        "followOriginalHttpMethod",
        "removeRefererHeaderOnRedirect",
        "strictSSL",
        "disableCookies",
        "maxRedirects",
        "disableBodyPruning",
    }
)

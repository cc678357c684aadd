"""Auth as Postman spells it, in its files and in the requests that scripts make."""

from collections.abc import Callable

from sendoff.engine.auth import AUTH_TYPES
from sendoff.model.documents import Auth
from sendoff.model.exact_json import Json

Options = dict[str, Json]

_GRANTS = {"password_credentials": "password", "authorization_code_with_pkce": "authorization_code"}


def auth_from_postman(source: dict[str, Json]) -> Auth | None:
    """A type that Sendoff lacks keeps its name and options, so it can never pass for inherited auth."""
    kind = source.get("type")
    if not isinstance(kind, str) or kind == "inherit":
        return None
    if kind == "noauth":
        return Auth(type="none")

    options = _options(source.get(kind))
    if kind in AUTH_TYPES.names:
        options = _translated(kind, options)
    return Auth.model_validate({**options, "type": kind})


def _options(written: Json) -> Options:
    if isinstance(written, list):  # v2.1; in v2.0 it is already an object
        return {
            str(row["key"]): row.get("value", "") for row in written if isinstance(row, dict) and "key" in row
        }
    return written if isinstance(written, dict) else {}


def _translated(kind: str, options: Options) -> Options:
    """Most keys are spelt alike. Those that are empty, or only concern Postman's own window, are left out."""
    renamed = _DIFFERENCES[kind](options) if kind in _DIFFERENCES else {}
    merged = options | {key: value for key, value in renamed.items() if value is not None}
    known = {field.alias for field in AUTH_TYPES.load(kind).model_fields.values()}
    return {
        key: value
        for key, value in merged.items()
        if key in known and value is not None and (value != "" or key == "prefix")
    }


def _digest(options: Options) -> Options:
    return {"answersChallenge": False if options.get("disableRetryRequest") else None}


def _oauth1(options: Options) -> Options:
    return {
        "in": options.get("in") or (None if options.get("addParamsToHeader") else "body"),
        "includeEmptyToken": options.get("addEmptyParamsToSign") or None,
        "includeBodyHash": options.get("includeBodyHash") or None,
    }


def _jwt(options: Options) -> Options:
    is_in_query = options.get("addTokenTo") == "queryParam"
    return {
        "in": "query" if is_in_query else None,
        "name": options.get("queryParamKey") if is_in_query else None,
        "prefix": options.get("headerPrefix"),
    }


def _oauth2(options: Options) -> Options:
    grant = options.get("grant_type")
    redirect = str(options.get("redirect_uri"))
    prefix = options.get("headerPrefix")
    if grant is None and options.get("authUrl") and "grant" not in options:
        grant = "authorization_code"  # Postman's default, which it does not write
    return {
        "grant": _GRANTS.get(grant, grant) if isinstance(grant, str) and grant != "implicit" else None,
        "tokenUrl": options.get("accessTokenUrl"),
        "refreshUrl": options.get("refreshTokenUrl"),
        # Postman's own callback page cannot hand a code to Sendoff.
        "redirectUri": redirect if redirect.startswith(("http://localhost", "http://127.0.0.1")) else None,
        "clientAuth": options.get("client_authentication"),
        "tokenParams": _extra_params(options, "tokenRequestParams"),
        "authParams": _extra_params(options, "authRequestParams"),
        "in": "query" if options.get("addTokenTo") == "queryParams" else None,
        "prefix": prefix.strip() if isinstance(prefix, str) else None,
    }


def _extra_params(options: Options, key: str) -> Options | None:
    rows = options[key] if isinstance(options.get(key), list) else []
    params = _options([row for row in rows if isinstance(row, dict) and row.get("enabled", True)])
    params |= {name: options[name] for name in ("audience", "resource") if isinstance(options.get(name), str)}
    return {name: value for name, value in params.items() if name and value} or None


_DIFFERENCES: dict[str, Callable[[Options], Options]] = {
    "apikey": lambda options: {"name": options.get("key")},
    "awsv4": lambda options: {
        "service": options.get("serviceName") or None,
        "in": "query" if options.get("addAuthDataToQuery") else None,
    },
    "digest": _digest,
    "jwt": _jwt,
    "oauth1": _oauth1,
    "oauth2": _oauth2,
}

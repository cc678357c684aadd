"""Auth as Postman spells it, in its files and in the requests that scripts make."""

from sendoff.model.documents import Auth
from sendoff.model.exact_json import Json

_AUTH_KEYS = {
    "basic": {"username": "username", "password": "password"},
    "bearer": {"token": "token"},
    "apikey": {"key": "name", "value": "value", "in": "in"},
}


def auth_from_postman(source: dict[str, Json]) -> Auth | None:
    """A type that Sendoff lacks keeps its name and options, so it can never pass for inherited auth."""
    kind = source.get("type")
    if not isinstance(kind, str) or kind == "inherit":
        return None
    if kind == "noauth":
        return Auth(type="none")

    options = source.get(kind) or {}
    if isinstance(options, list):  # v2.1; in v2.0 it is already an object
        options = {
            str(row["key"]): row.get("value", "") for row in options if isinstance(row, dict) and "key" in row
        }
    if not isinstance(options, dict):
        options = {}
    if renames := _AUTH_KEYS.get(kind):
        options = {
            renames[key]: value
            for key, value in options.items()
            if key in renames and value not in ("", None)
        }
    return Auth.model_validate({**options, "type": kind})

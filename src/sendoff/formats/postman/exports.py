"""Write what a run left in its variables, as Newman's `--export-*` flags do. The values are the real ones."""

from collections.abc import Iterator, Sequence
from uuid import uuid4

from sendoff import __version__
from sendoff.engine.current_values import text_in
from sendoff.engine.variables import Scopes, TypedText, Unavailable
from sendoff.formats.postman import schema
from sendoff.model.entries import Entry
from sendoff.model.exact_json import Json
from sendoff.safety.redaction import Redactor
from sendoff.workspace.history import timestamp


def exported_scope(kind: str, name: str, final: Scopes, written: Sequence[Entry], redactor: Redactor) -> Json:
    """An environment or the globals. A secret is marked as one, so that the next run masks it too."""
    values = [
        {
            "key": key,
            "value": data,
            "type": "any" if redactor.values(text) == text else "secret",
            "enabled": True,
        }
        for key, text, data in _values(final)
    ]
    values += [
        {"key": entry.name, "value": entry.value, "type": "any", "enabled": False}
        for entry in written
        if not entry.enabled
    ]
    return {"id": str(uuid4()), "name": name, "values": values} | _stamp(kind)


def exported_collection(original: Json, final: Scopes) -> Json:
    """The file as it was, with its variables as the scripts left them."""
    collection = schema.unwrapped(original, "collection")
    listed = collection.get("variable")
    rows = [row for row in listed if isinstance(row, dict)] if isinstance(listed, list) else []
    enabled = {str(row.get("key") or row.get("id")): row for row in rows if not row.get("disabled")}

    variables = [enabled.get(key, {}) | {"key": key, "value": data} for key, _, data in _values(final)]
    variables += [row for row in rows if row.get("disabled")]
    return collection | {"variable": variables} | _stamp("collection")


def _values(scopes: Scopes) -> Iterator[tuple[str, str, Json]]:
    for name in scopes.names():
        found = scopes.find(name)
        if found and not isinstance(found.value, Unavailable):
            text = text_in(found.value)
            yield name, text, text.data if isinstance(text, TypedText) else text


def _stamp(kind: str) -> dict[str, str]:
    return {
        "_postman_variable_scope": kind,
        "_postman_exported_at": timestamp(),
        "_postman_exported_using": f"Sendoff/{__version__}",
    }

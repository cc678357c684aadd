"""Telling the answer to introspection by a glance, without the library."""

from sendoff.model.exact_json import Json


def introspection_in(data: Json) -> Json:
    result = data.get("data", data) if isinstance(data, dict) else None
    return result if isinstance(result, dict) and "__schema" in result else None

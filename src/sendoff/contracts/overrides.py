"""Values for an endpoint's parameters, as a person or an agent names them."""

from collections.abc import Mapping

from sendoff.formats.openapi.values import Given
from sendoff.model.errors import UsageError, nearest
from sendoff.model.exact_json import Json
from sendoff.openapi.model import Endpoint, Parameter, Place
from sendoff.openapi.reading import TEMPLATE_VARIABLE


def parameters_of(endpoint: Endpoint) -> list[Parameter]:
    """With those of its path that the document forgot to declare."""
    declared = {it.name for it in endpoint.parameters if it.place == "path"}
    forgotten = (name for name in TEMPLATE_VARIABLE.findall(endpoint.path) if name not in declared)
    return [
        *(Parameter(it, "path", "simple", explode=False, required=True) for it in forgotten),
        *endpoint.parameters,
    ]


def given_for(endpoint: Endpoint, values: Mapping[str, Json], body: Json = None) -> Given:
    """A name that two places share is told apart as `query.id`.

    A value of the path is never made up, since the request would then be about some real thing.
    """
    parameters = parameters_of(endpoint)
    given: dict[tuple[Place, str], Json] = {}
    for name, value in values.items():
        parameter = _called(name, parameters)
        given[parameter.place, parameter.name] = value

    in_path = (it.name for it in parameters if it.place == "path")
    if missing := [name for name in in_path if given.get(("path", name)) in (None, "", [])]:
        message = f"{endpoint.key} needs a value for {', '.join(missing)}."
        raise UsageError("invalid_arguments", message, "Pass it among the parameters.")
    return Given(given, body)


def _called(name: str, parameters: list[Parameter]) -> Parameter:
    for found in (
        [it for it in parameters if name in (it.name, f"{it.place}.{it.name}")],
        [it for it in parameters if name.casefold() == it.name.casefold()],
    ):
        if found:
            return min(found, key=lambda it: it.place != "path")

    names = [it.name for it in parameters]
    guess = f'Did you mean "{likely}"? ' if (likely := nearest(name, names)) else ""
    hint = f"{guess}It has: {', '.join(names)}." if names else "It has none."
    raise UsageError("invalid_arguments", f'The endpoint has no parameter "{name}".', hint)

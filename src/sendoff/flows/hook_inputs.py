"""Which of the values in a call to a webhook become the flow's inputs.

An input outranks every variable, and whoever calls may be a stranger. So one that the file does not declare
cannot stand in for the workspace's own configuration, nor choose where a request goes.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sendoff.engine.destinations import ROUTING_HEADERS
from sendoff.engine.surroundings import CURRENT_SCOPE, Surroundings
from sendoff.engine.variables import Unavailable
from sendoff.flows.program import Program
from sendoff.model import exact_json
from sendoff.model.entries import values_of
from sendoff.model.errors import UsageError
from sendoff.model.flows.steps import SetStep, SubflowStep
from sendoff.model.templates import is_variable_name, names_in, origin_as_written
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret


class Admitted(NamedTuple):
    inputs: dict[str, str]
    ignored: list[str]


def admit(given: Mapping[str, str], reached: list[Program], surroundings: Surroundings) -> Admitted:
    """The first of `reached` is the flow itself, and the rest are its sub-flows."""
    flow = reached[0].file.flow
    declared = {it.name: it.default for it in (flow.expose.inputs if flow.expose else ())}
    if missing := [name for name, default in declared.items() if default is None and name not in given]:
        message = f"The call lacks the input {', '.join(missing)}."
        raise UsageError("missing_input", message, "Send it in the body or in the query.")

    steps = [step for program in reached for step in program.steps.values()]
    kept_back = _configured(steps, surroundings) - values_of(flow.defaults.vars).keys()
    kept_back |= _addressing(reached, steps, surroundings)
    scopes = surroundings.scopes()

    def is_open(name: str) -> bool:
        found = scopes.find(name)
        is_secret = found is not None and isinstance(found.value, Secret | Unavailable)
        return name in declared or (is_variable_name(name) and name not in kept_back and not is_secret)

    defaults = {name: default for name, default in declared.items() if default is not None}
    inputs = {name: value for name, value in given.items() if is_open(name)}
    return Admitted(defaults | inputs, [name for name in given if name not in inputs])


def _configured(steps: list[Step], surroundings: Surroundings) -> set[str]:
    layers = [
        *surroundings.scopes().layers,
        *(it for step in steps for it in surroundings.scopes(step).layers),
    ]
    return {name for scope, values in layers if scope != CURRENT_SCOPE for name in values}


def _addressing(reached: list[Program], steps: list[Step], surroundings: Surroundings) -> set[str]:
    """The variables that have a part in a scheme, a host or a port, and those that they are made from."""
    templates = defaultdict[str, set[str]](set)
    for name, template in _definitions(reached, steps, surroundings):
        templates[name].add(template)

    names: set[str] = set()
    pending = [address for step in steps for address in _addresses(step, surroundings)]
    for template in pending:
        for name in set(names_in(origin_as_written(template))) - names:
            names.add(name)
            pending += templates[name]
    return names


def _addresses(step: Step, surroundings: Surroundings) -> Iterator[str]:
    request = surroundings.inherit(step)
    yield from (request.url, request.settings.proxy or "")
    yield from (entry.value for entry in request.headers if entry.name.lower() in ROUTING_HEADERS)
    options = request.auth.options if request.auth else {}
    yield from (str(value) for key, value in options.items() if key.lower().endswith("url"))


def _definitions(
    reached: list[Program], steps: list[Step], surroundings: Surroundings
) -> Iterator[tuple[str, str]]:
    for step in steps:
        for scope in surroundings.scopes(step).layers:
            yield from ((name, value) for name, value in scope.values.items() if isinstance(value, str))
    for step_of_flow in (node.step for program in reached for node in program.graph.nodes.values()):
        if isinstance(step_of_flow, SetStep | SubflowStep):
            written = step_of_flow.values if isinstance(step_of_flow, SetStep) else step_of_flow.inputs
            yield from ((name, exact_json.text_of(value)) for name, value in written.items())

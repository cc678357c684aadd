"""Whether a file's `expose` block can be a tool: the names that clients accept, and those that are taken."""

import re
from collections.abc import Iterator, Mapping

from sendoff.model.entries import values_of
from sendoff.model.flows.files import Exposure, Flow, FlowInput, Suite
from sendoff.model.flows.graph import Flaw
from sendoff.model.folding import fold
from sendoff.model.templates import has_placeholder
from sendoff.model.tool_names import LONGEST_NAME, TOOL_NAME, folded, is_built_in

COMMON_ARGUMENTS = ("environment", "allow_production", "response_format")
"""What every flow's tool takes besides its inputs."""

_INPUT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")  # what the strictest model API takes as a property


def flaws_of_exposure(exposure: Exposure, location: str, exposures: Mapping[str, Exposure]) -> Iterator[Flaw]:
    """`exposures` are by file. Of two that want one name, neither gets it, so a copy never takes over."""
    name, place = exposure.tool, ("expose", "tool")
    rivals = [
        other for other, its in exposures.items() if other != location and folded(its.tool) == folded(name)
    ]
    if not TOOL_NAME.fullmatch(name):
        hint = f"Use up to {LONGEST_NAME} letters, digits, _ and -, starting with a letter."
        yield Flaw("tool-name", place, f'"{name}" cannot be the name of a tool.', hint)
    elif is_built_in(name):
        yield Flaw("tool-name", place, f'"{name}" is the name of a built-in tool.', "Choose another.")
    elif rivals:
        yield Flaw("tool-name", place, f'{rivals[0]} is exposed as "{name}" too.', "Rename one of the two.")
    yield from _flaws_of_inputs(exposure)


def suggested_exposure(name: str, document: Flow | Suite) -> Exposure:
    """For a file that has none yet. Its own variables are the likely inputs."""
    words = "_".join(re.findall(r"[a-z0-9]+", fold(name)))
    tool = (words if words[:1].isalpha() else f"flow_{words}")[:LONGEST_NAME].rstrip("_")
    variables = values_of(document.defaults.vars) if isinstance(document, Flow) else {}
    inputs = (
        FlowInput(name=variable, default=value)
        for variable, value in variables.items()
        if _INPUT_NAME.fullmatch(variable) and not has_placeholder(value)
    )
    return Exposure(tool=tool, description=document.description, inputs=tuple(inputs))


def _flaws_of_inputs(exposure: Exposure) -> Iterator[Flaw]:
    names = [given.name for given in exposure.inputs]
    for index, name in enumerate(names):
        place = ("expose", "inputs", index)
        if not _INPUT_NAME.fullmatch(name):
            hint = "Use up to 64 letters, digits, _, - and dots."
            yield Flaw("tool-input", place, f'"{name}" cannot be the name of an argument.', hint)
        elif folded(name) in map(folded, COMMON_ARGUMENTS):
            message = f'Every flow\'s tool has the argument "{name}" already.'
            yield Flaw("tool-input", place, message, "Rename the input.")
        elif name in names[:index]:
            yield Flaw("tool-input", place, f'The input "{name}" is listed twice.', "Remove one.")

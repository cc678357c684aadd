"""The variable that stands for each input and each step's output of a workflow."""

import re
from collections import Counter

from sendoff.contracts.arazzo.documents import Arazzo, Workflow
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.model.templates import literal, placeholder_for
from sendoff.workspace.naming import distinct

_EMBEDDED = re.compile(r"\{(\$[^{}\s]+)\}")
_EXPRESSION = re.compile(
    r"\$(?:url|method|statusCode|(?:request|response|inputs|outputs|steps|workflows)\.\S+)"
)
_INPUT = re.compile(r"\$inputs\.(\S+)")
_OF_A_STEP = re.compile(r"\$steps\.([\w-]+)\.outputs\.([\w.-]+)(#\S*)?")
_RETURNED = re.compile(r"\$outputs\.([\w-]+)")
_OF_A_WORKFLOW = re.compile(r"\$workflows\.[\w-]+\.outputs\.([\w.-]+)")


def returned_as(expression: str) -> str | None:
    """Its name, if the expression is one whole output of a called workflow."""
    return found[1] if (found := _RETURNED.fullmatch(expression.strip())) else None


class Names:
    def __init__(self, document: Arazzo, workflow: Workflow, inputs: list[str]) -> None:
        self.used_inputs: dict[str, None] = {}
        self.unknown: dict[str, None] = {}
        """The expressions that no variable can stand for."""

        self.parts: dict[tuple[str, str, str], str] = {}
        """The variable for each place inside an output, by its step, its name and its pointer."""

        # A called flow's output becomes its caller's variables, whether or not a step asks for it.
        setters = Counter(inputs)
        for step in workflow.steps:
            called = document.workflow(step.workflow_id)
            setters.update({*step.outputs, *(called.outputs if called else ())})
        self._outputs = {
            (step.step_id, name): name if setters[name] == 1 else f"{step.step_id}.{name}"
            for step in workflow.steps
            for name in step.outputs
        }
        for step in workflow.steps:
            for name, expression in step.outputs.items():
                if (returned := returned_as(expression)) and setters[returned] == 1:
                    self._outputs[step.step_id, name] = returned

    def of_output(self, step_id: str, name: str) -> str:
        return self._outputs[step_id, name]

    def variable(self, expression: str) -> str | None:
        if found := _INPUT.fullmatch(expression):
            name = re.sub(r"#?/", ".", found[1])
            self.used_inputs[name] = None
            return name
        if (found := _OF_A_STEP.fullmatch(expression)) and (found[1], found[2]) in self._outputs:
            return self._part(found[1], found[2], (found[3] or "#")[1:])
        return found[1] if (found := _OF_A_WORKFLOW.fullmatch(expression)) else None

    def template(self, written: Json) -> Json:
        return exact_json.map_strings(written, self._text)

    def _part(self, step_id: str, name: str, pointer: str) -> str:
        whole = self.of_output(step_id, name)
        if not pointer:
            return whole
        wanted = whole + re.sub(r"[^\w-]+", ".", pointer)
        key = step_id, name, pointer
        return self.parts.get(key) or self.parts.setdefault(key, distinct(wanted, self._outputs.values(), ""))

    def _text(self, text: str) -> str:
        if _EXPRESSION.fullmatch(text.strip()):
            return self._placeholder(text.strip())
        pieces = _EMBEDDED.split(text)
        return "".join(self._placeholder(it) if place % 2 else literal(it) for place, it in enumerate(pieces))

    def _placeholder(self, expression: str) -> str:
        """One that has no value stops the send, which is better than sending the expression's own text."""
        if (name := self.variable(expression)) is None:
            self.unknown[expression] = None
            name = re.sub(r"[^\w.-]+", ".", expression).strip(".")
        return placeholder_for(name)

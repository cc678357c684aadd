"""One workflow as a flow."""

import json
from collections import defaultdict
from collections.abc import Mapping

from sendoff.contracts.arazzo.calls import Calls
from sendoff.contracts.arazzo.conditions import (
    IN_A_CONDITION,
    IN_A_SCRIPT,
    as_checks,
    as_javascript,
    expects_a_redirect,
)
from sendoff.contracts.arazzo.documents import Action, Arazzo, Parameter, Step, Workflow
from sendoff.contracts.arazzo.naming import Names, returned_as
from sendoff.contracts.arazzo.pointers import STATUS, as_extract
from sendoff.contracts.arazzo.sources import Sources
from sendoff.formats.imported import note_about
from sendoff.model import exact_json
from sendoff.model.entries import entries_of
from sendoff.model.exact_json import Json
from sendoff.model.flows.files import Defaults, Flow
from sendoff.model.flows.steps import ConditionStep, FlowStep, HttpStep, LogStep, SetStep, SubflowStep, Until
from sendoff.model.templates import literal, placeholder_for
from sendoff.openapi.loose import mapping
from sendoff.openapi.references import References
from sendoff.openapi.schemas import flattened


class WorkflowReader:
    def __init__(
        self, document: Arazzo, workflow: Workflow, sources: Sources, files: Mapping[str, str]
    ) -> None:
        """`files` has the name of each workflow's file."""
        self._document = document
        self._workflow = workflow
        self._files = files
        references = References({"components": {"inputs": document.components.inputs}})
        inputs = mapping(flattened(workflow.inputs, references).get("properties"))
        self._inputs = {name: references.follow(schema) for name, schema in inputs.items()}
        self._names = Names(document, workflow, list(inputs))
        self._calls = Calls(sources, self._names)
        self._remarks: list[str] = []

        self._steps: list[FlowStep] = []
        self._next: dict[str, Json] = {}
        """The keys that make a step follow those so far. Arazzo ends a workflow at its first failure."""

        self._jumps = defaultdict[str, list[str]](list)
        """By the id of a step, the steps that lead to it from further up."""

    def flow(self, shared_names: set[str]) -> Flow:
        """An address is left to the workspace if it has one of `shared_names` for it."""
        workflow = self._workflow
        for needed in workflow.depends_on:
            self._append(self._subflow(f"run-{needed}", needed, []))
        for position, step in enumerate(workflow.steps):
            self._add(step, later=[it.step_id for it in workflow.steps[position + 1 :]])
        output = self._names.template(workflow.outputs)

        given = {name: it["default"] for name, it in self._inputs.items() if "default" in it}
        variables = {
            name: it for name, it in self._calls.addresses.items() if name not in shared_names and it
        }
        variables |= {name: literal(exact_json.text_of(value)) for name, value in given.items()}
        return Flow(
            name=workflow.summary.strip() or workflow.workflow_id,
            description=workflow.description.strip(),
            defaults=Defaults(vars=entries_of(variables)),
            tests=tuple(map(self._with_extracts, self._steps)),
            output=output,
        )

    def notes(self) -> list[str]:
        needed = (name for name in self._names.used_inputs if "default" not in self._inputs.get(name, {}))
        notes = [
            *self._calls.remarks,
            *self._remarks,
            *note_about("No variable has the value of", self._names.unknown),
            *note_about("It needs these inputs", needed),
        ]
        return [f"{self._workflow.workflow_id}: {note}" for note in notes]

    def _append(self, step: FlowStep) -> None:
        self._steps.append(step.replace(**self._next))
        self._next = {"depends_on": (step.id,)}

    def _add(self, written: Step, later: list[str]) -> None:
        parameters = self._parameters_of(written)
        if written.workflow_id:
            step: FlowStep = self._subflow(written.step_id, written.workflow_id, parameters)
        else:
            step = self._calls.step(written, parameters)
        step = step.replace(id=written.step_id, description=written.description.strip())
        step = self._with_criteria(step, written)
        for action in self._actions(written.on_failure, self._workflow.failure_actions):
            step = self._on_failure(step, action)

        if jumps := self._jumps.pop(written.step_id, None):
            if "when" in self._next:  # a step can be on one branch only
                self._append(LogStep(id=f"before-{step.id}", message=f"Going on to {step.id}."))
            self._next = {"depends_on": (*self._next.get("depends_on", ()), *jumps)}
        elif self._steps and not self._next:
            step = step.replace(skip="Nothing leads to it.")
        self._append(step)
        self._keep_returned(written)
        for number, action in enumerate(self._actions(written.on_success, self._workflow.success_actions), 1):
            self._on_success(step.id, f"{step.id}-{number}", action, later)

    def _keep_returned(self, step: Step) -> None:
        """From a later step that sets the same names. An extract would get only the mask of a secret."""
        names = {
            self._names.of_output(step.step_id, name): returned_as(it) for name, it in step.outputs.items()
        }
        if copies := {name: placeholder_for(it) for name, it in names.items() if it and it != name}:
            self._append(SetStep.model_validate({"id": f"keep-{step.step_id}", "set": copies}))

    def _parameters_of(self, step: Step) -> list[Parameter]:
        resolved = map(self._document.resolved, (*self._workflow.parameters, *step.parameters))
        return list({(it.place, it.name): it for it in resolved}.values())

    def _actions(self, own: tuple[Action, ...], shared: tuple[Action, ...]) -> list[Action]:
        actions = list(map(self._document.resolved, own))
        names = {action.name for action in actions}
        return actions + [it for it in map(self._document.resolved, shared) if it.name not in names]

    def _subflow(self, step_id: str, workflow_id: str, parameters: list[Parameter]) -> SubflowStep:
        inputs = {it.name: self._names.template(it.value) for it in parameters}
        step = SubflowStep(id=step_id, file=self._files.get(workflow_id, workflow_id), inputs=inputs)
        if workflow_id in self._files:
            return step
        self._remarks.append(f'"{step_id}" is skipped, since {workflow_id} is not in this document.')
        return step.replace(
            file=f"{workflow_id.rpartition('.')[2]}.yaml", skip="Its workflow was not imported."
        )

    def _with_criteria(self, step: FlowStep, written: Step) -> FlowStep:
        checks, tests = [], []
        for criterion in written.success_criteria:
            if written.workflow_id and STATUS in criterion.condition + criterion.context:
                why = "a flow has no status, and passes by its own checks"
                self._remarks.append(f'"{step.id}" does not check {criterion.condition}, since {why}.')
            elif (found := as_checks(criterion, self._names)) is not None:
                checks += found
            elif code := as_javascript(criterion, self._names, IN_A_SCRIPT):
                tests.append(
                    f"pm.test({json.dumps(criterion.condition)}, () => pm.expect({code}).to.be.ok);\n"
                )
            else:
                self._remarks.append(f'"{step.id}" does not check {criterion.condition}')
        if isinstance(step, HttpStep) and any(map(expects_a_redirect, written.success_criteria)):
            step = step.replace(settings=step.settings.replace(follow_redirects=False))
        return step.replace(assertions=(*checks, *step.assertions), test_script="".join(tests))

    def _with_extracts(self, step: FlowStep) -> FlowStep:
        """Last of all, when it is known which places inside an output are used."""
        extract = {}
        for written in (it for it in self._workflow.steps if it.step_id == step.id):
            wanted = {
                self._names.of_output(step.id, name): it.strip() for name, it in written.outputs.items()
            }
            for (step_id, name, pointer), variable in self._names.parts.items():
                if step_id == step.id:
                    whole = written.outputs[name].strip()
                    wanted[variable] = whole + "#" * ("#" not in whole) + pointer
            for variable, expression in wanted.items():
                if returned_as(expression):
                    continue
                if source := as_extract(expression):
                    extract[variable] = source
                else:
                    self._remarks.append(f'"{step.id}" cannot take {variable} from {expression}.')
        return step.replace(extract=extract)

    def _on_failure(self, step: FlowStep, action: Action) -> FlowStep:
        if action.type == "retry":
            if action.all_criteria or action.retry_after or action.step_id or action.workflow_id:
                self._remarks.append(f'"{step.id}" is retried after any failure, with the usual pauses only.')
            limit = 1 if action.retry_limit is None else action.retry_limit
            return step.replace(retries=max(step.retries or 0, limit))
        if action.type == "goto":
            self._remarks.append(f'A failure of "{step.id}" ends the flow, and does not go elsewhere.')
        return step

    def _on_success(self, step_id: str, branch_id: str, action: Action, later: list[str]) -> None:
        """What follows a branch that is taken is passed over, up to the step that it goes to."""
        parts = [as_javascript(criterion, self._names, IN_A_CONDITION) for criterion in action.all_criteria]
        condition = " && ".join(f"({it})" if len(parts) > 1 else str(it) for it in parts)
        is_polling = action.step_id == step_id == self._steps[-1].id and bool(condition)
        leads_onward = action.type == "end" or action.workflow_id or action.step_id in later
        if not self._next:  # an earlier action is always taken
            return
        if not (all(parts) and (leads_onward or is_polling)):
            self._remarks.append(f'The action "{action.name}" of "{step_id}" was left out.')
            return
        if is_polling:
            until = Until.model_validate({"if": f"!({condition})"})
            self._steps[-1] = self._steps[-1].replace(until=until)
            return

        otherwise: dict[str, Json] = {}
        if condition:
            self._append(ConditionStep.model_validate({"id": f"if-{branch_id}", "if": condition}))
            otherwise, self._next = self._next | {"when": False}, self._next | {"when": True}
        if action.type == "goto" and action.workflow_id:
            self._append(self._subflow(f"then-{branch_id}", action.workflow_id, []))
        elif action.type == "goto":
            self._append(LogStep(id=f"then-{branch_id}", message=literal(f"Going to {action.step_id}.")))
            self._jumps[action.step_id].append(self._steps[-1].id)
        self._next = otherwise

"""A flow, with the flows that it calls, as an Arazzo document."""

import posixpath
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import quote

from sendoff.contracts.apis import Api, apis_in
from sendoff.contracts.arazzo.documents import (
    VERSION,
    Action,
    Arazzo,
    Info,
    Parameter,
    Source,
    Step,
    Workflow,
)
from sendoff.contracts.arazzo.expressing import Expressions, identifier
from sendoff.contracts.arazzo.operations import as_parameter, body_for, match_in, parameters_for
from sendoff.contracts.arazzo.pointers import BODY, as_returned, of_extract
from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.flows.program import Program, Programs
from sendoff.formats.imported import note_about
from sendoff.model import tree
from sendoff.model.documents import Folder
from sendoff.model.entries import values_of
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import FlowStep, SetStep, SubflowStep
from sendoff.workspace.flow_files import split_name
from sendoff.workspace.naming import distinct


class ArazzoWriter:
    def __init__(self, session: Session, location: str, api: Api | None) -> None:
        """Without an `api`, the documents that fit the flow best are taken."""
        self.notes: list[str] = []
        self._session = session
        self._programs = Programs(session.workspace)
        self._program = self._programs.at(location)
        self._program.file.refuse_if_broken()
        self._apis = [api] if api else self._by_fit()
        self._sources: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._workflows: list[Workflow] = []
        self._step_ids: list[str] = []
        """Some tools mix up two steps of one id, though they are in different workflows."""

    def document(self, folder: str) -> Arazzo:
        """`folder` is where it will lie, seen from the workspace, since its sources are relative to that."""
        self._workflow_id(self._program)
        sources = (
            Source(name=name, url=quote(posixpath.relpath(f"/{spec}", f"/{folder}")), type="openapi")
            for spec, name in self._sources.items()
        )
        return Arazzo(
            arazzo=VERSION,
            info=Info(title=self._program.file.name, version="1.0.0"),
            source_descriptions=tuple(sources),
            workflows=tuple(reversed(self._workflows)),
        )

    def _by_fit(self) -> list[Api]:
        """First those that its checks or saved requests name, then those with most of its requests."""
        steps = [step for step in self._program.requests() if not step.problem]
        named = {check.options.get("spec") for step in steps for check in step.request.assertions}
        named |= {step.ancestors[0].spec for step in steps}
        fits = {}
        for api in apis_in(self._session):
            with suppress(SendoffError):
                fits[api] = (
                    api.spec in named,
                    sum(match_in([api], step.request) is not None for step in steps),
                )
        return sorted(fits, key=fits.__getitem__, reverse=True)

    def _workflow_id(self, program: Program) -> str:
        location = program.file.location
        if location not in self._ids:
            self._ids[location] = distinct(
                identifier(split_name(location)[0].rpartition("/")[2]), self._ids.values(), "-"
            )
            self._workflows.append(self._workflow(program))
        return self._ids[location]

    def _workflow(self, program: Program) -> Workflow:
        file = program.file
        placeholders = placeholders_for(self._session, file.flow)
        flow = without_credentials(file.flow, placeholders)
        expressions = Expressions(values_of(flow.defaults.vars))

        steps: list[Step] = []
        for node in program.graph.in_order:
            step_id = distinct(identifier(node.key), self._step_ids, "-")
            self._step_ids.append(step_id)
            step: Step | None
            written = flow.tests[node.position]
            if isinstance(written, SubflowStep) and not written.skip:
                step = self._subflow(program, written, step_id, expressions)
            elif (
                isinstance(written, SetStep) and not written.skip and expressions.note_copies(written.values)
            ):
                continue
            elif written.sends and not written.skip:
                sent = program.steps[node.key]
                headers = placeholders.folder(Folder(headers=sent.headers, auth=sent.auth))
                own = placeholders.request(sent.request).replace(headers=headers.headers, auth=headers.auth)
                step = self._call(node, tree.Step(own, problem=sent.problem), step_id, expressions)
            else:
                why = "it is skipped" if written.skip else f"Arazzo has no {written.kind} step"
                self.notes.append(f'"{node.name}" was left out, since {why}.')
                continue
            steps += filter(None, [step and self._with_control(step, written, node.name)])
        if not steps:
            message = (
                f"No step of {file.location} calls an operation of an OpenAPI document in the workspace."
            )
            raise UsageError("nothing_to_export", message, "Import the API's document, or name it as spec.")

        outputs = {identifier(name): expressions.value(it) for name, it in flow.output.items()}
        whole = {name: it for name, it in outputs.items() if isinstance(it, str) and it.startswith("$")}
        left_out = (name for name in outputs if name not in whole)
        self.notes += note_about("These outputs are no single variable, and were left out", left_out)
        self.notes += note_about("These became inputs, which Arazzo does not make up", expressions.dynamic)
        if flow.data:
            self.notes.append(f"The data rows of {file.location} were left out.")
        return Workflow(
            workflow_id=self._ids[file.location],
            summary=file.name,
            description=flow.description,
            inputs={"type": "object", "properties": expressions.inputs} if expressions.inputs else None,
            steps=tuple(steps),
            outputs=whole,
        )

    def _subflow(self, program: Program, step: SubflowStep, step_id: str, expressions: Expressions) -> Step:
        self._programs.follow_calls(program, step)
        called = self._programs.called_from(program, step)
        parameters = (
            Parameter(name=identifier(name), value=expressions.value(it)) for name, it in step.inputs.items()
        )
        made = Step(step_id=step_id, workflow_id=self._workflow_id(called), parameters=tuple(parameters))

        places = {name: f"{BODY}#/{identifier(name)}" for name in called.file.flow.output}
        places |= {name: of_extract(source) or "" for name, source in step.extract.items()}
        outputs = {
            expressions.note_output(step_id, name): output
            for name, place in places.items()
            if (output := as_returned(place))
        }
        if step.assertions:
            self.notes.append(f'The checks of "{step_id}" were left out.')
        return made.replace(outputs=outputs)

    def _call(self, node: Node, sent: tree.Step, step_id: str, expressions: Expressions) -> Step | None:
        request = sent.request
        if sent.problem:
            raise UsageError.of(sent.problem)
        if (match := match_in(self._apis, request)) is None:
            self.notes.append(f'"{node.name}" was left out, since no document has its operation.')
            return None

        name = distinct(identifier(PurePosixPath(match.api.spec).stem), self._sources.values(), "-")
        step = Step(
            step_id=step_id,
            description=node.step.description or node.step.name,
            parameters=tuple(parameters_for(sent, match.endpoint, expressions)),
            request_body=body_for(sent, expressions),
        ).replace(**match.naming(self._sources.setdefault(match.api.spec, name)))
        checks = [check for check in request.assertions if check.enabled and check.type != "openapi"]
        criteria = list(map(expressions.criterion, checks))
        places = {name: of_extract(source) for name, source in request.extract.items()}
        losses = [
            *(f"the {check.type} check" for check, it in zip(checks, criteria, strict=True) if it is None),
            *(f"the extract {name}" for name, place in places.items() if place is None),
        ]
        if request.body is not None and step.request_body is None:
            losses.append("the body")
        if request.pre_request_script or request.test_script or node.step.scripts:
            losses.append("the scripts")
        if sent.auth and sent.auth.type != "none" and not as_parameter(sent.auth):
            losses.append(f"the {sent.auth.type} auth")
        self.notes += note_about(f'Left out of "{node.name}"', losses)
        return step.replace(
            success_criteria=tuple(dict.fromkeys(filter(None, criteria))),
            outputs={
                expressions.note_output(step_id, name): place for name, place in places.items() if place
            },
        )

    def _with_control(self, step: Step, written: FlowStep, name: str) -> Step:
        controls = {
            "if": written.condition,
            "when": written.when is not None,
            "repeat": written.repeat > 1,
            "forEach": written.for_each is not None,
            "until": written.until,
            "finally": written.is_final,
        }
        self.notes += note_about(
            f'"{name}" runs once and in its turn, without', (key for key, it in controls.items() if it)
        )
        retry = Action(name="retry", type="retry", retry_after=1, retry_limit=written.retries)
        return step.replace(on_failure=(retry,)) if written.retries else step

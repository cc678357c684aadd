"""A whole scenario as a locustfile: its steps in order, its data, its load and its thresholds."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from sendoff.engine.datasets import Dataset
from sendoff.engine.options import SendOptions
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.flows.program import Program
from sendoff.formats.snippets.writing.portable import Lookup
from sendoff.load.admission import check_scopes
from sendoff.load.locust.expressions import Expressions
from sendoff.load.locust.requests import Translator
from sendoff.load.scenario import Scenario, scenario_of
from sendoff.model import exact_json
from sendoff.model.caller import Caller
from sendoff.model.errors import SendoffError, UsageError
from sendoff.model.flows.graph import Node
from sendoff.model.flows.steps import DelayStep, FlowStep, SetStep
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.model.load.thresholds import WHOLE_ITERATIONS, Threshold
from sendoff.model.templates import has_placeholder
from sendoff.model.tree import Step
from sendoff.safety.secrets import PREFIX, key_for

_FIGURES = {
    "min": "min_response_time",
    "mean": "avg_response_time",
    "max": "max_response_time",
    "errors": "fail_ratio * 100",
    "rps": "total_rps",
    "requests": "num_requests",
    "failed": "num_failures",
}
_MODULES = (
    "base64",
    "functools",
    "itertools",
    "json",
    "logging",
    "os",
    "random",
    "re",
    "time",
    "uuid",
)
_IMPORTS = {
    **{f"{module}.": f"import {module}" for module in _MODULES},
    "datetime.": "from datetime import datetime, timezone",
    "Path(": "from pathlib import Path",
    "quote(": "from urllib.parse import quote",
}


class Locustfile(NamedTuple):
    source: str
    notes: list[str]
    variables: list[str]
    """The environment variables that it reads."""

    rows: Dataset | None


class _Method(NamedTuple):
    name: str
    lines: list[str]
    repeat: int = 1


async def write_locustfile(
    session: Session, caller: Caller, setup: LoadSetup, choices: PersonalChoices, rows_file: str
) -> Locustfile:
    scenario = scenario_of(session, setup, choices)
    check_scopes(setup.shape, scenario)
    rows = await scenario.rows(session, setup, choices, caller.network)
    surroundings = Surroundings(session, session.workspace.environment(setup.environment))
    surroundings.lay_over(SendOptions(variables=setup.variables))

    program = scenario.program
    changing = {
        *(program.own_names if program else scenario.extracted_names),
        *(rows.columns if rows else ()),
    }
    translator = Translator(session, surroundings, Expressions(changing), choices.settings)
    methods = _Methods(translator, scenario).all()
    if not any("self.client" in line for method in methods for line in method.lines):
        message = f'No request of "{scenario.title}" can be written for Locust.'
        raise UsageError("nothing_to_export", message, " ".join(translator.notes))

    notes = [*translator.notes, *_notes_on(setup, translator.expressions, rows_file if rows else "")]
    title, notes = session.redactor.values(scenario.title), list(map(session.redactor.values, notes))
    variables = list(translator.expressions.variables)
    rules = [(rule, figure) for rule in setup.shape.rules if (figure := _figure_of(rule))]
    source = _template().render(
        title=title,
        notes=notes,
        variables=variables,
        samples=translator.expressions.samples,
        methods=methods,
        shape=setup.shape,
        is_flow=program is not None,
        data=rows and rows_file,
        rules=rules,
        excused=sorted({rule.scope.casefold() for rule, _ in rules if rule.is_about_failures}),
    )
    imports = (line for use, line in _IMPORTS.items() if re.search(rf"(?<![\w.]){re.escape(use)}", source))
    source = source.replace("\nIMPORTS\n", "\n" + "\n".join(imports) + "\n", 1)
    return Locustfile(session.redactor.values(source), list(dict.fromkeys(notes)), variables, rows)


def row_lines(rows: Dataset) -> Iterator[str]:
    """Sendoff has read the data already, so the locustfile need know nothing of its format."""
    for row in rows:
        yield json.dumps({name: exact_json.text_of(cell) for name, cell in row.items()}) + "\n"


def _template() -> Template:
    sources = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    sources.filters["literal"] = repr
    return sources.get_template("locustfile.py.jinja")


class _Methods:
    def __init__(self, translator: Translator, scenario: Scenario) -> None:
        self._translator = translator
        self._scenario = scenario

    def all(self) -> list[_Method]:
        scenario = self._scenario
        if scenario.program:
            found = list(self._of_flow(scenario.program))
        else:
            labelled = ((scenario.labels[id(step)], step) for step in scenario.steps)
            found = [_Method(label, self._request(step, label)) for label, step in labelled]
        kept = (method for method in found if method.lines)
        return [it._replace(name=_identifier(number, it.name)) for number, it in enumerate(kept, start=1)]

    def _request(self, step: Step, label: str) -> list[str]:
        try:
            return self._translator.lines_of(step, label)
        except SendoffError as error:
            self._translator.leave_out(label, f"It is left out. {error}")
            return []

    def _of_flow(self, program: Program) -> Iterator[_Method]:
        for node in sorted(program.graph.in_order, key=lambda node: node.step.is_final):
            step = program.steps[node.key]
            label = self._scenario.labels.get(id(step), node.name)
            if node.step.skip:
                continue
            if cause := _obstacle(node.step):
                self._translator.leave_out(label, f"It is left out, because {cause}.")
            else:
                yield _Method(label, self._step(node, step, label), node.step.repeat)

    def _step(self, node: Node, step: Step, label: str) -> list[str]:
        translator, written = self._translator, node.step
        if written.until or written.retries:
            translator.leave_out(label, "It is sent once. Its polling and its retries are left out.")
        if written.parallel or written.depends_on == ():
            translator.leave_out(label, "It runs in turn, and not beside other steps.")
        if written.sends:
            return self._request(step, label)

        translator.note_scripts(step, label)
        if written.assertions or written.extract:
            translator.leave_out(label, "Its checks and extracts are left out.")
        if isinstance(written, DelayStep):
            return [f"time.sleep({written.ms / 1000:g})"]
        assert isinstance(written, SetStep)
        translator.expressions.changing = {*translator.expressions.changing, *written.values}
        return [self._assignment(step, name, value) for name, value in written.values.items()]

    def _assignment(self, step: Step, name: str, value: exact_json.Json) -> str:
        """A credential that was typed out is read from the environment, as in a request."""
        translator, template = self._translator, exact_json.text_of(value)
        if name in translator.session.redactor.names and not has_placeholder(template):
            return f"self.values[{name!r}] = {translator.expressions.of((Lookup(PREFIX + key_for(name)),))}"
        return f"self.values[{name!r}] = {translator.fill(step, template)}"


def _obstacle(step: FlowStep) -> str:
    if step.condition or step.when is not None:
        return "it depends on a JavaScript condition"
    if step.for_each is not None:
        return "it has forEach"
    if not (step.sends or isinstance(step, DelayStep | SetStep)):
        return f"its type is {step.kind}"
    return ""


def _identifier(number: int, label: str) -> str:
    return "_".join(["step", str(number), *re.findall(r"[a-z0-9]+", label.lower())[:6]])


def _figure_of(rule: Threshold) -> str | None:
    """As an attribute of one of Locust's entries."""
    if rule.scope.casefold() == WHOLE_ITERATIONS:
        return None
    if rule.percentile is not None:
        return f"get_response_time_percentile({rule.percentile / 100:g})"
    return _FIGURES.get(rule.metric)


def _notes_on(setup: LoadSetup, expressions: Expressions, rows_file: str) -> Iterator[str]:
    shape = setup.shape
    if shape.rate:
        yield "Locust paces its users to the rate. It does not count queueing, so a stall shows far less."
    if shape.iterations:
        yield "The number of iterations is left out. The test runs for its whole duration."
    if setup.sender:
        yield f"It is not sent as {setup.sender}."
    for rule in shape.rules:
        if not _figure_of(rule):
            yield f"The threshold {rule.text} is left out, because Locust has no such figure."
    for name in expressions.samples:
        yield f"{{{{{name}}}}} is one of a few values that were made up for this file."
    if rows_file:
        yield f"Its data is copied, unmasked, to {rows_file}. Each worker needs it in its folder."

"""How variables pass from request to request in a run of a collection that starts with no current values."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sendoff.insight.documents import Source
from sendoff.insight.variables.running_order import Meeting, RunningOrder
from sendoff.insight.variables.survey import Survey
from sendoff.model.base import Model
from sendoff.model.documents import Environment, Folder, Manifest, Request
from sendoff.model.entries import values_of
from sendoff.model.mentions.mention import Mention
from sendoff.model.mentions.templates import mentions_in_template
from sendoff.model.refs import Ref
from sendoff.safety.secrets import from_variables
from sendoff.workspace.outline import Node

Flag = Literal["used_before_set", "never_set", "unused"]


class Touch(Model):
    step: int
    """The request's place in the run, from 1."""

    request: str
    method: str
    field: str
    ref: Ref


class VariableFlow(Model):
    name: str
    flag: Flag | None
    note: str | None
    defined_in: list[str]
    set_by: list[Touch]
    used_by: list[Touch]


class _Definition(NamedTuple):
    scope: str
    template: str | None = None
    """None for a secret, and for whatever else is not a template."""


@dataclass
class _Trace:
    defined_in: dict[str, None] = field(default_factory=dict)
    set_by: dict[int, Touch] = field(default_factory=dict)
    used_by: dict[int, Touch] = field(default_factory=dict)
    miss: tuple[Touch, Meeting] | None = None
    """The first read that finds no value."""

    is_undefined: bool = False
    """Whether a read finds not even an empty definition."""


class Flow:
    def __init__(self, survey: Survey, collection: Node, environment: Environment | None) -> None:
        self.gaps: list[str] = []
        """Why this account may be incomplete."""

        self.requests = collection.requests()
        self._survey = survey
        self._environment = environment
        self._shared = list(survey.documents.of_kind("workspace"))
        self._chosen = [
            it for it in survey.documents.sources if environment and it.environment == environment
        ]
        self._definitions: dict[Source, dict[str, _Definition]] = {}
        self._supplies: dict[str, list[_Definition]] = {}
        self._traces = defaultdict[str, _Trace](_Trace)
        self._computed: set[Mention] = set()

        order = RunningOrder(survey)
        for number, request in enumerate(self.requests, start=1):
            step = Touch(
                step=number, request=request.name, method=request.summary.method, field="", ref=request.ref
            )
            for meeting in order.of(request):
                self._meet(meeting, step.replace(field=_field_of(meeting, request)))
        if any(
            "setNextRequest" in text.value for it in survey.documents.inside(collection) for text in it.texts
        ):
            self.gaps.append("A script calls setNextRequest, so a run may take another order.")

    def variables(self) -> list[VariableFlow]:
        """Those with a flag first, then those that the run sets, each in the order that it meets them."""
        flows = [self._account_of(name, trace) for name, trace in self._traces.items()]
        return sorted(flows, key=lambda flow: (flow.flag is None, flow.flag == "unused", not flow.set_by))

    def _meet(self, meeting: Meeting, touch: Touch) -> None:
        site, mention = meeting.site, meeting.site.mention
        if site.is_unresolvable:
            if not self._computed:
                self.gaps.append(f"The {site.text.field} of {site.source.title} computes a variable's name.")
            self._computed.add(mention._replace(span=(0, 0)))
        elif mention.is_read:
            self._read(mention, meeting, touch)
        elif mention.use == "sets":
            trace = self._traces[mention.name]
            trace.set_by.setdefault(touch.step, touch)
            if trace.miss and site.text.role == "script" and trace.miss[1].site.text is site.text:
                trace.miss, trace.is_undefined = None, False  # it looks first, and sets what is missing

    def _read(self, mention: Mention, meeting: Meeting, touch: Touch) -> None:
        """It, and the variables in its value."""
        pending, seen = [mention], set()
        while pending:
            name = (read := pending.pop()).name
            if read.is_computed or name in seen:
                continue
            seen.add(name)
            trace = self._traces[name]
            trace.used_by.setdefault(touch.step, touch)
            if trace.set_by or name in meeting.given:
                continue

            definition = self._definition_of(name, meeting.lineage)
            if definition:
                trace.defined_in[definition.scope] = None
                pending += mentions_in_template(definition.template or "")
            if (definition is None or definition.template == "") and not self._may_do_without(read):
                trace.miss = trace.miss or (touch, meeting)
                trace.is_undefined |= definition is None

    def _may_do_without(self, read: Mention) -> bool:
        return read.use == "tests" or any(
            it.use == "sets" and it.may_mean(read.name) for it in self._computed
        )

    def _definition_of(self, name: str, lineage: list[Source]) -> _Definition | None:
        """The strongest. An empty one gives way to a secret."""
        outside, collection = self._survey.outside, [it for it in lineage if it.kind == "collection"]
        weakest_first = (*self._shared, *collection, *self._chosen, *lineage[len(collection) :])
        found = [it for source in reversed(weakest_first) if (it := self._defined_by(source).get(name))]
        if name in outside.globals:
            found.append(_Definition("global", outside.globals[name]))
        if found and found[0].template != "":
            return found[0]

        found += self._supplied(name)
        return next((it for it in found if it.template is None), found[0] if found else None)

    def _supplied(self, name: str) -> list[_Definition]:
        if name not in self._supplies:
            scopes = ["a variable of the process"] if from_variables(name, self._environment, None) else []
            scopes += (f"a column of {file}" for file in self._survey.outside.columns.get(name, ()))
            self._supplies[name] = list(map(_Definition, scopes))
        return self._supplies[name]

    def _defined_by(self, source: Source) -> dict[str, _Definition]:
        if source not in self._definitions:
            document = source.content.document
            scope = f'environment "{source.title}"' if source.environment else source.kind
            entries = document.vars if isinstance(document, Request) else ()
            if isinstance(document, Folder | Environment | Manifest):
                entries = document.variables
            secrets = document.secrets if isinstance(document, Environment | Manifest) else ()
            self._definitions[source] = {
                **{name: _Definition(scope, value) for name, value in values_of(entries).items()},
                **dict.fromkeys(secrets, _Definition(f"{scope}, as a secret")),
            }
        return self._definitions[source]

    def _account_of(self, name: str, trace: _Trace) -> VariableFlow:
        flag, note = self._judged(name, trace)
        return VariableFlow(
            name=name,
            flag=flag,
            note=note,
            defined_in=list(trace.defined_in),
            set_by=list(trace.set_by.values()),
            used_by=list(trace.used_by.values()),
        )

    def _judged(self, name: str, trace: _Trace) -> tuple[Flag | None, str | None]:
        sites, setter = self._survey.by_name.get(name, []), next(iter(trace.set_by.values()), None)
        if trace.miss and setter:
            reader = trace.miss[0]
            return "used_before_set", f'"{reader.request}" reads it before "{setter.request}" sets it.'
        if trace.is_undefined:
            others = dict.fromkeys(it.source.title for it in sites if it.mention.use in ("defines", "sets"))
            elsewhere = f" It has a value only through {', '.join(list(others)[:3])}." if others else ""
            return "never_set", f"Nothing in this run defines or sets it.{elsewhere}"
        is_read = any(site.mention.is_read for site in (*sites, *self._survey.possible_sites(name)))
        return (None, None) if is_read or not setter else ("unused", "It is set, and nothing reads it.")


def _field_of(meeting: Meeting, request: Node) -> str:
    source, field = meeting.site.source, meeting.site.text.field
    return (
        field
        if source.node is request
        else f"{field} of {source.node.name if source.node else 'the workspace'}"
    )

"""From the bytes of a test file or a suite to its model, with every flaw and the line that it is on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from pydantic import ValidationError

from sendoff.model.base import Document
from sendoff.model.calls import advice_on_type
from sendoff.model.errors import BrokenFileError, Problem, SendoffError, UsageError, suggest
from sendoff.model.exact_json import Json, Location
from sendoff.model.flows.files import FILE_ONLY_KEYS, Exposure, Flow, OneStepFlow, Suite, Webhook, is_one_step
from sendoff.model.flows.graph import Flaw, Graph
from sendoff.model.flows.step_types import STEP_TYPES, keys_of, kind_of
from sendoff.model.settings import Limits
from sendoff.model.validation import complaints
from sendoff.workspace.files import read_data
from sendoff.workspace.yaml_reader import LineFinder

_SUITE = re.compile(r"\.suite\.(?:ya?ml|json)$", re.IGNORECASE)


def is_suite(location: str) -> bool:
    return _SUITE.search(location) is not None


@dataclass(frozen=True)
class FlowFile:
    """A test file or a suite, as it was read. Its `document` is None if its keys are not right."""

    location: str
    content: bytes = b""
    document: Flow | Suite | None = None
    flaws: tuple[Flaw, ...] = ()
    unreadable: Problem | None = None
    """Why it is not even YAML or JSON."""

    is_one_step: bool = False

    @property
    def name(self) -> str:
        document = self.document
        own = document.tests[0].name if isinstance(document, OneStepFlow) else document and document.name
        return own or PurePosixPath(_SUITE.sub(".yaml", self.location)).stem

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.document.tests if isinstance(self.document, Flow) else ())

    @cached_property
    def problem(self) -> Problem | None:
        """The first thing that keeps it from running."""
        if flaw := next(iter((*self.flaws, *self.graph.flaws)), None):
            return BrokenFileError(
                self.location, self.line_of(flaw.location), flaw.message, flaw.hint
            ).problem
        return self.unreadable

    @property
    def flow(self) -> Flow:
        """For reading or editing. Its steps may still wait for each other in a way that cannot be run."""
        if isinstance(self.document, Suite):
            message = f"{self.location} is a suite, which has files and no steps."
            raise UsageError("wrong_kind", message, "Name one of its test files.")
        if self.document is None:
            raise self._error()
        return self.document

    def refuse_if_broken(self) -> None:
        if self.problem:
            raise self._error()

    def line_of(self, location: Location) -> int | None:
        in_file = location[2:] if self.is_one_step and location[:1] == ("tests",) else location
        return self._lines.of(in_file)

    @cached_property
    def _lines(self) -> LineFinder:
        return LineFinder(self.content.decode("utf-8-sig"))

    def _error(self) -> UsageError:
        assert self.problem
        return UsageError.of(self.problem)


def exposures_in(files: Iterable[FlowFile]) -> dict[str, Exposure]:
    """By file."""
    return {file.location: file.document.expose for file in files if file.document and file.document.expose}


def webhooks_in(files: Iterable[FlowFile]) -> dict[str, Webhook]:
    """By file."""
    flows = ((file.location, file.document) for file in files)
    return {location: flow.webhook for location, flow in flows if isinstance(flow, Flow) and flow.webhook}


def read_flow_file(content: bytes, location: str, limits: Limits) -> FlowFile:
    try:
        written = read_data(content, location, limits)
    except SendoffError as error:
        return FlowFile(location, content, unreadable=error.problem)

    written = {} if written is None else written
    is_single = is_one_step(written) and not is_suite(location)
    model = Suite if is_suite(location) else OneStepFlow if is_single else Flow
    try:
        return FlowFile(
            location, content, model.model_validate(written, by_name=False), is_one_step=is_single
        )
    except ValidationError:
        flaws = _flaws_against(Suite, written) if model is Suite else _flaws_of_flow(written)
        return FlowFile(location, content, flaws=tuple(flaws), is_one_step=is_single)


def _flaws_of_flow(written: Json) -> Iterator[Flaw]:
    """Each step is held against its own type, so that the likely key is one of that type's."""
    if isinstance(written, list):
        yield Flaw(
            "invalid", (), "It is a list.", "Put tests: above the steps. Data belongs in tests/fixtures/."
        )
        return
    if is_one_step(written) and (lists := [key for key, it in written.items() if _is_list_of_steps(key, it)]):
        yield Flaw("unknown-key", (lists[0],), f'Unknown key "{lists[0]}".', 'Did you mean "tests"?')
        return

    if is_one_step(written):
        step = {key: value for key, value in written.items() if key not in FILE_ONLY_KEYS}
        yield from _flaws_of_step(step, 0)
        yield from _flaws_against(Flow, {key: written[key] for key in FILE_ONLY_KEYS if key in written})
    elif isinstance(written, dict) and isinstance(written.get("tests"), list):
        yield from _flaws_against(Flow, written | {"tests": []})
        for position, step in enumerate(written["tests"]):
            yield from _flaws_of_step(step, position)
    else:
        yield from _flaws_against(Flow, written)


def _is_list_of_steps(key: str, value: Json) -> bool:
    is_known = key in FILE_ONLY_KEYS or any(key in keys_of(model) for model in STEP_TYPES.values())
    return (
        not is_known and isinstance(value, list) and any(isinstance(it, dict) and "url" in it for it in value)
    )


def _flaws_of_step(written: Json, position: int) -> Iterator[Flaw]:
    place, kind = ("tests", position), kind_of(written)
    if isinstance(written, str):
        hint = "A step is a mapping, such as url: …. A list of files belongs in a NAME.suite.yaml."
        yield Flaw("invalid", place, "This step is only text.", hint)
    elif kind in STEP_TYPES:
        yield from _flaws_against(STEP_TYPES[kind], written, place)
    else:
        hint = advice_on_type(kind) or suggest(kind, STEP_TYPES)
        yield Flaw("unknown-type", (*place, "type"), f'Unknown step type "{kind}".', hint)


def _flaws_against(model: type[Document], written: Json, place: Location = ()) -> Iterator[Flaw]:
    try:
        model.model_validate(written, by_name=False)
    except ValidationError as error:
        for it in complaints(error, model, whole="This step" if place else "The content"):
            rule = "unknown-key" if it.is_unknown_key else "invalid"
            yield Flaw(rule, (*place, *it.location), it.message, it.hint)

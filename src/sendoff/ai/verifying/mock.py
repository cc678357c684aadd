"""Running a new flow or request on a mock of the responses that its collection has stored.

What runs is a copy without auth, settings and scripts, whose every address is the mock's.
"""

import socket
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from sendoff.ai.stored import Stored, responses_of
from sendoff.ai.subjects import Subject, plain_variables
from sendoff.ai.verifying.badges import Remark, badge_of
from sendoff.ai.verifying.candidates import Prospect, Written
from sendoff.ai.verifying.replaying import Replayer, path_of
from sendoff.ai.verifying.safety import address_of, names_used_by
from sendoff.ai.verifying.scratch import VERIFIER, scratch_session
from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.running import wait_for_run
from sendoff.flows.adopting import variables_used_by
from sendoff.flows.starting import Launch, prepare
from sendoff.model.documents import Check, Example
from sendoff.model.entries import Entry, entries_of
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.proposals import Badge
from sendoff.model.runs import RequestResult
from sendoff.model.settings import HttpSettings
from sendoff.model.setups import FlowSetup
from sendoff.model.templates import has_placeholder
from sendoff.model.tree import Step
from sendoff.model.wording import counted
from sendoff.reports.report import messages_of
from sendoff.sandbox.hosting import hosted
from sendoff.sandbox.mock import Mock, Saved, saved_of
from sendoff.sandbox.stage import Stage

_FILE = "tests/trial.yaml"
_STAND_IN = "1"
_OF_SHAPE = ("exists", "type", "is-json")
_OF_A_VALUE = ("equals", "not-equals", "contains", "regex", "length", "greater-than", "less-than")
_STAYS_THERE = HttpSettings(follow_redirects=False, timeout=10_000)
_MOST_PER_REQUEST = 30


class _Part(NamedTuple):
    written: Written
    step: Step
    answer: Saved


async def run_on_mock(prospect: Prospect, replayer: Replayer) -> Badge:
    parts, remarks = [], []
    for written, step in prospect.changed:
        found = _answer_for(prospect, step, replayer)
        if isinstance(found, Remark):
            remarks.append(found)
        elif not getattr(written, "skip", False):
            parts.append(_Part(written, step, found))

    if parts:
        results = await _run(prospect, parts)
        remarks += (Remark("failed", f'"{it.name}": {text}') for it in results for text in messages_of(it))
    ran = f"{counted(len(parts), 'step')} ran on stored responses, whose shapes fit. Values are not compared."
    return badge_of("mock", [*remarks, Remark("passed", ran)] if parts else remarks, ran)


def _answer_for(prospect: Prospect, step: Step, replayer: Replayer) -> Saved | Remark:
    """Of the responses to its endpoint, one with a status that it expects."""
    name, expectations = step.request.name, [it for it in step.request.assertions if it.type == "status"]
    stored = list(_stored_for(prospect, step)) if step.request.protocol == "http" else []

    def is_expected(status: int) -> bool:
        response = Stored(status, [], "")
        return (
            all(replayer.result(it, response).passed for it in expectations) if expectations else status < 400
        )

    if fitting := next((it for it in stored if is_expected(it.status)), None):
        return fitting
    successes = [it.status for it in stored if it.status < 400]
    if successes and any(map(is_expected, range(200, 300))):
        return Remark(
            "failed", f'"{name}" does not expect {successes[0]}, which is what its endpoint answers.'
        )
    return Remark("unverified", f'No stored response fits "{name}", so it did not run.')


def _stored_for(prospect: Prospect, step: Step) -> Iterator[Saved]:
    session, place = prospect.session, prospect.candidate.place
    collections, request = session.workspace.collections, step.request
    if step.ref and step.ref.kind == "request":
        nodes = [collections.recall(step.ref)]
    else:
        nodes = [it for it in (place.lineage[0].requests() if place else ()) if not it.summary.problem]

    path = request.url.strip().removeprefix(address_of(request.url)).partition("?")[0]
    for node in nodes:
        saved = collections.step(node)
        route = next(saved_of([(saved.request, (Example(),))], {}), None)
        if route and route.method == request.method and route.fit_to_path(path) is not None:
            subject = Subject(node.ref, node.title, node.location, saved)
            responses = islice(responses_of(session, subject), _MOST_PER_REQUEST)
            examples = tuple(_as_example(it) for it in responses if it.is_whole and not it.has_failed)
            yield from saved_of([(saved.request, examples)], {})


def _as_example(response: Stored) -> Example:
    headers = tuple(Entry(name=name, value=value) for name, value in response.headers)
    return Example(status=response.status, headers=headers, body=response.body)


async def _run(prospect: Prospect, parts: Sequence[_Part]) -> list[RequestResult]:
    limits = prospect.session.limits
    answers = [
        replace(part.answer, example=part.answer.example.replace(name=str(number)))
        for number, part in enumerate(parts)
    ]
    async with scratch_session(limits) as session:
        stage = Stage(Mock(lambda: answers), limits, session.redactor)
        async with hosted(stage.handle, socket.create_server(("127.0.0.1", 0))) as url:
            steps = tuple(_copy_of(prospect, parts, number, url) for number in range(len(parts)))
            session.workspace.store.write(_FILE, Flow(tests=steps))
            runner = await prepare(session, VERIFIER, Launch(FlowSetup(paths=(_FILE,))))
            run = await wait_for_run(runner, VERIFIER, lambda _: None)
        return session.workspace.runs.results(run.run_id)


def _copy_of(prospect: Prospect, parts: Sequence[_Part], number: int, url: str) -> HttpStep:
    written, step, _ = parts[number]
    request = step.request
    used_later = set[str]().union(*(variables_used_by(it.step) for it in parts[number + 1 :]))
    copy = HttpStep(
        id=str(number),
        name=request.name,
        method=request.method,
        url=f"{url}/{request.url.strip().removeprefix(address_of(request.url)).removeprefix('/')}",
        path_params=request.path_params,
        params=request.params,
        headers=entries_of({"Prefer": f"example={number}"}),
        json_body=request.json_body,
        settings=_STAYS_THERE,
        extract={
            name: it for name, it in request.extract.items() if name in written.extract or name in used_later
        },
        assertions=tuple(filter(None, map(_of_shape_only, written.assertions))),
    )

    # What no earlier step extracts has its plain value, or a stand-in: a secret is never looked up.
    extracted = {name for it in parts[:number] for name in it.step.request.extract}
    plain = plain_variables(prospect.session, step, prospect.environment)
    names = names_used_by(copy) - extracted - DYNAMIC_VARIABLES.keys()
    values = {name: plain.get(name, _STAND_IN) for name in sorted(names)}
    return copy.replace(
        vars=entries_of({name: _STAND_IN if has_placeholder(it) else it for name, it in values.items()})
    )


def _of_shape_only(check: Check) -> Check | None:
    """A stored response is of other data, so it can only show that the place of a value is right."""
    path = path_of(check)
    if not check.enabled or has_placeholder(path) or "[*" in path or "[?" in path:
        return None
    if check.type in _OF_SHAPE:
        return check
    return (
        Check.model_validate({"type": "exists", "path": path}) if check.type in _OF_A_VALUE and path else None
    )

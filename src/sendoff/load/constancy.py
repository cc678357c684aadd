"""Which requests come out the same every time, and so can be prepared once."""

from collections.abc import Set

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Found, Renderer, Scopes
from sendoff.load.scenario import Scenario, templates_in
from sendoff.model.errors import SendoffError
from sendoff.model.tree import Step

_STEADY_AUTH = ("none", "basic", "bearer", "apikey")
_DECIDED_BY_STATUS = ("status", "no-error")


def constant_steps(
    session: Session, surroundings: Surroundings, scenario: Scenario, columns: Set[str]
) -> set[int]:
    """By `id`. With these, two answers of the same status also pass or fail alike."""
    changing = {*scenario.extracted_names, *columns, *DYNAMIC_VARIABLES}
    constant = set()
    for step in scenario.steps:
        names = _names_used_by(step, session, surroundings)
        is_steady = names is not None and names.isdisjoint(changing) and not (names and scenario.has_scripts)
        if is_steady and _is_plain(step) and not scenario.program:
            constant.add(id(step))
    return constant


def _is_plain(step: Step) -> bool:
    request = step.request
    return (
        request.protocol == "http"
        and not request.extract
        and not any(item.pre_request_script or item.test_script for item in step.lineage)
        and all(check.type in _DECIDED_BY_STATUS for check in request.assertions if check.enabled)
        and (step.auth is None or step.auth.type in _STEADY_AUTH)
    )


def _names_used_by(step: Step, session: Session, surroundings: Surroundings) -> set[str] | None:
    """Also through other variables. It also loads what makes up dynamic values, before the clock runs."""
    scopes, names = surroundings.scopes(step), set[str]()

    def find(name: str) -> Found | None:
        names.add(name)
        return scopes.find(name)

    renderer = Renderer(Scopes((), find), session.redactor, session.limits, lenient=True)
    try:
        for template in (*templates_in(step), surroundings.manifest.settings.proxy or ""):
            renderer.text(template)
    except SendoffError:
        return None
    return names

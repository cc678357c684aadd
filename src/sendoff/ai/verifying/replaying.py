"""Running a check on a stored response, and on spoiled copies of it, to see what it notices."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Literal

from sendoff.ai.stored import Stored
from sendoff.engine.checks.assertion import Evidence
from sendoff.engine.checks.examiner import Examiner, options_of
from sendoff.engine.session import Session
from sendoff.engine.variables import Renderer, Scope, Scopes, Value, Verbatim
from sendoff.model import exact_json, jsonpath
from sendoff.model.documents import Check
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.results import CheckResult

Fault = Literal["a server error", "a missing value", "another type", "another value", "a very slow answer"]

_MUCH_SLOWER = 10
_AT_LEAST_MS = 5000


@dataclass(frozen=True)
class Replayer:
    session: Session
    variables: Mapping[str, str]
    """Plain ones only."""

    def result(self, check: Check, response: Stored) -> CheckResult:
        """It is `unverified` where it rests on a masked value, an unknown variable or a body that was cut."""
        session = self.session
        values: dict[str, Value] = {**self.variables}
        values |= {name: Verbatim(value) for name, value in response.variables.items()}
        renderer = Renderer(Scopes([Scope("stored", values)]), session.redactor, session.limits)
        evidence = Evidence(response.view, session.limits, session.confine, redactor=session.redactor)
        result, _ = Examiner(evidence, response.view, renderer, for_agent=True).run(check)
        is_cut_off = result.status == "failed" and not response.is_whole and check.type != "status"
        return result.replace(status="unverified") if result.status == "error" or is_cut_off else result

    def noticed(self, check: Check, response: Stored) -> set[Fault]:
        """`response` is one that it passes."""
        spoiled = _spoiled(response, check)
        return {fault for fault, it in spoiled if self.result(check, it).status == "failed"}


def path_of(check: Check) -> str:
    return str(options_of(check).get("path", ""))


def _spoiled(response: Stored, check: Check) -> Iterator[tuple[Fault, Stored]]:
    yield "a server error", replace(response, status=HTTPStatus.INTERNAL_SERVER_ERROR)
    yield (
        "a very slow answer",
        replace(response, elapsed_ms=max(_MUCH_SLOWER * response.elapsed_ms, _AT_LEAST_MS)),
    )
    if check.type in ("header", "cookie"):
        yield "a missing value", replace(response, headers=[])
        yield "another value", replace(response, headers=[(name, "?") for name, _ in response.headers])
    elif (path := path_of(check)) in ("", "$"):
        yield "a missing value", replace(response, body="{}")
        yield "another type", replace(response, body="<html>" if not path else "null")
    else:
        yield "a missing value", replace(response, body="{}")
        yield "another type", _with(response, path, lambda value: None if value is not None else False)
        yield "another value", _with(response, path, _another)


def _with(response: Stored, path: str, change: Callable[[Json], Json]) -> Stored:
    with suppress(ValueError, SendoffError, LookupError, TypeError):
        document = exact_json.loads(response.body)
        for match in jsonpath.find(path, document):
            if match.location:
                jsonpath.value_at(document, match.location[:-1])[match.location[-1]] = change(match.value)
        return replace(response, body=exact_json.dumps(document))
    return response


def _another(value: Json) -> Json:
    if isinstance(value, bool):
        return not value
    if (number := exact_json.decimal_of(value)) is not None:
        return -1 if number >= 0 else 1
    return "?" if isinstance(value, str) else type(value)()

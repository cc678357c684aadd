"""What went wrong in one failure, told without the endpoint and the ids, so that like can meet like."""

import re
from http import HTTPStatus
from typing import NamedTuple

from sendoff.ai.diagnosis.failures import Failure, Objection
from sendoff.ai.stored import Stored, leaves_of
from sendoff.engine.checks.examiner import options_of
from sendoff.engine.checks.value import type_of
from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json
from sendoff.model.assist import SymptomKind
from sendoff.model.errors import Problem
from sendoff.model.origins import origin_of
from sendoff.model.templates import names_in

_WORD = re.compile(r"\b[^\W\d]+\b")
_MARKUP = re.compile(r"<[^<>]*>")
_REQUIRED = re.compile(r'"([^"]+)" is a required property')
_MESSAGE_KEYS = ("error", "message", "detail", "title", "code", "reason", "error_description")
_STATUS_SAYS_ALL = (HTTPStatus.UNAUTHORIZED, HTTPStatus.TOO_MANY_REQUESTS)
_LONGEST_MESSAGE = 300


class Symptom(NamedTuple):
    kind: SymptomKind
    about: str = ""
    """A status, a field, a header, a variable or an origin."""

    words: frozenset[str] = frozenset()
    """Of the message, if that is all that tells two causes apart."""


def symptom_of(failure: Failure) -> Symptom:
    result, response = failure.result, failure.response
    if result.error:
        return _of_error(result.error, result.url)

    is_objected_to = any(it.result.type in ("status", "no-error") for it in failure.objections)
    is_expected = any(it.type == "status" and it.passed for it in result.checks)
    if result.status and (is_objected_to or (result.status >= HTTPStatus.BAD_REQUEST and not is_expected)):
        tells_more = response and response.is_error and result.status not in _STATUS_SAYS_ALL
        message = message_in(response) if response and tells_more else ""
        return Symptom("status", str(result.status), _words(message, but=result.url))
    if failure.objections:
        # A slow answer is seldom why another check failed.
        return _of_objection(min(failure.objections, key=lambda it: it.result.type == "latency"), failure)
    problems = [*result.script_errors, *(side.error for side in result.side_requests if side.error)]
    return Symptom("script", words=_words(problems[0].message if problems else "", but=result.url))


def message_in(response: Stored) -> str:
    """What an error response says of itself."""
    if response.view.json is NOT_JSON:
        return " ".join(_MARKUP.sub(" ", response.body[: 20 * _LONGEST_MESSAGE]).split())[:_LONGEST_MESSAGE]
    leaves = leaves_of(response).items()
    said = (it for place, it in leaves if isinstance(it, str) and set(place[-2:]) & set(_MESSAGE_KEYS))
    return ": ".join(said)[:_LONGEST_MESSAGE]


def field_of(path: str) -> str:
    """The last name in a JSONPath, by which a field is the same in a list and alone."""
    names: list[str] = re.findall(r"[^\W\d][\w-]*", path)
    return names[-1] if names else path


def _of_error(error: Problem, url: str) -> Symptom:
    if error.code == "unresolved_variable":
        return Symptom("variable", next(names_in(error.message), ""))
    origin = origin_of(url) or ""
    return Symptom("no response", f"{error.code} {origin}".strip(), _words(error.message, but=url))


def _of_objection(objection: Objection, failure: Failure) -> Symptom:
    result, response, path = objection.result, failure.response, _path_of(objection, failure)
    if result.type == "latency":
        return Symptom("slow")
    if result.type in ("header", "cookie"):
        return Symptom("header", path.lower() or result.name)
    if result.status == "error":
        return Symptom("check", result.type, _words(result.message or ""))
    if response and response.view.json is NOT_JSON and (path.startswith("$") or "json" in result.type):
        return Symptom("not JSON")
    if required := _REQUIRED.search(result.actual or ""):
        return Symptom("missing field", required[1])
    if response and path and result.type not in ("json-schema", "snapshot"):
        return _of_value(objection, path, response, failure.last_passing)

    said = f"{result.name} {result.message or ''}"
    if removed := [field_of(it.path) for it in failure.changes if it.change == "removed"]:
        named = [name for name in removed if name in _WORD.findall(said)]
        if named or "undefined" in said:
            return Symptom("missing field", (named or removed)[0])
    return Symptom("check", result.type, _words(said, but=failure.result.url))


def _of_value(objection: Objection, path: str, response: Stored, last_passing: Stored | None) -> Symptom:
    found = response.values_at(path)
    if not found:
        return Symptom("missing field", field_of(path))

    usual = last_passing.values_at(path) if last_passing else []
    if objection.check and objection.check.type == "equals" and not usual:
        expected = objection.check.options.get("expected")
        usual = [] if "{{" in exact_json.text_of(expected) else [expected]
    is_retyped = objection.result.type == "type" or (usual and type_of(usual[0]) != type_of(found[0]))
    return Symptom("field type" if is_retyped else "field value", field_of(path))


def _path_of(objection: Objection, failure: Failure) -> str:
    result = objection.result
    if objection.check:
        return str(options_of(objection.check).get("path", ""))
    if result.type == "extract" and failure.subject:
        source = failure.subject.step.request.extract.get(result.name.removeprefix("extract "), "")
        return source if source.startswith("$") else ""
    claim = (result.expected or "").partition(" ")[0]  # a claim begins with its subject
    return claim if claim.startswith("$") else ""


def _words(message: str, but: str = "") -> frozenset[str]:
    """Without any that has a digit, and without those of the address, in the singular or the plural."""

    def stems(text: str) -> set[str]:
        return {word.removesuffix("s") for word in _WORD.findall(text.lower())}

    return frozenset(stems(message) - stems(but))

"""Write an answer as its endpoint declares it: the status, the headers and the shape of its body."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from http.client import responses as phrases

from sendoff.contracts.generating.shapes import successes
from sendoff.formats.openapi.bodies import kind_of, preferred
from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import sequence, text
from sendoff.openapi.matching import response_for
from sendoff.openapi.model import Content, Endpoint, Response
from sendoff.openapi.schemas import type_of
from sendoff.sandbox.api.fitting import Fitter
from sendoff.sandbox.api.plans import folded
from sendoff.sandbox.messages import JSON, Answer, encoded, plain_refusal

INVALID = (400, 422)
UNAUTHORISED = (401, 403)
UNSUPPORTED = (415, *INVALID)
KEY_REUSED = (422, 409, 400)
"""The statuses that can say each thing, the best first."""

_SAYS_WHY = re.compile(r".*(message|description|reason)s?|details?|errors?|msg|body")
_IS_A_CODE = re.compile(r".*(status|code)|title|type")
_WORDS_OF_STATUS = {
    401: "auth",
    402: "card|declin|payment",
    403: "forbid|permission|auth",
    404: "found|missing|invalid",
    409: "conflict|idempot",
    429: "rate|limit|many",
}
_HEADER_NAME, _HEADER_VALUE = re.compile(r"[\w.-]+", re.ASCII), re.compile(r"[ -~]*")
_DEEPEST = 4


def status_for(endpoint: Endpoint, choices: tuple[int, ...]) -> int:
    """The first that is declared. If none is, the truth matters more than the document."""
    declared = [it for it in choices if response_for(endpoint, it)]
    if not declared and choices[0] in (400, 415):
        described = (
            it for it in endpoint.responses if re.search("invalid|validation", it.description.lower())
        )
        declared = [int(it.status) for it in described if re.fullmatch(r"4\d\d", it.status)]
    return (declared or choices)[0]


def success_of(endpoint: Endpoint, *, is_creation: bool = False) -> int:
    statuses = [int(it.status) if it.status.isdecimal() else 200 for it in successes(endpoint)]
    if is_creation and HTTPStatus.CREATED in statuses:
        return 201
    redirects = [int(it.status) for it in endpoint.responses if re.fullmatch("30[12378]", it.status)]
    return (statuses or redirects or [200])[0]


class Answers:
    def __init__(self, fitter: Fitter, endpoints: Iterable[Endpoint]) -> None:
        self._fitter = fitter
        self._usual_error = next(filter(None, map(_usual_error, endpoints)), None)

    def content_of(self, endpoint: Endpoint, status: int) -> Content | None:
        """Where a document forgot to declare success, anything may be said, and JSON is."""
        response = response_for(endpoint, status)
        if response is None or not (response.contents or successes(endpoint)):
            return Content(JSON)
        return None if status in (204, 205, 304) else preferred(response.contents)

    def of_text(self, endpoint: Endpoint, status: int, text: str) -> Answer:
        headers = self._headers(response_for(endpoint, status))
        if (content := self.content_of(endpoint, status)) is None:
            return Answer(status, headers)
        media_type = content.media_type
        if "*" in media_type or not _HEADER_VALUE.fullmatch(media_type):
            media_type = JSON if kind_of(media_type) == "json" else media_type.partition("/")[0] + "/plain"
        return Answer(status, [("Content-Type", media_type), *headers], encoded(text))

    def made_up(self, endpoint: Endpoint, status: int) -> Answer:
        """The document's own example, if it has one that fits."""
        content = self.content_of(endpoint, status) or Content(JSON)
        is_json = kind_of(content.media_type) == "json"
        examples = [
            it.value for it in content.examples if not is_json or self._fitter.fits(it.value, content.schema)
        ]
        value = examples[0] if examples else self._fitter.made(content.schema) if content.schema else {}
        return self.of_text(
            endpoint, status, exact_json.dumps(value) if is_json else exact_json.text_of(value)
        )

    def refusal(self, endpoint: Endpoint, status: int, message: str) -> Answer:
        response = response_for(endpoint, status)
        content = preferred(response.contents) if response else _usual_error(endpoint) or self._usual_error
        self._fitter.begin(endpoint.key, status)
        if content is None:
            answer = plain_refusal(status, message)
            answer.headers += self._headers(response)
        elif kind_of(content.media_type) != "json":
            answer = self.of_text(endpoint, status, message)
        else:
            value = self._fitter.fitted(
                self._saying(content.schema, "message", status, message), content.schema
            )
            answer = self.of_text(endpoint, status, exact_json.dumps(value))
        answer.note = message
        return answer

    def _saying(self, schema: Json, name: str, status: int, message: str, depth: int = 0) -> Json:
        """The message and the status, in whichever fields of the API's own error are meant for them."""
        flat = self._fitter.flat(schema)
        properties, required = self._fitter.properties(schema), sequence(flat.get("required"))
        if properties and depth < _DEEPEST:
            wanted = (it for it in properties if it in required or _is_telling(folded(it)))
            return {it: self._saying(properties[it], folded(it), status, message, depth + 1) for it in wanted}

        words = _WORDS_OF_STATUS.get(status, "valid|bad" if status < 500 else "api|server|internal")
        if telling := [it for it in sequence(flat.get("enum")) if re.search(words, text(it).lower())]:
            return telling[0]

        match type_of(flat):
            case "array" if depth < _DEEPEST:
                return [self._saying(flat.get("items"), name, status, message, depth + 1)]
            case "object" | "" if not depth:
                return {"message": message}
            case "integer" | "number":
                return status
            case "boolean":
                return False
            case _:
                phrase = phrases.get(status, "Error")
                code = phrase if name == "title" else phrase.lower().replace(" ", "_")
                return message if _SAYS_WHY.fullmatch(name) else code

    def _headers(self, response: Response | None) -> list[tuple[str, str]]:
        made = (
            (it.name, exact_json.text_of(self._fitter.made(it.schema, it.name)))
            for it in (response.headers if response else ())
            if it.required and not it.name.lower().startswith(("content-", "transfer-"))
        )
        return [it for it in made if _HEADER_NAME.fullmatch(it[0]) and _HEADER_VALUE.fullmatch(it[1])]


def _usual_error(endpoint: Endpoint) -> Content | None:
    """The shape for a refusal whose status is not declared."""
    contents = (it for one in endpoint.responses if one.status.startswith("4") for it in one.contents)
    return next((it for it in contents if kind_of(it.media_type) == "json"), None)


def _is_telling(name: str) -> bool:
    return bool(_SAYS_WHY.fullmatch(name) or _IS_A_CODE.fullmatch(name))

"""The `openapi` check."""

from sendoff.engine.checks.assertion import Assertion, Evidence, Finding, listed
from sendoff.model.base import Text
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json
from sendoff.openapi.conformity import deviations_of
from sendoff.openapi.documents import Document, document_at
from sendoff.openapi.model import Endpoint
from sendoff.openapi.validation import Hidden


class FitsDocument(Assertion):
    """The status, headers and JSON body are as the OpenAPI document `spec` says for `operationId`.

    By default those are the collection's document and the request's own endpoint.
    """

    example = "{type: openapi, spec: specs/shop.yaml}"

    spec: Text = ""
    operation_id: Text = ""

    @property
    def subject(self) -> str:
        return "response"

    @property
    def expectation(self) -> str:
        return f"fits {self.operation_id or 'its endpoint'} in {self.spec or 'the OpenAPI document'}"

    def examine(self, evidence: Evidence) -> Finding:
        spec = self.spec or evidence.asked.spec
        if not spec:
            hint = "Give the check a spec, such as specs/api.yaml, or bind the collection to one."
            raise UsageError("no_spec", "There is no OpenAPI document to compare the response with.", hint)

        document = document_at(spec, evidence.locate_file, evidence.limits)
        found = deviations_of(
            evidence.response, self._endpoint(document, evidence), document, _hidden(evidence)
        )
        faults = [str(it) for it in found if it.is_certain]
        unknown = [str(it) for it in found if it.kind == "unknown_schema"]
        if unknown and not faults:
            raise UsageError("invalid_schema", f"{listed(unknown)}.", f"Correct the $ref in {spec}.")
        return Finding(not faults, listed(faults), rests_on_mask=bool(found) and not faults)

    def _endpoint(self, document: Document, evidence: Evidence) -> Endpoint:
        """What was sent decides, since a request may have been edited since it was made from an endpoint."""
        asked, router = evidence.asked, document.router
        if self.operation_id:
            return router.find(self.operation_id)

        base_url = asked.base_url if document.name == asked.spec else ""
        for found in (router.of_url(asked.method, asked.url, base_url), router.at(asked.operation)):
            if found and found.method == asked.method:
                return found
        message = f"{document.name} has no endpoint for this {asked.method} request."
        raise UsageError("no_endpoint", message, "Name one with operationId, or add it to the document.")


def _hidden(evidence: Evidence) -> Hidden:
    """That a masked value is text gives nothing away, so that much can be checked for an agent too."""
    masked, real = evidence.response, evidence.unmasked
    if real is None or masked.text == real.text:
        return "nothing"
    return "texts" if _has_the_same_types(masked.json, real.json) else "anything"


def _has_the_same_types(masked: Json, real: Json) -> bool:
    if isinstance(masked, dict) and isinstance(real, dict):
        return _has_the_same_types(list(masked.values()), list(real.values()))
    if isinstance(masked, list) and isinstance(real, list):
        return len(masked) == len(real) and all(map(_has_the_same_types, masked, real))
    return type(masked) is type(real)

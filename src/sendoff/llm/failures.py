"""Why a model gave no answer, in Sendoff's words."""

from collections.abc import Callable
from http import HTTPStatus

from pydantic_ai import exceptions

from sendoff.llm.busy import BusyError
from sendoff.llm.keys import variable_for
from sendoff.model.errors import NetworkError, SendoffError, UsageError
from sendoff.model.llm.setup import Chosen
from sendoff.model.wording import shortened

_LONGEST_COMPLAINT = 300


def explain(error: Exception, chosen: Chosen, mask: Callable[[str], str]) -> SendoffError:
    """What a provider says is masked before it is cut, or the cut could leave half a key unrecognised."""
    provider = chosen.provider_name
    if isinstance(error, exceptions.ModelHTTPError):
        return _explain_status(error, chosen, mask(_complaint_in(error.body)))
    if isinstance(error, exceptions.ModelEmptyResponseError | exceptions.ModelConnectionError):
        return cut_short(chosen)
    if isinstance(error, exceptions.UserError):
        message = f"{chosen.name} cannot take this prompt: {shortened(str(error), _LONGEST_COMPLAINT)}"
        return UsageError(
            "prompt_refused", message, "Check the model's name, its tools and its response format."
        )
    message = f"What {provider} sent is not an answer in the {chosen.provider.api} API."
    return NetworkError("model_unreadable", message, _check_address(chosen))


def cut_short(chosen: Chosen) -> NetworkError:
    message = f"The answer of {chosen.name} broke off before its end."
    return NetworkError("model_cut_short", message, f"Try again. If it goes on: {_check_address(chosen)}")


def said_nothing(chosen: Chosen, finish_reason: str) -> SendoffError:
    hints = {"length": "Raise maxTokens.", "content_filter": "The provider's content filter stopped it."}
    hint = hints.get(finish_reason, "Try again, or change the prompt.")
    return SendoffError("model_said_nothing", f"{chosen.name} gave an empty answer.", hint)


def _explain_status(error: exceptions.ModelHTTPError, chosen: Chosen, complaint: str) -> SendoffError:
    status, provider = error.status_code, chosen.provider_name
    is_quoted = complaint and status != HTTPStatus.UNAUTHORIZED  # OpenAI's has both ends of the key in it
    said = (
        f"({status}: {shortened(complaint, _LONGEST_COMPLAINT).rstrip('.')})" if is_quoted else f"({status})"
    )
    if isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403):
        hint = f"A person saves it with `sendoff model key {provider}`, or in {variable_for(provider)}."
        return UsageError("model_key_refused", f"{provider} did not accept the key {said}.", hint)
    if isinstance(error, exceptions.ModelQuotaExceededError):
        return UsageError(
            "model_quota_used", f"The account at {provider} has no quota left {said}.", "Check its plan."
        )
    if status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return BusyError(f"{provider} cannot answer just now {said}.", error.retry_after)
    if status == HTTPStatus.NOT_FOUND:
        message = f'{provider} has no model "{chosen.model}" at that address {said}.'
        return UsageError("model_not_found", message, f"Check the model's name. {_check_address(chosen)}")
    if status < HTTPStatus.BAD_REQUEST:
        return NetworkError("model_unreadable", f"{provider} gave no answer {said}.", _check_address(chosen))
    return UsageError("prompt_refused", f"{provider} refused the prompt {said}.", "Change it as that says.")


def _complaint_in(body: object) -> str:
    while isinstance(body, dict):
        body = body.get("error") or body.get("message")
    return " ".join(body.split()) if isinstance(body, str) else ""


def _check_address(chosen: Chosen) -> str:
    ending = ", which usually ends in /v1" if chosen.provider.api == "openai" else ""
    return f"Check the provider's address{ending}, with `sendoff model list`."

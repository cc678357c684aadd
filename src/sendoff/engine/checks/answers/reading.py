"""Finding an answer, its passages of context and its figures in a response."""

from contextlib import suppress

from sendoff.engine.response import NOT_JSON, View
from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import UsageError
from sendoff.model.exact_json import Json

_KEYS_OF_AN_ANSWER = frozenset(("text", "toolCalls", "finishReason", "firstTokenMs"))


class AnswerView(View):
    """The response to a prompt, with the model's own words in the place of the body that holds them."""

    def __init__(self, response: View) -> None:
        super().__init__(response.status, response.headers, response.elapsed_ms, response.json["text"].strip)
        self.is_masked = response.is_masked
        if "json" in response.json:  # which may have been in a code fence
            self.json = response.json["json"]


def is_answer_to_prompt(response: View) -> bool:
    """By its shape, so that a stored response and another step's are known too. No other body is parsed."""
    body = response.json if '"firstTokenMs"' in response.text else None
    return isinstance(body, dict) and body.keys() >= _KEYS_OF_AN_ANSWER and isinstance(body["text"], str)


def values_at(response: View, path: str) -> list[Json]:
    return [] if response.json is NOT_JSON else jsonpath.values(path, response.json)


def selected(response: View, path: str, *, in_a_prompts: str) -> list[Json]:
    """For what only the answer to a prompt has a known place for."""
    if not (path or is_answer_to_prompt(response)):
        hint = "Give the check a path, which says where this API puts it."
        raise UsageError("invalid_check", "The response is not the answer to a prompt.", hint)
    return values_at(response, path or in_a_prompts)


def answer_in(response: View, path: str) -> str:
    """Several matches are the parts of one answer. It is empty where there is none."""
    if path:
        return "\n".join(passages_in(values_at(response, path)))
    return (AnswerView(response) if is_answer_to_prompt(response) else response).text.strip()


def passages_in(value: Json) -> list[str]:
    """A list gives one for each item, also when a variable or a CSV cell has made it text."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError):
            value = exact_json.loads(value)
    if isinstance(value, list | tuple):
        return [passage for item in value for passage in passages_in(item)]
    text = "" if value is None or value == {} else exact_json.text_of(value).strip()
    return [text] if text else []

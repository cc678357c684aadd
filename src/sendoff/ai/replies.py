"""Reading what a model answered. A poor answer is rejected with its reason, and never half used."""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, ValidationError

from sendoff.model import exact_json
from sendoff.model.assist import Confidence
from sendoff.model.base import Document
from sendoff.model.errors import SendoffError
from sendoff.model.llm.answers import Answer, json_in
from sendoff.model.validation import explain
from sendoff.model.wording import shortened

_LONGEST_PROSE = 4000


class PoorAnswerError(SendoffError):
    def __init__(self, reason: str) -> None:
        hint = "Ask again, give a hint, or choose a larger model."
        super().__init__("poor_answer", f"The model's answer was rejected. {reason}", hint)


class Reply(Document):
    """Models add keys of their own, which do no harm where nothing reads them."""

    model_config = ConfigDict(extra="ignore")


R = TypeVar("R", bound=Reply)


def _as_prose(text: str) -> str:
    return shortened(text.strip(), _LONGEST_PROSE)


def _says_something(text: str) -> str:
    if not any(map(str.isalpha, text)):
        raise ValueError("it says nothing")
    return text


def in_lower_case(value: object) -> object:
    return value.strip().lower().replace("_", " ") if isinstance(value, str) else value


Prose = Annotated[str, BeforeValidator(exact_json.text_of), AfterValidator(_as_prose)]
Statement = Annotated[Prose, AfterValidator(_says_something)]
Sureness = Annotated[Confidence, BeforeValidator(in_lower_case)]


def read_reply(answer: Answer, kind: type[R]) -> R:
    if answer.finish_reason in ("length", "content_filter"):
        raise PoorAnswerError("It was cut off before its end.")
    try:
        text = answer.text  # small models like to say a word before and after
        document = json_in(text) or json_in(text[text.find("{") : text.rfind("}") + 1])
        if not isinstance(document, dict):
            raise PoorAnswerError("It is not the JSON object that was asked for.")
        exact_json.dumps(document).encode()
        return kind.model_validate(document)
    except ValidationError as error:
        raise PoorAnswerError(explain(error, kind).message) from None
    except (UnicodeError, RecursionError):
        raise PoorAnswerError("It has broken Unicode, or is nested too deeply.") from None

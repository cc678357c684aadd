"""A saved prompt or an `llm` step, as the pipeline sends it."""

from typing import TYPE_CHECKING

from sendoff.engine.protocols.http.payloads import LocateFile
from sendoff.engine.protocols.speaking import Speaker
from sendoff.engine.variables import Renderer
from sendoff.llm.asking import Asker
from sendoff.model.calls.prompt import PromptCall
from sendoff.model.documents import Request
from sendoff.model.errors import RefusedError
from sendoff.model.exact_json import Json
from sendoff.model.llm.answers import Answer, json_in
from sendoff.model.llm.usage import PROMPT
from sendoff.model.settings import HttpSettings
from sendoff.model.templates import literal

if TYPE_CHECKING:
    from sendoff.engine.protocols.errand import Errand
    from sendoff.engine.protocols.http.transport import Arrival
    from sendoff.engine.provisions import Provisions

_REASONS = {
    "stop": "Answered",
    "length": "Cut at its limit",
    "content_filter": "Filtered",
    "tool_call": "Called a tool",
}


class PromptSpeaker(Speaker[PromptCall]):
    def __init__(
        self, call: PromptCall, renderer: Renderer, locate: LocateFile, provisions: "Provisions"
    ) -> None:
        held = len(renderer.secrets)
        super().__init__(call, renderer, locate, provisions)
        if used := renderer.secrets[held:]:
            message = f"The prompt uses the secret {used[0].name}, and no secret is shown to a model."
            raise RefusedError("secret_in_prompt", message, "Take it out, or use a plain variable.")
        self._chosen = provisions.session.home.settings.ai.choose(self.call.model)

    def envelope(self) -> Request:
        """Nothing that a collection hands down is meant for a provider, but for its timeout."""
        settings = HttpSettings(timeout=self.call.settings.timeout, use_cookies=False)
        return Request(method="POST", url=literal(self._chosen.provider.url), settings=settings)

    async def speak(self, errand: "Errand") -> "Arrival":
        trip, provisions = errand.trip, self.provisions
        errand.lift_timeout()
        asker = Asker(
            provisions.session,
            provisions.caller,
            provisions.options.task or PROMPT,
            retries=max(provisions.options.retries, Asker.retries),
            seconds=(trip.settings.timeout or 0) / 1000,
            stopwatch=trip.stopwatch,
        )
        if watcher := trip.stream.watcher:
            asker.on_text = watcher.text_arrived

        with trip.stopwatch.paused():  # so that only the wire is timed, and no import or back-off
            answer = await asker.ask(self.call.as_prompt())
        errand.journey.warnings += answer.warnings
        body = self._body_of(answer, errand.journey.warnings)
        return errand.answer(200, _REASONS[answer.finish_reason], body)

    def _body_of(self, answer: Answer, warnings: list[str]) -> dict[str, Json]:
        body = answer.as_body()
        if self.call.response_format == "text" or answer.tool_calls:
            return body
        if (document := json_in(answer.text)) is None:
            warnings.append("The answer is not the JSON that was asked for, so there is no $.json.")
            return body
        return {"text": answer.text, "json": document} | body

"""Ask a model. Saved prompts, checks, evaluations and the assistant all come through here."""

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from sendoff.engine.extras import import_extra
from sendoff.engine.protocols.http.stopwatch import Stopwatch
from sendoff.engine.protocols.http.transport import Trip
from sendoff.engine.retries import LONGEST_PAUSE_SECONDS, backoff
from sendoff.engine.session import Session
from sendoff.llm.busy import BusyError
from sendoff.llm.keys import find_key, usual_variable
from sendoff.llm.ledger import ANSWERED, Ledger, Spent
from sendoff.model import exact_json
from sendoff.model.caller import Caller
from sendoff.model.errors import NetworkError, RefusedError, SendoffError, UsageError
from sendoff.model.llm.answers import Answer, Draft, Prompt, Tokens, estimated_tokens
from sendoff.model.llm.setup import Chosen
from sendoff.model.origins import origin_of
from sendoff.model.wording import counted

if TYPE_CHECKING:
    from sendoff.llm.clients import Attempt

_ONLY_JSON = "Answer with JSON and nothing else."


@dataclass
class Asker:
    session: Session
    caller: Caller
    task: str
    """What its calls are counted under."""

    retries: int = 2
    """After a 429 or a 5xx, with back-off."""

    seconds: float | None = None
    """For one `ask`, with its retries. By default the limit `modelSeconds`."""

    on_text: Callable[[str], None] = lambda _: None
    """Hears the answer as it comes, unmasked."""

    stopwatch: Stopwatch = field(default_factory=Stopwatch)

    async def draft(self, prompt: Prompt) -> Draft:
        """What `ask` would send. It sends nothing."""
        chosen = self.session.home.settings.ai.choose(prompt.model)
        await self._key_of(chosen)
        return await self._draft(prompt, chosen)

    async def ask(self, prompt: Prompt) -> Answer:
        """An answer that is empty or broke off is an error. One that is not the JSON asked for is not."""
        chosen = self.session.home.settings.ai.choose(prompt.model)
        key = await self._key_of(chosen)
        if not key and (variable := usual_variable(chosen.provider)):
            name = chosen.provider_name
            hint = f"A person saves it with `sendoff model key {name}`, or sets {variable}."
            raise UsageError("no_model_key", f"{name} needs a key.", hint)

        draft = await self._draft(prompt, chosen)
        await _load(f"dialects.{chosen.provider.api}", "clients")
        seconds = self.seconds or self.session.limits.model_seconds
        try:
            async with asyncio.timeout(seconds):
                answer = await self._insist(chosen, self._masked(prompt), draft, key)
        except TimeoutError:
            message = f"{chosen.name} did not finish answering within {seconds:g} s."
            setting = "the prompt's timeout" if self.seconds else "limits.modelSeconds"
            hint = f"Ask for less, choose a faster model, or raise {setting}."
            raise NetworkError("timeout", message, hint) from None
        except SendoffError as error:
            error.rephrase(self.session.redactor.values)  # a provider may repeat the key that it refuses
            raise
        return answer.replace(warnings=[*answer.warnings, *_cautions(draft, answer)])

    async def _key_of(self, chosen: Chosen) -> str:
        session = self.session
        key = await asyncio.to_thread(find_key, session.keychain, chosen.provider_name, chosen.provider)
        if key:
            session.redactor.learn(key.value, slot=("model key", chosen.provider_name))
        return key.value if key else ""

    async def _draft(self, prompt: Prompt, chosen: Chosen) -> Draft:
        if not prompt.text.strip():
            raise UsageError("invalid_call", "The prompt is empty.", "Write what the model is to answer.")
        await _load("prices")
        from sendoff.llm.prices import cost_of

        masked = self._masked(prompt)
        system = "\n\n".join(filter(None, (masked.system, _instruction_on_format(masked))))
        count = estimated_tokens(system, masked.text, *(tool.model_dump_json() for tool in masked.tools))
        return Draft(
            model=chosen.name,
            system=system,
            text=masked.text,
            was_masked=masked != prompt,
            estimated_tokens=count,
            estimated_cost=cost_of(Tokens(input=count), chosen, self.session.home.settings.ai),
        )

    def _masked(self, prompt: Prompt) -> Prompt:
        written = prompt.model_dump(exclude={"model"})
        masked = exact_json.map_strings(written, self.session.redactor.values, keys=True)
        return prompt if masked == written else Prompt.model_validate(masked | {"model": prompt.model})

    async def _insist(self, chosen: Chosen, prompt: Prompt, draft: Draft, key: str) -> Answer:
        from sendoff.llm.clients import Attempt

        retried = 0
        while True:
            attempt = Attempt(
                chosen, prompt, draft, self.session.home.settings.ai, self.session.redactor.values
            )
            try:
                answer = await self._counted(attempt, key)
            except BusyError as busy:
                pause = backoff(retried + 1) if busy.retry_after is None else busy.retry_after
                if retried >= self.retries or attempt.heard or pause > LONGEST_PAUSE_SECONDS:
                    raise
                retried += 1
                await asyncio.sleep(pause)
            else:
                told = f"{chosen.provider_name} was busy, and was asked again {counted(retried, 'time')}."
                return answer.replace(warnings=[*answer.warnings, told]) if retried else answer

    async def _counted(self, attempt: "Attempt", key: str) -> Answer:
        from sendoff.llm.prices import cost_of

        ledger = Ledger(self.session.home, self.session.workspace)
        entry = ledger.reserve(attempt.draft, self.task, _surface_of(self.caller), attempt.settings)
        outcome = "cancelled"
        try:
            answer = await self._over_the_wire(attempt, key)
        except BaseException as error:
            if isinstance(error, SendoffError):
                outcome = error.problem.code
            # A provider charges for an answer that it began, however that ended.
            is_charged = attempt.heard or outcome in ("cancelled", "model_said_nothing")
            tokens = attempt.tokens_so_far if is_charged else Tokens()
            cost = cost_of(tokens, attempt.chosen, attempt.settings) if is_charged else 0
            ledger.settle(entry, Spent(outcome, tokens, cost))
            raise
        ledger.settle(entry, Spent(ANSWERED, answer.tokens, answer.cost, answer.duration_ms))
        return answer

    async def _over_the_wire(self, attempt: "Attempt", key: str) -> Answer:
        """It travels by the person's own settings. A workspace's proxy would get to see the key."""
        from sendoff.llm.wire import Wire

        session, provider = self.session, attempt.chosen.provider
        policy = self.caller.network
        policy = replace(policy, only_local=True) if attempt.settings.local_only else policy
        trip = Trip(session.home.settings.http, policy, self.stopwatch, origin_of(provider.url) or "")
        try:
            wire = Wire(session.transport, trip, provider.url, session.limits)
            return await attempt.make(wire, key, self.on_text)
        except RefusedError as error:
            if error.problem.code != "not_local" or not attempt.settings.local_only:
                raise
            message = f"Nothing was sent: {attempt.chosen.name} is not on this machine, and Local only is on."
            raise RefusedError("not_local", message, "Choose a local model, or turn that off.") from None


async def _load(*modules: str) -> None:
    for module in modules:
        await asyncio.to_thread(import_extra, f"sendoff.llm.{module}", "ai", "Asking a model")


def _instruction_on_format(prompt: Prompt) -> str:
    if isinstance(prompt.response_format, dict):
        return f"{_ONLY_JSON} It has to fit this JSON Schema:\n{exact_json.dumps(prompt.response_format)}"
    return _ONLY_JSON if prompt.response_format == "json" else ""


def _cautions(draft: Draft, answer: Answer) -> list[str]:
    cautions = {
        "A secret in the prompt was masked before it was sent.": draft.was_masked,
        "The answer stops at its limit of tokens.": answer.finish_reason == "length",
        "The provider's content filter cut the answer.": answer.finish_reason == "content_filter",
    }
    return [caution for caution, applies in cautions.items() if applies]


def _surface_of(caller: Caller) -> str:
    if caller.is_agent:
        return "mcp"
    return "ci" if caller.name == "cli" and os.environ.get("CI") else caller.name

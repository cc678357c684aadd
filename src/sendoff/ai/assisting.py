"""Carry a task out: its groundwork, the question to a model, and the verifying of what comes of it."""

from dataclasses import dataclass
from typing import Any

from sendoff.ai.disclosure import Disclosure
from sendoff.ai.prompts import MOST_ANSWER_TOKENS, Section, system_text, user_text
from sendoff.ai.replies import PoorAnswerError, read_reply
from sendoff.ai.tasks import TASKS
from sendoff.ai.tasks.task import Harvest, Task, Wish
from sendoff.ai.verifying.candidates import Prospect
from sendoff.ai.verifying.proposing import Verified, propose, verify
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.llm.asking import Asker
from sendoff.model.approval import Sending
from sendoff.model.assist import Assistance, DryRun, Message, SectionSize, Spending, TaskId
from sendoff.model.caller import Caller
from sendoff.model.errors import RefusedError, SendoffError, UsageError
from sendoff.model.llm.answers import Prompt, estimated_tokens
from sendoff.model.llm.setup import PRIVACY_LEVELS, SET_UP_HINT, Privacy
from sendoff.safety.redaction import MASK

_SHARE_OF_PATIENCE = 0.85
"""The rest of a tool call's time is for verifying."""


async def assist(session: Session, caller: Caller, task_id: TaskId, wish: Wish) -> Assistance:
    privacy = _privacy_for(session, caller, wish.privacy)
    for environment in (None, *session.workspace.environments.usable()):
        Surroundings(session, environment)  # which teaches the redactor the tokens that were issued there

    task, settings = TASKS[task_id](session, wish), session.home.settings.ai
    errand = _Errand(session, caller, task, Disclosure(privacy, session.redactor))
    if wish.is_dry_run and wish.uses_model:
        return await errand.dry_run()
    if wish.uses_model and settings.is_set_up and task.groundwork.leaves_a_question:
        if not caller.read_only:
            return await errand.with_model()
        task.groundwork.notes.append("No model was asked, since this server is read-only.")
    if task.info.needs_model:
        raise UsageError("no_model", f'"{task.info.title}" needs a model, and none is set up.', SET_UP_HINT)
    return await errand.finish(errand.start(), Harvest(), [])


def _privacy_for(session: Session, caller: Caller, wanted: Privacy | None) -> Privacy:
    usual = session.home.settings.ai.privacy
    if caller.is_agent and wanted and PRIVACY_LEVELS.index(wanted) < PRIVACY_LEVELS.index(usual):
        message = f'The user\'s privacy level is "{usual}", and "{wanted}" would show a model more.'
        raise RefusedError("privacy_refused", message, "Leave privacy out. Only a person can widen it.")
    return wanted or usual


@dataclass(frozen=True)
class _Errand:
    session: Session
    caller: Caller
    task: Task[Any]
    disclosure: Disclosure

    def start(self) -> Assistance:
        groundwork = self.task.groundwork
        return Assistance(
            task=self.task.info.id,
            title=groundwork.title,
            ref=groundwork.ref,
            privacy=self.disclosure.level,
            groups=groundwork.groups,
            flakiness=groundwork.flakiness,
            notes=groundwork.notes,
        )

    async def dry_run(self) -> Assistance:
        prompt, sizes = self._prompt()
        result, system, text, cost = self.start(), prompt.system, prompt.text, None
        if self.session.home.settings.ai.is_set_up:
            draft = await self._asker().draft(prompt)
            result, system, text, cost = (
                result.replace(model=draft.model),
                draft.system,
                draft.text,
                draft.estimated_cost,
            )
        else:
            result = result.replace(
                notes=[*result.notes, f"No model is set up, so nothing would be sent. {SET_UP_HINT}"]
            )
        shown = DryRun(
            messages=[Message(role="system", content=system), Message(role="user", content=text)],
            sections=sizes,
            masks=text.count(MASK),
            estimated_tokens=estimated_tokens(system, text),
            estimated_cost=cost,
            most_answer_tokens=MOST_ANSWER_TOKENS,
        )
        return result.replace(dry_run=shown, groups=None, flakiness=None)

    async def with_model(self) -> Assistance:
        """Whatever goes wrong with the model, what needs none is still given."""
        prompt, _ = self._prompt()
        result, harvest = self.start(), Harvest()
        verified: list[Verified] = []
        await self._clear(prompt)
        try:
            result = result.replace(model=self.session.home.settings.ai.choose(prompt.model).name)
            answer = await self._asker().ask(prompt)
            result = result.replace(spent=Spending(tokens=answer.tokens, cost=answer.cost))
            masked = answer.replace(text=self.session.redactor.values(answer.text))
            harvest, verified = await self._verified(self.task.harvest(read_reply(masked, self.task.reply)))
        except SendoffError as error:
            if self.task.info.needs_model and not isinstance(error, PoorAnswerError):
                raise
            result = result.replace(rejected=error.problem)
        return await self.finish(result, harvest, verified)

    async def finish(self, result: Assistance, harvest: Harvest, verified: list[Verified]) -> Assistance:
        notes = [*result.notes, *harvest.notes]
        if all(it.has_failed for it in verified) and not self.caller.read_only:
            drafts, drafted = await self._verified(self.task.drafts())
            verified, notes = [*verified, *drafted], [*notes, *drafts.notes]
        return result.replace(
            answer=harvest.answer,
            findings=harvest.findings,
            assumptions=harvest.assumptions or None,
            proposal=propose(verified, result) if verified else None,
            notes=notes,
        )

    async def _clear(self, prompt: Prompt) -> None:
        """A prompt is a send like any other, for an agent whose sends wait for a card."""
        if self.caller.is_supervised:
            chosen = self.session.home.settings.ai.choose(prompt.model)
            name = f"{self.task.info.title}, with {chosen.name}"
            await self.caller.clear(
                Sending(method="LLM", url=chosen.provider.url, asks_a_model=True, name=name, body=prompt.text)
            )

    async def _verified(self, harvest: Harvest) -> tuple[Harvest, list[Verified]]:
        verified: list[Verified] = []
        for candidate in harvest.candidates:
            if all(candidate.edit != it.prospect.candidate.edit for it in verified):
                with harvest.noting_a_bad_fix():
                    verified.append(
                        await verify(Prospect(self.session, self.task.groundwork.environment, candidate))
                    )
        if self.task.info.needs_model and harvest.candidates and not verified:
            raise PoorAnswerError(harvest.notes[-1])
        return harvest, verified

    def _prompt(self) -> tuple[Prompt, list[SectionSize]]:
        task, wish, settings = self.task, self.task.wish, self.session.home.settings.ai
        sections = [
            *task.sections(self.disclosure),
            Section("Context", wish.context),
            Section("The user asks", wish.question, is_data=False),
            Section("The user's hint", wish.hint, is_data=False),
        ]
        text, sizes = user_text(sections, self.disclosure.masked)
        prompt = Prompt(
            model=settings.small_model if task.info.tier == "small" else "",
            system=system_text(task.instructions),
            text=text or "There is no data.",
            response_format=task.schema or "json",
            max_tokens=MOST_ANSWER_TOKENS,
        )
        return prompt, sizes

    def _asker(self) -> Asker:
        patience = self.caller.patience
        return Asker(
            self.session, self.caller, self.task.info.id, seconds=patience and patience * _SHARE_OF_PATIENCE
        )

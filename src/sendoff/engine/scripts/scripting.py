"""Run a request's scripts: its collection's first, then each folder's, then its own."""

from collections.abc import Callable
from typing import Literal

from sendoff.engine.delivery import Delivery, SendAside
from sendoff.engine.provisions import Provisions
from sendoff.engine.scripts.clearance import Clearance
from sendoff.engine.scripts.host import ScriptHost
from sendoff.engine.scripts.sandbox import Budget, OutOfTimeError
from sendoff.engine.sent import Sent
from sendoff.engine.surroundings import Surroundings
from sendoff.model.documents import Folder, Request
from sendoff.model.errors import LimitError, Problem, SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.settings import MEGABYTE
from sendoff.safety.trust import fingerprint

Moment = Literal["prerequest", "test", "step", "condition"]

_TITLES: dict[Moment, str] = {
    "prerequest": "pre-request script",
    "test": "test script",
    "step": "script",
    "condition": "condition",
}
_MEMORY_FOR_EACH_BYTE = 16
_SECONDS_FOR_EACH_MEGABYTE = 0.5
_LONGEST_EXCERPT = 160


class Scripting:
    def __init__(
        self,
        provisions: Provisions,
        surroundings: Surroundings,
        delivery: Delivery,
        send_aside: SendAside,
    ) -> None:
        self.session = provisions.session
        self.surroundings = surroundings
        self.delivery = delivery
        self.send_aside = delivery.lending_cookies(send_aside)
        self._options = provisions.options
        self._trusted = provisions.trusted_scripts
        self._sandboxes = provisions.sandboxes

    async def before(self, sent: Sent) -> None:
        """Raises if the request must not be sent. Like Newman, a Postman file goes on after a mere error."""
        scripted, goes_on = sent.scripted, self._options.as_newman and not self._options.bails
        for owner in sent.step.lineage:
            if owner.pre_request_script and not scripted.is_skipped:
                await self._run(sent, owner, "prerequest", owner.pre_request_script)
            if scripted.is_halted or (scripted.errors and not goes_on):
                scripted.is_halted = True
                cause = scripted.errors[-1]
                raise SendoffError(cause.code, f"It was not sent. {cause.message}", cause.hint)

    async def after(self, sent: Sent) -> None:
        for owner in sent.step.lineage:
            if owner.test_script and not sent.scripted.is_halted:
                await self._run(sent, owner, "test", owner.test_script)

    async def run_step(self, sent: Sent, source: str) -> None:
        """The script that is all of a step. What it returns becomes variables."""
        await self._run(sent, sent.step.request, "step", source)

    async def decide(self, sent: Sent, expression: str) -> bool:
        await self._run(sent, sent.step.request, "condition", expression)
        for problem in sent.scripted.errors:
            raise SendoffError.of(problem)
        return sent.scripted.holds

    async def _run(self, sent: Sent, owner: Folder | Request, moment: Moment, source: str) -> None:
        is_trusted = self._options.trust_scripts or (
            bool(self._trusted) and fingerprint(source) in self._trusted
        )
        # A test script starts afresh: that its request carried a secret does not mean that it has read one.
        held_to = sent.held_to if moment == "prerequest" else []
        clearance = Clearance(self.session.redactor, is_trusted, self._options.as_newman, held_to)
        host = ScriptHost(self, sent, clearance)
        title = f'The {_TITLES[moment]} of "{owner.name or "the request"}"'

        job = _job(sent, owner, moment, source) | {"response": host.show(sent) if sent.view else None}
        async with self._sandboxes[is_trusted].borrowed() as sandbox:
            try:
                with sent.tracer.part(_TITLES[moment]):
                    await sandbox.run(job, host, self._budget(sent))
            except OutOfTimeError as overrun:
                self._halt(sent, self._overrun(title, was_busy=overrun.was_busy))
            except SendoffError as error:
                self._halt(sent, error)
            if is_exhausted := host.failure and "out of memory" in host.failure["message"]:
                await sandbox.close()

        if is_exhausted:
            self._halt(
                sent,
                LimitError(
                    f"{title}, in its use of memory,", "scriptBytes", self.session.limits.script_bytes
                ),
            )
        elif host.failure:
            sent.scripted.errors.append(_problem(title, source, host.failure, clearance.presentable))
        if clearance.was_denied and moment == "condition":
            sent.warnings.append(f"{title} saw a secret as its {{{{name}}}} or as ***, and not its value.")
        elif clearance.was_denied:
            sent.warnings.append(
                f"{title} is not trusted, so it saw a secret as its {{{{name}}}} or as ***. "
                "A person can review it in the app or with `sendoff trust`, or pass --trust-scripts in CI."
            )

    def _budget(self, sent: Sent) -> Budget:
        limits, size = self.session.limits, sent.reply.size if sent.reply else 0
        memory = limits.script_bytes + size * _MEMORY_FOR_EACH_BYTE
        if chosen := self._options.script_timeout_ms / 1000:
            return Budget(memory, chosen, chosen)
        busy = limits.script_seconds + size / MEGABYTE * _SECONDS_FOR_EACH_MEGABYTE
        return Budget(memory, busy, busy + limits.script_wait_seconds)

    def _overrun(self, title: str, *, was_busy: bool) -> SendoffError:
        limits = self.session.limits
        if chosen := self._options.script_timeout_ms:
            message = f"{title} did not finish within {chosen:,} ms."
            return SendoffError(
                "script_timeout", message, "Look for an endless loop, or raise --timeout-script."
            )
        if was_busy:
            return LimitError(f"{title}, which may loop for ever,", "scriptSeconds", limits.script_seconds)
        return LimitError(f"{title}, in its waiting,", "scriptWaitSeconds", limits.script_wait_seconds)

    @staticmethod
    def _halt(sent: Sent, error: SendoffError) -> None:
        sent.scripted.errors.append(error.problem)
        sent.scripted.is_halted = True


def _job(sent: Sent, owner: Folder | Request, moment: Moment, source: str) -> dict[str, Json]:
    request = sent.step.request
    return {
        "source": source,
        "kind": moment,
        "owner": owner.name,
        "location": [item.name for item in sent.step.lineage],
        "info": {
            "eventName": "prerequest" if moment == "prerequest" else "test",
            "iteration": sent.turn.number - 1,
            "iterationCount": sent.turn.of,
            "requestName": request.name,
            "requestId": request.id,
        },
    }


def _problem(title: str, source: str, failure: dict[str, Json], mask: Callable[[str], str]) -> Problem:
    """The hint is the line that failed, with a caret under the place."""
    lines = source.splitlines()
    if "line" not in failure:
        return Problem("script_error", f"{title} failed: {failure['message']}")

    number = min(failure["line"], len(lines))  # a missing bracket is noticed only after the last line
    column = failure["column"] if number == failure["line"] else len(lines[-1]) + 1
    line = lines[number - 1].replace("\t", " ")
    excerpt = f"{number} | {mask(line)}"
    caret = " " * len(f"{number} | {mask(line.ljust(column)[: column - 1])}") + "^"
    hint = f"{excerpt}\n{caret}" if len(excerpt) <= _LONGEST_EXCERPT else ""
    return Problem("script_error", f"{title} failed at line {number}: {failure['message']}", hint)

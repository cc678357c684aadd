"""Another file as a step. It gets inputs and this flow's cookies, and gives back its `output`."""

from sendoff.engine.sent import Sent
from sendoff.flows.doing import Doing
from sendoff.flows.values import as_reply
from sendoff.model.errors import SendoffError
from sendoff.model.flows.passes import FlowPass
from sendoff.model.flows.steps import SubflowStep
from sendoff.model.results import CheckResult


async def run_subflow(doing: Doing[SubflowStep]) -> Sent:
    async def run(sent: Sent) -> None:
        outer = doing.within
        outer.course.programs.follow_calls(outer.program, doing.step)
        program = outer.course.programs.called_from(outer.program, doing.step)
        inputs = doing.evaluator.values(doing.step.inputs)
        inner = outer.inner_pass(program, doing.key, inputs, doing.inner.append)
        await inner.run()
        _judge(sent, inner.summary())
        for name, value in inner.output.items():
            doing.pipeline.surroundings.assign("extracted", doing.request, name, value)
        sent.borrowed = as_reply(inner.output, doing.redactor)

    return await doing.act(run)


def _judge(sent: Sent, inner: FlowPass) -> None:
    cause = f'At its step "{inner.failed_step}": {inner.error}' if inner.failed_step else inner.error
    if inner.status in ("error", "cancelled"):
        raise SendoffError("flow_failed", f'"{inner.name}" did not finish. {cause or ""}'.rstrip())
    if inner.status in ("passed", "failed", "unverified"):
        is_passed = inner.status == "passed"
        name = f'"{inner.name}" passes'
        check = CheckResult(type="flow", name=name, status=inner.status, passed=is_passed, message=cause)
        sent.add_check(check, check)

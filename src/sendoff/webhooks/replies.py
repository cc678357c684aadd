"""What a caller is told: a flow's output, or a status with the cause."""

from collections.abc import Mapping
from dataclasses import asdict
from http import HTTPStatus

from starlette.responses import Response

from sendoff.model import exact_json
from sendoff.model.errors import ExitCode, Problem
from sendoff.model.results import Verdict
from sendoff.operations.hook_calls import HookAnswer

_ALWAYS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class RefusalError(Exception):
    """A call that runs nothing."""

    def __init__(
        self, status: HTTPStatus, problem: Problem, headers: Mapping[str, str] | None = None, cause: str = ""
    ) -> None:
        """`cause` is for whoever runs the server, and is not sent."""
        self.cause = cause or problem.message
        self.response = _response(exact_json.dumps({"error": asdict(problem)}), status, headers or {})


def answered(answer: HookAnswer) -> Response:
    """A failure names its steps and no more, since their messages quote what other servers said."""
    run = answer.run
    headers = {"Sendoff-Run-Id": run.run_id, "Sendoff-Verdict": run.verdict.value}
    if run.exit_code is ExitCode.PASSED:
        return _response(answer.output, HTTPStatus.OK, headers)

    if run.state == "interrupted":
        status, code, message = (
            HTTPStatus.GATEWAY_TIMEOUT,
            "flow_timeout",
            "The flow ran out of time (webhookSeconds).",
        )
    elif run.verdict is Verdict.FINDINGS:
        status, code, message = HTTPStatus.UNPROCESSABLE_ENTITY, "flow_failed", "A check of the flow failed."
    else:
        status, code, message = HTTPStatus.BAD_GATEWAY, "flow_error", "A step could not be run or verified."
    body = {
        "error": asdict(
            Problem(code, message, f"In the workspace, `sendoff report {run.run_id}` tells more.")
        ),
        "runId": run.run_id,
        "verdict": run.verdict.value,
        "failedSteps": answer.failed_steps,
        "output": exact_json.loads(answer.output),
    }
    return _response(exact_json.dumps(body), status, headers)


def _response(body: str, status: HTTPStatus, headers: Mapping[str, str]) -> Response:
    content = body.encode(errors="backslashreplace")  # which is JSON's own spelling of a lone surrogate
    return Response(content, status, {**_ALWAYS, **headers}, "application/json")

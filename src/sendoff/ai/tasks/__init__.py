"""Assist's tasks. A new one is a `Task` subclass, a name in `TaskId`, and a line in `TASKS`."""

from typing import Any

from sendoff.ai.tasks.analyze_flaky import AnalyzeFlaky
from sendoff.ai.tasks.explain_response import ExplainResponse
from sendoff.ai.tasks.generate_flow import GenerateFlow
from sendoff.ai.tasks.suggest_checks import SuggestChecks
from sendoff.ai.tasks.task import Task
from sendoff.ai.tasks.triage_run import TriageRun
from sendoff.ai.tasks.write_request import WriteRequest
from sendoff.model.assist import TaskId

_ALL: tuple[type[Task[Any]], ...] = (
    WriteRequest,
    SuggestChecks,
    ExplainResponse,
    GenerateFlow,
    TriageRun,
    AnalyzeFlaky,
)
TASKS: dict[TaskId, type[Task[Any]]] = {task.info.id: task for task in _ALL}

"""An evaluation in a few figures."""

from sendoff.engine.datasets.server import PREFIX
from sendoff.engine.session import Session
from sendoff.evaluations.cases import open_cases
from sendoff.model.base import Model
from sendoff.model.caller import NetworkPolicy
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.refs import Ref
from sendoff.model.results import Verdict
from sendoff.model.runs import RunState
from sendoff.workspace.evaluation_files import saved_baseline
from sendoff.workspace.named_files import EvaluationFile


class LastRun(Model):
    run_id: str
    started_at: str
    state: RunState
    verdict: Verdict


class EvaluationSummary(Model):
    name: str
    path: str
    ref: Ref
    description: str = ""
    dataset: str | None = None
    cases: int | None = None
    """Absent for a database, which listing does not ask."""

    prompts: int = 0
    request: str | None = None
    models: list[str] = []
    evaluators: list[str] = []
    last_run: LastRun | None = None
    baseline: str | None = None
    """The file beside it that a run was saved in."""

    problem: Problem | None = None


def described(session: Session, file: EvaluationFile) -> EvaluationSummary:
    """As far as its own file tells."""
    workspace, evaluation = session.workspace, file.content
    runs = map(workspace.runs.get, workspace.evaluation_log.runs_of(file.location, limit=1))
    last = next((LastRun(**{key: getattr(run, key) for key in LastRun.model_fields}) for run in runs), None)
    ref = Ref(kind="evaluation", path=file.location)
    baseline = saved_baseline(workspace, file.location)
    summary = EvaluationSummary(name=file.name, path=file.location, ref=ref, last_run=last, baseline=baseline)
    if isinstance(evaluation, Problem):
        return summary.replace(problem=evaluation)

    return summary.replace(
        description=evaluation.description,
        dataset=evaluation.dataset or None,
        cases=None if evaluation.dataset else len(evaluation.cases),
        prompts=len(evaluation.prompts),
        request=evaluation.request or None,
        models=list(evaluation.models),
        evaluators=[check.type for check in evaluation.evaluators if check.enabled],
    )


async def summary_of(session: Session, file: EvaluationFile) -> EvaluationSummary:
    """With the number of its dataset's rows."""
    summary = described(session, file)
    if not summary.dataset or summary.dataset.startswith(PREFIX):
        return summary
    try:
        return summary.replace(cases=len(await open_cases(session, file.document, NetworkPolicy())))
    except SendoffError as error:
        return summary.replace(problem=error.problem)

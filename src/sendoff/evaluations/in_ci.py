"""An evaluation as the command of a CI job, on a machine where no model is set up yet."""

from sendoff.engine.session import Session
from sendoff.evaluations.variants import contenders_of
from sendoff.formats.ci.commands import Command, from_the_root, where
from sendoff.formats.ci.job import option, quoted
from sendoff.formats.ci.needs import Needs
from sendoff.model.refs import Ref
from sendoff.workspace.evaluation_files import saved_baseline
from sendoff.workspace.named_files import EvaluationFile


def evaluating(session: Session, file: EvaluationFile, environment_name: str | None) -> Command:
    evaluation = file.document
    named = evaluation.environment if environment_name is None else environment_name
    environment = session.workspace.environment(named)
    steps = [it.step for it in contenders_of(session, evaluation, Ref(kind="evaluation", path=file.location))]
    needs = Needs(session, environment, sender="")
    needs.of_data(evaluation.dataset)
    needs.of_requests(steps)

    words = ["sendoff", "eval", "run", quoted(file.location), *where(session, environment)]
    if baseline := saved_baseline(session.workspace, file.location):
        words.append(option("baseline", from_the_root(session, baseline)))
    return Command(file.name, words, environment, needs, parts=1, junit_flags="--junit=")

"""Running one step of a flow, or all from a step on, with what comes before taken from a past run."""

from dataclasses import dataclass, replace

from sendoff.engine.session import Session
from sendoff.flows.planning import Job, Stage
from sendoff.flows.seeds import Seed, read_seed
from sendoff.flows.selection import finals_of, with_needs
from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError


@dataclass(frozen=True)
class Focus:
    step: str = ""
    """Only this one. Without a seed, the steps that it needs run too."""

    start: str = ""
    """This one and all that wait for it. The seed is by default the file's latest run in that environment."""

    seed_run_id: str = ""
    """Alone, it means from the steps that failed in that run."""

    def __bool__(self) -> bool:
        return bool(self.step or self.start or self.seed_run_id)


def focused(
    session: Session, stages: list[Stage], focus: Focus, environment: Environment | None
) -> tuple[Stage, list[str]]:
    """The one stage to run, and any warnings."""
    jobs = [job for stage in stages for job in stage.jobs]
    if len(jobs) != 1 or (focus.step and focus.start):
        message = "A step to run, or else a step to start from, goes with exactly one test file."
        raise UsageError("invalid_arguments", message, "Name the file, and one of the two.")
    job, program = jobs[0], jobs[0].program
    program.file.refuse_if_broken()
    if job.rows and (focus.start or focus.seed_run_id):
        hint = "Run a single step without a seed, or only the rows that failed."
        raise UsageError("invalid_arguments", "A run with data rows cannot be started from the middle.", hint)

    graph, finals = program.graph, finals_of(program)
    first = [graph.find(focus.step or focus.start).key] if focus.step or focus.start else []
    seed = _seed(session, job, focus, environment)
    if not first and not (first := [key for key in seed.unfinished if key in graph.nodes] if seed else []):
        raise UsageError("nothing_to_rerun", "No step failed in that run.", "Name the step to start from.")

    wanted = set(first) if focus.step else set(first).union(*map(graph.after, first))
    seeded = seed.steps.keys() - wanted - finals if seed else set()
    keys = with_needs(program, wanted, seeded)
    if not (focus.step and seed):  # trying one step again and again must not remove what it works on
        keys |= finals

    seed = seed and replace(seed, steps={key: step for key, step in seed.steps.items() if key in seeded})
    warnings = _warnings(seed, keys - wanted) if seed else []
    return replace(stages[0], jobs=[replace(job, keys=keys, seed=seed)]), warnings


def _seed(session: Session, job: Job, focus: Focus, environment: Environment | None) -> Seed | None:
    path, past, run_id = job.program.file.location, session.workspace.flow_runs, focus.seed_run_id
    if run_id == "last" or (focus.start and not run_id):
        alike = past.runs_of(path, limit=1, environment=environment.name if environment else "")
        run_id = next(iter(alike), run_id)
    return read_seed(session, run_id, path, finals_of(job.program), environment) if run_id else None


def _warnings(seed: Seed, added: set[str]) -> list[str]:
    warnings = [
        f'"{key}" was run again, because a secret that it set in {seed.run_id} is no longer at hand.'
        for key in seed.forgotten
        if key in added
    ]
    if seed.has_cleaned_up and seed.steps:
        warnings.append(f"The finally steps of {seed.run_id} may have removed what its values refer to.")
    return warnings

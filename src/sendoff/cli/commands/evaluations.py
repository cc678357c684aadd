"""`sendoff eval`."""

from typing import IO, Any

import click

from sendoff.cli import options
from sendoff.cli.options import F

_FILE = click.Path(dir_okay=False)


def _against_baseline(command: F) -> F:
    return options.combined(
        click.option(
            "--baseline", metavar="RUN|FILE", help="A run's id, previous, or a baseline's .json file."
        ),
        click.option("--baseline-variant", metavar="NAME", help="Hold every variant to this one."),
        click.option(
            "--threshold", type=float, metavar="N", help="How far a score may move. By default 0.05."
        ),
    )(command)


_most_regressions = click.option("--max-regressions", type=int, metavar="N", help="By default none may.")


@click.group("eval")
def eval_() -> None:
    """Score prompts, models and AI endpoints on a set of cases, and gate CI on the result.

    RUN is a run's id, an evaluation's name for its newest run, or last.
    """


@eval_.command("list")
@options.common
def list_(workspace: str | None, as_json: bool) -> None:
    """List the evaluations, with how each last did."""
    from sendoff.cli.evaluations import show_evaluations
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluations import list_evaluations

    finish(Terminal.on(workspace).run_unpaged(list_evaluations, {}), show_evaluations, as_json=as_json)


@eval_.command()
@click.argument("name")
@options.common
def show(name: str, workspace: str | None, as_json: bool) -> None:
    """Print an evaluation's file."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluations import get_evaluation

    found = Terminal.on(workspace).run_given(get_evaluation, {"evaluation": name})
    finish(found, lambda _: say("\n".join(found.content.splitlines())), as_json=as_json)


@eval_.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@options.yes
@options.common
def save(name: str, file: IO[bytes], confirm: bool, workspace: str | None, as_json: bool) -> None:
    """Check FILE, or - for stdin, and save it in evaluations/. Replacing one asks first."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluations import save_evaluation
    from sendoff.workspace.files import decoded

    given = {"name": name, "content": decoded(file.read(), file.name), "confirm": confirm}
    saved = Terminal.on(workspace).run_given(save_evaluation, given)
    finish(saved, lambda _: say(f"Wrote {saved.path}"), as_json=as_json)


@eval_.command()
@click.argument("evaluation", metavar="NAME")
@options.environment
@click.option("--model", "models", metavar="NAME", multiple=True, help="In the place of its own models.")
@click.option("--tag", "tags", metavar="TAG", multiple=True, help="Only the cases with one of these.")
@click.option("--limit", type=int, metavar="N", help="Only the first cases, at most 500.")
@click.option("--concurrency", type=int, metavar="N", help="How many answers to wait for at once.")
@_against_baseline
@_most_regressions
@click.option("--save", type=_FILE, metavar="FILE", help="Write this run as a baseline for later ones.")
@click.option("--junit", type=_FILE, metavar="FILE", help="Write a JUnit report.")
@click.option("--html", type=_FILE, metavar="FILE", help="Write an HTML report.")
@click.option("--trust-scripts", is_flag=True, help="Let every script read secrets.")
@options.allow_production
@options.network
@options.common
def run(**given: Any) -> None:
    """Run an evaluation. It exits with 1 if a case fails, or with a baseline if one has regressed."""
    from sendoff.cli.evaluation_runs import run_in_terminal

    run_in_terminal(**given)


@eval_.command()
@click.argument("run", metavar="[RUN|FILE]", default="last")
@_against_baseline
@_most_regressions
@options.common
def compare(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Hold a run to a baseline, by default the previous run. It exits with 1 if a case has regressed."""
    from sendoff.cli.evaluation_runs import with_files_located
    from sendoff.cli.evaluations import show_comparison
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_results import eval_compare_files

    arguments = with_files_located(given, workspace)
    is_of_files = not workspace and arguments.keys() >= {"run_file", "baseline_file"}
    terminal = Terminal.on_none() if is_of_files else Terminal.on(workspace)
    finish(terminal.run_given(eval_compare_files, arguments), show_comparison, as_json=as_json)


@eval_.command()
@click.argument("run")
@click.argument("path", metavar="[FILE]", type=_FILE, required=False)
@options.common
def export(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Write an earlier run as a baseline's file, by default beside its evaluation."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_results import export_eval_baseline

    written = Terminal.on(workspace).run_given(export_eval_baseline, given)
    finish(written, lambda _: say(f"Wrote {written.path}"), as_json=as_json)


@eval_.command()
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@_against_baseline
@click.option("--filter", metavar="WORD", help="failing, passing, differing, regressed, improved, new…")
@click.option("--tag", metavar="TAG", help="Only the cases with this tag.")
@click.option("--search", metavar="WORDS", help="Only the cases with these in their titles.")
@click.option("--sort", metavar="ORDER", help="dataset, score, change or name.")
@click.option("--result", metavar="ID", help="Show this one answer, with its scores and reviews.")
@options.common
def matrix(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show cases by variants, for one run or several side by side."""
    from sendoff.cli.evaluations import show_matrix
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_results import eval_matrix

    found = Terminal.on(workspace).run_unpaged(eval_matrix, given)
    finish(found, show_matrix, as_json=as_json, warnings=found.warnings)


@eval_.command()
@click.argument("evaluation", metavar="[NAME]", required=False)
@click.option("--run", "run_id", metavar="ID", help="Or a run of tests, and those before it.")
@click.option("--runs", type=int, metavar="N", help="How many of the latest. By default 20.")
@options.common
def trend(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Show each evaluator's mean score, run by run."""
    from sendoff.cli.evaluations import show_trend
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_results import score_trend

    finish(Terminal.on(workspace).run_given(score_trend, given), show_trend, as_json=as_json)


@eval_.command()
@click.argument("result")
@click.argument("rating", type=click.Choice(["good", "bad", "none"]))
@click.option("--note", metavar="TEXT", help="Why.")
@click.option("--run", "run_id", metavar="ID", help="By default the newest run.")
@options.common
def review(workspace: str | None, as_json: bool, **given: Any) -> None:
    """Rate a result, by the id that the matrix shows. none takes your rating away."""
    from sendoff.cli.display import say
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_reviews import review_result

    done = Terminal.on(workspace).run_given(review_result, given)
    finish(done, lambda _: say(f'Your rating of "{done.name}" is now: {given["rating"]}.'), as_json=as_json)


@eval_.command()
@click.argument("run_id", metavar="[ID]", required=False)
@options.common
def reviews(workspace: str | None, as_json: bool, **given: Any) -> None:
    """List the ratings of a run's results. By default, of the newest run."""
    from sendoff.cli.evaluations import show_reviews
    from sendoff.cli.terminal import Terminal, finish
    from sendoff.operations.areas.evaluation_reviews import run_reviews

    finish(Terminal.on(workspace).run_unpaged(run_reviews, given), show_reviews, as_json=as_json)

"""A run's timeline as one HTML file that needs nothing else."""

from collections import Counter
from collections.abc import Callable

from sendoff.model.flows.timeline import Span, Timeline
from sendoff.model.runs import Run
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.reports.steps import short_path


def render(run: Run, timeline: Timeline) -> str:
    from sendoff.reports.html_page import template  # Jinja is slow to load

    return template("timeline.html").render(run=run, timeline=timeline, label=labeller(timeline))


def labeller(timeline: Timeline) -> Callable[[Span], str]:
    """A step's file and row are named only if there are several."""
    has_files = len({span.path for span in timeline.steps}) > 1
    passes = Counter(path for path, _ in {(span.path, span.iteration) for span in timeline.steps})

    def label(span: Span) -> str:
        file = short_path(span.path) + PATH_SEPARATOR if has_files else ""
        return file + span.name + (f", row {span.iteration}" if passes[span.path] > 1 else "")

    return label

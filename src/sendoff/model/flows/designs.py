"""A test file while a person works on it, now on the canvas and now as text."""

from sendoff.model.base import Model
from sendoff.model.flows.files import Flow
from sendoff.model.revisions import combine, is_same


class Design(Model):
    """It stands for `text` with as few changes as make that say `flow`. So comments outlast any edit."""

    text: str
    flow: Flow | None = None
    """None while the text is broken, or has not been read since it was typed."""

    @property
    def scripts(self) -> set[str]:
        steps = self.flow.tests if self.flow else ()
        return {source for step in steps for source in step.scripts.values()}

    def has_flow_of(self, other: "Design") -> bool:
        """A step at a time, since an edit leaves most of them the very same objects."""
        mine, theirs = self.flow, other.flow
        if mine is None or theirs is None:
            return mine is theirs
        return (
            len(mine.tests) == len(theirs.tests)
            and all(map(is_same, mine.tests, theirs.tests))
            and is_same(mine.replace(tests=()), theirs.replace(tests=()))
        )


def combine_designs(base: Design, mine: Design, theirs: Design) -> tuple[Design, list[str]]:
    """Both sides' changes to `base`, and where they clash. There, `mine` wins."""
    if theirs.text == base.text:
        return mine, []
    if not (base.flow and mine.flow and theirs.flow):
        return mine, ["its text"]

    flow, clashes = combine(*(_plain(side) for side in (base.flow, mine.flow, theirs.flow)))
    if mine.text == base.text:
        return Design(text=theirs.text, flow=flow), clashes
    return Design(text=mine.text, flow=flow), clashes or ["its text"]


def _plain(flow: Flow) -> Flow:
    """A file that is one step may have become a list on one side."""
    return Flow.model_construct(**dict(flow))

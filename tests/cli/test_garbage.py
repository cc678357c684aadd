import gc

import pytest

from sendoff.cli.garbage import sparing_the_plan
from sendoff.model.events import RunStarted


@pytest.fixture(autouse=True)
def _freeze_again():
    """The suite's own modules were frozen, and would be searched by every later collection."""
    yield
    gc.freeze()


def test_the_collector_waits_only_until_the_run_starts():
    heard, started = [], RunStarted(run=None, planned=1, iterations=1)

    with sparing_the_plan(heard.append) as listener:
        assert not gc.isenabled()
        listener(started)
        assert gc.isenabled()

    assert (heard, gc.get_freeze_count()) == ([started], 0)


def test_a_run_that_never_starts_leaves_the_collector_on():
    with pytest.raises(LookupError), sparing_the_plan(print):
        raise LookupError

    assert gc.isenabled()

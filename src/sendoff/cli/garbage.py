"""Keeps the garbage collector away from what a run loads before it starts, which lasts as long as the run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from sendoff.engine.running import Listener
from sendoff.model.events import RunEvent


@contextmanager
def sparing_the_plan(listener: Listener) -> Iterator[Listener]:
    """Give the run the listener that this yields. Its first event lets the collector go on."""

    def hear(event: RunEvent) -> None:
        if not gc.isenabled():
            gc.freeze()
            gc.enable()
        listener(event)

    gc.disable()
    try:
        yield hear
    finally:
        gc.unfreeze()
        gc.enable()

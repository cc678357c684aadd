"""Keeps the garbage collector away from what lasts: the imported modules, and what a run loads at first."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

E = TypeVar("E")

_FIRST_THRESHOLD = 200_000
"""More objects than the imports make, so that a short command never searches them."""

_USUAL_THRESHOLD = 50_000


def collect_seldom() -> None:
    def settle(*_: object) -> None:
        gc.set_threshold(_USUAL_THRESHOLD)

    gc.set_threshold(_FIRST_THRESHOLD)
    gc.callbacks.append(settle)


@contextmanager
def sparing_the_plan(listener: Callable[[E], None]) -> Iterator[Callable[[E], None]]:
    """Give the run the listener that this yields. Its first event lets the collector go on."""

    def hear(event: E) -> None:
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(_USUAL_THRESHOLD)
            gc.enable()
        listener(event)

    gc.disable()
    try:
        yield hear
    finally:
        gc.unfreeze()
        gc.enable()

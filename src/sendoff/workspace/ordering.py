"""Fractional `order` keys, with which placing an item rewrites that item alone."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from fractional_indexing import FIError, generate_key_between, generate_n_keys_between

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")


def sort_key(order: str, file_name: str) -> tuple[int, float, str, str]:
    """Plain numbers first, as people write them by hand; then fractional keys; then the rest by file name."""
    if _NUMBER.fullmatch(order):
        return 0, float(order), "", file_name
    return (1 if order else 2), 0, order, file_name


def order_after(siblings: Iterable[str]) -> str:
    """The key for a new last item. Beside an item without a key there is none, and file names decide."""
    orders = list(siblings)
    if not all(orders):
        return ""
    last = max((order for order in orders if not _NUMBER.fullmatch(order)), default=None)
    with suppress(FIError, ValueError):
        key = str(generate_key_between(last, None))
        if last is None or key > last:
            return key
    return f"{last}V"  # after a hand-written key that is not a fractional one


def orders_for(count: int) -> list[str]:
    return list(generate_n_keys_between(None, None, count))


def orders_around(above: Sequence[str], count: int, below: Sequence[str]) -> list[str]:
    """The keys of a whole list, with `count` items put between those that have the keys `above` and `below`.

    As few of the present keys change as can. An item without one comes last, so each above gets one.
    """
    kept = [order for order in above if order]
    lower, upper = kept[-1] if kept else "", below[0] if below else ""
    with suppress(FIError, ValueError):
        fresh = _keys_between(lower, upper, len(above) - len(kept) + count)
        if _ascend([*filter(None, (lower, *fresh, upper))]):
            return [*kept, *fresh, *below]

    # The neighbours have one key, as after a merge, or hand-written ones with nothing between them.
    keyed_below = sum(map(bool, below))
    return [*orders_for(len(above) + count + keyed_below), *below[keyed_below:]]


def _keys_between(lower: str, upper: str, count: int) -> list[str]:
    """Among numbers these are numbers too, since any other key would sort after them all."""
    low, high = (Decimal(order) if _NUMBER.fullmatch(order) else None for order in (lower, upper))
    if low is None and high is None:
        return list(generate_n_keys_between(lower or None, upper or None, count))

    if low is None:
        low = (high or 0) - Decimal(count + 1)
    step = Decimal(1)
    while high is not None and low < high <= low + step * count:
        step /= 2
    return [f"{low + step * number:f}" for number in range(1, count + 1)]


def _ascend(orders: list[str]) -> bool:
    return all(sort_key(first, "") < sort_key(second, "") for first, second in pairwise(orders))

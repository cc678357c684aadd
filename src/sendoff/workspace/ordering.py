"""Fractional `order` keys, with which placing an item rewrites that item alone."""

import re
from collections.abc import Iterable
from contextlib import suppress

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

"""Fractional `order` keys, with which placing an item rewrites that item alone."""

from collections.abc import Iterable

from fractional_indexing import FIError, generate_key_between, generate_n_keys_between


def sort_key(order: str, file_name: str) -> tuple[int, int, str, str]:
    """Plain numbers first, as people write them by hand; then fractional keys; then the rest by file name."""
    if order.isascii() and order.isdigit():
        return 0, int(order[:18]), "", file_name
    return (1 if order else 2), 0, order, file_name


def order_after(siblings: Iterable[str]) -> str:
    """The key for a new last item. Beside an item without a key there is none, and file names decide."""
    orders = list(siblings)
    if not all(orders):
        return ""
    last = max((order for order in orders if not order.isdigit()), default=None)
    try:
        return str(generate_key_between(last, None))
    except FIError:
        return f"{last}V"  # after a hand-written key that is not a fractional one


def orders_for(count: int) -> list[str]:
    return list(generate_n_keys_between(None, None, count))

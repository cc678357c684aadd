"""A request's saved responses, which are in a file beside it."""

from collections.abc import Callable

from sendoff.model.documents import Example, Examples
from sendoff.workspace import disk
from sendoff.workspace.outline import Node
from sendoff.workspace.store import Store


def read_examples(store: Store, node: Node) -> tuple[Example, ...]:
    """A broken file is an error, so that nothing is written over it."""
    return (
        store.read(node.examples_file, Examples).examples if store.path(node.examples_file).exists() else ()
    )


def edit_examples(store: Store, node: Node, change: Callable[[list[Example]], None]) -> tuple[Example, ...]:
    """Change the list as it is on disk now. The file goes with its last example."""
    with store.lock():
        examples = list(read_examples(store, node))
        change(examples)
        if examples:
            store.write(node.examples_file, Examples(examples=tuple(examples)))
        else:
            with disk.writing(node.examples_file):
                store.path(node.examples_file).unlink(missing_ok=True)
    return tuple(examples)

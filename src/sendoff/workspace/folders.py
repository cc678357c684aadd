"""Changing what a collection or a folder passes on to its requests."""

from collections.abc import Callable

from sendoff.model.documents import Folder
from sendoff.workspace.outline import Node
from sendoff.workspace.store import Store


def edit_folder(store: Store, node: Node, change: Callable[[Folder], Folder]) -> None:
    """Change it as it is on disk now. A bare directory gets its file once there is something to put in it."""
    with store.lock():
        stored = store.read(node.file, Folder) if store.path(node.file).exists() else Folder()
        changed = change(stored.replace(id=node.id, name=node.name))
        name = stored.name if changed.name == node.name else changed.name
        changed = changed.replace(id=stored.id, name=name)
        if changed.as_written() or stored.as_written():
            store.write(node.file, changed)

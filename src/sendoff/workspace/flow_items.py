"""A test file, a suite or a folder of them, as something to rename, move or delete."""

import posixpath
from typing import NamedTuple

from sendoff.model.errors import UsageError
from sendoff.model.refs import Ref
from sendoff.workspace.workspace import Workspace


class FlowPlace(NamedTuple):
    location: str
    name: str
    is_folder: bool
    inside: tuple[str, ...] = ()
    """The locations of a folder's files and folders."""

    @property
    def ref(self) -> Ref:
        return Ref(kind="test", path=self.location)


def place_at(workspace: Workspace, ref: Ref) -> FlowPlace:
    tests = workspace.tests
    if ref.step:
        hint = "Use flow_update_step or flow_remove_step, or leave the step out of the ref."
        raise UsageError("wrong_kind", "That is done to a whole test file, and the ref is of a step.", hint)
    if folder := tests.folder_called(ref.path or ""):
        inside = (*tests.folders(folder), *tests.locations(folder))
        return FlowPlace(folder, posixpath.basename(folder), True, inside)
    file = tests.find(ref.path or "")
    return FlowPlace(file.location, file.name, False)

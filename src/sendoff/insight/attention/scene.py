"""What each source of findings is given."""

from dataclasses import dataclass

from sendoff.engine.session import Session
from sendoff.model.refs import Ref
from sendoff.workspace.outline import Node

WORKSPACE = Ref(kind="workspace")


@dataclass(frozen=True)
class Scene:
    """What the sources share, so that the files are listed only once."""

    session: Session
    environment_id: str | None
    collections: list[Node]

"""What a reader found in a file, with its credentials still in place."""

from dataclasses import dataclass, field

from sendoff.model.documents import Environment
from sendoff.model.entries import Entry
from sendoff.model.tree import Branch


@dataclass
class Imported:
    format: str
    collections: list[Branch] = field(default_factory=list)
    environments: list[Environment] = field(default_factory=list)
    """A variable that the source marks as secret is both in `variables` and named in `secrets`."""

    globals: tuple[Entry, ...] = ()
    secret_names: set[str] = field(default_factory=set)
    """Globals and collection variables that the source marks as secret, whatever they are called."""

    notes: list[str] = field(default_factory=list)
    """Whatever did not carry over exactly."""

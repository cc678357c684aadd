"""A person's choice to offer a provider's endpoints to agents, as tools."""

from sendoff.model.base import Model


class Scope(Model):
    """Each part that is given narrows it."""

    tags: tuple[str, ...] = ()
    read_only: bool = False
    sender: str = ""
    """As `provider/sender`. An agent is never told."""


class ApiLeave(Model):
    spec: str
    """The document that it was given for. It does not hold for another that the collection is bound to."""

    prefix: str
    """Kept, so that renaming the collection renames no tool."""

    scope: Scope = Scope()

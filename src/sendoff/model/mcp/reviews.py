"""A server's entry as it is put before a person, for their trust."""

from sendoff.model.base import Model


class ServerForReview(Model):
    name: str
    file: str
    fingerprint: str
    source: str
    """Its whole entry, with any character that could hide from its reader spelt out."""

    stakes: str
    is_trusted: bool

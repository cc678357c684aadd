"""A secret must not become bytes or a number that is written down in a form which masking would miss."""

from sendoff.model.errors import RefusedError
from sendoff.safety.redaction import Redactor


def refuse_unmaskable(redactor: Redactor, typed: str, recoded: str, what: str) -> None:
    """`recoded` is how a log, or a server that echoes it, would spell what was `typed`."""
    secrets = len(redactor.known_spans(typed))
    if secrets and len(redactor.known_spans(recoded)) < secrets:
        raise RefusedError(
            "secret_recoded",
            f"A secret in {what} would be shown in another spelling, which could not be masked.",
            "Send it as text. Only a secret that is standard base64 of binary data can stand for bytes.",
        )

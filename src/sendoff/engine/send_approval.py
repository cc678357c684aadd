"""Show a person the very request that an agent is about to send, and wait for their yes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sendoff.engine.protocols.http.outgoing import DEFAULT_HEADERS, Outgoing
from sendoff.model.approval import Sending
from sendoff.model.caller import Caller
from sendoff.model.results import Header
from sendoff.model.wording import size_text
from sendoff.safety.guards import Destination
from sendoff.safety.redaction import Redactor
from sendoff.safety.secrets import Secret
from sendoff.workspace import disk


class _FileVersion(NamedTuple):
    path: Path
    size: int
    changed_at: int


@dataclass
class SendApproval:
    """Serves one resolved request, with its retries and its redirects."""

    caller: Caller
    name: str
    environment: str | None
    identity: str
    run_id: str | None
    _approved: Outgoing | None = None
    _approved_files: tuple[_FileVersion, ...] = ()
    _origin: str = ""

    async def obtain(
        self, outgoing: Outgoing, destinations: list[Destination], *, is_production: bool, is_redirect: bool
    ) -> None:
        only_reads_on = is_redirect and not outgoing.changes_data and destinations[0].origin == self._origin
        files = _files_of(outgoing)
        if only_reads_on or (outgoing is self._approved and files == self._approved_files):
            return

        mask = _masking_only(outgoing.secrets)
        own_headers = (header for header in outgoing.headers if header not in DEFAULT_HEADERS.items())
        proposal = Sending(
            method=outgoing.label,
            url=mask(outgoing.url),
            changes_data=outgoing.changes_data,
            asks_a_model=outgoing.speaker is not None and outgoing.speaker.call.kind == "llm",
            name=self.name,
            environment=self.environment,
            is_production=is_production,
            identity=self.identity,
            secrets=list(dict.fromkeys(secret.name for secret in outgoing.secrets)),
            also_reaches=[destination.shown_as for destination in destinations[1:]],
            headers=[Header(name=mask(name), value=mask(value)) for name, value in own_headers],
            body=mask(outgoing.preview),
            is_redirect=is_redirect,
            is_revised=outgoing is self._approved,
            run_id=self.run_id,
        )
        while True:
            named = [f"{mask(str(file.path))} ({size_text(file.size)})" for file in files]
            await self.caller.clear(proposal.replace(files=named))
            shown, files = files, _files_of(outgoing)
            if files == shown:
                break
            proposal = proposal.replace(is_revised=True)

        self._origin = destinations[0].origin
        if not is_redirect:
            self._approved, self._approved_files = outgoing, files


def _files_of(outgoing: Outgoing) -> tuple[_FileVersion, ...]:
    return tuple(map(_version_of, outgoing.payload.files if outgoing.payload else ()))


def _version_of(file: Path) -> _FileVersion:
    try:
        status = file.stat()
    except OSError as error:
        raise disk.unreadable(file, error) from error
    return _FileVersion(file, status.st_size, status.st_mtime_ns)


def _masking_only(secrets: list[Secret]) -> Callable[[str], str]:
    """The session masks whatever was typed as a credential too, and an agent could hide any text that way."""
    redactor = Redactor()
    for secret in secrets:
        for carried in (secret, *secret.held_to):
            redactor.learn(carried.value, slot=carried)
    return redactor.values

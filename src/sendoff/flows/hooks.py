"""The flows that stand behind webhooks, and the secrets that protect them."""

from dataclasses import dataclass

from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.model.documents import Environment
from sendoff.model.errors import BrokenFileError, Problem, SendoffError, UsageError
from sendoff.model.flows.files import Webhook
from sendoff.model.flows.webhooks import flaws_of_path, path_of
from sendoff.model.templates import names_in
from sendoff.safety.secrets import variables_for
from sendoff.workspace.flow_marks import marked_files
from sendoff.workspace.flow_reading import FlowFile, webhooks_in
from sendoff.workspace.workspace import Workspace


@dataclass(frozen=True)
class Hook:
    file: FlowFile
    webhook: Webhook
    path: str
    problem: Problem | None
    """Why it cannot have that path."""


def hooks_of(workspace: Workspace) -> list[Hook]:
    files = marked_files(workspace, "webhook")
    webhooks = webhooks_in(files)

    def hook(file: FlowFile) -> Hook:
        webhook = webhooks[file.location]
        flaw = next(flaws_of_path(webhook, file.location, webhooks), None)
        error = flaw and BrokenFileError(file.location, file.line_of(flaw.location), flaw.message, flaw.hint)
        return Hook(file, webhook, path_of(webhook, file.location), error.problem if error else None)

    return [hook(file) for file in files if file.location in webhooks]


def secret_of(session: Session, hook: Hook, environment: Environment | None) -> str | None:
    """None if the file asks for none. One that it asks for and that has no value is an error."""
    template = hook.webhook.secret
    if not template:
        return None
    try:
        pieces = list(Surroundings(session, environment).renderer().pieces(template))
    except SendoffError:
        pieces = []

    value = "".join(piece.text for piece in pieces).strip()
    if not value or any(piece.is_value and not piece.text.strip() for piece in pieces):
        name = next(names_in(template), "NAME")
        raise UsageError(
            "webhook_secret_missing",
            f"The secret of {hook.path} in {hook.file.location} has no value, so it is not served.",
            f"Set {variables_for(name, environment)[-1]}, or run `sendoff secret set {name}`.",
        )
    session.redactor.learn(value, slot=("webhook", hook.file.location))
    return value

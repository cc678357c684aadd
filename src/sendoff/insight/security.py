"""What in a workspace's files could give a credential away."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Literal
from urllib.parse import urlsplit

from sendoff.engine.auth.source import names_sent_by
from sendoff.engine.session import Session
from sendoff.engine.surroundings import Surroundings
from sendoff.flows.credentials import without_credentials
from sendoff.insight.documents import Source
from sendoff.insight.excerpts import Masking, Place, identity_of, place_of
from sendoff.insight.texts import Text, texts_of
from sendoff.insight.variables.survey import Survey
from sendoff.model.documents import Environment, Folder, Manifest, Request
from sendoff.model.errors import SendoffError
from sendoff.model.flows.files import Flow, Suite
from sendoff.model.flows.graph import Graph
from sendoff.model.flows.requests import folder_of, request_of, step_of
from sendoff.model.origins import SECURE_SCHEMES, origin_of, over_http
from sendoff.model.templates import origin_as_written, placeholder_for
from sendoff.model.tree import Step
from sendoff.model.wording import counted
from sendoff.safety.names import is_literal
from sendoff.safety.placeholders import Placeholders
from sendoff.safety.redaction import MASK
from sendoff.workspace.outline import Node

Rule = Literal["typed_credential", "tls_unverified", "plain_http", "secret_in_url"]
Fix = Literal["protect", "verify_tls"]

_ADVICE: dict[Rule, str] = {
    "typed_credential": "Make it a secret, and change it if the file has been shared or committed.",
    "tls_unverified": "Turn the check back on, and name a private authority in caFiles.",
    "plain_http": "Use https://, or its protocol's own secure scheme, such as wss://.",
    "secret_in_url": "Send it in a header, if the API takes one. Servers and proxies log URLs.",
}


class Finding(Place):
    id: str
    rule: Rule
    severity: Literal["high", "medium"]
    message: str
    advice: str
    fix: Fix | None
    """What the app and `sendoff security --fix` can do about it."""


class SecurityReview:
    """Of one collection with the workspace's and the environments' files, or of all."""

    def __init__(self, session: Session, collection: str) -> None:
        self._session = session
        self._survey = survey = Survey(session)
        documents = survey.documents
        self._sources, self.problems = documents.sources, documents.problems
        if collection:
            node = session.workspace.collections.find(collection)
            self._sources = [*documents.of_kind("workspace", "environment"), *documents.inside(node)]
            others = (other for other in session.workspace.collections.outline() if other.id != node.id)
            elsewhere = {problem for other in others for problem in other.problems()}
            elsewhere |= {file.problem for file in session.workspace.tests.files() if file.problem}
            self.problems = [problem for problem in self.problems if problem not in elsewhere]
        # An edit may pass over broken examples, but a credential could be in them.
        examples = (it.node.examples for it in self._sources if it.node and it.node.examples)
        self.problems = [*self.problems, *(summary.problem for summary in examples if summary.problem)]
        self.requests = sum(source.kind == "request" for source in self._sources)
        self.requests += sum(len(_steps_in(source)) for source in self._sources)
        self.unresolved = 0
        """The requests whose address no environment tells."""

        self._masking = Masking(session.redactor)
        self._secrets = {name for name, _ in session.declared_secrets()}
        found = [finding for source in self._sources for finding in self._in(source)]
        found += self._plain_http()
        self.findings = sorted(found, key=lambda finding: finding.severity != "high")

    def _in(self, source: Source) -> Iterator[Finding]:
        for text in source.texts:
            yield from self._typed_in(source, text)
        for key, holder in _holders_in(source).items():
            if holder.settings.verify_tls is False:
                message = "Certificates are not checked, so anyone on the way can pose as the server."
                place = place_of(source, "setting verifyTls", step=key)
                yield _finding("tls_unverified", "high", place, message, "verify_tls")
        yield from self._secrets_in_url(source)

    def _typed_in(self, source: Source, text: Text) -> Iterator[Finding]:
        masked = self._masking.of(text)
        if span := next((span for span, value in masked.hidden.items() if is_typed(value)), None):
            # The line around it could show a variable's value.
            excerpt = None if text.part == "variables" else masked.excerpt(span)
            fix: Fix | None = "protect" if self._can_protect(source, text) else None
            message = "A credential is typed into the file."
            yield _finding(
                "typed_credential",
                "high",
                place_of(source, text.field, excerpt, text.step),
                message,
                fix,
                text,
            )

    def _can_protect(self, source: Source, text: Text) -> bool:
        document, placeholders = source.content.document, Placeholders(self._session.redactor.names)
        if isinstance(document, Request | Folder):
            swapped = (
                placeholders.request(document)
                if isinstance(document, Request)
                else placeholders.folder(document)
            )
            return text not in texts_of(swapped, [text.path])
        if isinstance(document, Flow | Suite):
            return text not in texts_of(without_credentials(document, placeholders), [text.path])
        is_free = isinstance(document, Environment | Manifest) and text.label not in document.secrets
        return is_free and text.is_variable_value and text.is_enabled and is_literal(text.value)

    def _secrets_in_url(self, source: Source) -> Iterator[Finding]:
        names = self._session.redactor.names
        for _, text, mention in self._survey.sites_in[source]:
            is_secret = mention.name in self._secrets or mention.name in names
            if (
                is_secret
                and mention.is_read
                and text.is_enabled
                and _is_in_request_line(text, mention.span[0])
            ):
                message = f"The secret {placeholder_for(mention.name)} is sent in the URL."
                yield _finding(
                    "secret_in_url",
                    "medium",
                    place_of(source, text.field, step=text.step),
                    message,
                    None,
                    text,
                )

        for key, holder in _holders_in(source).items():
            auth = None if isinstance(holder, Manifest) else holder.auth
            if auth and str(auth.options.get("in")).lower() == "query":
                place = place_of(source, "auth in", step=key)
                yield _finding("secret_in_url", "medium", place, "The auth goes in the URL.")

    def _plain_http(self) -> Iterator[Finding]:
        """One finding for each way of writing a host, however many requests have it."""
        choices = self._survey.outside.environments
        views = [Surroundings(self._session, it) for it in list(filter(None, choices)) or choices]
        for host, requests in self._by_host():
            source, step = requests[0]
            answers = {view: _is_in_the_clear(view, step, host) for view in views}
            if all(answer is None for answer in answers.values()):
                self.unresolved += len(requests)
            if exposed := [view.environment for view, answer in answers.items() if answer]:
                is_grave = any(self._carries_credentials(step) for _, step in requests)
                message = f"{_whose(len(requests))} over plain HTTP{_under(exposed, host)}"
                message += ", with credentials." if is_grave else "."
                place = place_of(source, "URL", step=(step.ref and step.ref.step) or "")
                yield _finding("plain_http", "high" if is_grave else "medium", place, message)

    def _by_host(self) -> list[tuple[str, list[tuple[Source, Step]]]]:
        """Requests go together if their hosts are written alike, and resolve through the same variables."""
        folders: dict[Node, Folder] = {}
        requests: list[tuple[Source, Step]] = []
        for source in self._sources:
            document, node = source.content.document, source.node
            if node and isinstance(document, Folder):
                folders[node] = document.replace(id=node.id)
            elif node and isinstance(document, Request) and document.protocol not in ("mcp", "llm"):
                ancestors = tuple(folders.get(above) or Folder(id=above.id) for above in node.lineage[:-1])
                requests.append((source, Step(document, ancestors)))
            requests += ((source, step) for step in _steps_in(source))

        groups: dict[tuple[object, ...], list[tuple[Source, Step]]] = {}
        for source, step in requests:
            host, above = origin_as_written(step.request.url.strip()), step.ancestors
            scopes = [above[0].id, *(it.variables for it in above if it.variables), step.request.vars]
            groups.setdefault((host, *scopes) if "{{" in host else (host,), []).append((source, step))
        return [(str(key[0]), group) for key, group in groups.items()]

    def _carries_credentials(self, step: Step) -> bool:
        names, source = self._session.redactor.names, step.auth_source
        headers = (header.name for item in step.lineage for header in item.headers if header.enabled)
        read = names_sent_by(step.request)
        has_auth = source is not None and source.auth is not None and source.auth.type != "none"
        return has_auth or any(name in names or name in self._secrets for name in (*headers, *read))


def _steps_in(source: Source) -> list[Step]:
    """Those of a test file that have an address of their own."""
    flow = source.content.document
    if not isinstance(flow, Flow):
        return []
    folder = folder_of(flow, source.title)
    steps = (
        step_of(it.step, folder, source.ref.replace(step=it.key)) for it in Graph(flow.tests).nodes.values()
    )
    return [step for step in steps if step.request.url]


def _holders_in(source: Source) -> Mapping[str, Request | Folder | Manifest]:
    """What has settings in a file, by the key of its step."""
    document = source.content.document
    if isinstance(document, Flow):
        steps = {key: request_of(node.step) for key, node in Graph(document.tests).nodes.items()}
        return {"": folder_of(document, source.title), **steps}
    return {"": document} if isinstance(document, Request | Folder | Manifest) else {}


def _finding(
    rule: Rule,
    severity: Literal["high", "medium"],
    place: Place,
    message: str,
    fix: Fix | None = None,
    text: Text | None = None,
) -> Finding:
    return Finding(
        **vars(place),
        id=identity_of(rule, place.file, text.path if text else place.ref.step, message),
        rule=rule,
        severity=severity,
        message=message,
        advice=_ADVICE[rule],
        fix=fix,
    )


def is_typed(value: str) -> bool:
    """A saved example has masks where its credentials were."""
    return is_literal(value) and value != MASK


def _is_in_request_line(text: Text, position: int) -> bool:
    """A host may well be a secret, and a password before it goes in a header."""
    if text.part == "url":
        return position >= len(origin_as_written(text.value.strip()))
    return text.part == "params"


def _is_in_the_clear(view: Surroundings, step: Step, host: str) -> bool | None:
    """None when it cannot be told. A secret's value is not looked at, since an agent could probe it so."""
    with suppress(SendoffError):
        address = view.renderer(step, lenient=True).masked_text(host)
        url = over_http(step.request.with_scheme(address))
        if url.lower().partition("://")[0] in SECURE_SCHEMES:
            return False
        if origin := origin_of(url):
            return not _is_loopback(urlsplit(origin).hostname or "")
        return True if address.lower().startswith("http://") and MASK in address else None
    return None


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host == "localhost" or host.endswith(".localhost")


def _whose(requests: int) -> str:
    return "It goes" if requests == 1 else f"It and {counted(requests - 1, 'more request')} go"


def _under(environments: list[Environment | None], host: str) -> str:
    names = [environment.name for environment in environments if environment]
    return f" in {', '.join(names)}" if names and "{{" in host else ""

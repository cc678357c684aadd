"""What a run needs on a machine that has only the repository: its secrets, and leave to use them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from sendoff.engine.auth.login import find_login, with_variables
from sendoff.engine.auth.providers import chosen_identity, identity_of
from sendoff.engine.datasets.server import PREFIX
from sendoff.engine.session import Session
from sendoff.engine.surroundings import CURRENT_SCOPE, ENV_PREFIX, Surroundings
from sendoff.engine.variables import Scopes, Unavailable
from sendoff.flows.program import Program, Programs
from sendoff.formats.ci.models import models_asked_by, takes_a_key
from sendoff.llm.keys import variable_for
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.calls.mcp import McpCall
from sendoff.model.documents import Auth, Environment
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.flows.requests import folder_of, outside_steps
from sendoff.model.flows.steps import ScriptStep, SubflowStep
from sendoff.model.llm.setup import Chosen
from sendoff.model.mcp.expansion import reference_to
from sendoff.model.mentions.scripts import mentions_in_script
from sendoff.model.templates import has_placeholder, names_in
from sendoff.model.tree import Step
from sendoff.safety.secrets import Secret, variables_for

_NOT_TEMPLATES = {"name", "description", "docs", "vars", "pre_request_script", "test_script", "extract"}


class NeededSecret(Model):
    name: str
    """What to create in the CI system."""

    variable: str
    """What the workspace calls it."""


class Needs:
    """It is told of the steps in running order, since a value that the run earns need not be supplied."""

    def __init__(self, session: Session, environment: Environment | None, sender: str) -> None:
        self.secrets: dict[str, NeededSecret] = {}
        self.process_variables: list[str] = []
        """Those that the workspace may read only once it is allowed to."""

        self.has_scripts = False
        self.has_mcp_servers = False
        """Any that goes by trust, as scripts do."""

        self.has_database = False
        self.models: dict[str, Chosen] = {}
        """One for each provider. The first becomes the job's default, so that is the person's own."""

        self._session = session
        self._surroundings = Surroundings(session, environment)
        self._sender = sender

    def of_requests(self, steps: Iterable[Step]) -> None:
        earned: set[str] = set()
        for step in steps:
            self._of_step(step, earned)

    def of_flow(self, programs: Programs, program: Program, keys: set[str] | None, earned: set[str]) -> None:
        """With `keys`, only of those steps. What it sets is added to `earned`."""
        flow = program.file.flow
        self.of_data(flow.rows.dataset if flow.rows else "")
        for node in program.graph.in_order:
            if node.step.skip or (keys is not None and node.key not in keys):
                continue
            step = program.steps[node.key]
            self.of_data(node.step.dataset.dataset if node.step.dataset else "")
            if isinstance(node.step, ScriptStep):
                self._of_script(node.step.script, step, earned)
            self._note(program.uses(node) - set(_names_in(step.auth)), step, earned)
            self._of_step(step, earned)
            if isinstance(node.step, SubflowStep):
                programs.follow_calls(program, node.step)
                self.of_flow(programs, programs.called_from(program, node.step), None, set(node.step.inputs))
            earned.update(program.assigns[node.key])
        self._note(_names_in(flow.output), outside_steps(folder_of(flow, "")), earned)

    def of_data(self, source: str) -> None:
        if source.startswith(PREFIX):
            self.has_database = True
            self._of_process(source.removeprefix(PREFIX), source)

    def _of_step(self, step: Step, earned: set[str], *, is_login: bool = False) -> None:
        request = self._surroundings.inherit(step)
        auth = self._auth_behind(request.auth)
        for item in step.lineage:
            self._of_script(item.pre_request_script, step, earned)
        self._note(_names_in(request.replace(auth=auth).model_dump(exclude=_NOT_TEMPLATES)), step, earned)
        if isinstance(request, McpCall):
            self._of_mcp_server(request, step, earned)
        for name in models_asked_by(request):
            self._of_model("")
            self._of_model(self._surroundings.renderer(step, lenient=True).masked_text(name))
        if auth and auth.type == "login" and not is_login:
            with suppress(SendoffError):  # the run will say what is wrong with it
                login = find_login(self._session, auth.options.get("collection"), auth.options.get("request"))
                self._of_step(with_variables(login, auth), set(earned), is_login=True)

        earned.update(request.extract)
        for item in step.lineage:
            self._of_script(item.test_script, step, earned)

    def _of_model(self, name: str) -> None:
        if has_placeholder(name):  # only the run will know it
            return
        chosen = self._session.home.settings.ai.choose(name)
        self.models.setdefault(provider := chosen.provider_name, chosen)
        if takes_a_key(provider):
            variable = variable_for(provider)
            self.secrets[variable] = NeededSecret(name=variable, variable=f"{provider}'s key")

    def _of_mcp_server(self, call: McpCall, step: Step, earned: set[str]) -> None:
        with suppress(SendoffError):  # it is a URL, or else the run will say what is wrong
            name = self._surroundings.renderer(step, lenient=True).masked_text(call.server)
            server = self._session.mcp_files.find(name).server
            self.has_mcp_servers |= server.goes_by_trust
            self._note(server.placeholders, step, earned)
            for variable in (it.name for it in server.references if it.default is None):
                self.secrets[variable] = NeededSecret(name=variable, variable=reference_to(variable))

    def _auth_behind(self, auth: Auth | None) -> Auth | None:
        if auth is None or auth.type != "provider":
            return auth
        manifest, provider = self._surroundings.manifest, str(auth.options.get("name"))
        own = str(auth.options.get("sender") or "")
        chosen = None if own else chosen_identity(manifest, f"{provider}/{self._sender.rpartition('/')[2]}")
        return (chosen or identity_of(manifest, provider, own)).auth

    def _of_script(self, source: str, step: Step, earned: set[str]) -> None:
        self.has_scripts |= bool(source)
        for mention in mentions_in_script(source) if source else ():
            if mention.is_read and not mention.is_computed:
                self._note([mention.name], step, earned)
            elif mention.use == "sets":
                earned.add(mention.name)

    def _note(self, names: Iterable[str], step: Step, earned: set[str]) -> None:
        here = self._surroundings.scopes(step)
        there = Scopes([scope for scope in here.layers if scope.name != CURRENT_SCOPE], here.outside)
        pending = sorted(names)
        for name in pending:
            found = there.find(name.removeprefix("vault:"))
            value = found.value if found else ""
            if name.startswith(ENV_PREFIX):
                self._of_process(name.removeprefix(ENV_PREFIX), name)
            elif name in earned or name.startswith("$"):
                continue
            elif isinstance(value, Secret | Unavailable) or (
                not value and name in self._session.redactor.names
            ):
                self._of_secret(name.removeprefix("vault:"))
            elif isinstance(value, str):
                pending += [inner for inner in names_in(value) if inner not in pending]

    def _of_secret(self, name: str) -> None:
        """An environment's own has that in its name, so that two pipelines can hold different values."""
        environment = self._surroundings.environment
        owner = environment if environment and name in environment.secrets else None
        variable = variables_for(name, owner)[0]
        self.secrets[variable] = NeededSecret(name=variable, variable=name)

    def _of_process(self, name: str, written: str) -> None:
        if name not in self.process_variables:
            self.process_variables.append(name)
            self.secrets[name] = NeededSecret(name=name, variable=written)


def _names_in(written: Json) -> Iterator[str]:
    """Not those of a header or the like that is switched off."""
    if isinstance(written, Model):
        yield from _names_in(written.model_dump())
    elif isinstance(written, dict):
        if written.get("enabled") is not False:
            yield from _names_in([*written, *written.values()])
    elif isinstance(written, list | tuple):
        for item in written:
            yield from _names_in(item)
    else:
        yield from names_in(exact_json.text_of(written))

"""Finding out who can call what, and saying who should."""

from typing import Annotated

from pydantic import Field

from sendoff.contracts.access.judging import FINDINGS, AccessCell, AccessReport, AccessRow, report_of
from sendoff.contracts.access.planning import plan_access
from sendoff.contracts.access.rules import Rule, Rules, change_rule, key_of, location_of, rules_of
from sendoff.contracts.access.running import Matrix
from sendoff.contracts.access.senders import Roster
from sendoff.contracts.apis import Api
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.errors import UsageError
from sendoff.operations.api_arguments import NamesApi
from sendoff.operations.arguments import AnyText, Decoded, Name, Sized
from sendoff.operations.definition import Context, Effect, Usage, operation
from sendoff.operations.flow_arguments import Names
from sendoff.operations.trial_arguments import TriesEndpoints, Values
from sendoff.workspace.files import read_json

__all__ = ["FINDINGS", "AccessCell", "AccessReport", "AccessRow", "Rule"]

SendersByEndpoint = Annotated[dict[str, Names], Decoded]


class AccessMatrix(TriesEndpoints):
    senders: Names = Field(default=(), description="Only these, and nobody. By default all of the API's.")
    methods: Names = Field(default=(), description='Those that change data and are wanted, such as "POST".')
    allow: SendersByEndpoint = Field(
        default={}, description='Who alone may, over the saved rules: {"tag:Admin": ["admin"]}.'
    )
    deny: SendersByEndpoint = Field(default={}, description="Who must be refused, in the same way.")

    @property
    def rules(self) -> Rules:
        names = (*self.allow, *self.deny)
        rules = {it: Rule(allow=self.allow.get(it), deny=self.deny.get(it, ())) for it in names}
        return Rules(params=self.params, endpoints=rules)


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Test who may call what",
        when="to test authorization. What changes data is sent only if it or its method is named, and a "
        "path's values come from params. While state is running, poll get_run, then call get_access_report.",
        when_not="for one request as one sender; use send_request.",
        keywords="roles permissions rbac idor bola tenant privilege anonymous unauthenticated 401 403",
    ),
    example={"spec": "Shop", "environment": "Local"},
)
async def access_matrix(context: Context, arguments: AccessMatrix) -> AccessReport:
    """Sends an API's endpoints as every sender and as nobody. Flags a success where the document or a rule
    expects a refusal, the reverse, and any server error.
    """
    api = arguments.api(context)
    plan = plan_access(
        api, arguments.rules, arguments.endpoints, arguments.exclude, arguments.senders, arguments.methods
    )
    return await Matrix(api, context.caller, arguments.options(context), plan).report_to(context.listener)


class AccessRules(Model):
    path: str
    rules: dict[str, Rule]
    """An endpoint's own is under its method and path."""


class AccessOverview(AccessRules):
    planned: list[AccessRow]
    """What the document and the rules expect now."""

    latest: AccessReport | None = None


class GetAccessReport(Sized, NamesApi):
    pass


@operation(
    Effect.READS,
    usage=Usage(
        title="Read the access rules and the latest matrix",
        when="to see what access_matrix would send and expect, or what it last found. It sends nothing.",
        when_not="to test anew; use access_matrix.",
        keywords="roles permissions expectations saved previous grid",
    ),
    example={"spec": "Shop"},
)
async def get_access_report(context: Context, arguments: GetAccessReport) -> AccessOverview:
    """Gives an API's saved rules, what is expected of each endpoint and sender, and the latest matrix."""
    api = arguments.api(context)
    planned = report_of(api.name, plan_access(api, Rules()), {}).rows
    return AccessOverview(
        **dict(_shown(api, rules_of(api))), planned=planned, latest=AccessReport.latest(api)
    )


class SetAccessRule(NamesApi):
    endpoint: Name = Field(description='An operationId, "GET /orders", "* /admin/*" or "tag:Admin".')
    allow: Names | None = Field(default=None, description='The only senders who may. "nobody" is one.')
    deny: Names | None = Field(default=None, description="Senders who must be refused.")
    params: Values | None = Field(default=None, description="Values for its parameters, such as real ids.")
    body: AnyText | None = Field(default=None, description="JSON, in place of the document's example.")
    send: bool | None = Field(default=None, description="True sends it though it changes data; false never.")
    replace: bool = Field(default=False, description="Drop what is not given. With nothing, remove the rule.")


@operation(
    Effect.WRITES,
    usage=Usage(
        title="Save who may call an endpoint",
        when="the user says which roles may do what, so that access_matrix expects it, also in CI.",
        when_not="to try an expectation once; pass allow to access_matrix.",
        keywords="roles permissions only admins forbidden policy expectation",
    ),
    example={"spec": "Shop", "endpoint": "GET /orders", "deny": ["nobody"]},
)
async def set_access_rule(context: Context, arguments: SetAccessRule) -> AccessRules:
    """Saves an expectation in the API's file under access/. What is not given stays as it was."""
    api = arguments.api(context)
    roster = Roster(api)
    for name in (*(arguments.allow or ()), *(arguments.deny or ())):
        roster.find(name)

    changes = {key: value for key, value in arguments if key in Rule.model_fields and value is not None}
    if not (changes or arguments.replace):
        raise UsageError("invalid_arguments", "The rule says nothing.", "Give whom to allow or to deny.")
    if arguments.body:
        changes["body"] = read_json(arguments.body, "The body", context.session.limits)
    values = exact_json.dumps([arguments.params, changes.get("body")])
    if context.session.redactor.body(values) != values:
        raise UsageError(
            "literal_credential", "A rule cannot hold a credential.", "Write it as a {{variable}}."
        )

    whole = dict(Rule()) | changes if arguments.replace else changes
    return _shown(api, change_rule(api, arguments.endpoint, whole if changes else None))


def _shown(api: Api, rules: Rules) -> AccessRules:
    return AccessRules(
        path=location_of(api), rules={key_of(api, name): it for name, it in rules.endpoints.items()}
    )

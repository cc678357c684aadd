"""Variables as a person sees them, and the current values that sends leave behind."""

from collections.abc import Iterable

from sendoff.engine.current_values import place_and_name, text_in
from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.engine.secret_management import refuse_credentials
from sendoff.engine.surroundings import Surroundings
from sendoff.engine.variables import Verbatim
from sendoff.model.base import Model
from sendoff.model.documents import Folder, Request
from sendoff.model.errors import NotFoundError, SendoffError
from sendoff.model.refs import Ref
from sendoff.model.templates import names_in, placeholder_for
from sendoff.model.tree import Step
from sendoff.operations.arguments import Arguments
from sendoff.operations.definition import Context, Effect, operation
from sendoff.operations.inheritance import step_of_draft
from sendoff.safety.redaction import MASK
from sendoff.safety.secrets import Secret


class InEnvironment(Arguments):
    environment: str | None = None


class DescribeVariables(InEnvironment):
    ref: Ref | None = None
    """The request, folder or collection whose variables are in scope too."""

    draft: Request | Folder | None = None


class VariableInfo(Model):
    name: str
    scope: str
    value: str
    """What it stands for, masked if secret; or, when it is not resolved, why."""

    is_resolved: bool


class VariablesInScope(Model):
    variables: list[VariableInfo]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def describe_variables(context: Context, arguments: DescribeVariables) -> VariablesInScope:
    """Gives each variable that is in scope or that the draft uses, with where its value comes from."""
    step = step_of_draft(context.workspace.collections, arguments.ref, arguments.draft)
    used = names_in(arguments.draft.model_dump_json()) if arguments.draft else ()
    return VariablesInScope(variables=variables_at(context, step, arguments.environment, used))


def variables_at(
    context: Context, step: Step, environment: str | None, used: Iterable[str]
) -> list[VariableInfo]:
    """Those in scope for `step`, and those of `used` that are not."""
    surroundings = Surroundings(context.session, context.workspace.environment(environment))
    scopes = surroundings.scopes(step)

    def describe(name: str) -> VariableInfo:
        found = scopes.find(name)
        if found is None and name in DYNAMIC_VARIABLES:
            return VariableInfo(name=name, scope="dynamic", value="a new value each time", is_resolved=True)
        try:
            value, is_resolved = surroundings.renderer(step).masked_text(placeholder_for(name)), True
        except SendoffError as error:
            value, is_resolved = str(error), False
        return VariableInfo(
            name=name, scope=found.scope if found else "", value=value, is_resolved=is_resolved
        )

    return [describe(name) for name in dict.fromkeys((*scopes.names(), *used, *DYNAMIC_VARIABLES))]


class CurrentValuesView(Model):
    environment: str | None
    values: dict[str, str]
    cookies: list[str]


def _view(context: Context, arguments: InEnvironment) -> CurrentValuesView:
    environment = context.workspace.environment(arguments.environment)
    values = context.session.current_values.read(environment)
    return CurrentValuesView(
        environment=environment.name if environment else None,
        values={
            name: MASK if isinstance(value, Secret) else text_in(value) for name, value in values.items()
        },
        cookies=list(context.session.cookies.read(environment.id if environment else "")),
    )


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def list_current_values(context: Context, arguments: InEnvironment) -> CurrentValuesView:
    """Gives an environment's current values and the names of its cookies."""
    return _view(context, arguments)


class CurrentValueInfo(Model):
    key: str
    """What clears it."""

    name: str
    scope: str
    """`globals` or `collection` where a script set it there, and otherwise empty."""

    value: str | None
    """None for a secret."""


class CurrentValuesInfo(Model):
    values: list[CurrentValueInfo]


@operation(Effect.READS | Effect.PERSON_ONLY, example={})
async def describe_current_values(context: Context, arguments: InEnvironment) -> CurrentValuesInfo:
    """Gives an environment's current values, each with the scope that it was set in."""
    values = context.session.current_values.read(context.workspace.environment(arguments.environment))

    def describe(key: str) -> CurrentValueInfo:
        place, name = place_and_name(key)
        text = None if isinstance(values[key], Secret) else text_in(values[key])
        return CurrentValueInfo(key=key, name=name, scope=place.partition(" ")[0], value=text)

    return CurrentValuesInfo(values=sorted(map(describe, values), key=lambda info: info.name.casefold()))


class SetCurrentValue(InEnvironment):
    name: str
    value: str


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={"name": "currency", "value": "EUR"})
async def set_current_value(context: Context, arguments: SetCurrentValue) -> CurrentValuesView:
    """Overrides a variable for this person alone. No tracked file changes."""
    session, environment = context.session, context.workspace.environment(arguments.environment)
    refuse_credentials(session, {arguments.name: arguments.value}, environment.secrets if environment else ())
    session.current_values.write({arguments.name: Verbatim(arguments.value)}, environment)
    return _view(context, arguments)


class ClearCurrentValues(InEnvironment):
    names: list[str] = []
    """None at all means every value, and every cookie too."""


@operation(Effect.WRITES | Effect.PERSON_ONLY, example={})
async def clear_current_values(context: Context, arguments: ClearCurrentValues) -> CurrentValuesView:
    """Forgets current values, so that the files' own values apply again."""
    session, environment = context.session, context.workspace.environment(arguments.environment)
    present = _view(context, arguments)
    for name in arguments.names:
        if name not in present.values:
            raise NotFoundError("current value", name, present.values)

    session.current_values.write(dict.fromkeys(arguments.names or present.values), environment)
    if not arguments.names:
        owner = environment.id if environment else ""
        session.cookies.write(dict.fromkeys(present.cookies), owner)
        session.flow_secrets.write(dict.fromkeys(session.flow_secrets.read(owner)), owner)
    return _view(context, arguments)

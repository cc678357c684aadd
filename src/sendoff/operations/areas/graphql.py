"""GraphQL schemas: exploring one, and building or checking an operation against it."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field, InstanceOf

from sendoff.engine.options import SendOptions
from sendoff.model.base import Model
from sendoff.model.calls.graphql import GraphqlCall
from sendoff.model.errors import ExitCode, NotFoundError, UsageError
from sendoff.model.exact_json import Json
from sendoff.model.tree import Step
from sendoff.operations.arguments import AnyText
from sendoff.operations.calling import CallArguments, DraftCall, FromTerminal
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation

if TYPE_CHECKING:
    from graphql import GraphQLSchema

DEMO = {"url": "{{baseUrl}}/graphql", "environment": "Local"}


class AtEndpoint(CallArguments):
    url: AnyText | None = Field(default=None, description="The endpoint. Or give request instead.")

    @classmethod
    def listed_as(cls, given: str) -> str:
        name = super().listed_as(given)
        return "url" if name == "endpoint" else name

    def graphql_step(self, context: Context, **keys: Json) -> Step:
        if not (self.url or self.request or keys.get("schema")):
            raise UsageError("invalid_arguments", "Pass url or request.", "url is like https://host/graphql.")
        return self.step(context, GraphqlCall, {"endpoint": self.url, **keys})


class BuildOperation(AtEndpoint):
    field: AnyText = Field(default="", description="A root field. Leave out to list them all.")
    kind: Literal["query", "mutation", "subscription"] | None = Field(
        default=None, description="Only root fields of this kind."
    )
    depth: int = Field(default=2, ge=1, le=6, description="How far down to select fields.")
    type_name: AnyText = Field(default="", description="Give this type's definition instead.")
    query: AnyText = Field(default="", description="Check this document against the schema instead.")
    schema_file: AnyText | None = Field(default=None, description="An SDL file, in place of introspection.")


class RootField(Model):
    kind: str
    signature: str
    description: str | None = None


class QueryFlaw(Model):
    line: int
    message: str


class FromSchema(Model):
    """It holds only what was asked for."""

    query: str | None = None
    query_variables: dict[str, Json] | None = None
    operation_name: str | None = None
    fields: list[RootField] | None = None
    definition: str | None = None
    flaws: list[QueryFlaw] | None = None

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.FINDINGS if self.flaws else ExitCode.PASSED


@operation(
    Effect.SENDS,
    usage=Usage(
        title="Build a GraphQL operation",
        when="before you write GraphQL, so that you need not guess a field's name.",
        when_not="to send the operation; use graphql_send or graphql_subscribe.",
        keywords="introspect introspection schema explore types root fields validate query mutation sdl",
    ),
    example=DEMO | {"field": "product"},
)
async def graphql_operation(context: Context, arguments: BuildOperation) -> FromSchema:
    """Asks an endpoint for its schema, and gives a valid operation for a root field, with example variables.

    It can also list the root fields, define a type, or find the flaws in a query. No operation is run.
    """
    return _answer(context, arguments, await _schema_for(context, arguments, arguments.options(context)))


class ExploreFromTerminal(FromTerminal, BuildOperation):
    wants_sdl: bool = False


@operation(Effect.SENDS | Effect.PERSON_ONLY, example=DEMO | {"wants_sdl": True})
async def graphql_schema_from_terminal(context: Context, arguments: ExploreFromTerminal) -> FromSchema:
    """As `graphql_operation`, and it can give the whole schema."""
    from graphql import print_schema

    schema = await _schema_for(context, arguments, arguments.over(arguments.options(context)))
    return (
        FromSchema(definition=print_schema(schema))
        if arguments.wants_sdl
        else _answer(context, arguments, schema)
    )


async def _schema_for(context: Context, arguments: BuildOperation, options: SendOptions) -> "GraphQLSchema":
    from sendoff.engine.protocols.graphql.introspection import schema_of

    step = arguments.graphql_step(context, schema=arguments.schema_file)
    return await schema_of(context.session, context.caller, options, step)


def _answer(context: Context, asked: BuildOperation, schema: "GraphQLSchema") -> FromSchema:
    from graphql import print_type

    from sendoff.model.graphql.building import build
    from sendoff.model.graphql.schemas import roots_of, signature_of
    from sendoff.model.graphql.validation import flaws_in

    if asked.query:
        return FromSchema(
            flaws=[QueryFlaw(line=it.line, message=it.message) for it in flaws_in(asked.query, schema)]
        )
    if asked.type_name:
        if (found := schema.get_type(asked.type_name)) is None:
            raise NotFoundError("type", asked.type_name, schema.type_map)
        return FromSchema(definition=print_type(found))

    roots = [(kind, root) for kind, root in roots_of(schema).items() if asked.kind in (None, kind)]
    fields = [(kind, name, field) for kind, root in roots for name, field in root.fields.items()]
    if not asked.field:
        return FromSchema(
            fields=[
                RootField(kind=kind, signature=signature_of(name, field), description=field.description)
                for kind, name, field in fields
            ]
        )
    chosen = next((it for it in fields if it[1] == asked.field), None)
    if chosen is None:
        raise NotFoundError("root field", asked.field, (name for _, name, _ in fields))
    built = build(*chosen, context.session.redactor.names.__contains__, asked.depth)
    return FromSchema(query=built.query, query_variables=built.variables, operation_name=built.operation_name)


class LoadedSchema(Model):
    loaded: InstanceOf[object] = Field(exclude=True)
    """A `GraphQLSchema`, whose library is imported only when one is wanted."""


@operation(
    Effect.SENDS | PERSON_UNMASKED,
    example={"draft": {"endpoint": DEMO["url"]}, "environment": "Local"},
)
async def graphql_schema_of_draft(context: Context, arguments: DraftCall) -> LoadedSchema:
    """Gives the schema for the operation in the editor."""
    from sendoff.engine.protocols.graphql.introspection import schema_of

    step, options = arguments.step(context), arguments.options(context)
    return LoadedSchema(loaded=await schema_of(context.session, context.caller, options, step))

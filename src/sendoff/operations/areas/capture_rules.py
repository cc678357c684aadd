"""The rules of the capture proxy."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sendoff.capture.rulebook import KeptRule, Rulebook
from sendoff.model.approval import Writing
from sendoff.model.base import Model
from sendoff.model.capture_rules import CHANGES_TRAFFIC, PRESETS, Preset, Rule, ShownRule, rule_from
from sendoff.model.errors import RefusedError, UsageError
from sendoff.model.wording import counted
from sendoff.operations.arguments import AllowProduction, AnyText, Arguments, Confirmable, Decoded
from sendoff.operations.definition import PERSON_UNMASKED, Context, Effect, Usage, operation
from sendoff.operations.traffic_arguments import store_of


class Rules(Model):
    rules: list[ShownRule]


def _rules(context: Context) -> list[ShownRule]:
    hits = store_of(context).hits()
    return [
        ShownRule(id=it.id, enabled=it.enabled, hits=hits.get(it.id, 0), author=it.author, rule=it.rule)
        for it in Rulebook(context.session).all()
    ]


def _masked(context: Context, rule: Rule) -> Rule:
    """The dispatcher sees a header's value without its name."""
    mask = context.session.redactor.header
    return rule.replace(
        request_headers={name: mask(name, value) for name, value in rule.request_headers.items()},
        headers={name: mask(name, value) for name, value in rule.headers.items()},
    )


class ManagesRules(Confirmable):
    action: Literal["list", "add", "replace", "enable", "disable", "remove", "clear"] = Field(
        default="list", description="add takes rule or preset; replace takes id and rule."
    )
    rule: Annotated[Rule | None, Decoded] = Field(
        default=None, description="What it matches, and what it does."
    )
    preset: Preset | None = Field(default=None, description="A ready-made rule.")
    host: AnyText = Field(default="", description="Limits a preset to this host.")
    id: AnyText = Field(default="", description="A rule's id or name.")
    allow_production: AllowProduction = False

    @model_validator(mode="after")
    def _clears_without_choosing(self) -> Self:
        if self.action == "clear" and (self.id or self.host or self.rule or self.preset):
            message = "Nothing was removed: clear takes every rule, and cannot choose."
            raise UsageError("invalid_arguments", message, "For one, use remove with its id.")
        return self

    def named(self, rulebook: Rulebook) -> list[KeptRule]:
        """The existing rules that it changes."""
        if self.action in ("list", "add"):
            return []
        return rulebook.all() if self.action == "clear" else [rulebook.find(self.id)]

    def wanted(self) -> Rule:
        if self.preset and not self.rule:
            return rule_from(PRESETS[self.preset] | {"host": self.host})
        if self.rule and not (self.preset or self.host):
            return self.rule
        hint = "host goes with preset. A rule has a host of its own."
        raise UsageError("invalid_arguments", "Pass either rule or preset.", hint)


def _rules_lost(context: Context, arguments: ManagesRules) -> str | None:
    rulebook = Rulebook(context.session)
    if arguments.action in ("remove", "replace"):
        return f'{arguments.action} the rule "{rulebook.find(arguments.id).rule.title}"'
    is_lost = arguments.action == "clear" and rulebook.all()
    return f"remove {counted(len(rulebook.all()), 'rule')}" if is_lost else None


@operation(
    Effect.WRITES | Effect.DESTROYS | Effect.ASKS,
    consent=_rules_lost,
    usage=Usage(
        title="Set the capture proxy's rules",
        when="to filter or highlight captured traffic, or to see how a program copes with a slow, absent or "
        "different server.",
        when_not="for faults in a sandbox; use arm_fault.",
        keywords="http debugger intercept rewrite stub map remote throttle offline cors block header",
    ),
    example={"action": "add", "rule": {"action": "answer", "url": "/orders", "status": 503}},
)
async def debugger_rules(context: Context, arguments: ManagesRules) -> Rules:
    """Lists the rules with their hits, or changes them, with effect at once. Rules match masked requests.
    Yours cannot take a credential to another origin.
    """
    rulebook, caller = Rulebook(context.session), context.caller
    named = arguments.named(rulebook)
    rulebook.refuse_production(named, caller, allow_production=arguments.allow_production)
    if arguments.action in ("remove", "clear"):
        removal = f"remove {counted(len(named), 'capture rule')}"
        await caller.clear(Writing(action=removal, is_production=arguments.allow_production))
        rulebook.remove(*(kept.id for kept in named))
    elif arguments.action != "list":
        kept = _changed(context, rulebook, arguments)
        facts = _masked(context, kept.rule).model_dump(exclude_defaults=True)
        await caller.clear(
            Writing(
                action=f"{arguments.action} a capture rule: {kept.rule.effect}, for {kept.rule.scope}",
                facts={name: str(value) for name, value in facts.items()},
                is_production=arguments.allow_production,
            )
        )
        rulebook.save(kept)
    return Rules(rules=[shown.replace(rule=_masked(context, shown.rule)) for shown in _rules(context)])


def _changed(context: Context, rulebook: Rulebook, arguments: ManagesRules) -> KeptRule:
    if arguments.action in ("add", "replace"):
        kept = rulebook.authored(
            arguments.wanted(), context.caller, allow_production=arguments.allow_production
        )
        if arguments.action == "add":
            return kept
        former = rulebook.find(arguments.id)
        return kept.replace(id=former.id, enabled=former.enabled)

    kept, is_enabled = rulebook.find(arguments.id), arguments.action == "enable"
    is_unchecked = kept.author == "person" and kept.rule.action in CHANGES_TRAFFIC
    if context.caller.is_agent and is_enabled and is_unchecked and not kept.enabled:
        message = "Only a person can turn on a person's rule that changes traffic."
        raise RefusedError("rule_refused", message, "Ask the user, or add a rule of your own.")
    return kept.replace(enabled=is_enabled)


@operation(Effect.READS | PERSON_UNMASKED, example={})
async def open_capture_rules(context: Context, arguments: Arguments) -> Rules:
    """Gives the rules as they were typed, for editing."""
    return Rules(rules=_rules(context))

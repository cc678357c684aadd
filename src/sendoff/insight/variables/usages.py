"""Where one variable is defined, set and read, and the same in brief for all of them."""

from collections import Counter
from collections.abc import Iterable

from sendoff.insight.excerpts import Excerpt, Masking, Place, Span, place_of
from sendoff.insight.variables.outside import Supply
from sendoff.insight.variables.survey import Site, Survey
from sendoff.insight.variables.unused import unused_definitions
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError
from sendoff.model.mentions.mention import Use
from sendoff.model.refs import Ref


class Usage(Place):
    use: Use
    is_certain: bool = True
    """False where a name is put together as it runs, and so may be this one or another."""

    @property
    def verb(self) -> str:
        return self.use if self.is_certain else f"may {self.use.removesuffix('s')}"


def usages_of(survey: Survey, name: str, *, for_agent: bool) -> list[Usage]:
    """What gives it a value comes first."""
    sites, supplies = survey.by_name.get(name, []), survey.outside.supplies_of(name)
    if not sites and not supplies:
        raise NotFoundError("variable", name, survey.by_name)
    usages = [
        *map(_of_supply, supplies),
        *usages_at(survey, [*sites, *survey.possible_sites(name)], for_agent=for_agent),
    ]
    return sorted(usages, key=lambda it: (not it.is_certain, it.use != "defines", it.use != "sets"))


def usages_at(survey: Survey, sites: Iterable[Site], *, for_agent: bool) -> list[Usage]:
    usages, masking = [], Masking(survey.session.redactor)
    for site in sites:
        text, excerpt = site.text, None
        if site.mention.form != "whole" and not (for_agent and text.is_variable_value):
            excerpt = masking.of(text).excerpt(_span_shown(site))
        field = text.field if text.is_enabled else f"{text.field} (off)"
        usages.append(_usage(site, field, excerpt))
    return usages


def _usage(site: Site, field: str, excerpt: Excerpt | None) -> Usage:
    place = place_of(site.source, field, excerpt, site.text.step)
    return Usage(**vars(place), use=site.mention.use, is_certain=not site.is_unresolvable)


def _span_shown(site: Site) -> Span:
    """With its braces, if they are right beside it."""
    (start, end), value = site.mention.span, site.text.value
    has_braces = value.endswith("{{", 0, start) and value.startswith("}}", end)
    return (start - 2, end + 2) if has_braces else (start, end)


def _of_supply(supply: Supply) -> Usage:
    ref = Ref(kind="workspace")
    match supply.kind:
        case "global":
            return Usage(item="Your settings", field="global variable", file="", ref=ref, use="defines")
        case "process":
            return Usage(item=supply.where, field="variable of the process", file="", ref=ref, use="defines")
        case "column":
            return Usage(item=supply.where, field="column", file=supply.where, ref=ref, use="defines")
    if supply.environment:
        ref = Ref(kind="environment", environment_id=supply.environment.id)
    return Usage(
        item=supply.where or "No environment", field="current value", file="", ref=ref, use="defines"
    )


class VariableSummary(Model):
    name: str
    is_secret: bool
    reads: int
    is_defined: bool
    """Whether anything defines or sets it."""

    unused_in: list[str]
    """The places whose definition of it nothing reads."""

    @property
    def remark(self) -> str:
        if self.unused_in:
            return f"unused in {', '.join(self.unused_in)}"
        return "" if self.is_defined else "not defined"


def summarise_variables(survey: Survey) -> list[VariableSummary]:
    unused: dict[str, list[str]] = {}
    for found in unused_definitions(survey, survey.documents.sources):
        unused.setdefault(found.site.mention.name, []).append(found.site.source.title)

    summaries = []
    for name in sorted(survey.by_name, key=str.casefold):
        sites = survey.by_name[name]
        uses = Counter(site.mention.use for site in sites)
        if uses.keys() != {"quotes"}:
            summary = VariableSummary(
                name=name,
                is_secret=any(site.text.role == "secret" for site in sites),
                reads=uses["reads"] + uses["tests"],
                is_defined=bool(uses["defines"] or uses["sets"] or survey.outside.supplies_of(name)),
                unused_in=unused.get(name, []),
            )
            summaries.append(summary)
    return summaries

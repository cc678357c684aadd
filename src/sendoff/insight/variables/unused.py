"""The definitions of variables that nothing reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sendoff.insight.documents import Source
from sendoff.insight.variables.survey import Site, Survey
from sendoff.model.flows.files import Flow
from sendoff.model.flows.steps import HttpStep
from sendoff.model.mentions.mention import Mention
from sendoff.model.mentions.templates import mentions_in_template
from sendoff.model.templates import placeholder_for
from sendoff.workspace.outline import Node


class Unused(NamedTuple):
    site: Site
    doubt: str | None
    """The place that computes a name, which could turn out to be this one."""


def unused_definitions(survey: Survey, sources: Iterable[Source]) -> Iterator[Unused]:
    """What only an unused variable reads is unused too. A header that is switched off still counts."""
    readings: dict[Node | None, _Reading] = {}
    for source in sources:
        for site in survey.sites_in[source]:
            if site.mention.use != "defines" or site.text.part != "variables":
                continue
            if source.collection not in readings:
                readings[source.collection] = _Reading(survey, source.collection)
            reading, name = readings[source.collection], site.mention.name
            if name not in reading.certain:
                yield Unused(site, reading.doubt_about(name))


class _Reading:
    """The names that the requests of one collection, or of all, come to read."""

    def __init__(self, survey: Survey, collection: Node | None) -> None:
        documents = survey.documents
        shared = [*documents.of_kind("workspace", "environment"), *filter(_names_requests, documents.sources)]
        sources = [*shared, *documents.inside(collection)] if collection else documents.sources

        direct: list[_Read] = []
        self._within = defaultdict[str, list[_Read]](list)
        for site in survey.sites_of(sources):
            if site.mention.is_read:
                read = _Read(site.mention, site)
                is_deferred = site.text.is_variable_value and site.text.noun == "variable"
                (self._within[site.text.label] if is_deferred else direct).append(read)
        direct += (
            _Read(found, None)
            for name in survey.outside.read_by_servers
            for found in mentions_in_template(placeholder_for(name))
        )
        for name, value in survey.outside.globals.items():
            self._within[name] += (_Read(found, None) for found in mentions_in_template(value))

        self.certain: set[str] = set()
        self._doubtful: dict[str, _Read] = {}
        self._follow(direct)

    def doubt_about(self, name: str) -> str | None:
        read = next((read for read in self._doubtful.values() if read.mention.may_mean(name)), None)
        if read is None:
            return None
        return f"the {read.site.text.field} of {read.site.source.title}" if read.site else "a global variable"

    def _follow(self, direct: list["_Read"]) -> None:
        pending = [(read, True) for read in direct]
        while pending:
            read, is_reached = pending.pop()
            name = read.mention.name
            if is_reached and not (read.mention.is_computed or read.mention.form == "uncertain"):
                if name not in self.certain:
                    self.certain.add(name)
                    pending += ((inner, True) for inner in self._within.get(name, ()))
            elif name not in self._doubtful:
                self._doubtful[name] = read
                meant = filter(read.mention.may_mean, self._within)
                pending += ((inner, False) for holder in meant for inner in self._within[holder])


def _names_requests(source: Source) -> bool:
    """A step that names a saved request sees the variables of its collection."""
    flow = source.content.document
    return isinstance(flow, Flow) and any(isinstance(it, HttpStep) and it.request for it in flow.tests)


class _Read(NamedTuple):
    mention: Mention
    site: Site | None

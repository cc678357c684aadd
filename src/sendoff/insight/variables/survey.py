"""Every place in a workspace that names a variable."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from sendoff.engine.session import Session
from sendoff.insight.documents import Source, read_documents
from sendoff.insight.texts import Text
from sendoff.insight.variables.outside import Outside
from sendoff.model.mentions.flows import mentions_in_condition, mentions_in_pointer, mentions_in_returned
from sendoff.model.mentions.mention import Mention
from sendoff.model.mentions.scripts import mentions_in_script
from sendoff.model.mentions.templates import mentions_in_template


class Site(NamedTuple):
    source: Source
    text: Text
    mention: Mention

    @property
    def is_unresolvable(self) -> bool:
        """Whether it cannot be told, without running it, which variable it means."""
        return self.mention.is_computed or self.mention.form == "uncertain"


def mentions_in(text: Text) -> Sequence[Mention]:
    value = text.value
    match text.role:
        case "definition" | "secret":
            return [Mention(value, "defines", (0, len(value)), "whole")]
        case "extraction":
            return [Mention(value, "sets", (0, len(value)), "whole")]
        case "script" if text.path[-1] == "script":
            return [*mentions_in_script(value), *mentions_in_returned(value)]
        case "script":
            return mentions_in_script(value)
        case "condition":
            return list(mentions_in_condition(value))
        case "pointer":
            return list(mentions_in_pointer(value))
        case "prose" if "{{" in value:
            return [found._replace(use="quotes") for found in mentions_in_template(value)]
        case "template":
            found = list(mentions_in_template(value)) if "{{" in value else []
            return found + _in_stored_code(value) if text.is_variable_value else found
    return ()


def _in_stored_code(value: str) -> list[Mention]:
    """Postman's users keep shared functions in variables, and `eval` them."""
    is_code = "(" in value and ("pm." in value or "postman." in value)
    return [found for found in mentions_in_script(value) if found.store] if is_code else []


class Survey:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.documents = read_documents(session.workspace)
        self.outside = Outside(session)
        self.sites_in = {
            source: [Site(source, text, found) for text in source.texts for found in mentions_in(text)]
            for source in self.documents.sources
        }

    @cached_property
    def by_name(self) -> dict[str, list[Site]]:
        """The sites that certainly mean each name."""
        found = defaultdict(list)
        for site in self.sites_of(self.documents.sources):
            if not site.is_unresolvable:
                found[site.mention.name].append(site)
        return dict(found)

    def sites_of(self, sources: Iterable[Source]) -> list[Site]:
        return [site for source in sources for site in self.sites_in[source]]

    def possible_sites(self, name: str) -> list[Site]:
        """Those that may mean `name`, or may not."""
        fitting = [
            pattern for pattern, sites in self._unresolvable.items() if sites[0].mention.may_mean(name)
        ]
        return [site for pattern in fitting for site in self._unresolvable[pattern]]

    @cached_property
    def _unresolvable(self) -> dict[str, list[Site]]:
        found = defaultdict(list)
        for site in self.sites_of(self.documents.sources):
            if site.is_unresolvable and site.mention.use != "quotes":
                found[site.mention.name].append(site)
        return dict(found)

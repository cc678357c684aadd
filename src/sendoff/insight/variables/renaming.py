"""Give a variable another name, wherever it is defined, set or read."""

import re
from collections import defaultdict
from functools import cached_property, partial

from sendoff.engine.secret_management import check_name
from sendoff.engine.session import Session
from sendoff.insight.documents import Source
from sendoff.insight.edited_scripts import EditedScripts
from sendoff.insight.texts import Text, with_texts
from sendoff.insight.variables.kept import Kept
from sendoff.insight.variables.survey import Site, Survey
from sendoff.insight.variables.usages import Usage, usages_at
from sendoff.model.caller import Caller
from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.model.exact_json import Location
from sendoff.model.mentions.mention import ANYTHING, Mention
from sendoff.model.templates import names_in, placeholder_for
from sendoff.model.wording import counted
from sendoff.safety.guards import refuse_locked_production
from sendoff.safety.secrets import key_for
from sendoff.workspace.transaction import Rewrite, transaction

_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*")
_ENDS_A_STRING = re.compile(r"['`\\]")
_CODE = ("script", "condition", "pointer")
_MOST_PLACES_NAMED = 10


class Renaming:
    """Making one changes nothing. To apply it, hold the lock from before it is made."""

    def __init__(self, session: Session, caller: Caller, old: str, new: str) -> None:
        check_name(new)
        self._session, self._caller, self._old, self._new = session, caller, old, new
        self._survey = survey = Survey(session)
        survey.documents.refuse_if_incomplete()

        self._sites = survey.by_name.get(old, [])
        if not self._sites and old not in survey.outside.current:
            raise NotFoundError("variable", old, survey.by_name)
        self.kept = Kept(session, old, new)
        self._refuse_taken_name()
        self._refuse_unusable_name()
        if caller.is_agent:
            self._refuse_what_is_for_a_person()

        self._scripts = EditedScripts(session, caller)
        self.rewrites = self._rewrites()

    @cached_property
    def usages(self) -> list[Usage]:
        return usages_at(self._survey, self._sites, for_agent=self._caller.is_agent)

    @property
    def warnings(self) -> list[str]:
        """What the rename cannot reach, and what else a person should know."""
        old, new, outside, names = self._old, self._new, self._survey.outside, self._session.redactor.names
        warnings = [
            f"{variable} is a variable of the process. Rename it to "
            f"{variable.removesuffix(key_for(old))}{key_for(new)} wherever it is set."
            for variable in outside.process_variables(old)
            if key_for(old) != key_for(new)
        ]
        warnings += (f'The column "{old}" of {file} keeps its name.' for file in outside.columns.get(old, ()))
        if server := outside.read_by_servers.get(old):
            warnings.append(f'The entry of the MCP server "{server}" still reads "{old}". Change it there.')
        if old in outside.globals or any(old in names_in(value) for value in outside.globals.values()):
            warnings.append(f'The global variables, which all workspaces share, still have "{old}".')

        places = list(dict.fromkeys(map(_described, self._survey.possible_sites(old))))
        warnings += (
            f"The {place} may mean it, and is left as it is." for place in places[:_MOST_PLACES_NAMED]
        )
        if len(places) > _MOST_PLACES_NAMED:
            warnings.append(f"So may {counted(len(places) - _MOST_PLACES_NAMED, 'more place')}.")
        offered = (site.source for site in self._sites if _is_seen_by_callers(site))
        warnings += (
            f'Whatever calls {it.location} from outside has to use "{new}" too.'
            for it in dict.fromkeys(offered)
        )
        if old in names and new not in names and not self.kept.declared_by:
            warnings.append(f'"{old}" is masked by its name, and "{new}" will not be.')
        return warnings + self._scripts.warnings

    def apply(self) -> None:
        self._scripts.carry_trust_over()
        with (
            self.kept.moving(forgets_origins=not self._caller.is_agent),
            transaction(self._session.workspace.store, "the renamed variable") as change,
        ):
            change.rewrite(self.rewrites)

    def _refuse_taken_name(self) -> None:
        if self._new == self._old:
            raise UsageError("invalid_name", f'It is called "{self._old}" already.', "Choose another name.")
        if rival := self._rival_in_files() or self._rival_outside():
            raise UsageError(
                "name_taken",
                f'"{self._new}" is taken: {rival}. The rename would change what resolves.',
                "Choose another name. To merge two variables, replace the text of one with the other.",
            )

    def _rival_in_files(self) -> str | None:
        old, new, survey = self._old, self._new, self._survey
        for site in survey.by_name.get(new, ()):
            if site.mention.use != "quotes":
                return f"{site.source.title} {site.mention.use} it"
        for site in survey.possible_sites(new):
            if site.mention.name.strip(ANYTHING) and not site.mention.may_mean(old):
                return f"the {_described(site)} builds names like it"
        return None

    def _rival_outside(self) -> str | None:
        old, new, survey = self._old, self._new, self._survey
        if new in survey.outside.globals:
            return "it is a global variable"
        if files := survey.outside.columns.get(new):
            return f"it is a column of {files[0]}"
        if self.kept.has_rival_value:
            return "it has a current value"
        if key_for(new) != key_for(old):
            twins = [name for name, _ in self._session.declared_secrets() if key_for(name) == key_for(new)]
            if twins:
                return f'it would share its origins with the secret "{twins[0]}"'
            if variables := survey.outside.process_variables(new):
                return f"{variables[0]} supplies it"
        return None

    def _refuse_unusable_name(self) -> None:
        is_in_a_script = any(site.text.role in _CODE or site.mention.store for site in self._sites)
        if self._new.startswith("vault:") or (is_in_a_script and _ENDS_A_STRING.search(self._new)):
            message = f'"{self._new}" would mean something else where the variable is read.'
            raise UsageError("invalid_name", message, "Leave out quotes, backslashes and a leading vault:.")

    def _refuse_what_is_for_a_person(self) -> None:
        for environment in (*(site.source.environment for site in self._sites), *self.kept.owners_of_values):
            refuse_locked_production(self._caller, environment)

        old, new, names = self._old, self._new, self._session.redactor.names
        supplied = self._survey.outside.process_variables(old) if key_for(old) != key_for(new) else []
        is_built = any(site.text.role == "template" for site in self._survey.possible_sites(old))
        reasons = {
            f'only one of "{old}" and "{new}" is a name that is masked': (old in names) != (new in names),
            f"{''.join(supplied[:1])} would go on supplying the old name": supplied and self.kept.declared_by,
            f'a secret called "{new}" has origins of its own': self.kept.has_rival_origins,
            "a placeholder builds names like it, and would no longer find it": is_built,
        }
        if reason := next((reason for reason, applies in reasons.items() if applies), None):
            hint = "Ask the user to rename it, in the app or with `sendoff variable rename`."
            raise RefusedError("rename_refused", f"Only a person can make this rename, since {reason}.", hint)

    def _rewrites(self) -> list[Rewrite]:
        mentions = defaultdict[Source, defaultdict[Location, list[Mention]]](lambda: defaultdict(list))
        for site in self._sites:
            mentions[site.source][site.text.path].append(site.mention)
        return [
            source.becoming(with_texts(source.content.document, partial(self._renamed, by_path), by_path))
            for source, by_path in mentions.items()
        ]

    def _renamed(self, mentions: dict[Location, list[Mention]], text: Text) -> str:
        value = text.value
        for mention in sorted(mentions.get(text.path, ()), key=lambda it: it.span, reverse=True):
            before, after = value[: mention.span[0]], value[mention.span[1] :]
            if mention.form == "property" and not _IDENTIFIER.fullmatch(self._new):
                owner = before.rstrip()
                value = f'{owner if owner.endswith("?.") else owner.removesuffix(".")}["{self._new}"]{after}'
            elif mention.form == "identifier" and not _IDENTIFIER.fullmatch(self._new):
                value = before + placeholder_for(self._new) + after
            else:
                value = before + self._new + after
        if text.role == "script" and value != text.value:
            self._scripts.note(text.value, value)
        return value


def _is_seen_by_callers(site: Site) -> bool:
    """Whether it is the name of an input or an output of a tool or a webhook."""
    document = site.source.content.document
    is_offered = getattr(document, "expose", None) or getattr(document, "webhook", None)
    return bool(is_offered) and site.text.role == "extraction" and site.text.path[0] in ("expose", "output")


def _described(site: Site) -> str:
    return f"{site.text.field} of {site.source.title}"

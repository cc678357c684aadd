"""A run's failures grouped by their likely cause, across endpoints and tests."""

from dataclasses import dataclass, field
from http import HTTPStatus

from sendoff.ai.diagnosis.failures import Failure
from sendoff.ai.diagnosis.symptoms import Symptom, field_of, message_in, symptom_of
from sendoff.model.assist import FailureGroup, Member
from sendoff.model.comparison import Change
from sendoff.model.refs import Ref
from sendoff.reports.report import messages_of

_LEAST_LIKENESS = 0.5
_MOST_CHANGES = 8
_OF_STATUSES = {
    401: "The credentials are missing, wrong or expired.",
    403: "The sender lacks a permission.",
    404: "The path has changed, or the record is not there.",
    405: "The endpoint no longer takes this method.",
    409: "The data collides with what an earlier run left.",
    429: "The run is over the API's rate limit.",
    502: "A service behind the API is down.",
    503: "The API, or a service behind it, is down.",
    504: "A service behind the API does not answer in time.",
}
_OF_KINDS = {
    "no response": ("No response", "The server cannot be reached, or the request cannot be sent as it is."),
    "variable": ("The variable {} has no value", "The environment lacks it, or nothing has extracted it."),
    "missing field": ("The field {} is missing", "The API has dropped or moved it."),
    "field type": ("The field {} has another type", "The API has changed its type."),
    "field value": ("The field {} has another value", "The data or the API's logic has changed."),
    "header": ("The header or cookie {} is not as expected", "The server or a proxy sets it differently."),
    "not JSON": ("The body is not JSON", "A proxy or a login page may be answering in the API's place."),
    "slow": ("Slow answers", "The server is under load, or the limit is too tight."),
    "script": ("A script failed", "It has a fault, or relies on something that is not there."),
    "check": ("A {} check failed", "The response is no longer what the check describes."),
}


@dataclass
class Group:
    symptom: Symptom
    failures: list[Failure] = field(default_factory=list)
    knock_ons: list[Failure] = field(default_factory=list)
    """Those that lacked a value which one of `failures` should have extracted."""

    @property
    def size(self) -> int:
        return len(self.failures) + len(self.knock_ons)

    @property
    def example(self) -> Failure:
        """The one with the most evidence."""
        return max(self.failures, key=lambda it: (bool(it.subject), bool(it.last_passing)))

    @property
    def changes(self) -> list[Change]:
        """Since its example last passed. Ids and times always change, so most new values are left out."""
        kind, about, _ = self.symptom
        return [
            change
            for change in self.example.changes
            if change.change != "changed" or kind in ("check", "script") or field_of(change.path) == about
        ][:_MOST_CHANGES]

    def takes(self, symptom: Symptom) -> bool:
        ours, theirs = self.symptom.words, symptom.words
        is_alike = len(ours & theirs) >= _LEAST_LIKENESS * len(ours | theirs)
        return symptom[:2] == self.symptom[:2] and is_alike

    def described(self, number: int) -> FailureGroup:
        title, cause = self._title_and_cause()
        return FailureGroup(
            number=number,
            kind=self.symptom.kind,
            title=title,
            likely_cause=cause,
            count=self.size,
            changes=self.changes,
            failures=[
                *(_member(it, is_knock_on=False) for it in self.failures),
                *(_member(it, is_knock_on=True) for it in self.knock_ons),
            ],
        )

    def _title_and_cause(self) -> tuple[str, str]:
        kind, about, _ = self.symptom
        example = self.example
        if kind == "status":
            said = message_in(example.response) if example.response and example.response.is_error else ""
            return f"Answered with {about}", _of_status(int(about)) + (f' It says "{said}".' if said else "")
        title, cause = _OF_KINDS[kind]
        if kind == "no response" and example.result.error:
            cause = example.result.error.message
        if kind == "missing field" and (successor := successor_of(about, example)):
            cause = f"It seems to be {successor} now."
        return title.format(about), cause


def grouped(failures: list[Failure]) -> list[Group]:
    """The largest first."""
    groups: list[Group] = []
    unextracted: dict[tuple[int, str], Group] = {}
    for failure in failures:
        symptom, iteration = symptom_of(failure), failure.result.iteration
        if symptom.kind == "variable" and (group := unextracted.get((iteration, symptom.about))):
            group.knock_ons.append(failure)
        else:
            if not (group := next((it for it in groups if it.takes(symptom)), None)):
                groups.append(group := Group(symptom))
            group.failures.append(failure)
        names = failure.subject.step.request.extract if failure.subject else ()
        unextracted |= {(iteration, name): group for name in names}
    return sorted(groups, key=lambda group: -group.size)


def _of_status(status: int) -> str:
    if status in _OF_STATUSES:
        return _OF_STATUSES[status]
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return "The API has a fault."
    if status >= HTTPStatus.BAD_REQUEST:
        return "The API no longer accepts what is sent."
    return "The API answers with another status than the tests expect."


def successor_of(name: str, failure: Failure) -> str | None:
    """The path of a new field that has the missing one's value, or that is the only new one."""
    added = [it for it in failure.changes if it.change == "added"]
    lost = {it.before for it in failure.changes if it.change == "removed" and field_of(it.path) == name}
    candidates = [it for it in added if it.after in lost] or added
    return candidates[0].path if lost and len({field_of(it.path) for it in candidates}) == 1 else None


def _member(failure: Failure, *, is_knock_on: bool) -> Member:
    result = failure.result
    return Member(
        title=failure.title,
        status=result.status,
        message=next(iter(messages_of(result)), result.reason or "").partition("\n")[0],
        is_knock_on=is_knock_on,
        ref=result.ref,
        response=Ref(kind="history", history_id=result.history_id) if result.history_id else None,
    )

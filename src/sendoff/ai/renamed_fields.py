"""The one fix that rules can draft: checks and extracts follow a field to its new name or place."""

from collections.abc import Iterator
from dataclasses import replace

from sendoff.ai.diagnosis.failures import Failure
from sendoff.ai.diagnosis.grouping import successor_of
from sendoff.ai.diagnosis.symptoms import field_of
from sendoff.ai.fixes import Patient, replacement
from sendoff.ai.proposals.edits import Revision
from sendoff.ai.verifying.candidates import Candidate
from sendoff.ai.verifying.replaying import path_of
from sendoff.model import exact_json
from sendoff.model.documents import Check


def following(name: str, failure: Failure, patient: Patient) -> Iterator[Candidate]:
    """`name` is that of the field which `failure` lacks."""
    subject = patient.subject
    for check in (objection.check for objection in failure.objections if objection.check):
        if path := _new_path(path_of(check), name, failure):
            moved = Check.model_validate(check.as_written() | {"path": path})
            yield replace(replacement(subject, check, moved, patient.record), is_ai=False)

    for variable, source in subject.step.request.extract.items():
        if path := _new_path(source, name, failure):
            is_inherited = subject.written is not None and variable not in subject.written.extract
            owner = subject.saved if subject.saved and is_inherited else subject
            keys = exact_json.dumps({"extract": {variable: path}})
            yield Candidate(
                f"{owner.title}: extract {variable} from {path}",
                Revision(location=owner.location, step=owner.ref.step, keys=keys),
                owner.ref,
                is_ai=False,
                subject=owner,
                tests=[subject.ref],
                record=patient.record,
            )


def _new_path(old: str, name: str, failure: Failure) -> str | None:
    """A wildcard or a filter stays as it is, so a path with one follows only a change of name."""
    response, successor = failure.response, successor_of(name, failure)
    if not (response and successor and old.startswith("$") and field_of(old) == name) or response.values_at(
        old
    ):
        return None
    before, _, after = old.rpartition(name)
    if response.values_at(renamed := before + field_of(successor) + after):
        return renamed
    return successor if "[" not in old + successor else None

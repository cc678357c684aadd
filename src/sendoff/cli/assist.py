"""Assist's results, for reading. A model's words are labelled, and are never read as markup."""

from collections.abc import Iterator
from textwrap import indent

from sendoff.cli.display import Line, say, show_problem, show_table, write
from sendoff.model.approval import FileChange
from sendoff.model.assist import Assistance, DryRun, FailureGroup, Finding, Flakiness
from sendoff.model.proposals import Proposal, Standing
from sendoff.model.wording import counted
from sendoff.operations.areas.assist import Tasks
from sendoff.operations.areas.assist_proposals import Applied, Attempt
from sendoff.operations.paging import Page

_STYLES: dict[Standing, str] = {"passed": "green", "unverified": "dim", "flagged": "yellow", "failed": "red"}
_DIFF_STYLES = {"@": "dim", "+": "green", "-": "red"}
_AI = "magenta"
_MEMBERS_SHOWN = 5


def show_tasks(offered: Tasks) -> None:
    rows = ([it.id, "needed" if it.needs_model else "optional", it.does] for it in offered.tasks)
    show_table(("Task", "Model", "What it does"), rows)
    say()
    if offered.model:
        say(f"The model is {offered.model}, at the privacy level {offered.privacy}.")
    else:
        say("No model is set up. `sendoff model add` sets one up.")


def show_assistance(result: Assistance) -> None:
    if result.rejected:
        show_problem(result.rejected)
    if not result.is_error:
        write(_lines_of(result), is_result=True)


def show_proposals(page: Page[Proposal]) -> None:
    if not page.items:
        say("There are no proposals. They are kept for a day.")
        return
    rows = (
        [
            it.id,
            it.title,
            str(len(it.items)),
            "applied" * bool(it.applied),
            it.trial.verdict if it.trial else "",
        ]
        for it in page.items
    )
    show_table(("Id", "About", "Items", "State", "Trial"), rows)


def show_proposal(proposal: Proposal) -> None:
    write([[(proposal.title, "bold")], *_of_proposal(proposal)], is_result=True)


def show_changes(applied: Applied) -> None:
    write((line for change in applied.changes for line in _of_change(change)), is_result=True)


def show_applied(applied: Applied) -> None:
    say(f"Applied {counted(len(applied.items), 'item')}. Take that back with: sendoff ai undo {applied.id}")


def show_attempt(attempt: Attempt) -> None:
    is_stable = attempt.verdict == "stable"
    say((attempt.verdict.capitalize(), "bold green" if is_stable else "bold red"), f"  {attempt.reason}")
    if not is_stable:
        say(f"It is still applied. Take it back with: sendoff ai undo {attempt.id}")


def _lines_of(result: Assistance) -> Iterator[Line]:
    yield [(result.title, "bold")]
    if result.dry_run:
        yield from _of_dry_run(result.dry_run)
    for group in result.groups or ():
        yield from _of_group(group)
    if result.flakiness:
        yield from _of_flakiness(result.flakiness)

    label = f"AI: {result.model}, not verified"
    if result.answer:
        yield from ([], [(label, _AI)])
        yield [_quoted(result.answer)]
    for finding in result.findings or ():
        yield from _of_finding(finding, label)
    if result.assumptions:
        yield from ([], [("Assumptions", "bold"), (f"  {label}", _AI)])
        yield [_quoted("\n".join(result.assumptions))]
    if result.proposal:
        yield from _of_proposal(result.proposal)
    if remarks := [*result.notes, *([f"It took {result.spent.in_words}."] if result.spent else [])]:
        yield from ([], *([(remark, "dim")] for remark in remarks))


def _quoted(text: str) -> str:
    """With a bar before each line, none of a model's can pass for one of Sendoff's own."""
    return indent(text, "  | ", lambda _: True)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _of_dry_run(dry_run: DryRun) -> Iterator[Line]:
    for message in dry_run.messages:
        yield from ([], [(f"--- {message.role}", "dim")], [message.content])
    yield from ([], [f"Nothing was sent. {dry_run.in_words}"])


def _of_group(group: FailureGroup) -> Iterator[Line]:
    yield []
    yield [(f"{group.number}. {group.title}", "bold"), (f"  {counted(group.count, 'failure')}", "red")]
    yield [f"   {_one_line(group.likely_cause)}"]
    for change in group.changes:
        yield [("   since it passed: ", "dim"), f"{change.path} {change.change}"]
    for member in group.failures[:_MEMBERS_SHOWN]:
        yield [f"   - {member.title}", (f"  {member.message}", "dim")]
    if group.count > _MEMBERS_SHOWN:
        yield [(f"   and {group.count - _MEMBERS_SHOWN:,} more", "dim")]


def _of_flakiness(flakiness: Flakiness) -> Iterator[Line]:
    yield [flakiness.in_words]
    yield [("Passed  ", "green"), flakiness.passed.in_words]
    yield [("Failed  ", "red"), flakiness.failed.in_words]
    for it in flakiness.signature:
        yield [f"  {it.what}: {it.passing}", (" in passes, ", "dim"), it.failing, (" in failures", "dim")]
    yield []
    yield [(f"Likely pattern: {flakiness.likely_pattern}.", "bold"), f" {flakiness.why}"]


def _of_finding(finding: Finding, label: str) -> Iterator[Line]:
    yield from ([], [(finding.heading, "bold"), (f"  {label}", _AI)])
    yield [_quoted(finding.cause)]
    for title, text in (("Evidence", finding.evidence), ("Bug report", finding.bug_report)):
        if text:
            yield [(f"  {title}", "dim")]
            yield [_quoted(text)]


def _of_proposal(proposal: Proposal) -> Iterator[Line]:
    for item in proposal.items:
        box = "[x]" if item.number in (proposal.applied or proposal.ticked) else "[ ]"
        author = (f"  {proposal.author_of(item)}", _AI if item.is_ai else "dim")
        yield from ([], [(f"{box} {item.number}. {_one_line(item.title)}", "bold"), author])
        for it in item.badges:
            yield [
                (f"    {it.standing:<11}", _STYLES[it.standing]),
                f"{it.verifier:<15}",
                (_one_line(it.detail), "dim"),
            ]
        yield from _of_change(item.change)

    yield []
    if proposal.trial:
        yield [f"Its trial was {proposal.trial.verdict}. {proposal.trial.reason}"]
    if proposal.applied:
        yield [f"It is applied. Take it back with: sendoff ai undo {proposal.id}"]
    elif possible := [item.number for item in proposal.items if item.standing != "failed"]:
        choice = "" if proposal.ticked else "".join(f" --item {number}" for number in possible)
        yield [f"Nothing is changed yet. Apply it with: sendoff ai apply {proposal.id}{choice}"]
    else:
        yield ["No item passed verification, so none can be applied."]


def _of_change(change: FileChange) -> Iterator[Line]:
    yield [(f"    {change.location}", "bold"), (f"  {change.kind}", "dim")]
    yield from ([(f"    {line}", _DIFF_STYLES.get(line[:1], ""))] for line in change.diff.split("\n"))

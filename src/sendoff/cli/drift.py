"""Drift in the terminal."""

from collections.abc import Sequence
from shlex import quote

from sendoff.cli.cells import local_time, show_verdict
from sendoff.cli.display import say, show_table
from sendoff.cli.terminal import locate_file
from sendoff.model.drift import DriftEvent, Standing
from sendoff.model.results import Verdict
from sendoff.model.wording import counted
from sendoff.operations.areas.drift import DriftReport, Learned, Replay, Warmup
from sendoff.operations.areas.drift_deciding import Decided, ShownBaselines
from sendoff.operations.areas.drift_reproducing import Reproduced

_RISK_STYLES = {"high": "red", "medium": "yellow", "low": "dim"}


def located(files: Sequence[str], workspace: str | None) -> list[str]:
    return [str(locate_file(file, workspace).absolute()) for file in files]


def show_report(report: DriftReport) -> None:
    _show_events([*report.events, *report.accepted])
    show_verdict(report.verdict, report.reason)
    if report.verdict is Verdict.CLEAN:
        say((report.warmup.notice, "dim"))


def show_replay(replay: Replay) -> None:
    for name, gate in replay.upstreams.items():
        _show_events([*gate.findings, *gate.accepted])
        if gate.gated and gate.without_recordings:
            say((f"Nothing was held against these of {name}: {', '.join(gate.without_recordings)}", "dim"))
        if gate.verdict is not replay.verdict:
            say((gate.reason, "dim"))
    show_verdict(replay.verdict, replay.reason)


def show_reproduced(result: Reproduced) -> None:
    show_verdict(result.verdict, result.reason)
    if result.reproduced:
        say(f"It is in {result.path}. To hold your own code to it:")
        say((f"  sendoff sandbox up {quote(result.spec or '')}", "dim"))
        say((f"  sendoff sandbox mode set {result.scenario}", "dim"))
        say(("  sendoff sandbox mode verify   # after your tests", "dim"))


def show_warmup(warmup: Warmup) -> None:
    if not warmup.families:
        say("There are no baselines yet. Send or capture some traffic, or try `sendoff drift learn HAR`.")
        return
    rows = (
        (it.upstream, it.endpoint, it.status_class, _state(it), warmup.progress_of(it), it.file or "")
        for it in warmup.families
    )
    show_table(("Upstream", "Endpoint", "Status", "State", "Samples", "File"), rows)


def show_expectations(shown: ShownBaselines) -> None:
    for baseline in shown.baselines:
        facts = f"  {counted(baseline.samples, 'sample')}, statuses {', '.join(map(str, baseline.statuses))}"
        say((f"{baseline.upstream}  {baseline.name}  ", "bold"), _state(baseline), (facts, "dim"))
        rows = (
            (place, it.in_words, it.presence, ", ".join(it.values)) for place, it in baseline.body.items()
        )
        show_table(("Path", "Type", "Presence", "Values"), rows)


def show_learned(learned: Learned) -> None:
    say(learned.in_words)
    say(f"{counted(learned.warmup.warmed_up, 'baseline')} frozen, {learned.warmup.warming:,} warming.")
    if learned.compared or learned.incidents:
        say(("`sendoff drift list` shows what was found.", "dim"))


def show_baselines_decided(verb: str, decided: Decided) -> None:
    for it in decided.baselines:
        say(f"{it.upstream}  {it.name}", (f"  {counted(it.samples, 'sample')}", "dim"))
    _show_outcome(f"{verb} {counted(len(decided.baselines), 'baseline')}", decided)


def show_events_decided(verb: str, decided: Decided) -> None:
    for it in decided.events:
        say((it.fingerprint, "dim"), f"  {it.upstream}  {it.endpoint}  {it.message}")
    _show_outcome(f"{verb} {counted(len(decided.events), 'finding')}", decided)


def _show_outcome(done: str, decided: Decided) -> None:
    say(done, f" in {', '.join(decided.files)}" if decided.files else "")


def _show_events(events: Sequence[DriftEvent]) -> None:
    for event in events:
        style = "dim" if event.because else _RISK_STYLES[event.risk]
        say(
            (f"{event.risk:<6}", style),
            f"  {event.upstream}  ",
            (event.endpoint, "bold"),
            f"  {event.message}",
        )
        facts = [event.fingerprint, event.category]
        facts += [f"was: {event.before}"] if event.category == "drift" else []
        facts.append(f"seen {counted(event.count, 'time')}, last {local_time(event.last_seen)}")
        facts += [f"does not count: {event.because}"] if event.because else []
        say((f"{'':8}{'  ·  '.join(facts)}", "dim"))


def _state(standing: Standing) -> tuple[str, str]:
    return standing.state, "green" if standing.state == "frozen" else "yellow"

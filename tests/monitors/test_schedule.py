"""Once in each period, from however many processes."""

import signal
import subprocess
import sys

from sendoff.model.events import MonitorStalled, RunEvent
from sendoff.monitors.schedule import Schedule
from tests.support.monitors import Watch
from tests.support.project import PERSON


def start(watch: Watch, *arguments: str) -> "subprocess.Popen[str]":
    """With Ctrl+C ignored, as a script starts a job in the background."""
    command = [sys.executable, "-m", "sendoff", "monitor", *arguments, "-w", str(watch.project.root)]
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    finally:
        signal.signal(signal.SIGINT, usual)


async def test_it_runs_once_in_each_period_and_makes_up_for_none(watch: Watch) -> None:
    await watch.save()
    await watch.save(name="Paused", paused=True)
    watch.project.write({"monitors/broken.yaml": "evry: 5m\n"})
    moments, heard = iter([300, 599, 600, 6000, 610]), list[RunEvent]()

    counts = []
    for now in moments:
        schedule = Schedule(watch.project.dispatcher.session, PERSON, heard.append, clock=lambda now=now: now)
        counts.append(len(await schedule.run_due()))

    assert counts == [1, 0, 1, 1, 0]
    assert 'Did you mean "every"?' in next(it.problem.hint for it in heard if isinstance(it, MonitorStalled))


async def test_several_processes_at_once_run_it_once_between_them(watch: Watch) -> None:
    await watch.save(every="9999d")
    keeper, *crons = start(watch, "start"), start(watch, "run", "--due"), start(watch, "run", "--due")

    printed = [cron.communicate()[0] for cron in crons]
    assert "Keeping the schedule of 1 monitor" in keeper.stderr.readline()
    if not any(printed):
        printed.append(keeper.stdout.readline())
    keeper.send_signal(signal.SIGTERM)
    printed.append(keeper.communicate()[0])

    assert watch.paths == ["/health"]
    assert "".join(printed).count("passed  Up") == 1
    assert [process.returncode for process in (keeper, *crons)] == [0, 0, 0]

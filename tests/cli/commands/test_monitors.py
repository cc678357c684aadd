"""`sendoff monitor`, from saving one to deleting it."""

from click.testing import CliRunner, Result

from sendoff.cli.commands.monitors import monitor
from tests.support.api import Api, Reply
from tests.support.monitors import Watch
from tests.support.project import Project


def test_a_monitor_s_life_in_the_terminal(tmp_path, api: Api) -> None:
    watch = Watch(Project(tmp_path / "workspace"), api)

    def run(*arguments: str) -> Result:
        return CliRunner().invoke(
            monitor, [*arguments, "-w", str(watch.project.root)], catch_exceptions=False
        )

    saved = run(
        "save", "Up", "--every", "1d", "--test", "health", "-e", "Local", "--webhook", "{{baseUrl}}/hook"
    )
    assert "monitors/up.yaml: health, every day." in saved.output
    assert (run("run", "--due").exit_code, run("run", "--due").output) == (0, "")

    api.on("/health", Reply(status=500))
    failed = run("run", "Up")
    assert (failed.exit_code, "An alert was sent." in failed.output) == (1, True)
    assert "failing  health in Local  every day" in run("list").output
    assert [line.split()[2] for line in run("results", "Up").output.splitlines()[1:]] == ["failed", "passed"]
    assert "1 of 2" in run("requests", "Up").output
    assert "50% over 2 runs" in run("uptime", "Up").output

    assert "is paused" in run("pause", "Up").output
    assert "runs every day" in run("resume", "Up").output
    assert run("delete", "Up", "--yes").output == "Deleted monitors/up.yaml\n"

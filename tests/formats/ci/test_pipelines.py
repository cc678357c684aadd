"""Pipelines for CI systems."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from sendoff.cli.commands.pipelines import ci
from sendoff.model.errors import ConsentRequiredError, UsageError
from sendoff.model.pipelines import SYSTEM_TITLES
from sendoff.operations.areas.pipelines import write_pipeline
from tests.support import needs
from tests.support.flows import Flows
from tests.support.project import AGENT, Project

AWKWARD = """it's "$(touch owned)" `x` ${{ github.sha }} $[[ a ]] ##vso[b] \\u0041\nnext: line"""
CHECKED = {"assertions": [{"type": "status", "expected": 200}]}


@pytest.fixture
async def flows(tmp_path, api):
    """In a folder of a repository."""
    (tmp_path / "repository/.git").mkdir(parents=True)
    project = Project(tmp_path / "repository/api tests")
    made = Flows(project, api)
    secrets = ["apiKey", "unused", "token", "password", "inScript"]
    project.write(
        {
            "environments/staging.yaml": {
                "name": "Staging",
                "variables": {"baseUrl": api.url, "credential": "Key {{apiKey}}"},
                "secrets": secrets,
            },
            "collections/shop/_collection.yaml": {"name": "Shop", "headers": {"X-Key": "{{credential}}"}},
            "collections/shop/ping.yaml": {"name": "Ping", "url": "{{baseUrl}}/ping", **CHECKED},
            "tests/all.suite.yaml": {"environment": "Staging", "tests": ["a.yaml", "b.yaml"]},
        }
    )
    made.write(
        a={"request": "Shop / Ping", "tags": [AWKWARD]},
        b={"url": "{{baseUrl}}/b", "tags": [AWKWARD], **CHECKED},
    )
    yield made
    await project.close()


def script_in(pipeline):
    """What the system would hand to a shell to run the tests."""
    if pipeline["provider"] == "jenkins":
        literal = re.findall(r"^\s*sh '(.*)'$", pipeline["content"], re.MULTILINE)[-1]
        return re.sub(r"\\(.)", lambda it: "\n" if it[1] == "n" else it[1], literal).partition(" && ")[2]
    document = yaml.safe_load(pipeline["content"])
    if pipeline["provider"] == "gitlab":
        return "\n".join(document["sendoff"]["script"][1:])
    if pipeline["provider"] == "azure":
        return document["jobs"][0]["steps"][2]["bash"]
    return document["jobs"]["sendoff"]["steps"][3]["run"]


def run(script, folder, **variables):
    needs(shutil.which("sh"), "a POSIX shell")
    path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
    fresh = {"PATH": path, "SENDOFF_HOME": str(folder.parent / "runner")}
    command = ["sh", "-ec", script]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | fresh | variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("provider", SYSTEM_TITLES)
async def test_a_users_text_reaches_the_command_as_it_is(flows, provider):
    pipeline = await flows.project.call(
        "ci_config", provider=provider, suite="all.suite.yaml", tags=[AWKWARD]
    )

    script = script_in(pipeline)
    words = run(f"sendoff() {{ printf '%s\\0' \"$@\"; }}\n{script}", flows.project.root.parent).split("\0")

    assert words[:4] == [
        "test",
        "api tests/tests/all.suite.yaml",
        "--workspace=api tests",
        "--environment=Staging",
    ]
    assert f"--tag={AWKWARD}" in words
    assert not re.search(r"\$[({\[]|##", script)


async def test_the_command_really_runs_its_share_with_the_listed_secrets(flows):
    pipeline = await flows.project.call("ci_config", AGENT, suite="all.suite.yaml", tags=[AWKWARD], shards=2)
    (secret,), top = pipeline["secrets"], flows.project.root.parent

    run(script_in(pipeline), top, SHARD="1", **{secret["name"]: "from-the-system"})

    assert 'In "Staging", baseUrl is this machine.' in pipeline["warnings"][0]
    assert secret["name"] == "SENDOFF_SECRET_STAGING_APIKEY"
    assert [(seen.path, seen.header("X-Key")) for seen in flows.api.received] == [
        ("/ping", "Key from-the-system")
    ]
    assert "<testsuite" in (top / "sendoff-results/junit-1.xml").read_text()


async def test_a_collection_a_preset_and_a_past_run_can_be_run_too(flows, monkeypatch):
    project = flows.project
    monkeypatch.setenv("SENDOFF_SECRET_APIKEY", "a-key-of-this-machine")
    await project.call("save_preset", name="Smoke", collection="Shop", environment="Staging")
    await project.call("run_collection", collection="Shop", environment="Staging", iterations=2)

    preset, past = [await project.call("ci_config", **it) for it in ({"preset": "Smoke"}, {"run_id": "last"})]
    run(script_in(preset) + script_in(past), project.root.parent)

    assert flows.paths == ["/ping"] * (2 + 1 + 2)
    assert past["command"].startswith("sendoff run-collection Shop ")
    await project.call("run_tests", paths=["b"], environment="Staging", bail=True)
    assert re.fullmatch(
        r"sendoff test '.*/b.yaml' .* --bail", (await project.call("ci_config", runId="last"))["command"]
    )


async def test_a_load_preset_is_run_as_a_load_test_and_its_thresholds_are_the_cases(flows, monkeypatch):
    project = flows.project
    monkeypatch.setenv("SENDOFF_SECRET_APIKEY", "a-key-of-this-machine")
    load = {"vus": 1, "iterations": 3, "duration": "2m", "thresholds": ["p95<60s"]}
    await project.call("save_preset", name="Busy", collection="Shop", environment="Staging", load=load)

    pipeline = await project.call("ci_config", preset="Busy")
    run(script_in(pipeline), project.root.parent)

    assert flows.paths == ["/ping"] * 3
    assert ".whl[load]" in pipeline["content"]
    report = (project.root.parent / "sendoff-results/junit.xml").read_text()
    assert '<testcase name="p95&lt;60s"' in report
    assert 'tests="2" failures="0"' in report


async def test_only_the_secrets_that_the_run_has_to_be_given_are_listed(flows):
    log_in = {"url": "{{baseUrl}}", "json": {"password": "{{password}}"}, "extract": {"token": "$.token"}}
    headers = [
        {"name": "A", "value": "{{unused}}", "enabled": False},
        {"name": "B", "value": "{{$env.BUILD}}"},
    ]
    use = {"url": "{{baseUrl}}", "auth": {"type": "bearer", "token": "{{token}}"}, "headers": headers}
    script = {"script": "pm.environment.get('inScript')"}
    flows.write(main={"tests": [log_in, use, {"file": "inner.yaml"}]}, inner={"tests": [script]})

    pipeline = await flows.project.call("ci_config", tests=["main"], environment="Staging")

    names = [secret["name"] for secret in pipeline["secrets"]]
    assert names == ["BUILD", "SENDOFF_SECRET_STAGING_INSCRIPT", "SENDOFF_SECRET_STAGING_PASSWORD"]
    assert script_in(pipeline).startswith("sendoff allow env BUILD ")
    assert "--trust-scripts" in pipeline["command"]


async def test_actionlint_accepts_the_workflows(flows):
    needs(shutil.which("actionlint") and shutil.which("shellcheck"), "actionlint and shellcheck")
    flows.write(b={"name": AWKWARD, "url": "{{baseUrl}}", "tags": [AWKWARD]})
    choices = (
        {"tests": ["b"], "tags": [AWKWARD]},
        {"suite": "all.suite.yaml", "shards": 2},
        {"collection": "Shop", "environment": "Staging", "install": "git+https://git.example/sendoff#egg=x"},
    )
    files = [(await flows.project.run(write_pipeline, **chosen)).file for chosen in choices]

    done = subprocess.run(["actionlint", *files], capture_output=True, text=True, check=False)

    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("provider", SYSTEM_TITLES)
async def test_a_written_pipeline_is_found_again_and_is_not_replaced_unasked(flows, provider):
    project = flows.project
    flows.write(c={"url": "{{baseUrl}}"})
    written = await project.run(write_pipeline, provider=provider, suite="all.suite.yaml")
    await project.run(write_pipeline, provider=provider, suite="all.suite.yaml")

    with pytest.raises(ConsentRequiredError):
        await project.run(write_pipeline, provider=provider, suite="all.suite.yaml", shards=2)

    assert (project.root.parent / written.path).read_text() == written.content
    found = [await project.call("flow_deploy_status", file=name) for name in ("a", "c")]
    assert [it["ciFiles"] for it in found] == [[written.path], []]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"tests": ["a"], "collection": "Shop"}, "one thing"),
        ({"tests": ["a"], "shards": 2}, "cannot be shared out"),
        ({"collection": "Shop", "shards": 2}, "cannot be shared out"),
        ({"tags": ["none"]}, "nothing to run"),
        ({"run_id": "last"}, "on record"),
        ({"tests": ["missing"]}, "missing"),
    ],
)
async def test_a_pipeline_that_could_not_run_is_refused(flows, given, complaint):
    with pytest.raises(UsageError, match=complaint):
        await flows.project.call("ci_config", **given)


def test_the_command_writes_the_file_and_lists_the_secrets(flows):
    arguments = ["gitlab", "--collection", "Shop", "-e", "Staging", "-w", str(flows.project.root)]

    assert "SENDOFF_SECRET_STAGING_APIKEY" in CliRunner().invoke(ci, arguments, catch_exceptions=False).output
    assert "sendoff run-collection Shop" in (flows.project.root.parent / ".gitlab-ci.yml").read_text()

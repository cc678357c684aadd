"""A job in each system's own file. A new system is one function, and one row of `SYSTEMS`."""

from collections.abc import Callable
from io import StringIO
from typing import NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from sendoff.formats.ci.job import PYTHON, RESULTS, Job
from sendoff.model.exact_json import Json
from sendoff.model.pipelines import System

_REPORTS = f"{RESULTS}/*.xml"
_SHARD = "SHARD"


def _github(job: Job) -> str:
    is_shared = job.shards > 1
    variables = {name: f"${{{{ secrets.{name} }}}}" for name in job.variables}
    variables |= {_SHARD: "${{ matrix.shard }}"} if is_shared else {}
    artifact = f"{RESULTS}-${{{{ matrix.shard }}}}" if is_shared else RESULTS
    unless_cancelled = "${{ !cancelled() }}"
    steps = [
        {"uses": "actions/checkout@v5", "with": {"persist-credentials": False}},
        {"uses": "actions/setup-python@v6", "with": {"python-version": DoubleQuotedScalarString(PYTHON)}},
        {"name": "Install Sendoff", "run": job.installation},
        {"name": "Run the tests", "env": variables, "run": _script(job.commands(_SHARD))},
        {
            "name": "Publish the results",
            "if": unless_cancelled,
            "uses": "mikepenz/action-junit-report@v5",
            "with": {"report_paths": _REPORTS, "annotate_only": True, "detailed_summary": True},
        },
        {
            "name": "Keep the report",
            "if": unless_cancelled,
            "uses": "actions/upload-artifact@v4",
            "with": {"name": artifact, "path": RESULTS},
        },
    ]
    matrix = {"fail-fast": False, "matrix": {"shard": _numbers(job)}} if is_shared else {}
    test = {"runs-on": "ubuntu-latest", "strategy": matrix, "steps": list(map(_filled, steps))}
    return _yaml(
        {
            "name": job.label,
            "on": ["push", "workflow_dispatch"],
            "permissions": {"contents": "read"},
            "jobs": {"sendoff": _filled(test)},
        }
    )


def _gitlab(job: Job) -> str:
    """GitLab gives every job the project's variables, so the file names none."""
    test = {
        "image": f"python:{PYTHON}",
        "parallel": job.shards if job.shards > 1 else None,
        "script": [job.installation, *job.commands("CI_NODE_INDEX")],
        "artifacts": {"when": "always", "paths": [RESULTS], "reports": {"junit": _REPORTS}},
    }
    return _yaml({"sendoff": _filled(test)})


def _azure(job: Job) -> str:
    steps = [
        {"task": "UsePythonVersion@0", "inputs": {"versionSpec": DoubleQuotedScalarString(PYTHON)}},
        {"bash": job.installation, "displayName": "Install Sendoff"},
        {
            "bash": _script(["set -e", *job.commands("SYSTEM_JOBPOSITIONINPHASE")]),
            "displayName": "Run the tests",
            "env": {name: f"$({name})" for name in job.variables},
        },
        {
            "task": "PublishTestResults@2",
            "condition": "succeededOrFailed()",
            "inputs": {"testResultsFormat": "JUnit", "testResultsFiles": _REPORTS, "testRunTitle": job.label},
        },
    ]
    test = {
        "job": "sendoff",
        "displayName": job.label,
        "pool": {"vmImage": "ubuntu-latest"},
        "strategy": {"parallel": job.shards} if job.shards > 1 else {},
        "steps": list(map(_filled, steps)),
    }
    return _yaml({"jobs": [_filled(test)]})


def _jenkins(job: Job) -> str:
    activation = ". .sendoff-venv/bin/activate"
    scripts = [
        f"rm -rf {RESULTS} && python3 -m venv .sendoff-venv",
        f"{activation} && {job.installation}",
        " && ".join([activation, *job.commands(_SHARD)]),
    ]
    credentials = [f"{name} = credentials({_groovy(name)})" for name in job.variables]
    stage = _block(
        f"stage({_groovy(job.label)})",
        "agent any",
        *(_block("environment", *credentials) if credentials else []),
        *_block("steps", *(f"sh {_groovy(script)}" for script in scripts)),
        *_block("post", *_block("always", f"junit {_groovy(_REPORTS)}")),
    )
    if job.shards > 1:
        values = ", ".join(_groovy(str(number)) for number in _numbers(job))
        axes = _block("axes", *_block("axis", f"name {_groovy(_SHARD)}", f"values {values}"))
        stage = _block("stage('Shards')", *_block("matrix", *axes, *_block("stages", *stage)))
    return "\n".join(_block("pipeline", "agent none", *_block("stages", *stage))) + "\n"


def _block(head: str, *lines: str) -> list[str]:
    return [f"{head} {{", *(f"    {line}" for line in lines), "}"]


def _groovy(text: str) -> str:
    """In single quotes, where Groovy interpolates nothing."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def _numbers(job: Job) -> list[int]:
    return list(range(1, job.shards + 1))


def _script(lines: list[str]) -> Json:
    return LiteralScalarString("\n".join(lines) + "\n")


def _filled(mapping: Json) -> Json:
    return {key: value for key, value in mapping.items() if value}


def _yaml(document: Json) -> str:
    writer, text = YAML(), StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 2**20
    writer.dump(document, text)
    return text.getvalue()


class Writer(NamedTuple):
    write: Callable[[Job], str]
    file: str
    """From the repository's root. `{}` stands for a name that comes from the job's."""

    secrets_place: str


SYSTEMS: dict[System, Writer] = {
    "github": Writer(
        _github,
        ".github/workflows/sendoff-{}.yml",
        "the repository's Settings > Secrets and variables > Actions",
    ),
    "gitlab": Writer(_gitlab, ".gitlab-ci.yml", "the project's Settings > CI/CD > Variables, masked"),
    "azure": Writer(_azure, "azure-pipelines.yml", "the pipeline's Variables, kept secret"),
    "jenkins": Writer(_jenkins, "Jenkinsfile", "Manage Jenkins > Credentials, as secret text with that ID"),
}

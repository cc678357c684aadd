"""Arazzo workflows become flows that run, and flows become Arazzo that another tool accepts and runs."""

import json
import os
import shutil
import subprocess

import pytest
import yaml

from sendoff.model.errors import SendoffError
from sendoff.operations.areas.arazzo import import_arazzo_file, save_arazzo
from tests.support import REPOSITORY, corpus, needs
from tests.support.api import Reply
from tests.support.apis import PETS, Provided
from tests.support.library import PASSWORDS, Library
from tests.support.project import AGENT, Project

REDOCLY = shutil.which("redocly", path=REPOSITORY / "tests/peers/node_modules/.bin")
REX = {"id": 7, "name": "Rex"}


def arazzo(*steps: dict, url: str = "specs/pets.json", **workflow: object) -> str:
    sources = [{"name": "pets", "url": url}]
    workflows = [{"workflowId": "it", "steps": steps, **workflow}]
    return json.dumps({"arazzo": "1.0.1", "sourceDescriptions": sources, "workflows": workflows})


def get_pet(number: int, *conditions: str | dict, **more: object) -> dict:
    criteria = [{"condition": it} if isinstance(it, str) else it for it in conditions]
    parameters = [{"name": "id", "in": "path", "value": number}]
    return {
        "stepId": f"pet{number}",
        "operationId": "getPet",
        "parameters": parameters,
        "successCriteria": criteria,
    } | more


def redocly(*arguments: object) -> None:
    quiet = {"REDOCLY_TELEMETRY": "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE": "true"}
    needs(REDOCLY and shutil.which("node"), "Redocly; run npm install in tests/peers")
    command = [REDOCLY, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | quiet, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("criterion", "kind", "verdict"),
    [
        ("$statusCode >= 200 && $statusCode < 300", "status", "CLEAN"),
        ("$statusCode == 201 || $statusCode == 204", "status", "FINDINGS"),
        ({"context": "$statusCode", "condition": "^2", "type": "regex"}, "status", "CLEAN"),
        ("$response.body#/name == 'Rex' && $response.body.id > 6", "equals", "CLEAN"),
        ("$response.body#/owner != null", "not-equals", "FINDINGS"),
        ({"context": "$response.body", "condition": "$.tags[0]", "type": "jsonpath"}, "exists", "FINDINGS"),
        ("!($response.body#/id >= 8) && $response.body#/owner == null", "script", "CLEAN"),
        ("$response.body#/name == 'it''s' || $statusCode != 200", "script", "FINDINGS"),
    ],
)
async def test_a_criterion_decides_the_verdict(
    pets: Provided, project: Project, criterion, kind, verdict
) -> None:
    pets.answer("/pets/7", REX)
    await project.call("import_arazzo", AGENT, text=arazzo(get_pet(7, criterion)))

    run = await project.call("run_tests")

    checks = (await project.call("read_response", history_id="last"))["checks"]
    assert (checks[0]["type"], run["verdict"]) == (kind, verdict)


@pytest.mark.parametrize(
    ("name", "visited"), [("Jump", [1, 3]), ("Stop", [1]), ("Rex", [1, 2, 3]), (None, [1])]
)
async def test_actions_jump_and_end_and_a_failure_ends(
    pets: Provided, project: Project, name, visited
) -> None:
    def when(word: str, **action: str) -> dict:
        return {"name": word, "criteria": [{"condition": f"$response.body#/name == '{word}'"}], **action}

    for number in (1, 2, 3):
        pets.answer(f"/pets/{number}", REX | {"name": name})
    actions = [when("Jump", type="goto", stepId="pet3"), when("Stop", type="end")]
    await project.call("import_arazzo", text=arazzo(get_pet(1, onSuccess=actions), get_pet(2), get_pet(3)))

    await project.call("run_tests")

    assert [seen.path for seen in pets.api.received] == [f"/pets/{number}" for number in visited]


async def test_a_redirect_that_a_step_expects_is_not_followed(pets: Provided, project: Project) -> None:
    pets.api.on("/pets/7", Reply("", 302, headers={"Location": "/pets/8"}))
    await project.call("import_arazzo", text=arazzo(get_pet(7, "$statusCode == 302")))

    await project.call("run_tests")

    assert [seen.path for seen in pets.api.received] == ["/pets/7"]


async def test_values_keep_their_types_and_stay_data(pets: Provided, project: Project) -> None:
    pets.answer("/pets/7", REX)
    payload = {"id": "$steps.pet7.outputs.pet#/id", "name": "{$inputs.title} {{x}}"}
    body = {"payload": payload, "replacements": [{"target": "/tags", "value": ["$inputs.title"]}]}
    steps = (
        get_pet(7, outputs={"pet": "$response.body"}),
        {"stepId": "add", "operationId": "addPet", "requestBody": body},
    )
    imported = await project.call("import_arazzo", text=arazzo(*steps))

    await project.call("run_tests", inputs={"title": 'Sir "R"'})

    assert json.loads(pets.api.received[-1].body) == {"id": 7, "name": 'Sir "R" {{x}}', "tags": ['Sir "R"']}
    assert "it: It needs these inputs: title." in imported["notes"]


async def test_the_spellings_of_the_drafts_are_read_as_they_were_meant(
    pets: Provided, project: Project
) -> None:
    pets.answer("/pets/7", REX)
    stop = {"name": "stop", "type": "end", "condition": "$response.body.name == 'Stop'"}
    adding = {
        "stepId": "add",
        "operationId": "pets.addPet",
        "parameters": [{"name": "name", "in": "body", "value": "Bo"}],
    }
    await project.call("import_arazzo", text=arazzo(get_pet(7, onSuccess=[stop]), adding))

    await project.call("run_tests")

    assert (pets.api.received[-1].path, json.loads(pets.api.received[-1].body)) == ("/pets", {"name": "Bo"})


async def test_a_source_is_fetched_only_when_asked_and_nothing_is_replaced(project: Project, api) -> None:
    Provided(project, api).answer("/openapi.json", PETS)
    (project.root / "specs/pets.json").unlink()
    text = arazzo(get_pet(7), url=f"{api.url}/openapi.json")

    lacking = await project.call("import_arazzo", AGENT, text=text)
    assert (api.received, "is skipped" in lacking["notes"][-1]) == ([], True)
    fetched = await project.call("import_arazzo", AGENT, text=text, fetch_sources=True)

    assert (fetched["specs"], fetched["files"][0]["path"]) == (["specs/pets.json"], "tests/arazzo/2/it.yaml")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (json.dumps(PETS), "is not an Arazzo document"),
        (arazzo(get_pet(1)).replace("1.0.1", "1.1.0"), "is Arazzo 1.1.0"),
        (arazzo(get_pet(1), get_pet(1)), 'Two steps have the id "pet1"'),
        (arazzo({"operationId": "getPet"}), "stepId"),
        (arazzo(get_pet(1, parameters=[{"reference": "$components.parameters.x"}])), "leads nowhere"),
    ],
)
async def test_a_bad_document_is_explained(
    pets: Provided, project: Project, text: str, complaint: str
) -> None:
    with pytest.raises(SendoffError, match=complaint):
        await project.call("import_arazzo", text=text)

    assert not (project.root / "tests").exists()


async def test_another_tool_runs_an_export_and_so_does_its_import(library: Library, project: Project) -> None:
    project.write(
        {
            "tests/sign-in.yaml": """
                method: POST
                url: "{{baseUrl}}/auth/login"
                json: { username: admin, password: "{{passphrase}}" }
                extract: { token: $.access_token }
                output: { token: "{{token}}" }
                """,
            "tests/publish.yaml": """
                defaults: { auth: { type: bearer, token: "{{token}}" }, vars: { title: Odes } }
                tests:
                - { id: in, file: sign-in.yaml, inputs: { passphrase: "{{passphrase}}" } }
                - method: POST
                  url: "{{baseUrl}}/authors"
                  json: { name: Sappho }
                  extract: { author: $.id }
                - id: book
                  method: POST
                  url: "{{baseUrl}}/books"
                  body: '{"title": "{{title}}", "author_id": {{author}}, "pages": 9}'
                  assertions:
                  - { type: status, expected: 2xx }
                  - { type: equals, path: $.title, expected: "{{title}}" }
                - { ms: 1 }
                - id: gone
                  method: DELETE
                  url: "{{baseUrl}}/authors/{{author}}"
                  assertions: [{ type: latency, max: 9 }]
                """,
        }
    )
    target = project.root / "exports/publish.arazzo.yaml"
    saved = await project.run(save_arazzo, file="publish", output=str(target))
    redocly("respect", target, "--workflow=publish", f"--input=passphrase={PASSWORDS['admin']}")

    await project.call("import_arazzo", path="exports/publish.arazzo.yaml")
    run = await project.call(
        "run_tests", paths=["arazzo/publish.yaml"], inputs={"passphrase": PASSWORDS["admin"]}
    )

    assert (run["verdict"], len(library.shelves["books"]), library.shelves["authors"]) == ("CLEAN", 2, {})
    assert saved.notes == [
        '"step-4" was left out, since Arazzo has no delay step.',
        'Left out of "gone": the latency check.',
    ]


async def test_real_documents_import_and_their_exports_validate(project: Project) -> None:
    folder, exports = corpus("arazzo"), []
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        imported = await project.run(import_arazzo_file, source=str(folder / name))

        written = [yaml.safe_load(project.read(file.path))["tests"] for file in imported.files]
        counts = [
            sum("set" not in it for steps in written for it in steps),
            sum(it.requests for it in imported.files),
        ]
        assert [len(imported.files), *counts] == [expected[key] for key in ("workflows", "steps", "requests")]
        for file in imported.files if expected["openapi"] else ():
            exports.append(project.root / f"exports/{len(exports)}.arazzo.yaml")
            await project.run(save_arazzo, file=file.path, output=str(exports[-1]))

    assert [it for it in (await project.call("lint_tests"))["problems"] if it["level"] == "error"] == []
    redocly("lint", "--extends=spec", *exports)


async def test_an_agent_is_given_an_export_and_what_it_lost(pets: Provided, project: Project) -> None:
    read = {"id": "read", "url": "{{baseUrl}}/pets/7", "assertions": [{"type": "status", "expected": 200}]}
    project.write({"tests/visit.yaml": {"tests": [read, {"id": "rest", "ms": 1}]}})

    exported = await project.call("export_arazzo", AGENT, file="visit")

    document = yaml.safe_load(exported["text"])
    (step,) = document["workflows"][0]["steps"]
    assert document == exported["document"]
    assert [it["url"] for it in document["sourceDescriptions"]] == ["specs/pets.json"]
    assert step["operationId"].endswith("getPet")
    assert step["successCriteria"] == [{"condition": "$statusCode == 200"}]
    assert exported["notes"] == ['"rest" was left out, since Arazzo has no delay step.']

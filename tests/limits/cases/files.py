"""Limits on what is read from files, and worked out from them."""

import os
import sqlite3
from contextlib import closing
from unittest.mock import patch

from tests.engine.sending import save_requests, send
from tests.limits.trials import refuses
from tests.support.api import Reply
from tests.support.git import git, keep_in_git


@refuses("fileBytes", 1000)
async def large_file(trial):
    with (trial.project.root / "huge.json").open("wb") as file:
        file.truncate(trial.most + 1)
    await trial.project.call("import_definition", path=file.name)


@refuses("nesting", 20)
async def deep_file(trial):
    depth = trial.most * 1000
    await trial.project.call("import_definition", text="openapi: " + "[" * depth + "]" * depth)


@refuses("yamlNodes", 1000)
async def aliases_of_aliases(trial):
    levels = (f"a{number + 1}: &a{number + 1} [{f'*a{number}, ' * 10}]" for number in range(12))
    await trial.project.call("import_definition", text="\n".join(("openapi: &a0 3.1.0", *levels)))


@refuses("variableBytes", 10_000)
async def variables_of_variables(trial):
    levels = {f"a{number + 1}": f"{{{{a{number}}}}}" * 10 for number in range(12)}
    await send(trial.project, trial.api.url, vars={"a0": "text"} | levels, method="POST", body="{{a12}}")


@refuses("remoteReferences", 2)
async def many_references(trial):
    names = [f"s{number}" for number in range(trial.most + 1)]
    for name in names:
        trial.api.on(f"/{name}.json", Reply({"type": "string"}))
    schemas = {name: {"$ref": f"{trial.api.url}/{name}.json"} for name in names}
    document = {"openapi": "3.1.0", "info": {"title": "Far"}, "components": {"schemas": schemas}}
    trial.api.on("/api.json", Reply(document | {"paths": {"/": {"get": {}}}}))
    await trial.project.call("import_definition", url=f"{trial.api.url}/api.json")


@refuses("regexSeconds", 0.02)
async def backtracking_pattern(trial):
    trial.api.on("/", Reply("a" * 80 + "!"))
    return await send(trial.project, trial.api.url, assertions=[{"type": "regex", "expected": "^(a|aa)+$"}])


@refuses("matches", 5)
async def many_matches(trial):
    save_requests(trial.project, {"long": {"url": "/", "body": "word " * (trial.most + 1)}})
    await trial.project.call("replace_in_collection", collection="api", find="word", replace="other")


@refuses("querySeconds", 0)
async def endless_query(trial):
    with closing(sqlite3.connect(trial.project.root / "data.sqlite")) as connection:
        connection.execute("CREATE TABLE numbers (n)")
    query = "WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up"
    await trial.project.call("read_dataset", path="data.sqlite", query=query)


@refuses("gitSeconds", 0.3)
async def silent_remote(trial):
    settings = {"GIT_CONFIG_GLOBAL": str(trial.project.root.with_name("gitconfig"))}
    trial.until_the_end.enter_context(patch.dict(os.environ, settings))
    keep_in_git(trial.project)
    git(trial.project.root, "config", "remote.origin.uploadpack", "sleep 600 #")
    await trial.project.call("git_sync", confirm=True)


@refuses("scriptSeconds", 0.1)
async def endless_script(trial):
    return await send(trial.project, trial.api.url, preRequestScript="for (;;);")


@refuses("scriptBytes", 2**24)
async def greedy_script(trial):
    script = "const all = []; for (;;) all.push(new Array(1e5).fill(1))"
    return await send(trial.project, trial.api.url, preRequestScript=script)


@refuses("scriptWaitSeconds", 0, scriptSeconds=0.5)
async def waiting_script(trial):
    return await send(trial.project, trial.api.url, preRequestScript="setInterval(() => {}, 1000)")

import json

from sendoff.operations.areas.variables import set_current_value
from tests.engine.sending import failure, send, set_user_settings
from tests.support.api import Reply

SCOPES = [
    "global",
    "workspace",
    "collection",
    "environment",
    "folder",
    "inner",
    "request",
    "current",
    "row",
    "run",
]


def defined_by(scope: str) -> dict[str, str]:
    """Each scope defines its own name and those of all stronger ones, which should overrule it."""
    return dict.fromkeys(SCOPES[SCOPES.index(scope) :], scope)


async def test_each_scope_overrules_the_weaker_ones(project, api, home):
    set_user_settings(home, variables=defined_by("global"))
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "variables": defined_by("workspace")},
            "environments/local.yaml": {"name": "Local", "variables": defined_by("environment")},
            "collections/api/_collection.yaml": {"variables": defined_by("collection")},
            "collections/api/a/_folder.yaml": {"variables": defined_by("folder")},
            "collections/api/a/b/_folder.yaml": {"variables": defined_by("inner")},
            "collections/api/a/b/one.yaml": {
                "url": api.url,
                "vars": defined_by("request"),
                "json": [f"{{{{{scope}}}}}" for scope in SCOPES],
            },
            "rows.jsonl": defined_by("row"),
        }
    )
    for name, value in defined_by("current").items():
        await project.run(set_current_value, environment="Local", name=name, value=value)

    await project.call(
        "run_collection",
        collection="api",
        environment="Local",
        data="rows.jsonl",
        variables=defined_by("run"),
    )

    assert json.loads(api.received[0].body) == SCOPES


async def test_a_weak_variable_can_be_built_from_a_strong_one(project, api):
    project.write(
        {"collections/api/_collection.yaml": {"variables": {"path": "/{{version}}", "version": "v1"}}}
    )

    await send(project, api.url + "{{path}}", vars={"version": "v2"})

    assert api.received[0].target == "/v2"


async def test_the_nearest_header_of_a_name_is_the_one_sent(project, api):
    own = [{"name": "x-c", "value": "request"}, {"name": "X-A", "value": "off", "enabled": False}]
    project.write(
        {
            "collections/api/_collection.yaml": {
                "headers": dict.fromkeys(["X-A", "X-B", "X-C"], "collection")
            },
            "collections/api/a/_folder.yaml": {"headers": dict.fromkeys(["X-B", "X-C"], "folder")},
            "collections/api/a/one.yaml": {"url": api.url, "headers": own},
        }
    )

    await project.call("send_request", collection="api", request="one")

    assert api.received[0].headers[1:4] == [("X-A", "collection"), ("X-B", "folder"), ("x-c", "request")]


async def test_settings_are_inherited_key_by_key(project, api, home):
    set_user_settings(home, http={"maxRedirects": 1, "followRedirects": False, "keepMethodOnRedirect": True})
    project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "settings": {"maxRedirects": 2}},
            "collections/api/_collection.yaml": {"settings": {"maxRedirects": 3}},
        }
    )
    api.on("/", Reply(status=303, headers={"Location": "/"}))

    await failure(send(project, api.url, method="POST", settings={"followRedirects": True}))

    assert [seen.method for seen in api.received] == ["POST"] * 4

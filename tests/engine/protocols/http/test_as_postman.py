"""The settings with which an imported collection travels as it does in Postman."""

from tests.support.api import Reply


async def send(project, **request):
    project.write({"collections/c/a.yaml": request})
    await project.call("send_request", request="a")


async def test_a_redirect_becomes_a_get_and_tells_another_origin_only_the_origin(project, start_api):
    first, second = start_api(), start_api()
    first.on("/a", Reply(status=302, headers={"Location": "/b?page=2"}))
    first.on("/b", Reply(status=302, headers={"Location": second.url}))
    settings = {"keepMethodOnRedirect": False, "refererOnRedirect": True}

    await send(project, method="DELETE", url=f"{first.url}/a?page=1", settings=settings)

    assert [(seen.method, seen.header("Referer")) for seen in first.received + second.received] == [
        ("DELETE", None),
        ("GET", f"{first.url}/a?page=1"),
        ("GET", f"{first.url}/"),
    ]


async def test_a_body_is_pruned_only_where_the_method_expects_none(project, api):
    for method in ("GET", "POST", "COPY"):
        await send(project, method=method, url=api.url, body="text", settings={"pruneBody": True})

    assert [seen.header("Content-Length") for seen in api.received] == [None, "4", "0"]

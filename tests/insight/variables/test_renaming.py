import keyring
import pytest

from sendoff.engine.rehearsal import rehearse
from sendoff.insight.variables.renaming import Renaming
from sendoff.model.errors import ConsentRequiredError, RefusedError, SendoffError, UsageError
from sendoff.operations.areas.secrets import list_secrets, remove_secret, set_secret
from sendoff.operations.areas.trust import list_scripts, trust_scripts
from sendoff.operations.areas.variables import list_current_values
from tests.support.file_keyring import LockedKeyring
from tests.support.files import tracked_files
from tests.support.project import AGENT, PERSON


async def rename(shop, old, new, caller=PERSON, **more):
    return await shop.call("rename_variable", caller, name=old, new_name=new, confirm=True, **more)


def in_keyring(name):
    return keyring.get_password("sendoff", f"test/local/{name}")


async def test_a_rename_changes_nothing_but_the_name(shop, api):
    profile = shop.root / "collections/shop/2-profile.yaml"
    profile.write_bytes(b"\xef\xbb\xbf" + profile.read_bytes().replace(b"\n", b"\r\n"))
    before = tracked_files(shop.root)

    for old, new in (("baseUrl", "apiUrl"), ("version", "edition"), ("userId", "memberId")):
        assert (await rename(shop, old, new, AGENT))["applied"]
        before = {name: text.replace(old.encode(), new.encode()) for name, text in before.items()}

    assert tracked_files(shop.root) == before
    assert (await shop.run(list_current_values)).values == {"memberId": "7", "accessToken": "***"}
    await shop.call("send_request", AGENT, collection="Shop", request="Profile")
    assert api.received[-1].path == "/v2/users/7"


async def test_without_consent_there_is_only_a_preview(shop):
    before = tracked_files(shop.root)

    with pytest.raises(ConsentRequiredError) as refusal:
        await shop.call("rename_variable", AGENT, name="password", new_name="adminPassword")

    assert "in 2 files, and move its value in the keyring" in refusal.value.would_do
    assert refusal.value.preview == await rename(shop, "password", "adminPassword", AGENT, dry_run=True)
    assert (tracked_files(shop.root), in_keyring("adminPassword")) == (before, None)


@pytest.mark.parametrize("caller", [PERSON, AGENT])
async def test_a_secret_takes_its_value_and_its_origins_along(shop, api, start_api, caller):
    elsewhere = start_api()
    await shop.call("set_environment_variable", AGENT, name="other", value=elsewhere.url)

    await rename(shop, "password", "adminPassword", caller)
    await rename(shop, "accessToken", "userToken", caller)

    assert (in_keyring("password"), in_keyring("adminPassword")) == (None, "correct-horse")
    await shop.restart(as_server=True)
    await shop.call("send_request", AGENT, collection="Shop", request="Profile")
    assert api.received[-1].header("Authorization") == "Bearer issued-token-1"
    await shop.call("send_request", AGENT, collection="Shop", request="Log in")
    assert b"correct-horse" in api.received[-1].body
    for name in ("adminPassword", "userToken"):
        with pytest.raises(RefusedError, match="not allowed to go"):
            await shop.call("send_request", AGENT, method="GET", url=f"{elsewhere.url}/{{{{{name}}}}}")
    assert elsewhere.received == []


@pytest.mark.parametrize(
    ("files", "new"),
    [
        ({}, "root"),
        ({"collections/other/r.yaml": {"url": "{{typo}}"}}, "typo"),
        ({"collections/other/r.yaml": {"url": "h", "testScript": "environment.spy"}}, "spy"),
        ({"collections/other/r.yaml": {"url": "{{url_{{region}}}}"}}, "url_eu"),
        ({"datasets/rows.csv": "sku\n1\n"}, "sku"),
        ({}, "PASSWORD"),
        ({}, "supplied"),
        ({}, "$guid"),
        ({}, "it's"),
        ({}, "userId"),
    ],
)
async def test_a_name_that_would_change_what_resolves_is_refused(shop, monkeypatch, files, new):
    monkeypatch.setenv("SENDOFF_SECRET_SUPPLIED", "from-the-process")
    shop.write(files)
    before = tracked_files(shop.root)

    with pytest.raises(UsageError) as refusal:
        await rename(shop, "userId", new)

    assert refusal.value.problem.code in ("name_taken", "invalid_name")
    assert tracked_files(shop.root) == before


async def test_what_cannot_be_renamed_is_reported(shop, monkeypatch):
    monkeypatch.setenv("SENDOFF_SECRET_LOCAL_USERID", "from-the-process")
    computed = {
        "url": "h",
        "testScript": 'pm.globals.get("user" + kind); environment?.userId + environment.userId',
    }
    shop.write({"collections/shop/3.yaml": computed, "datasets/rows.csv": "userId\n1\n"})

    renamed = await rename(shop, "userId", "user-no")

    assert renamed["warnings"] == [
        "SENDOFF_SECRET_LOCAL_USERID is a variable of the process. "
        "Rename it to SENDOFF_SECRET_LOCAL_USER_NO wherever it is set.",
        'The column "userId" of datasets/rows.csv keeps its name.',
        "The test script of Shop / 3 may mean it, and is left as it is.",
    ]
    script = (await shop.call("get_request", collection="Shop", request="3"))["testScript"]
    assert script.endswith('environment?.["user-no"] + environment["user-no"]')


@pytest.mark.parametrize(("caller", "stays_trusted"), [(PERSON, True), (AGENT, False)])
async def test_only_a_persons_rename_keeps_a_script_trusted(shop, caller, stays_trusted):
    (script,) = (await shop.run(list_scripts)).scripts
    await shop.run(trust_scripts, fingerprints=[script.fingerprint])
    shop.write({"collections/shop/3.yaml": {"url": "h", "testScript": "environment.userId"}})

    renamed = await rename(shop, "userId", "memberId", caller)

    assert [it.is_trusted for it in (await shop.run(list_scripts)).scripts] == [stays_trusted, False]
    assert any("sendoff trust" in warning for warning in renamed["warnings"]) != stays_trusted


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("password", "word", "is masked"),
        ("version", "apiKey", "is masked"),
        ("baseUrl", "apiUrl", "production environment"),
        ("pin", "code", "would go on supplying"),
        ("url_eu", "europe", "builds names like it"),
    ],
)
async def test_some_renames_are_for_a_person_only(shop, monkeypatch, old, new, reason):
    monkeypatch.setenv("SENDOFF_SECRET_PIN", "from-the-process")
    shop.write(
        {
            "environments/live.yaml": {"production": True, "variables": {"baseUrl": "https://shop.test"}},
            "environments/eu.yaml": {
                "variables": {"url_eu": "h", "u": "{{url_{{zone}}}}"},
                "secrets": ["pin"],
            },
        }
    )
    before = tracked_files(shop.root)

    with pytest.raises(RefusedError, match=reason):
        await rename(shop, old, new, AGENT)

    assert tracked_files(shop.root) == before
    assert (await rename(shop, old, new))["applied"]


async def test_a_secret_never_inherits_the_origins_of_a_name_that_was_used_before(shop, api):
    local = shop.read("environments/local.yaml")
    await shop.call("set_environment_variable", name="other", value="https://other.test")
    await shop.run(set_secret, name="oldPassword", value="of-long-ago")
    shop.write({"environments/local.yaml": local})

    with pytest.raises(RefusedError, match="origins of its own"):
        await rename(shop, "password", "oldPassword", AGENT)
    await rename(shop, "password", "oldPassword")

    assert (await shop.run(list_secrets)).secrets[0].origins == [api.url]


async def test_a_broken_file_or_one_that_changed_since_the_preview_stops_it(shop):
    preview = await rename(shop, "root", "prefix", dry_run=True)
    for content, code in (("url: [", "broken_file"), ('url: "{{root}}"', "edit_conflict")):
        shop.write({"collections/other/r.yaml": content})
        before = tracked_files(shop.root)

        with pytest.raises(UsageError) as refusal:
            await rename(shop, "root", "prefix", preview_id=preview["previewId"])

        assert (refusal.value.problem.code, tracked_files(shop.root)) == (code, before)


async def test_a_rehearsal_shows_the_change_and_moves_nothing(shop):
    before, values = tracked_files(shop.root), await shop.run(list_current_values)

    def rename_two(session):
        for old, new in (("password", "adminPassword"), ("userId", "memberId")):
            Renaming(session, AGENT, old, new).apply()

    differences = rehearse(shop.dispatcher.session, rename_two)

    assert len(differences) == 3
    assert (tracked_files(shop.root), await shop.run(list_current_values)) == (before, values)
    assert (in_keyring("password"), in_keyring("adminPassword")) == ("correct-horse", None)


async def test_a_locked_keyring_stops_the_rename_of_a_secret(shop):
    await shop.restart()
    keyring.set_keyring(LockedKeyring())

    with pytest.raises(SendoffError, match="could not move"):
        await rename(shop, "password", "adminPassword")

    assert "{{password}}" in shop.read("collections/shop/1-log-in.yaml")


async def test_a_locked_keyring_stops_the_removal_of_a_secret(shop):
    await shop.restart()
    keyring.set_keyring(LockedKeyring())

    with pytest.raises(SendoffError, match=r"Nothing was removed.*it is locked"):
        await shop.run(remove_secret, name="password")


async def test_a_file_that_cannot_be_replaced_leaves_everything_as_it_was(shop, monkeypatch):
    replace, before = type(shop.root).replace, tracked_files(shop.root)
    origins = shop.dispatcher.session.grants.read().origins

    def refuse_one(source, target):  # no mode bit stops root, as which CI runs
        if target.name == "1-log-in.yaml":
            raise PermissionError(13, "Permission denied")
        return replace(source, target)

    monkeypatch.setattr(type(shop.root), "replace", refuse_one)
    with pytest.raises(SendoffError, match=r"1-log-in\.yaml: Permission denied"):
        await rename(shop, "password", "adminPassword")

    assert tracked_files(shop.root) == before
    assert (in_keyring("password"), in_keyring("adminPassword")) == ("correct-horse", None)
    assert shop.dispatcher.session.grants.read().origins == origins


async def test_the_scripts_of_other_tools_still_read_it_afterwards(shop):
    reads = [
        'tp.variables.get("version")',
        'insomnia.baseEnvironment.get("version")',
        'pw.env.resolve("<<version>>")',
        'hopp.env.get("version")',
        'jetbrains.request.variables.get("version")',
    ]
    script = f"console.log([{', '.join(reads)}].join())"
    shop.write({"collections/shop/other.yaml": {"url": "{{root}}", "preRequestScript": script}})

    await shop.call("rename_variable", name="version", new_name="edition", confirm=True)
    sent = await shop.call("send_request", collection="Shop", request="other")

    assert "v2,v2,v2,v2,v2" in str(sent["scriptLogs"])

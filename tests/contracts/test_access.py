"""The access matrix: who gets in, against who should."""

import pytest

from sendoff.model.errors import SendoffError
from tests.support.api import Reply
from tests.support.apis import PETS
from tests.support.library import serving_library
from tests.support.senders import give_senders


@pytest.fixture
def staffed(project):
    with serving_library() as library:
        project.write({"specs/library.json": library.document})
        give_senders(project, library.url, "specs/library.json")
        yield library


@pytest.fixture
def guarded(pets):
    """Pets, with the senders `owner` and `guest`, whose tokens are their names."""
    schemes = {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Door"}}}
    pets.describe(PETS | {"security": [{"key": []}], "components": PETS["components"] | schemes})
    senders = {name: {"token": name} for name in ("owner", "guest")}
    providers = {"pets": {"auth": {"type": "bearer"}, "senders": senders}}
    collection = {
        "name": "Pets",
        "spec": "specs/pets.json",
        "variables": {"baseUrl": pets.api.url, "key": "1"},
        "auth": {"type": "provider", "name": "pets"},
        "headers": {"Authorization": "Bearer typed", "X-Door": "open"},
    }
    pets.project.write(
        {
            "workspace.json": {"format": 1, "id": "test", "authProviders": providers},
            "collections/pets/_collection.yaml": collection,
        }
    )
    return pets


def results(report, endpoint):
    row = next(it for it in report["rows"] if it["endpoint"] == endpoint)
    return {it["sender"]: (it.get("status"), it.get("result")) for it in row["cells"]}


async def test_a_saved_rule_passes_on_the_sound_service_and_finds_a_missing_role_check(project, staffed):
    await project.call("set_access_rule", endpoint="list_users", allow="admin")

    sound = await project.call("access_matrix")
    staffed.faults.add("role")
    faulty = await project.call("access_matrix")

    assert "GET /admin/users:" in project.read("access/library.yaml")
    assert sound["verdict"] == "CLEAN"
    assert results(sound, "GET /admin/users") == {
        "nobody": (401, "as_expected"),
        "admin": (200, "as_expected"),
        "reader": (403, "as_expected"),
    }
    [finding] = faulty["findings"]
    assert (finding["endpoint"], finding["sender"]) == ("GET /admin/users", "reader")
    assert (faulty["verdict"], finding["result"]) == ("FINDINGS", "unexpected_success")
    assert (await project.call("get_access_report"))["latest"]["runId"] == faulty["runId"]


async def test_data_is_changed_only_when_chosen_and_a_path_is_never_made_up(project, staffed):
    staffed.shelves["authors"][7] = {"id": 7, "name": "Someone"}

    await project.call("access_matrix", params={"author_id": 7})
    assert staffed.shelves["authors"] == {7: {"id": 7, "name": "Someone"}}

    report = await project.call(
        "access_matrix",
        endpoints=["delete_author", "get_book"],
        params={"author_id": 7},
        allow={"DELETE /authors/*": ["admin"]},
    )
    assert results(report, "DELETE /authors/{author_id}") == {
        "nobody": (401, "as_expected"),
        "reader": (204, "unexpected_success"),
        "admin": (404, "unverifiable"),
    }
    assert report["rows"][1]["notSent"] == "It needs a value for book_id."


async def test_nobody_has_no_credential_and_no_cookie_and_a_typed_header_hides_no_sender(guarded):
    guarded.api.on("/pets", Reply([], headers={"Set-Cookie": "session=abcdefgh"}))
    await guarded.project.call("send_request", collection="Pets", endpoint="listPets")

    report = await guarded.project.call("access_matrix", params={"id": 1})

    seen = [tuple(map(it.header, ("Authorization", "X-Door", "Cookie"))) for it in guarded.api.received[1:]]
    assert seen[:3] == [
        (None,) * 3,
        ("Bearer owner", "open", "session=abcdefgh"),
        ("Bearer guest", "open", None),
    ]
    assert seen[3] == (None,) * 3
    assert {it["sender"] for it in report["findings"]} == {"nobody"}


@pytest.mark.parametrize(
    ("owner", "guest", "result", "verdict"),
    [
        (200, 404, "as_expected", "CLEAN"),
        (200, 302, "as_expected", "CLEAN"),
        (404, 404, "unverifiable", "UNVERIFIABLE"),
        (200, 422, "unverifiable", "UNVERIFIABLE"),
        (200, 401, "unverifiable", "UNVERIFIABLE"),
        (200, 500, "server_error", "FINDINGS"),
        (403, 403, "as_expected", "FINDINGS"),
    ],
)
async def test_an_answer_counts_only_for_what_it_proves(guarded, owner, guest, result, verdict):
    statuses = {None: 401, "Bearer owner": owner, "Bearer guest": guest}
    guarded.api.on(
        "/pets", lambda seen: Reply([], statuses[seen.header("Authorization")], {"Location": "/in"})
    )

    report = await guarded.project.call("access_matrix", allow={"listPets": "owner"})

    assert (results(report, "GET /pets")["guest"], report["verdict"]) == ((guest, result), verdict)


async def test_a_matrix_that_expects_nothing_is_not_clean(pets):
    assert (await pets.project.call("access_matrix"))["verdict"] == "UNVERIFIABLE"


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ("listPets: {allow: ownr}", "ownr"),
        ("listPet: {deny: guest}", "listPet"),
        ("tag:Cats: {}", "tag:Cats"),
    ],
)
async def test_a_misspelt_rule_stops_the_run(guarded, rule, complaint):
    guarded.project.write({"access/pets.yaml": f"endpoints:\n  {rule}\n"})

    with pytest.raises(SendoffError, match=complaint):
        await guarded.project.call("access_matrix")

    assert guarded.api.received == []


async def test_a_misspelt_key_of_a_rule_is_told_the_right_one(guarded):
    guarded.project.write({"access/pets.yaml": "endpoints:\n  listPets: {alow: owner}\n"})

    with pytest.raises(SendoffError) as caught:
        await guarded.project.call("access_matrix")

    assert caught.value.problem.hint == 'Did you mean "allow"?'


async def test_a_rule_that_was_not_put_to_the_test_is_a_warning(guarded):
    report = await guarded.project.call("access_matrix", allow={"addPet": "owner"})

    assert any(it.startswith("The rules for") and "POST /pets" in it for it in report["warnings"])


async def test_changing_a_rule_keeps_the_rest_of_its_file(guarded):
    project = guarded.project
    project.write({"access/pets.yaml": "# Ours\nendpoints:\n  getPet:\n    params: {id: 1}\n"})

    await project.call("set_access_rule", endpoint="GET /pets/{id}", allow=[])
    await project.call("set_access_rule", endpoint="addPet", send=True)
    rules = (await project.call("set_access_rule", endpoint="addPet", replace=True))["rules"]

    assert project.read("access/pets.yaml").startswith("# Ours\nendpoints:\n  getPet:\n")
    assert rules == {"GET /pets/{id}": {"allow": [], "deny": [], "params": {"id": 1}}}

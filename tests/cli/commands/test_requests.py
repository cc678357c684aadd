import pytest
from click.testing import CliRunner

from sendoff.cli.main import sendoff
from sendoff.model.errors import SendoffError

FILE = "collections/shop/orders/create.yaml"


@pytest.fixture
def request_(project):
    project.write({"collections/shop/_collection.yaml": "name: Shop\nauth: {type: bearer, token: '{{t}}'}\n"})

    def run(*arguments):
        given = ["request", *arguments, "-w", str(project.root)]
        return CliRunner().invoke(sendoff, given, catch_exceptions=False)

    run("save", "Shop", "{{baseUrl}}/orders", "--name", "Create", "--folder", "Orders", "-d", '{"a": 1.10}')
    return run


def test_a_request_is_saved_changed_checked_and_shown(request_):
    request_("update", "Create", "-H", "Accept: text/csv", "--extract", "id=$.id")
    checked = request_("check", "Shop / Orders / Create", "{type: status, expected: 201}", "type: is-json")

    assert checked.stdout == '"Create" has 2 checks.\n'
    assert request_("list").stdout.splitlines()[1].split()[:2] == ["POST", "Shop"]
    assert request_("show", "create").stdout.splitlines() == [
        f"Shop / Orders / Create  {FILE}",
        "POST {{baseUrl}}/orders",
        "Header      Accept: text/csv",
        'Auth        {"type":"bearer","token":"{{t}}"}, from Shop',
        "Extract     id: $.id",
        'Check       {"type":"status","expected":201}',
        'Check       {"type":"is-json"}',
        'Body        {"a": 1.10}',
    ]


def test_a_typed_credential_is_not_written_and_the_warning_says_how_to_supply_it(request_, project):
    done = request_("update", "Create", "--auth", "{type: basic, username: ada, password: hunter22}")

    assert "hunter22" not in project.read(FILE) + done.output
    assert "sendoff secret set password" in done.stderr


def test_checks_are_replaced_only_after_a_yes(request_, project):
    request_("check", "Create", "type: is-json")

    with pytest.raises(SendoffError, match="replace all checks"):
        request_("check", "Create", "type: no-error", "--replace")
    request_("check", "Create", "type: no-error", "--replace", "--yes")

    assert "is-json" not in project.read(FILE)


def test_a_mistake_is_named_and_changes_nothing(request_, project):
    before = project.read(FILE)

    assert "Say what changes" in request_("update", "Create").stderr
    assert "has no keys" in request_("check", "Create", "status").stderr
    with pytest.raises(SendoffError, match='no check type "stats"'):
        request_("check", "Create", "type: stats")
    with pytest.raises(SendoffError, match='no request "Orders"'):
        request_("show", "Orders")
    assert project.read(FILE) == before

import pytest

from tests.formats.exports import pairs, read


def test_values_become_text_and_keep_their_state():
    values = [*pairs(port=8080, flags={"a": True}), {"key": "off", "enabled": False, "type": "secret"}]

    [environment] = read({"environment": {"values": values}}).environments

    assert (environment.name, environment.secrets) == ("export", ("off",))
    assert [(entry.value, entry.enabled) for entry in environment.variables] == [
        ("8080", True),
        ('{"a":true}', True),
        ("", False),
    ]


@pytest.mark.parametrize("export", [{"_postman_variable_scope": "globals", "values": pairs(a=1)}, pairs(a=1)])
def test_globals_are_read_in_both_forms(export):
    assert [(entry.name, entry.value) for entry in read(export).globals] == [("a", "1")]


@pytest.mark.parametrize(
    ("name", "is_production"),
    [
        ("Production", True),
        ("shop_PROD", True),
        ("Products", False),
        ("pre-prod", False),
        ("non_prod", False),
    ],
)
def test_a_name_can_mark_an_environment_as_production(name, is_production):
    imported = read({"name": name, "values": []})
    assert imported.environments[0].production is bool(imported.notes) is is_production

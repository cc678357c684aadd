import pytest

from sendoff.model.documents import Environment
from sendoff.model.errors import UsageError


def test_a_broken_environment_is_listed_and_leaves_the_others_usable(project, workspace):
    project.write({"environments/bad.yaml": "name: Bad\nsecret: [a]\n", "environments/good.yml": ""})

    assert [bool(file.problem) for file in workspace.environments.files()] == [True, False]
    assert [environment.name for environment in workspace.environments.usable()] == ["good"]
    with pytest.raises(UsageError, match=r"environments/bad\.yaml:2") as caught:
        workspace.environments.find("bad")
    assert '"secrets"' in caught.value.problem.hint


def test_a_copied_environment_does_not_share_the_id_that_secrets_are_kept_under(project, workspace):
    project.write({"environments/local.yaml": "id: one\n", "environments/local copy.yaml": "id: one\n"})

    assert workspace.environments.find("local").id == "one"
    assert workspace.environments.find("local copy").id == "environments/local copy.yaml"


def test_a_new_environment_goes_last_under_a_name_of_its_own(workspace):
    for name in ("Staging", "Local", "staging"):
        workspace.environments.add(Environment(name=name))
    assert [found.name for found in workspace.environments.usable()] == ["Staging", "Local", "staging 2"]

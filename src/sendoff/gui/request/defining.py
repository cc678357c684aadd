"""Giving a value to a variable that has none, without leaving the editor."""

from pydantic import SecretStr
from PySide6.QtWidgets import QLineEdit, QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.layouts import labelled
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import SendoffError
from sendoff.model.templates import placeholder_for
from sendoff.operations.areas.environments import SetEnvironmentVariable, set_environment_variable
from sendoff.operations.areas.folders import SetCollectionVariable, set_collection_variable
from sendoff.operations.areas.secrets import SetSecret, set_secret
from sendoff.operations.areas.variables import SetCurrentValue, set_current_value

_SET = Option("Set", "primary")


async def define_variable(parent: QWidget, backend: Backend, name: str, collection: str | None) -> None:
    """When a place refuses the value, it asks again with what was typed."""
    environment = backend.environment
    homes = [
        *([Alternative("environment", f"The environment {environment.name}")] if environment else []),
        *([Alternative("collection", "The collection")] if collection else []),
        Alternative("secret", "My keyring, as a secret"),
        Alternative("current", "This computer only"),
    ]
    home = "secret" if environment and name in environment.secrets else homes[0].key
    value = complaint = ""
    while True:
        value, home = await _ask(parent, name, complaint, homes, value, home)
        try:
            await _keep(backend, home, name, value, collection or "")
        except SendoffError as error:
            complaint = f"{error.problem.message} {error.problem.hint}"
        else:
            return await backend.refresh()


async def _ask(
    parent: QWidget, name: str, complaint: str, homes: list[Alternative], value: str, home: str
) -> tuple[str, str]:
    field, choice = text_field("Value", text=value), Choice("Keep it in", homes)

    def hide_a_secret(key: str) -> None:
        field.setEchoMode(QLineEdit.EchoMode.Password if key == "secret" else QLineEdit.EchoMode.Normal)

    choice.select(home)
    choice.chosen.connect(hide_a_secret)
    hide_a_secret(home)

    fields = [labelled("Value", field), labelled("Keep it in", choice)]
    dialog = Dialog(parent, f"Give {placeholder_for(name)} a value", complaint, [CANCEL, _SET], fields)
    dialog.require(field)
    await dialog.choice()
    return field.text(), choice.key


async def _keep(backend: Backend, home: str, name: str, value: str, collection: str) -> None:
    environment = backend.environment_id
    match home:
        case "environment":
            variable = SetEnvironmentVariable(environment=environment, name=name, value=value)
            await backend.run(set_environment_variable, variable)
        case "collection":
            shared = SetCollectionVariable(collection=collection, name=name, value=value)
            await backend.run(set_collection_variable, shared)
        case "secret":
            await backend.run(
                set_secret, SetSecret(environment=environment, name=name, value=SecretStr(value))
            )
        case _:
            await backend.run(
                set_current_value, SetCurrentValue(environment=environment, name=name, value=value)
            )

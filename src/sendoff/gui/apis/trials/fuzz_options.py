"""The choices for fuzzing that are seldom changed."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import captioned, ticked
from sendoff.model.wording import comma_separated
from sendoff.operations.areas.fuzzing import ApiFuzz
from sendoff.operations.arguments import parse_arguments


async def edit_options(parent: QWidget, choices: ApiFuzz) -> ApiFuzz:
    values = ", ".join(f"{name}={value}" for name, value in choices.params.items())
    fields = {
        "random_cases": text_field("Random cases for each endpoint", "50", str(choices.random_cases)),
        "seed": text_field("Seed", "A new one each time", "" if choices.seed is None else str(choices.seed)),
        "sender": text_field("Send as", "The usual sender", choices.sender),
        "params": text_field("Real values for parameters", "id=101, tenant={{tenant}}", values),
        "exclude": text_field("Leave out", "POST /login, tag:Admin", ", ".join(choices.exclude)),
    }
    deleting = Tick("Send DELETE too")
    deleting.setChecked(choices.include_delete)
    content = [*map(captioned, fields.values()), ticked(deleting)]
    await Dialog(parent, "Fuzzing options", "", [CANCEL, Option("Keep", "primary")], content).choice()

    typed = {name: field.text().strip() for name, field in fields.items()}
    pairs = (it.partition("=") for it in _items(typed["params"]))
    others = {
        "spec": choices.spec,
        "params": {name.strip(): value.strip() for name, _, value in pairs},
        "exclude": _items(typed["exclude"]),
        "include_delete": deleting.isChecked(),
    }
    return parse_arguments(ApiFuzz, {name: text or None for name, text in typed.items()} | others)


def _items(text: str) -> list[str]:
    return list(comma_separated(text))

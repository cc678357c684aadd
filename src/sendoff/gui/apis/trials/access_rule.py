"""The dialog in which a person says who may call an endpoint."""

import re

from sendoff.gui.apis.section import Section
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import captioned, column, frame, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.documents import SAFE_METHODS
from sendoff.model.exact_json import text_of
from sendoff.operations.areas.access_matrix import AccessRow, Rule, SetAccessRule, set_access_rule

_PATH_VARIABLE = re.compile(r"\{([^{}]+)\}")
_MEANINGS = (
    Alternative("allow", "Only those ticked may"),
    Alternative("deny", "Those ticked must be refused"),
    Alternative("", "No rule of its own"),
)


async def edit_rule(section: Section, row: AccessRow, saved: Rule | None) -> None:
    rule = saved or Rule()
    meaning = Choice("Who may", _MEANINGS)
    meaning.select("deny" if rule.deny and rule.allow is None else "allow")
    ticks = {cell.sender: Tick(cell.sender) for cell in row.cells}

    def tick_as_expected() -> None:
        for cell in row.cells:
            is_refused = cell.expected == "refused"
            ticks[cell.sender].setChecked(is_refused if meaning.key == "deny" else not is_refused)
            ticks[cell.sender].setEnabled(bool(meaning.key))

    tick_as_expected()
    meaning.chosen.connect(tick_as_expected)
    values = {
        name: text_field(f"A real {name}", "101, or {{aVariable}}", text_of(rule.params.get(name, "")))
        for name in _PATH_VARIABLE.findall(row.endpoint)
    }
    is_safe = row.endpoint.partition(" ")[0] in SAFE_METHODS
    sending = Tick("Send this endpoint" + ("" if is_safe else ", though it changes data"))
    sending.setChecked(is_safe if rule.send is None else rule.send)

    fields = map(captioned, values.values())
    content = [frame(column(meaning, *map(ticked, ticks.values()), spacing=4)), *fields, ticked(sending)]
    await Dialog(
        section, f"Who may call {row.endpoint}?", "", [CANCEL, Option("Save", "primary")], content
    ).choice()

    chosen = tuple(name for name, tick in ticks.items() if tick.isChecked())
    others = {name: value for name, value in rule.params.items() if name not in values}
    change = SetAccessRule(
        spec=section.spec,
        endpoint=row.endpoint,
        allow=chosen if meaning.key == "allow" else None,
        deny=chosen if meaning.key == "deny" else None,
        params=others | {name: it.text().strip() for name, it in values.items() if it.text().strip()},
        body=rule.body,
        send=None if sending.isChecked() == is_safe else sending.isChecked(),
        replace=True,
    )
    await section.backend.run(set_access_rule, change)

"""The choices for an auto test."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import captioned, column, frame, ticked
from sendoff.operations.areas.mcp_auto_testing import McpAutoTest
from sendoff.operations.arguments import parse_arguments

_SWITCHES = {
    "enable_resiliency_tests": "Send permutations, boundaries and invalid calls",
    "include_destructive": "Call tools that are marked destructive",
    "strict": "Count every refused valid call as a finding",
    "allow_production": "Let calls change data in production",
}


async def edit_options(parent: QWidget, choices: McpAutoTest) -> McpAutoTest:
    fields = {
        "dictionary_file": text_field(
            "Dictionary of real values", "datasets/mcp.json", choices.dictionary_file
        ),
        "skip_tools": text_field("Leave out", "send_email, admin_*", ", ".join(choices.skip_tools)),
        "seed": text_field("Seed", "0", str(choices.seed)),
        "timeout_ms": text_field("Milliseconds for each call", "30000", str(choices.timeout_ms)),
    }
    ticks = {name: Tick(title) for name, title in _SWITCHES.items()}
    for name, tick in ticks.items():
        tick.setChecked(getattr(choices, name))

    async def take(_: Option) -> McpAutoTest:
        typed = {name: field.text().strip() or None for name, field in fields.items()}
        chosen = {name: tick.isChecked() for name, tick in ticks.items()}
        return parse_arguments(McpAutoTest, {"server": choices.server, **typed, **chosen})

    content = frame(
        column(*map(captioned, fields.values()), column(*map(ticked, ticks.values())), spacing=12)
    )
    return await until_done(parent, "Auto test options", "", [Option("Keep", "primary")], content, take)

"""The dialog that makes a flow or a suite an MCP tool."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import Label, text_field
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, form, labelled, row
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model.flows.files import Exposure, FlowInput
from sendoff.operations.areas.deploying import open_deployment
from sendoff.operations.areas.flow_exposing import ExposeFlow, flow_expose
from sendoff.operations.deployments import NamesFlow

_WIDTH = 600
_TABLE_HEIGHT = 168
_STOP = Option("Stop exposing", "danger")
_COLUMNS = (("Input", 3), ("Description", 5), ("Default", 3))


async def show(window: QWidget, backend: Backend, path: str) -> None:
    blocks = await backend.run(open_deployment, NamesFlow(file=path))
    fields = _ToolForm(blocks.exposure)

    async def carry_out(chosen: Option) -> None:
        wanted = (
            ExposeFlow(file=path, remove=True, confirm=True) if chosen == _STOP else fields.arguments(path)
        )
        tool = (await backend.run(flow_expose, wanted)).mcp
        if tool and tool.problem:
            backend.remark(f"Saved, but not offered yet. {tool.problem.message}")
        else:
            backend.remark(
                f"Agents can now call {tool.tool}." if tool else f"{blocks.name} is no longer a tool."
            )
        await backend.refresh()

    options = [_STOP, Option("Save", "primary")] if blocks.is_exposed else [Option("Expose", "primary")]
    message = f'Agents run "{blocks.name}" with one call, and get its verdict and its output.'
    await until_done(window, "Expose as MCP tool", message, options, fields, carry_out)


class _ToolForm(QWidget):
    def __init__(self, exposure: Exposure) -> None:
        super().__init__()
        variables = Variables(self)
        self._tool = text_field("Tool name", "place_order", exposure.tool)
        self._description = text_field(
            "What it does", "Places an order, and checks it.", exposure.description
        )
        self._description.setCursorPosition(0)
        head, blank = table_head(*_COLUMNS, has_tick=False), FlowInput.model_construct(name="")
        self._inputs = Table(head, lambda given: _InputRow(given, variables), blank)
        self._inputs.show_values(exposure.inputs)

        table = form(self._inputs, margins=0)
        table.setFixedHeight(_TABLE_HEIGHT)
        note = (
            "Each input is an argument, which the flow reads as a variable. One with no default is required."
        )
        self.setLayout(
            column(
                labelled("Tool name", self._tool),
                labelled("What it does", self._description),
                column(Label(note, tone="muted", role="note", wraps=True), table, spacing=8),
                spacing=16,
            )
        )
        self.setMinimumWidth(_WIDTH)
        self.setFocusProxy(self._tool)

    def arguments(self, path: str) -> ExposeFlow:
        inputs = (given.replace(name=given.name.strip()) for given in self._inputs.values)
        return ExposeFlow(
            file=path,
            tool=self._tool.text(),
            description=self._description.text().strip(),
            inputs=[given for given in inputs if given.name],
        )


class _InputRow(Row[FlowInput]):
    def __init__(self, given: FlowInput, variables: Variables) -> None:
        super().__init__(given, "input")
        name = LineEditor("Input", variables, "Name", "cell")
        description = LineEditor("Input description", variables, "Description", "cell")
        default = LineEditor(
            "Input default", variables, "Required" if given.default is None else "Empty", "cell"
        )
        cells = row()
        texts = (given.name, given.description, given.default or "")
        for editor, text, (_, share) in zip((name, description, default), texts, _COLUMNS, strict=True):
            editor.show_text(text)
            cells.addWidget(editor, share)

        name.edited.connect(lambda text: self.change(self.value.replace(name=text)))
        description.edited.connect(lambda text: self.change(self.value.replace(description=text)))
        default.edited.connect(lambda text: self.change(self.value.replace(default=text or None)))
        self.lay_out(cells, has_tick=False)

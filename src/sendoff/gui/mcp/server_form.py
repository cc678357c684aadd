"""The fields of a server's entry."""

from PySide6.QtWidgets import QWidget

from sendoff.gui.request.entries import Wording, entry_table, filled
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import text_field
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import PADDING, Switch, column, form, frame, labelled, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.entries import entries_of, values_of
from sendoff.model.exact_json import Json
from sendoff.model.mcp.servers import McpServer, split_command

_SIZE = (560, 400)
_TRANSPORTS = {
    "stdio": "A command (stdio)",
    "either": "A URL",
    "http": "A URL (streamable HTTP only)",
    "sse": "A URL (SSE only)",
}
_CREDENTIALS = (
    "Write ${NAME} to read an environment variable. A credential that you type goes to your keyring, "
    "and never into mcp.json."
)


class ServerForm(QWidget):
    def __init__(self, name: str = "", server: McpServer | None = None) -> None:
        super().__init__()
        self._opened = server = server or McpServer.model_construct()
        variables = Variables(self)
        self._name = text_field("Name", "After its program or its host", name)
        self._transport = Choice("Reached by", (Alternative(*pair) for pair in _TRANSPORTS.items()))
        self._command = text_field("Command", "npx -y @example/server --verbose")
        self._folder = text_field("Working folder", "That of mcp.json", server.cwd)
        self._env = entry_table(variables, Wording("variable", "API_KEY", "${API_KEY}"), has_tick=False)
        self._url = text_field("URL", "https://mcp.example.com/mcp", server.url)
        self._headers = entry_table(
            variables, Wording("header", "Authorization", "Bearer ${TOKEN}"), has_tick=False
        )

        self._command.setText(server.target if server.command else "")
        self._shown_command = self._command.text()
        self._env.show_values(entries_of(server.env))
        self._headers.show_values(entries_of(server.headers))
        self._transport.select((server.type or "either") if server.url else "stdio")
        self._lay_out()
        self._transport.chosen.connect(self._show_fields)
        self._show_fields()

    @property
    def name(self) -> str:
        return self._name.text().strip()

    def entry(self) -> dict[str, Json]:
        opened, transport = self._opened, self._transport.key
        if transport != "stdio":
            own = {
                "type": None if transport == "either" else transport,
                "url": self._url.text().strip(),
                "headers": values_of(filled(self._headers.values)),
            }
            return own | {"protocolVersion": opened.protocol_version}

        is_unchanged = self._command.text() == self._shown_command
        words = (
            [opened.command, *opened.args] if is_unchanged else split_command(self._command.text()) or [""]
        )
        return {
            "type": opened.type if opened.command else None,
            "command": words[0],
            "args": words[1:],
            "env": values_of(filled(self._env.values)),
            "cwd": self._folder.text().strip(),
            "protocolVersion": opened.protocol_version,
        }

    def _lay_out(self) -> None:
        local = labelled("Command", self._command), labelled("Working folder", self._folder)
        self._local = frame(column(*local, labelled("Environment", self._env), spacing=PADDING))
        self._remote = frame(
            column(labelled("URL", self._url), labelled("Headers", self._headers), spacing=PADDING)
        )
        self._fields = Switch(self._local, self._remote)

        first = row(labelled("Name", self._name), labelled("Reached by", self._transport), spacing=12)
        self.setLayout(column(form(first, self._fields, note(_CREDENTIALS), margins=0)))
        self.setFixedSize(*_SIZE)
        self.setFocusProxy(self._name)

    def _show_fields(self) -> None:
        self._fields.show_only(self._local if self._transport.key == "stdio" else self._remote)

"""A call to an MCP server in the request editor."""

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.mcp.arguments import ArgumentsEditor
from sendoff.gui.mcp.trusting import ServerNotice
from sendoff.gui.protocols.face import CallSection, Counts, Face, Makers, Talk, mark
from sendoff.gui.request.draft import RequestDraft
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import column, form, labelled, row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.calls.mcp import McpCall
from sendoff.model.mcp.offers import McpOffers, McpPrompt, McpTool
from sendoff.model.mcp.servers import is_url
from sendoff.model.wording import shortened
from sendoff.operations.areas.mcp_inspecting import Inspect, list_from_inspector
from sendoff.operations.areas.mcp_servers import McpServerSummary, list_mcp_servers
from sendoff.operations.arguments import Paged

_KINDS = {"tool": "Tool", "resource": "Resource", "prompt": "Prompt"}
_EXAMPLES = {"tool": "search", "resource": "file:///notes.md", "prompt": "summarise"}
_TRANSPORTS = {"": "Streamable HTTP, or else SSE", "http": "Streamable HTTP", "sse": "SSE"}
_LONGEST_DESCRIPTION = 600


class McpFace(Face[McpCall]):
    address_key = "server"

    def __init__(self, draft: RequestDraft, backend: Backend, talk: Talk) -> None:
        super().__init__(draft, backend, talk)
        self.servers: list[McpServerSummary] = []

    @property
    def example_address(self) -> str:
        return "A server's name in mcp.json, or https://mcp.example.com/mcp"

    @property
    def actions(self) -> tuple[str, str]:
        return "Call", "Cancel"

    def addresses(self) -> list[str]:
        return [server.name for server in self.servers]

    def sections(self) -> Makers:
        return {"Call": lambda: _CallSection(self).shown()}

    def counts(self) -> Counts:
        return {"Call": mark(self.value.tool or self.value.resource or self.value.prompt)}


class _CallSection(CallSection[McpCall]):
    """It asks the server what it offers only when told to, since that may start a program."""

    face: McpFace

    def __init__(self, face: McpFace) -> None:
        super().__init__(face)
        self._offers: dict[str, McpOffers] = {}
        self._described: McpTool | McpPrompt | None = None
        self._notice, self._banner = ServerNotice(face.backend, (0, 0, 0, 0)), Banner((0, 0, 0, 0))
        self._kind = Choice("Kind of call", (Alternative(*pair) for pair in _KINDS.items()))
        self._name = LineEditor("Tool, resource or prompt", self.draft.variables)
        self._picker = Choice("Those that the server offers", prompt="Choose")
        self._fetch = Button(
            "Ask the server", tooltip="List what it offers, and get a form for the arguments"
        )
        self._description = note("")
        self._arguments = ArgumentsEditor(self.draft.variables)
        self._transport = Choice("Transport", (Alternative(*pair) for pair in _TRANSPORTS.items()))
        self._transport_field = labelled("Transport", self._transport)

        asked = row(self._kind, self._name, self._picker, self._fetch, spacing=8, grows=self._name)
        parts = self._notice, self._banner, asked, self._description, self._arguments, self._transport_field
        self.setLayout(column(form(*parts)))
        self._connect()
        self._read_servers()

    def show_draft(self) -> None:
        call = self.call
        kind = next((kind for kind in _KINDS if getattr(call, kind)), self._kind.key)
        self._kind.select(kind)
        self._name.show_text(getattr(call, kind))
        self._transport.select(call.transport or "")
        self._show_server()
        self._show_offer(is_anew=True)

    def _connect(self) -> None:
        backend = self.face.backend
        self._name.suggest = self._names
        self._kind.chosen.connect(lambda: self._ask_for(""))
        self._name.edited.connect(self._ask_for)
        self._picker.chosen.connect(self._ask_for)
        self._fetch.clicked.connect(lambda: tasks.start(self, self._list_offers(), self._banner.report))
        self._arguments.edited.connect(lambda: self.draft.edit(arguments=self._arguments.value))
        self._transport.chosen.connect(lambda key: self.draft.edit(transport=key or None))
        self.draft.edited.connect(self._show_server)
        backend.refreshed.connect(self._read_servers)
        backend.trust_changed.connect(self._read_servers)

    def _ask_for(self, name: str) -> None:
        kind = self._kind.key
        self._name.show_text(name)
        arguments = None if kind == "resource" else self.call.arguments
        self.draft.edit(**dict.fromkeys(_KINDS, "") | {kind: name}, arguments=arguments)
        self._show_offer(is_anew=kind == "resource")

    def _names(self) -> list[str]:
        offers = self._offers.get(self.call.server, McpOffers())
        if self._kind.key == "resource":
            return [it.uri for it in (*offers.resources, *offers.resource_templates)]
        return [it.name for it in self._described_ones()]

    def _described_ones(self) -> list[McpTool | McpPrompt]:
        offers = self._offers.get(self.call.server, McpOffers())
        kind = self._kind.key
        return [*(offers.tools if kind == "tool" else ()), *(offers.prompts if kind == "prompt" else ())]

    def _show_offer(self, *, is_anew: bool) -> None:
        name, kind = self._name.text, self._kind.key
        described = next((it for it in self._described_ones() if it.name == name), None)
        self._name.setPlaceholderText(_EXAMPLES[kind])
        self._picker.offer(Alternative(it, it) for it in self._names())
        self._picker.select("")
        self._picker.setVisible(bool(self._names()))
        self._fetch.setText("Ask again" if self.call.server in self._offers else "Ask the server")

        unnamed = "" if name else "With nothing named here, the response lists what the server offers."
        self._description.say(
            shortened(described.description or "", _LONGEST_DESCRIPTION) if described else unnamed
        )
        self._arguments.setVisible(kind != "resource")
        if is_anew or described != self._described:
            self._arguments.show_arguments(described.input_schema if described else None, self.call.arguments)
        self._described = described

    def _show_server(self) -> None:
        call = self.call
        known = (it for it in self.face.servers if it.name.casefold() == call.server.strip().casefold())
        self._notice.show_server(next(known, None))
        self._transport_field.setVisible(is_url(call.server) or "{{" in call.server or bool(call.transport))

    def _read_servers(self) -> None:
        async def read() -> None:
            self.face.servers = (await self.face.backend.run(list_mcp_servers, Paged().unpaged())).items
            self._show_server()

        tasks.start(self, read(), self._banner.report)

    async def _list_offers(self) -> None:
        backend, call = self.face.backend, self.call
        self._banner.hide()
        await self._notice.settle()
        self._banner.inform("Asking the server…")
        place = self.draft.ref if self.draft.ref and self.draft.ref.collection_id else None
        asking = Inspect(call=call, ref=place, environment=backend.environment_id)
        self._offers[call.server] = await backend.run(list_from_inspector, asking)
        self._banner.hide()
        self._show_offer(is_anew=False)

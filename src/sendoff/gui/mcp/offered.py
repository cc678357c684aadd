"""Tools, resources and prompts: a list, the form of the one that is chosen, and the answer."""

from dataclasses import dataclass
from functools import partial

from sendoff.gui import dialogs, tasks
from sendoff.gui.actions import Command
from sendoff.gui.engine_thread import Job
from sendoff.gui.look.tokens import Token
from sendoff.gui.mcp.answer import AnswerPane
from sendoff.gui.mcp.arguments import ArgumentsEditor
from sendoff.gui.mcp.inspection import Inspection
from sendoff.gui.mcp.saving import ask_and_save
from sendoff.gui.mcp.section import Section
from sendoff.gui.runner.entries import Entry, EntryList
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.controls import Button, ElidedLabel, FilterField, Label
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.layouts import PADDING, Switch, column, form, frame, labelled, row, side_by_side
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.rows import SUBJECT
from sendoff.model.calls.mcp import McpCall
from sendoff.model.content import LiveExchange
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.mcp.offers import McpOffers
from sendoff.model.templates import literal
from sendoff.model.wording import shortened

_LONGEST_DESCRIPTION = 2000
_EFFECT_TONES: dict[str, Token] = {"read-only": "good", "destructive": "bad"}


@dataclass(frozen=True)
class Offer:
    name: str
    """A resource's is its URI."""

    title: str
    description: str
    schema: dict[str, Json] | None = None
    note: str = ""


class OfferedSection(Section):
    noun: str
    verb: str
    icon: str

    def __init__(self, inspection: Inspection) -> None:
        super().__init__(inspection)
        self._offers: dict[str, Offer] = {}
        self._chosen: Offer | None = None
        self._typed: dict[str, Json] = {}
        self._answers: dict[str, tuple[McpCall, LiveExchange]] = {}
        self._job: Job[LiveExchange] | None = None

        self._filter, self._list = (
            FilterField(f"Filter the {self.noun}s"),
            EntryList(f"{self.noun.capitalize()}s"),
        )
        self._title, self._note = ElidedLabel(role="strong"), Label(role="caption")
        self._description = Label(tone="muted", wraps=True, selectable=True)
        self._uri = LineEditor("URI", inspection.variables)
        self._arguments = ArgumentsEditor(inspection.variables)
        self._button = Button(self.verb, kind="primary", tooltip=Command.SEND.tooltip)
        self._save = Button("Save as test", kind="link")
        self._answer = AnswerPane(self._save)
        self._placeholder = Placeholder()
        self._lay_out()

        self._filter.textChanged.connect(self._show_list)
        self._list.currentRowChanged.connect(self._follow_list)
        self._uri.submitted.connect(self.send)
        self._button.clicked.connect(lambda: self.cancel() if self._job else self.send())
        self._save.clicked.connect(self._save_as_test)
        inspection.changed.connect(self._show_offers)
        self._show_offers()

    def offers_in(self, offers: McpOffers) -> list[Offer]:
        raise NotImplementedError

    def send(self) -> None:
        if self.inspection.offers is None:
            super().send()
        elif self._chosen and not self._job:
            tasks.start(self, self._ask(self._chosen), self._answer.placeholder.report)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def _lay_out(self) -> None:
        listing = frame(column(row(self._filter, margins=8), self._list))
        heading = row(self._title, self._note, self._button, spacing=12, margins=(PADDING, 8, PADDING, 0))
        given = labelled("URI", self._uri) if self.noun == "resource" else self._arguments
        fields = form(self._description, given, margins=(PADDING, 8, PADDING, PADDING))
        asking = frame(column(heading, fields, grows=fields))
        for part, narrowest in ((listing, 160), (asking, 280), (self._answer, 320)):
            part.setMinimumWidth(narrowest)

        self._content = side_by_side(listing, side_by_side(asking, self._answer, (360, 440)), (220, 800))
        self._content.setStretchFactor(1, 1)
        self._switch = Switch(self._placeholder, self._content)
        self.setLayout(column(self._switch))

    def _show_offers(self) -> None:
        offers = self.inspection.offers
        self._offers = {it.name: it for it in self.offers_in(offers)} if offers else {}
        if offers is None:
            self.say_why_unknown(self._placeholder)
        else:
            self._placeholder.say(self.icon, f"The server has no {self.noun}s")
        self._switch.show_only(self._content if self._offers else self._placeholder)
        self._show_list()
        if self._offers:
            self._choose(self._chosen.name if self._chosen and self._chosen.name in self._offers else "")

    def _show_list(self) -> None:
        words = self._filter.text().casefold().split()

        def entry_of(offer: Offer) -> Entry:
            tone = _EFFECT_TONES.get(offer.note, "muted")
            detail = offer.description.strip().partition("\n")[0]
            actions = {"Open": partial(self._choose, offer.name)}
            return Entry(offer.name, offer.title, detail, self.icon, tone, actions)

        def matches(offer: Offer) -> bool:
            return all(word in f"{offer.name} {offer.title} {offer.description}".casefold() for word in words)

        self._list.show_entries([entry_of(it) for it in self._offers.values() if matches(it)])

    def _follow_list(self) -> None:
        if (item := self._list.currentItem()) and (name := item.data(SUBJECT).key) in self._offers:
            self._choose(name)

    def _choose(self, name: str) -> None:
        """What was typed for another, and what that answered, is there when the person comes back to it."""
        former, offer = self._chosen, self._offers.get(name) or next(iter(self._offers.values()))
        self._chosen = offer
        if self._list.currentRow() < 0 and not self._filter.text():
            self._list.setCurrentRow(list(self._offers).index(offer.name))
        if offer == former:
            return
        if former:
            self._typed[former.name] = self._uri.text if former.schema is None else self._arguments.value

        self._title.setText(offer.title)
        self._note.say(offer.note, _EFFECT_TONES.get(offer.note, "muted"))
        self._description.say(shortened(offer.description.strip(), _LONGEST_DESCRIPTION))
        if offer.schema is None:
            self._uri.show_text(self._typed.get(offer.name) or literal(offer.name))
        else:
            self._arguments.show_arguments(offer.schema, self._typed.get(offer.name))
        self._show_answer()

    def _show_answer(self) -> None:
        if self._chosen and (answered := self._answers.get(self._chosen.name)):
            self._answer.show_exchange(answered[1])
        else:
            said = f"{self.verb} the {self.noun} to see the answer"
            self._answer.show_placeholder().say("paper-plane-tilt", said, keys=Command.SEND.shortcut)

    def _call_to(self, offer: Offer) -> McpCall:
        if offer.schema is None:
            return McpCall(server=self.server, resource=self._uri.text.strip() or literal(offer.name))
        asked = {self.noun: literal(offer.name), "arguments": self._arguments.value}
        return McpCall(server=self.server).replace(**asked)

    async def _ask(self, offer: Offer) -> None:
        call, waiting = self._call_to(offer), self._answer.show_placeholder()
        waiting.say("hourglass", "Waiting for the answer…", "To cancel, press", keys=Command.CANCEL.shortcut)
        self._button.become("Cancel", "plain", Command.CANCEL.tooltip)
        self._job = self.inspection.call(call)
        try:
            exchange = await self._job
        except CancelledError:
            waiting.say("prohibit", "Cancelled", "The server was told, but may have gone ahead all the same.")
        except SendoffError as error:
            waiting.report(error.problem)
        else:
            self._answers[offer.name] = call, exchange
            self._show_answer()
            self.inspection.note_outcome(exchange)
            self.backend.exchanged.emit(exchange)
        self._job = None
        self._button.become(self.verb, "primary", Command.SEND.tooltip)
        self.backend.announce_sends()

    def _save_as_test(self) -> None:
        if self._chosen and (answered := self._answers.get(self._chosen.name)):
            call, exchange = answered
            dialogs.attempt(self, ask_and_save(self, self.backend, call, exchange.history_id))


class ToolsSection(OfferedSection):
    noun, verb, icon = "tool", "Call", "wrench"

    def offers_in(self, offers: McpOffers) -> list[Offer]:
        return [
            Offer(it.name, it.name, it.description or it.title or "", it.input_schema, it.effect)
            for it in offers.tools
        ]


class ResourcesSection(OfferedSection):
    noun, verb, icon = "resource", "Read", "file-text"

    def offers_in(self, offers: McpOffers) -> list[Offer]:
        fixed = [
            Offer(it.uri, it.name or it.uri, it.description or it.uri, note=it.mime_type or "")
            for it in offers.resources
        ]
        advice = "Put a value in place of each {part} of the URI."
        templates = [
            Offer(it.uri, it.name or it.uri, f"{it.description or it.uri}\n\n{advice}", note="template")
            for it in offers.resource_templates
        ]
        return fixed + templates


class PromptsSection(OfferedSection):
    noun, verb, icon = "prompt", "Get", "chat-text"

    def offers_in(self, offers: McpOffers) -> list[Offer]:
        return [
            Offer(it.name, it.name, it.description or it.title or "", it.input_schema)
            for it in offers.prompts
        ]

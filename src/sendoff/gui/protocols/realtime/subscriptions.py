"""The topics that a connection subscribes to, or the events that it keeps."""

from sendoff.gui import tasks
from sendoff.gui.protocols.face import CallSection, Face
from sendoff.gui.request.sections import note
from sendoff.gui.widgets.editors import LineEditor
from sendoff.gui.widgets.highlighting import Variables
from sendoff.gui.widgets.layouts import column, form, top_aligned_row
from sendoff.gui.widgets.notices import Banner
from sendoff.gui.widgets.tables import Row, Table, table_head
from sendoff.model.calls.connection import Connection, Mode
from sendoff.model.errors import SendoffError

_ONLY_THESE = "With none listed, every event is shown."
_WORDING: dict[Mode, tuple[str, str, str]] = {
    "mqtt": ("topic", "sensors/+/heat", "A + stands for one level, and a # for all the rest."),
    "kafka": ("topic", "orders", "It joins no consumer group, and commits nothing."),
    "socketio": ("event", "message", _ONLY_THESE),
    "sse": ("event", "message", _ONLY_THESE),
}
_WHILE_CONNECTED = "While connected, a change takes effect at Enter, or when you leave the field."


class SubscriptionsSection(CallSection[Connection]):
    def __init__(self, face: Face[Connection], mode: Mode) -> None:
        super().__init__(face)
        self._noun, self._example, explanation = _WORDING[mode]
        self._in_force = set(self.call.subscribe)
        self._table = Table(table_head((self._noun.capitalize(), 1), has_tick=False), self._row_for, "")
        self._banner = Banner((0, 0, 0, 0))
        remark = f"{explanation} {_WHILE_CONNECTED}" if face.talk.can_open else explanation
        self.setLayout(column(form(self._table, self._banner, note(remark))))

        self._table.edited.connect(lambda names: self.draft.edit(subscribe=tuple(filter(None, names))))
        face.talk.changed.connect(self._begin_anew)

    def show_draft(self) -> None:
        self._table.show_values(self.call.subscribe)

    def _row_for(self, name: str) -> Row[str]:
        made = _NameRow(name, self._noun, self._example, self.draft.variables)
        made.editor.submitted.connect(self._apply)
        made.editor.focus_changed.connect(lambda has_focus: None if has_focus else self._apply())
        made.deleted.connect(lambda: self._apply(without=made))
        return made

    def _begin_anew(self) -> None:
        self._in_force = set(self.call.subscribe)
        self._banner.hide()

    def _apply(self, without: Row[str] | None = None) -> None:
        """The table hears of a deletion only after this."""
        names = list(self._table.values)
        if without:
            names.remove(without.value)
        wanted = set(filter(None, names))
        if self.face.talk.is_open and wanted != self._in_force:
            self._banner.hide()
            for name in self._in_force ^ wanted:
                tasks.start(self, self._change(name, is_wanted=name in wanted), self._banner.report)

    async def _change(self, name: str, *, is_wanted: bool) -> None:
        self._in_force ^= {name}
        try:
            await self.face.talk.say({"subscribe" if is_wanted else "unsubscribe": name})
        except SendoffError:
            self._in_force ^= {name}
            raise


class _NameRow(Row[str]):
    def __init__(self, name: str, noun: str, example: str, variables: Variables) -> None:
        super().__init__(name, noun)
        self.editor = LineEditor(f"{noun.capitalize()} to listen to", variables, example, "cell")
        self.lay_out(top_aligned_row((self.editor, 1)), has_tick=False)
        self.editor.show_text(name)
        self.editor.edited.connect(self.change)

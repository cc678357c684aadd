"""The dialog that makes or changes a monitor."""

from PySide6.QtGui import QIntValidator
from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import frame, labelled, ticked, top_aligned_row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import Problem, SendoffError
from sendoff.model.monitors import Alert, Monitor, interval_text, seconds_in
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.flow_running import ListTests, list_tests
from sendoff.operations.areas.monitors import EditMonitor, MonitorSummary, OpenedMonitor, edit_monitor

_INTERVALS = ("1m", "5m", "15m", "30m", "1h", "6h", "1d")
_USUAL_INTERVAL = "15m"
_NO_ENVIRONMENT = "(none)"
_AS_IT_IS = "(as it is)"
_MOST_FAILURES = 999
_ABOUT = "It runs while Sendoff is open, and under sendoff monitor start or cron."
_TAKEN_OVER = "An agent saved it, so it has that agent's restrictions. Saving it here makes it yours."


class MonitorForm:
    def __init__(
        self, parent: QWidget, backend: Backend, opened: OpenedMonitor | None, subject: Ref | None = None
    ) -> None:
        self._parent = parent
        self._backend = backend
        self._opened = opened
        self._subjects: dict[str, dict[str, object]] = {}
        """For each choice of what to run, the keys that say so."""

        self._subject = _AS_IT_IS if opened else _key_of(subject) if subject else ""
        self._allows_production = bool(opened and opened.allow_production)
        blank = Monitor.model_construct(every=_USUAL_INTERVAL, environment=backend.environment_id)
        self._monitor = opened.settings if opened and opened.settings else blank

    async def fill_in(self) -> MonitorSummary:
        """What is refused comes back with the reason, and with all that was typed."""
        alternatives, problem = await self._alternatives(), None
        while True:
            await self._ask(alternatives, problem)
            path = self._opened.path if self._opened else ""
            edit = EditMonitor(monitor=self._monitor, path=path, allow_production=self._allows_production)
            try:
                return await self._backend.run(edit_monitor, edit)
            except SendoffError as error:
                problem = error.problem

    async def _alternatives(self) -> list[Alternative]:
        nothing: dict[str, object] = {"test_file": "", "collection": "", "folder": "", "requests": ()}
        alternatives = []
        if (opened := self._opened) and opened.settings:
            self._subjects[_AS_IT_IS] = {key: getattr(opened.settings, key) for key in nothing}
            alternatives.append(Alternative(_AS_IT_IS, opened.subject or "What it names now"))
        for file in (await self._backend.run(list_tests, ListTests().unpaged())).items:
            self._subjects[file.path] = nothing | {"test_file": file.path}
            alternatives.append(Alternative(file.path, file.name, note=file.kind))
        for ref, trail in self._backend.places():
            chosen = {"collection": ref.collection_id, "folder": ref.folder_id or ""}
            self._subjects[_key_of(ref)] = nothing | chosen
            alternatives.append(Alternative(_key_of(ref), PATH_SEPARATOR.join(trail), note=ref.kind))
        return alternatives

    async def _ask(self, alternatives: list[Alternative], problem: Problem | None) -> None:
        monitor, alert = self._monitor, self._monitor.alert
        name = text_field(
            "Name", "Checkout works", monitor.name or (self._opened.name if self._opened else "")
        )
        subject = Choice("Runs", alternatives, prompt="Choose a flow, a collection or a folder")
        subject.select(self._subject if self._subject in self._subjects else "")
        every, environment = self._interval_choice(), self._environment_choice()
        webhook = text_field("Alert webhook", "{{alertUrl}}", alert.webhook if alert else "")
        after = text_field("After failures in a row", "1", str(alert.after) if alert else "")
        after.setValidator(QIntValidator(1, _MOST_FAILURES, after))
        production = Tick("Let it change data in production")
        production.setChecked(self._allows_production)

        content = [
            labelled("Name", name),
            labelled("Runs", subject),
            _side_by_side(every, environment),
            _side_by_side(webhook, after),
            ticked(production),
        ]
        message = (
            f"{problem.message} {problem.hint}" if problem else _TAKEN_OVER if monitor.saved_by else _ABOUT
        )
        title = "It was not saved" if problem else "Edit the monitor" if self._opened else "New monitor"
        dialog = Dialog(self._parent, title, message, [CANCEL, Option("Save", "primary")], content)

        def judge() -> None:
            dialog.allow(bool(name.text().strip() and subject.key))

        name.textChanged.connect(judge)
        subject.chosen.connect(judge)
        judge()
        name.setFocus()
        await dialog.choice()

        url, count = webhook.text().strip(), int(after.text()) if after.text().isdecimal() else 1
        self._subject, self._allows_production = subject.key, production.isChecked()
        self._monitor = monitor.replace(
            name=name.text().strip(),
            every=every.key,
            environment="" if environment.key == _NO_ENVIRONMENT else environment.key,
            alert=Alert(webhook=url, after=max(count, 1)) if url else None,
            **self._subjects[subject.key],
        )

    def _interval_choice(self) -> Choice:
        intervals = {seconds_in(every): every for every in (*_INTERVALS, self._monitor.every)}
        choice = Choice(
            "Schedule",
            (
                Alternative(intervals[seconds], f"Every {interval_text(seconds)}")
                for seconds in sorted(intervals)
            ),
        )
        choice.select(self._monitor.every)
        return choice

    def _environment_choice(self) -> Choice:
        known = self._backend.environments
        named = (Alternative(it.id, it.name, "bad" if it.production else "text") for it in known)
        choice = Choice("Environment", [Alternative(_NO_ENVIRONMENT, "No environment", "muted"), *named])
        wanted = self._monitor.environment
        choice.select(next((it.id for it in known if it.name == wanted), wanted or _NO_ENVIRONMENT))
        return choice


def _key_of(ref: Ref) -> str:
    return ref.path or f"{ref.collection_id}\n{ref.folder_id or ''}"


def _side_by_side(*fields: QWidget) -> QWidget:
    layout = top_aligned_row(*((labelled(field.accessibleName(), field), 1) for field in fields))
    layout.setSpacing(16)
    return frame(layout)

"""The dialog that makes or changes a monitor."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.dialogs import Option
from sendoff.gui.forms import until_done
from sendoff.gui.widgets.controls import Tick, text_field
from sendoff.gui.widgets.layouts import column, fields_abreast, labelled, ticked
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import UsageError
from sendoff.model.monitors import Alert, Monitor, interval_text, seconds_in
from sendoff.model.refs import Ref
from sendoff.model.tree import PATH_SEPARATOR
from sendoff.operations.areas.flow_running import ListTests, list_tests
from sendoff.operations.areas.monitors import (
    EditMonitor,
    MonitorSummary,
    OpenedMonitor,
    edit_monitor,
    monitor_from,
)

_INTERVALS = ("1m", "5m", "15m", "30m", "1h", "6h", "1d")
_USUAL_INTERVAL = "15m"
_NO_ENVIRONMENT = "(none)"
_AS_IT_IS = "(as it is)"
_HIGHEST_COUNT = 999
_WIDTH = 472
_ABOUT = "It runs while Sendoff is open, and under sendoff monitor start or cron."
_TAKEN_OVER = "An agent saved it, so it has that agent's restrictions. Saving it here makes it yours."
_NOTHING = {"test_file": "", "collection": "", "folder": "", "requests": ()}


class _Runnable(NamedTuple):
    alternative: Alternative
    keys: Mapping[str, object]
    """Those of a monitor that runs it."""

    environment: str | None = None
    """A suite's own."""


async def fill_in(
    parent: QWidget, backend: Backend, opened: OpenedMonitor | None, subject: Ref | None = None
) -> MonitorSummary:
    """Changes `opened`, or else makes a new one, which starts with `subject`."""
    fields = _MonitorForm(backend, await _runnables(backend, opened), opened)
    if subject:
        fields.start_with(subject)

    async def save(_: Option) -> MonitorSummary:
        return await backend.run(edit_monitor, fields.arguments())

    title = "Edit the monitor" if opened else "New monitor"
    message = _TAKEN_OVER if opened and opened.settings and opened.settings.saved_by else _ABOUT
    return await until_done(parent.window(), title, message, [Option("Save", "primary")], fields, save)


async def _runnables(backend: Backend, opened: OpenedMonitor | None) -> list[_Runnable]:
    found = [_Runnable(Alternative(_AS_IT_IS, opened.subject or "What it names now"), {})] if opened else []
    for file in (await backend.run(list_tests, ListTests().unpaged())).items:
        alternative = Alternative(_key_of(file.ref), file.name, note=file.kind)
        found.append(_Runnable(alternative, {**_NOTHING, "test_file": file.path}, file.environment))
    for ref, trail in backend.places():
        keys = {**_NOTHING, "collection": ref.collection_id, "folder": ref.folder_id or ""}
        found.append(_Runnable(Alternative(_key_of(ref), PATH_SEPARATOR.join(trail), note=ref.kind), keys))
    return found


class _MonitorForm(QWidget):
    def __init__(self, backend: Backend, runnables: list[_Runnable], opened: OpenedMonitor | None) -> None:
        super().__init__()
        blank = Monitor.model_construct(every=_USUAL_INTERVAL, environment=backend.environment_id)
        self._before = before = opened.settings if opened and opened.settings else blank
        self._backend = backend
        self._path = opened.path if opened else ""
        self._runnables = {it.alternative.key: it for it in runnables}

        self._name = text_field("Name", "Checkout works", opened.name if opened else "")
        prompt = "Choose a flow, a collection or a folder"
        self._subject = Choice("Runs", (it.alternative for it in runnables), prompt=prompt)
        self._subject.select(_AS_IT_IS if opened else "")
        self._every = _interval_choice(before.every)
        named = (
            Alternative(it.id, it.name, "bad" if it.production else "text") for it in backend.environments
        )
        none = Alternative(_NO_ENVIRONMENT, "No environment", "muted")
        self._environment = Choice("Environment", [none, *named])
        self._select_environment((opened and opened.environment) or before.environment)
        self._retries = NumberField("Retries of a request", 0, _HIGHEST_COUNT)
        self._retries.show_value(before.retries)
        limit = f"{before.timeout / 1000:.10g}s" if before.timeout else ""
        self._timeout = text_field("Time limit of a run", "Its period, up to 15m", limit)
        self._webhook = text_field(
            "Alert webhook", "{{alertUrl}}", before.alert.webhook if before.alert else ""
        )
        self._after = NumberField("After failures in a row", 1, _HIGHEST_COUNT)
        self._after.show_value(before.alert.after if before.alert else 1)
        self._production = Tick("Let it change data in production")
        self._production.setChecked(bool(opened and opened.allow_production))

        self._lay_out()
        self._subject.chosen.connect(self._follow_subject)

    def start_with(self, subject: Ref) -> None:
        if runnable := self._runnables.get(_key_of(subject)):
            self._subject.select(runnable.alternative.key)
            self._name.setText(runnable.alternative.title)
            self._name.selectAll()
            self._follow_subject()

    def arguments(self) -> EditMonitor:
        name, url = self._name.text().strip(), self._webhook.text().strip()
        if not (name and self._subject.key):
            raise UsageError("invalid_arguments", "A monitor needs a name, and something to run.")
        typed = {
            "name": name,
            "every": self._every.key,
            "environment": "" if self._environment.key == _NO_ENVIRONMENT else self._environment.key,
            "retries": self._retries.value,
            "timeout": self._timeout.text().strip() or None,
            "alert": Alert(webhook=url, after=self._after.value) if url else None,
        }
        monitor = monitor_from({**dict(self._before), **typed, **self._runnables[self._subject.key].keys})
        return EditMonitor(monitor=monitor, path=self._path, allow_production=self._production.isChecked())

    def _lay_out(self) -> None:
        self.setLayout(
            column(
                labelled("Name", self._name),
                labelled("Runs", self._subject),
                fields_abreast(self._every, self._environment),
                fields_abreast(self._retries, self._timeout),
                fields_abreast(self._webhook, self._after),
                ticked(self._production),
                spacing=16,
            )
        )
        self.setMinimumWidth(_WIDTH)
        self.setFocusProxy(self._name)

    def _follow_subject(self) -> None:
        if own := self._runnables[self._subject.key].environment:
            self._select_environment(own)

    def _select_environment(self, name_or_id: str) -> None:
        ids = (it.id for it in self._backend.environments if it.name.casefold() == name_or_id.casefold())
        self._environment.select(next(ids, name_or_id or _NO_ENVIRONMENT))


def _interval_choice(chosen: str) -> Choice:
    intervals = sorted({seconds_in(every): every for every in (*_INTERVALS, chosen)}.items())
    choice = Choice("Schedule", (Alternative(every, f"Every {interval_text(it)}") for it, every in intervals))
    choice.select(chosen)
    return choice


def _key_of(ref: Ref) -> str:
    return ref.path or f"{ref.collection_id}\n{ref.folder_id or ''}"

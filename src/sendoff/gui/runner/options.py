"""The form that sets a run up: its requests on one side, and how to send them on the other."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sendoff.gui import tasks
from sendoff.gui.backend import Backend
from sendoff.gui.panes import Arrangement, Panes
from sendoff.gui.runner.chooser import RequestChooser, candidates_in
from sendoff.gui.runner.data import DataChooser
from sendoff.gui.runner.desk import Desk
from sendoff.gui.widgets.controls import Tick, restyle
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import column, fields_abreast, form, labelled, ticked
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.errors import UsageError
from sendoff.model.setups import MOST_LANES, RunSetup
from sendoff.model.wording import counted
from sendoff.operations.areas.auth import ListSenders, list_senders

_ACTIVE, _NO_ENVIRONMENT = "\0active", "\0none"
"""Keys that no environment's id can be."""

_OWN_AUTH = Alternative("own", "Each request's own auth")


class SetupForm(QWidget):
    edited = Signal()
    failed = Signal(object)

    def __init__(self, backend: Backend, desk: Desk) -> None:
        super().__init__()
        self._backend = backend
        self._desk = desk
        self._requests = RequestChooser()
        self._environment = Choice("Run in", [Alternative(_ACTIVE, "")])
        self._data = DataChooser(backend, desk.chosen_files)
        self._iterations = NumberField("Iterations", 1)
        self._delay = NumberField("Delay in ms", 0)
        self._retries = NumberField("Retries", 0)
        self._lanes = NumberField("Iterations at once", 1, MOST_LANES)
        self._sender = Choice("Send as", [_OWN_AUTH])
        self._sender_field = labelled("Send as", self._sender)
        self._bail = Tick("Stop at the first failure")
        self._require_checks = Tick("Fail if nothing is checked")
        self._rare = Fold(
            "More options", fields_abreast(self._retries, self._lanes), ticked(self._require_checks)
        )
        self._lay_out()

        self._offer_requests()
        self._offer_environments()
        self._connect()

    @property
    def setup(self) -> RunSetup:
        """Raises if the form does not describe a run."""
        chosen, environment = self._requests.chosen, self._environment.key
        if chosen == ():
            raise UsageError("empty_run", "No request is chosen.", "Tick at least one.")
        return self._desk.plain_setup.replace(
            requests=chosen or (),
            environment={_ACTIVE: None, _NO_ENVIRONMENT: ""}.get(environment, environment),
            data=self._data.data,
            query=self._data.query,
            iterations=self._iterations.given,
            delay_ms=self._delay.value,
            retries=self._retries.value,
            parallel=self._lanes.value,
            sender="" if self._sender.key == _OWN_AUTH.key else self._sender.key,
            bail=self._bail.isChecked(),
            require_checks=self._require_checks.isChecked(),
        )

    @property
    def extent(self) -> str:
        """How much a run would send."""
        requests = counted(self._requests.count, "request")
        times = int(self._iterations.text() or self._data.row_count or 1)
        if times > 1:
            return f"{requests}, {times:,} times: {self._requests.count * times:,} in all"
        return requests

    def show_setup(self, setup: RunSetup) -> None:
        self.blockSignals(True)
        self._requests.choose(setup.requests)
        self._environment.select(
            _ACTIVE if setup.environment is None else setup.environment or _NO_ENVIRONMENT
        )
        self._data.choose(setup.data, setup.query)
        self._iterations.setText(str(setup.iterations or ""))
        self._delay.show_value(setup.delay_ms)
        self._retries.show_value(setup.retries)
        self._lanes.show_value(setup.parallel)
        self._sender.select(setup.sender or _OWN_AUTH.key)
        self._bail.setChecked(setup.bail)
        self._require_checks.setChecked(setup.require_checks)
        self.blockSignals(False)

        if setup.retries or setup.parallel > 1 or setup.require_checks:
            self._rare.unfold()
        self._follow_environment()
        self.edited.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._read_workspace()

    def _lay_out(self) -> None:
        self._sender_field.hide()
        fields = form(
            labelled("Environment", self._environment),
            self._sender_field,
            self._data,
            fields_abreast(self._iterations, self._delay),
            ticked(self._bail),
            self._rare,
        )
        fields.setMinimumWidth(340)
        self.setLayout(column(Panes(Arrangement(self), self._requests, fields)))

    def _connect(self) -> None:
        changes = (
            *(field.textChanged for field in (self._iterations, self._delay, self._retries, self._lanes)),
            *(part.edited for part in (self._requests, self._data)),
            *(choice.chosen for choice in (self._environment, self._sender)),
            *(tick.toggled for tick in (self._bail, self._require_checks)),
        )
        for change in changes:
            change.connect(self.edited)
        self._data.edited.connect(self._follow_data)
        self._environment.chosen.connect(self._follow_environment)
        self._backend.variables_changed.connect(self._offer_environments)
        self._backend.refreshed.connect(self._offer_requests)
        self._backend.refreshed.connect(self._read_workspace)

    def _offer_requests(self) -> None:
        place = next((item for item, _ in self._backend.items() if item.ref == self._desk.place.ref), None)
        self._requests.offer(list(candidates_in(place)) if place else [])

    def _offer_environments(self) -> None:
        known, active = self._backend.environments, self._backend.environment
        name = active.name if active else "none"
        others = (Alternative(found.id, found.name, note="production" * found.production) for found in known)
        if not self._environment.view().isVisible():
            following = Alternative(_ACTIVE, f"The active one ({name})")
            self._environment.renew([following, Alternative(_NO_ENVIRONMENT, "No environment"), *others])
        self._follow_environment()

    @property
    def _environment_id(self) -> str:
        key = self._environment.key
        return {_ACTIVE: self._backend.environment_id, _NO_ENVIRONMENT: ""}.get(key, key)

    def _follow_environment(self) -> None:
        known = self._backend.environments
        is_production = any(found.production for found in known if found.id == self._environment_id)
        if is_production != bool(self._environment.property("production")):
            restyle(self._environment, production=is_production)
        if self.isVisible():
            tasks.start(self, self._read_senders(), self.failed.emit)

    def _follow_data(self) -> None:
        self._iterations.setPlaceholderText("One for each row" if self._data.data else "1")

    def _read_workspace(self) -> None:
        if self.isVisible():
            self._follow_environment()
            tasks.start(self, self._data.read_choices(), self.failed.emit)

    async def _read_senders(self) -> None:
        wanted = ListSenders(environment=self._environment_id, limit=500)
        senders = (await self._backend.run(list_senders, wanted)).items
        names = (f"{sender.provider}/{sender.name}" for sender in senders)
        self._sender.renew([_OWN_AUTH, *(Alternative(name, name) for name in names)])
        self._sender_field.setHidden(self._sender.count() == 1)

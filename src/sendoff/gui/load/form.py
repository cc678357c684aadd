"""The form that sets a load test up."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from sendoff.gui.backend import Backend
from sendoff.gui.load.address import AddressFields
from sendoff.gui.runner.data import DataChooser
from sendoff.gui.widgets.controls import Label, Tick, text_field
from sendoff.gui.widgets.fold import Fold
from sendoff.gui.widgets.layouts import captioned, column, fields_abreast, form, frame, labelled, row, ticked
from sendoff.gui.widgets.numbers import NumberField
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.model.load.setup import LoadSetup, PersonalChoices
from sendoff.model.load.shape import USUAL_USERS, USUAL_USERS_AT_A_RATE, LoadShape, seconds_text, shape_from
from sendoff.model.load.thresholds import rules_in

_MODELS = (
    Alternative("users", "A number of users, each of whom waits for an answer"),
    Alternative("rate", "A fixed rate, however slow the answers get"),
)
_ACTIVE, _NO_ENVIRONMENT = "\0active", "\0none"
_WIDEST = 720

_ABOUT_THRESHOLDS = (
    "Separate them with commas. There are p50 to p99.9, mean, max, errors, rps, requests, failed and "
    "dropped. One step's is written like Create order:p95<800."
)


class LoadForm(QWidget):
    def __init__(self, backend: Backend, target: LoadSetup | None) -> None:
        """Without a `target`, it asks for a URL."""
        super().__init__()
        self._backend = backend
        self._target = target
        self._chosen_files: set[str] = set()
        self._address = None if target else AddressFields()
        self._model = Choice("Load", _MODELS)
        self._users = NumberField("Virtual users", 1)
        self._rate = text_field("Iterations a second", "100")
        self._rate_field = captioned(self._rate)
        self._times = {
            "duration": text_field("Duration", "10s"),
            "warm_up": text_field("Warm-up", "None"),
            "ramp_up": text_field("Ramp-up", "None"),
            "think_time": text_field("Think time", "None"),
        }
        self._thresholds = text_field("Thresholds", "p95<500, errors<1%")
        self._environment = Choice("Environment", self._environments())
        self.data = DataChooser(backend, self._chosen_files)
        self._iterations = NumberField("End after so many iterations", 1)
        self._iterations.setPlaceholderText("No limit")
        self._sender = text_field("Send as", "Each request's own auth")
        self._require_checks = Tick("Fail if nothing is checked")
        self._remote = Tick("Also load hosts outside this machine and private networks")
        rare = fields_abreast(self._iterations, self._sender)
        self._rare = Fold("More options", rare, ticked(self._require_checks), ticked(self._remote))
        self._lay_out()

        self._model.chosen.connect(self._follow_model)
        backend.refreshed.connect(self._offer_environments)
        backend.variables_changed.connect(self._offer_environments)
        self.show_setup(target or LoadSetup())

    @property
    def setup(self) -> LoadSetup:
        """Raises if the form does not describe a test."""
        key = self._environment.key
        return (self._target or LoadSetup()).replace(
            request=self._address.request if self._address else None,
            shape=self._shape,
            environment={_ACTIVE: None, _NO_ENVIRONMENT: ""}.get(key, key),
            data=self.data.data,
            query=self.data.query,
            sender=self._sender.text().strip(),
            require_checks=self._require_checks.isChecked(),
        )

    @property
    def choices(self) -> PersonalChoices:
        data = self.data.data
        return PersonalChoices(
            allow_remote=self._remote.isChecked(),
            data_file=Path(data) if data in self._chosen_files else None,
        )

    def show_setup(self, setup: LoadSetup) -> None:
        shape, usual = setup.shape, LoadShape()
        self._model.select("rate" if shape.rate else "users")
        self._users.setText(str(shape.vus or ""))
        self._rate.setText(f"{shape.rate:.10g}" if shape.rate else "")
        for name, field in self._times.items():
            seconds = getattr(shape, name)
            field.setText("" if seconds == getattr(usual, name) else seconds_text(seconds))
        self._thresholds.setText(", ".join(shape.thresholds))
        self._iterations.setText(str(shape.iterations or ""))
        self._environment.select(
            _ACTIVE if setup.environment is None else setup.environment or _NO_ENVIRONMENT
        )
        self.data.choose(setup.data, setup.query)
        self._sender.setText(setup.sender)
        self._require_checks.setChecked(setup.require_checks)
        if shape.iterations or setup.sender or setup.require_checks:
            self._rare.unfold()
        self._follow_model()

    @property
    def _shape(self) -> LoadShape:
        times = {name: text for name, field in self._times.items() if (text := field.text().strip())}
        is_open = self._model.key == "rate"
        return shape_from(
            {
                "vus": self._users.given,
                "rate": (self._rate.text().strip() or self._rate.placeholderText()) if is_open else None,
                "iterations": self._iterations.given,
                "thresholds": rules_in(self._thresholds.text()),
                **times,
            }
        )

    def _lay_out(self) -> None:
        address = [self._address] if self._address else []
        amounts = frame(row(labelled("Virtual users", self._users), self._rate_field, spacing=12))
        about = Label(_ABOUT_THRESHOLDS, tone="muted", role="note", wraps=True)
        fields = frame(
            column(
                *address,
                labelled("Load", self._model),
                amounts,
                fields_abreast(*self._times.values()),
                frame(column(labelled("Thresholds", self._thresholds), about, spacing=8)),
                labelled("Environment", self._environment),
                self.data,
                self._rare,
                spacing=16,
            )
        )
        fields.setMaximumWidth(_WIDEST)
        self.setLayout(column(form(fields)))
        self.setFocusProxy(self._address or self._users)

    def _environments(self) -> list[Alternative]:
        active, known = self._backend.environment, self._backend.environments
        return [
            Alternative(_ACTIVE, f"The active one ({active.name if active else 'none'})"),
            Alternative(_NO_ENVIRONMENT, "No environment"),
            *(Alternative(it.id, it.name, note="production" * it.production) for it in known),
        ]

    def _offer_environments(self) -> None:
        if not self._environment.view().isVisible():
            self._environment.renew(self._environments())

    def _follow_model(self) -> None:
        is_open = self._model.key == "rate"
        self._rate_field.setVisible(is_open)
        self._users.setPlaceholderText(f"At most {USUAL_USERS_AT_A_RATE}" if is_open else str(USUAL_USERS))

"""The strip across the top: the workspace, and the environment that requests go to."""

from PySide6.QtWidgets import QFrame

from sendoff.gui import dialogs
from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.widgets.controls import Glyph, Label, MenuButton, plain_tooltip, restyle
from sendoff.gui.widgets.layouts import STRETCH, row
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.operations.areas.environments import EnvironmentSummary


class Header(QFrame):
    def __init__(self, backend: Backend, actions: Actions) -> None:
        super().__init__()
        self._backend = backend
        self._workspace = MenuButton("Workspace menu")
        self._workspace.setMenu(
            actions.menu(
                self, (Command.OPEN_WORKSPACE, Command.NEW_WORKSPACE), (Command.IMPORT,), (Command.QUIT,)
            )
        )
        self._environment = Choice("Environment", role="environment")
        self._caption = Label("Environment", tone="muted", role="note")

        logo = row(Glyph("paper-plane-tilt-fill", "accent", 20), margins=(14, 0, 14, 0))
        self.setProperty("role", "header")
        self.setFixedHeight(44)
        self.setLayout(
            row(
                logo,
                self._workspace,
                STRETCH,
                self._caption,
                self._environment,
                spacing=8,
                margins=(0, 0, 16, 0),
            )
        )

        self._environment.chosen.connect(self._choose)
        backend.refreshed.connect(self._show)

    def _show(self) -> None:
        backend = self._backend
        self._workspace.show_title(backend.name)
        self._workspace.setToolTip(plain_tooltip(str(backend.root)))
        self._environment.offer(
            [Alternative("", "No environment", "muted"), *map(_alternative, backend.environments)]
        )
        self._environment.select(backend.environment_id)
        self._show_production()

    def _choose(self, environment_id: str) -> None:
        dialogs.attempt(self, self._backend.choose_environment(environment_id))
        self._show_production()

    def _show_production(self) -> None:
        chosen = self._environment.key
        is_production = any(known.production for known in self._backend.environments if known.id == chosen)
        restyle(self._environment, production=is_production)
        self._caption.say(*(("Production environment", "bad") if is_production else ("Environment", "muted")))


def _alternative(environment: EnvironmentSummary) -> Alternative:
    if problem := environment.problem:
        return Alternative(environment.id, environment.name, "muted", "broken", problem.message)
    if environment.production:
        return Alternative(environment.id, environment.name, "bad", "production")
    return Alternative(environment.id, environment.name)

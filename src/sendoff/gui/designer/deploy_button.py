"""The button at the top of a flow or a suite that offers the ways to deploy it."""

from collections.abc import Callable

from sendoff.gui.backend import Backend
from sendoff.gui.deploying.menu import add_deploy_actions
from sendoff.gui.widgets.controls import MenuButton
from sendoff.model.refs import Ref


def deploy_button(backend: Backend, path: Callable[[], str]) -> MenuButton:
    """The path is asked for each time, since the file can be renamed while it is open."""
    button = MenuButton.offering("Deploy", {})
    menu = button.menu()

    def offer() -> None:
        menu.clear()
        add_deploy_actions(menu, backend, Ref(kind="test", path=path()))

    menu.aboutToShow.connect(offer)
    return button

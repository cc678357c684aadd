"""A dialog around a form, which comes back until what it asks for has been done."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.tasks import CancelledError
from sendoff.gui.widgets.notices import Banner
from sendoff.model.errors import Problem, SendoffError

T = TypeVar("T")


async def until_done(
    window: QWidget,
    title: str,
    message: str,
    options: Sequence[Option],
    form: QWidget,
    carry_out: Callable[[Option], Awaitable[T]],
) -> T:
    """When what was chosen is refused, the form comes back as it was filled in, with the reason."""
    problem: Problem | None = None
    try:
        while True:
            banner = Banner((0, 0, 0, 0))
            if problem:
                banner.report(problem)
            dialog = Dialog(window, title, message, [CANCEL, *options], [form, banner])
            form.show()
            form.setFocus()
            chosen = await dialog.choice()
            form.setParent(window)  # which hides it, and keeps it when the dialog goes
            try:
                return await carry_out(chosen)
            except SendoffError as error:
                problem = error.problem
            except CancelledError:  # a no to a further question, which must not cost what was typed
                problem = None
    finally:
        if isValid(form):
            form.deleteLater()

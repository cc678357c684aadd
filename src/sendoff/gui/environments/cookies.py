"""The cookies that are kept."""

from typing import Self

from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.page import Page
from sendoff.gui.widgets.tabs import Caption


class CookiesPage(Page):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__()
        self._destination = destination

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def destination(self) -> Destination:
        return self._destination

    @property
    def caption(self) -> Caption:
        return Caption("CookiesPage")

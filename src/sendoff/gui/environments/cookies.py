"""The cookies that are kept: one jar at a time, by domain."""

from itertools import groupby
from typing import Self

from pydantic import SecretStr
from PySide6.QtGui import QHideEvent

from sendoff.gui.actions import Actions, Command
from sendoff.gui.backend import Backend
from sendoff.gui.destination import Destination
from sendoff.gui.dialogs import CANCEL, Dialog, Option
from sendoff.gui.environments.forms import Answers, Field, Form
from sendoff.gui.environments.grid import HIDDEN, Cell, Grid, GridRow
from sendoff.gui.environments.overview import OverviewPage
from sendoff.gui.widgets.controls import Button, Tick
from sendoff.gui.widgets.layouts import STRETCH, ticked
from sendoff.gui.widgets.popups import Alternative, Choice
from sendoff.gui.widgets.tabs import Caption
from sendoff.model.cookies import CookieFields
from sendoff.model.wording import counted, local_time
from sendoff.operations.areas.cookies import (
    DeleteCookies,
    KeptCookie,
    ListCookies,
    SetCookie,
    delete_cookies,
    list_cookies,
    set_cookie,
)

_HEADS = (Cell("Name"), Cell("Value"), Cell("Path"), Cell("Expires"), Cell("Flags"))
_VOLATILE = "This machine has no keyring, so these cookies are gone when the app closes."
_NEW = KeptCookie(key="", name="", domain="", value="")


def _expiry_of(cookie: KeptCookie) -> str:
    """In local time, as the form takes it back."""
    return f"{local_time(cookie.expires):%Y-%m-%d %H:%M:%S}" if cookie.expires else ""


def _row_of(cookie: KeptCookie) -> GridRow:
    value = Cell(HIDDEN, "muted") if cookie.value is None else Cell(cookie.value, is_data=True)
    facts = (
        Cell(text, "muted") for text in (cookie.path, _expiry_of(cookie) or "Never", ", ".join(cookie.flags))
    )
    return GridRow(cookie.key, [Cell(cookie.name, is_data=True), value, *facts])


def _form_for(cookie: KeptCookie) -> Form:
    fields = {
        "Name": Field(cookie.name, "session"),
        "Value": Field(cookie.value or "", is_hidden=True),
        "Domain": Field(cookie.domain, "api.example.com"),
        "Path": Field(cookie.path, "/"),
        "Expires": Field(_expiry_of(cookie), "Never, or a time such as 2035-01-31 18:00"),
    }
    ticks = {"Secure": cookie.secure, "HttpOnly": cookie.http_only, "Subdomains too": cookie.subdomains}
    return Form("Edit the cookie" if cookie.key else "New cookie", "", "Keep it", fields, ticks)


def _cookie_in(answers: Answers) -> CookieFields:
    texts, ticks = answers
    return CookieFields(
        name=texts["Name"].strip(),
        domain=texts["Domain"].strip(),
        path=texts["Path"].strip() or "/",
        expires=texts["Expires"].strip(),
        secure=ticks["Secure"],
        http_only=ticks["HttpOnly"],
        subdomains=ticks["Subdomains too"],
    )


class CookiesPage(OverviewPage):
    def __init__(self, backend: Backend, destination: Destination) -> None:
        super().__init__(backend, destination, Grid("Cookies"))
        self._cookies: list[KeptCookie] = []
        self._senders: list[str] = []
        self._active: str | None = None
        self._environment, self._sender = Choice("Jar of the environment"), Choice("Jar of the sender")
        self._reveal = Tick("Show values")
        self._clear, self._edit = Button("Clear the jar", kind="quiet"), Button("Edit…", kind="quiet")
        self._delete = Button("Delete", kind="quiet", tooltip=Command.DELETE.tooltip)
        add = Button("New cookie…")
        self.grid.setSelectionMode(self.grid.SelectionMode.ExtendedSelection)
        self.lay_out(
            [self._sender, self._environment],
            [ticked(self._reveal), STRETCH, self._clear, self._delete, self._edit, add],
        )
        self._sender.hide()

        for changed in (self._environment.chosen, self._sender.chosen, self._reveal.toggled):
            changed.connect(self.reload)
        add.clicked.connect(lambda: self.attempt(self._ask_for(_NEW)))
        self._edit.clicked.connect(lambda: self.attempt(self._ask_about_selected()))
        self._delete.clicked.connect(lambda: self.attempt(self._remove(self._selected)))
        self._clear.clicked.connect(lambda: self.attempt(self._remove(self._cookies)))
        self.grid.opened.connect(self._edit.click)
        self.grid.selection_changed.connect(self._enable_buttons)
        Actions(self).bind({Command.DELETE: self._delete.click}, within=self.grid)
        self._enable_buttons()

    @classmethod
    async def open(cls, backend: Backend, destination: Destination) -> Self:
        return cls(backend, destination)

    @property
    def caption(self) -> Caption:
        return Caption("Cookies", icon="cookie")

    def hideEvent(self, event: QHideEvent) -> None:
        self._reveal.setChecked(False)
        self._cookies = [cookie.replace(value=None) for cookie in self._cookies]
        self.show_rows()

    async def read(self) -> None:
        self._offer_environments()
        query = self._query
        if query.sender:  # the workspace may have lost that sender, and the plain jar says so
            self._offer_senders((await self.backend.run(list_cookies, ListCookies(environment=""))).senders)
            query = self._query
        jar = await self.backend.run(list_cookies, query)
        if query != self._query:
            return

        self._cookies = jar.cookies
        self._offer_senders(jar.senders)
        domains = counted(len({cookie.domain for cookie in jar.cookies}), "domain")
        about = "Each environment has a jar of its own."
        self.summary.setText(f"{counted(len(jar.cookies), 'cookie')} for {domains}" if jar.cookies else about)
        self.banner.warn(_VOLATILE if jar.is_volatile else "")
        self.show_rows()

    def show_rows(self) -> None:
        rows = []
        for domain, cookies in groupby(self._matching, lambda cookie: cookie.domain):
            rows += [GridRow(domain, [Cell(domain, icon="globe-simple")]), *map(_row_of, cookies)]
        self.grid.show_rows(_HEADS, rows)
        self._enable_buttons()
        self.set_empty(not rows)
        if self._cookies:
            self.placeholder.say("magnifying-glass", "Nothing matches")
        else:
            detail = "Those that responses set are kept here, and go with later requests."
            self.placeholder.say("cookie", "No cookies in this jar", detail)

    @property
    def _query(self) -> ListCookies:
        return ListCookies(
            environment=self._environment.key, sender=self._sender.key, with_values=self._reveal.isChecked()
        )

    @property
    def _matching(self) -> list[KeptCookie]:
        return [cookie for cookie in self._cookies if self.matches(cookie.domain, cookie.name, cookie.path)]

    @property
    def _selected(self) -> list[KeptCookie]:
        """A domain's heading stands for the cookies under it."""
        keys = set(self.grid.selected_keys)
        return [cookie for cookie in self._matching if cookie.key in keys or cookie.domain in keys]

    def _offer_environments(self) -> None:
        """It follows the header, and in between stays where the person put it."""
        active = self.backend.environment_id
        usable = {found.id: found for found in self.backend.environments if not found.problem}
        wanted = self._environment.key if active == self._active else active
        self._active = active
        if not self._environment.view().isVisible():
            named = (
                Alternative(it.id, f"Jar of {it.name}", "bad" if it.production else "text")
                for it in usable.values()
            )
            self._environment.offer([Alternative("", "Jar of no environment"), *named])
            self._environment.select(wanted if wanted in usable else "")

    def _offer_senders(self, senders: list[str]) -> None:
        if senders != self._senders:
            self._senders, chosen = senders, self._sender.key
            others = (Alternative(sender, f"As {sender}") for sender in senders)
            self._sender.offer([Alternative("", "The usual sender"), *others])
            self._sender.select(chosen if chosen in senders else "")
            self._sender.setVisible(bool(senders))

    def _enable_buttons(self) -> None:
        selected = self._selected
        self._clear.setVisible(bool(self._cookies))
        self._delete.setVisible(bool(selected))
        self._edit.setVisible(len(selected) == 1)
        self._delete.setEnabled(bool(selected))
        self._edit.setEnabled(len(selected) == 1)

    async def _ask_about_selected(self) -> None:
        key = self._selected[0].key
        jar = await self.backend.run(list_cookies, self._query.model_copy(update={"with_values": True}))
        if cookie := next((cookie for cookie in jar.cookies if cookie.key == key), None):
            await self._ask_for(cookie)
        else:
            await self.read()

    async def _ask_for(self, cookie: KeptCookie) -> None:
        jar = self._query

        async def keep(answers: Answers) -> None:
            change = SetCookie(
                environment=jar.environment,
                sender=jar.sender,
                cookie=_cookie_in(answers),
                value=SecretStr(answers.texts["Value"]),
                replaces=cookie.key,
            )
            await self.backend.run(set_cookie, change)

        await _form_for(cookie).submit(self, keep)
        await self.read()

    async def _remove(self, cookies: list[KeptCookie]) -> None:
        jar, what = self._query, counted(len(cookies), "cookie")
        if len(cookies) > 1:
            options = [CANCEL, Option("Delete them", "danger")]
            await Dialog(self, f"Delete {what}?", "You may have to log in again.", options).choice()
        keys = [cookie.key for cookie in cookies]
        await self.backend.run(
            delete_cookies, DeleteCookies(environment=jar.environment, sender=jar.sender, keys=keys)
        )
        self.backend.remark(f"Deleted {what}.")
        await self.read()

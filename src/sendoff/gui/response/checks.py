"""How each check went, and what was extracted."""

from sendoff.gui.look.tokens import Token
from sendoff.gui.response.values import ValueMenus
from sendoff.gui.widgets.controls import Button
from sendoff.gui.widgets.layouts import Switch
from sendoff.gui.widgets.notices import Placeholder
from sendoff.gui.widgets.sheet import Fact, Group, Sheet
from sendoff.model.documents import Check
from sendoff.model.results import CheckResult, CheckStatus, Exchange, Outcome

_MARKS: dict[CheckStatus, tuple[str, Token]] = {
    "passed": ("✓", "good"),
    "failed": ("✗", "bad"),
    "error": ("!", "bad"),
    "unverified": ("?", "warning"),
    "skipped": ("»", "muted"),
}
_ADVICE = "To add one, right-click a value in the body, a header or a cookie."


def made_checks(exchange: Exchange) -> list[CheckResult]:
    return [check for check in exchange.checks if check.status != "skipped"]


def fact_of_check(check: CheckResult) -> Fact:
    mark, tone = _MARKS[check.status]
    return Fact(mark, check.name, tone, check.message or "")


class ChecksView(Switch):
    def __init__(self, menus: ValueMenus) -> None:
        sheet = Sheet("Check results")
        super().__init__(sheet)
        self._sheet = sheet
        self._menus = menus
        self._status: int | None = None
        self._check_status = Button("")
        advice = _ADVICE if menus.has_request else ""
        self._empty = Placeholder("checks", "Nothing was checked", advice, self._check_status)
        self.add(self._empty)
        self._check_status.clicked.connect(self._ask_for_check)

    def show_exchange(self, exchange: Exchange) -> None:
        results = [fact_of_check(check) for check in exchange.checks]
        if exchange.reason:
            results.append(Fact("?", exchange.reason, "warning"))
        extracted = [Fact(name, value) for name, value in exchange.extracted.items()]
        self._sheet.show_groups([Group("", results, are_names_marks=True), Group("Extracted", extracted)])

        self._status = exchange.status
        self._check_status.setText(f"Check that the status is {exchange.status}")
        self._check_status.setVisible(self._menus.has_request)
        is_unchecked = exchange.outcome is Outcome.UNCHECKED and not (exchange.checks or extracted)
        self.show_only(self._empty if is_unchecked else self._sheet)

    def _ask_for_check(self) -> None:
        self._menus.check_wanted.emit(Check.model_validate({"type": "status", "expected": self._status}))

"""A response for scripts, extracts and checks to look at, which need not be their own request's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from sendoff.engine.response import MaskedView, View
from sendoff.model.results import Certificate
from sendoff.safety.redaction import Redactor
from sendoff.safety.secrets import Secret


@dataclass(frozen=True)
class Reply:
    view: View
    size: int
    read: Callable[[], bytes]
    reason: str = ""
    carried: Sequence[Secret] = ()
    """The secrets that its request went with."""

    issuer: str = ""
    certificate: Certificate | None = None
    for_checks: View | None = None
    """In the place of `view`, where that has masks: a check can judge a secret without handing it on."""

    @classmethod
    def of_text(
        cls, text: str, status: int = 200, headers: Sequence[tuple[str, str]] = (), elapsed_ms: float = 0
    ) -> Self:
        """For what never came over the wire, or did so in an earlier run."""
        content = text.encode(errors="replace")
        return cls(View(status, list(headers), elapsed_ms, lambda: text), len(content), lambda: content)

    def masked(self, redactor: Redactor) -> Self:
        view = MaskedView(self.view, redactor)
        return replace(
            self, view=view, read=lambda: view.text.encode(errors="replace"), carried=(), for_checks=None
        )

"""A provider that asks to be tried again later."""

from sendoff.model.errors import NetworkError


class BusyError(NetworkError):
    def __init__(self, message: str, retry_after: float | None) -> None:
        super().__init__("model_busy", message, "Try again later, or with fewer calls at a time.")
        self.retry_after = retry_after

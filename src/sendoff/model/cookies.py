"""A cookie as a person sees and edits it."""

from sendoff.model.base import Model


class CookieFields(Model):
    """All of a cookie but its value."""

    name: str
    domain: str
    """A new cookie's may have a scheme and a port, which agents' requests are then held to."""

    path: str = "/"
    expires: str = ""
    """In ISO 8601, and local time unless it says otherwise. Empty for never."""

    secure: bool = False
    http_only: bool = False
    subdomains: bool = False

    @property
    def flags(self) -> list[str]:
        marks = {"Secure": self.secure, "HttpOnly": self.http_only, "subdomains": self.subdomains}
        return [mark for mark, is_set in marks.items() if is_set]

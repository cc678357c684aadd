"""Senders for the library service, who log in as its users."""

from tests.support.library import PASSWORDS
from tests.support.project import Project


def give_senders(project: Project, library_url: str, spec: str) -> None:
    """The provider Staffed sends as `admin` and `reader`."""
    senders = {name: {"variables": {"name": name, "phrase": phrase}} for name, phrase in PASSWORDS.items()}
    provider = {"auth": {"type": "login", "collection": "Staffed", "request": "Enter"}, "senders": senders}
    project.write(
        {
            "workspace.json": {
                "format": 1,
                "id": "test",
                "name": "Test",
                "authProviders": {"staff": provider},
            },
            "collections/staffed/_collection.yaml": {
                "name": "Staffed",
                "spec": spec,
                "variables": {"baseUrl": library_url},
                "auth": {"type": "provider", "name": "staff"},
            },
            "collections/staffed/enter.yaml": {
                "name": "Enter",
                "method": "POST",
                "url": "{{baseUrl}}/auth/login",
                "auth": {"type": "none"},
                "json": {"username": "{{name}}", "password": "{{phrase}}"},
            },
        }
    )

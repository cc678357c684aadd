"""All that is chosen for a load test."""

from pathlib import Path

from sendoff.model.base import Model
from sendoff.model.documents import Request
from sendoff.model.load.shape import LoadShape
from sendoff.model.settings import HttpSettings


class LoadSetup(Model):
    """Its target is `request` if it has one, else `test_file`, and else a part of `collection`."""

    request: Request | None = None
    """One that is not saved. It inherits from `collection`, if that is given too."""

    test_file: str = ""
    collection: str = ""
    folder: str = ""
    requests: tuple[str, ...] = ()

    shape: LoadShape = LoadShape()
    environment: str | None = None
    data: str = ""
    query: str = ""
    sender: str = ""
    variables: dict[str, str] = {}
    require_checks: bool = False
    allow_production: bool = False


class PersonalChoices(Model):
    """What only a person may choose. No tool takes these, and no file keeps them."""

    allow_remote: bool = False
    trust_scripts: bool = False
    settings: HttpSettings = HttpSettings()
    workers: int | None = None
    data_file: Path | None = None
    """It may be anywhere, and takes the place of `data`."""

    loose_folder: Path | None = None
    """Where `test_file` is, if that is in no workspace."""

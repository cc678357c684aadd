"""The choices that make up a run, as a preset's file and a past run keep them."""

from pydantic import Field

from sendoff.model.base import Document, Model, Text
from sendoff.model.load.shape import LoadShape

MOST_LANES = 64


class RunSetup(Document):
    """It has no place for a variable's value or a permission, so it is safe to keep and to share."""

    collection: Text = Field(min_length=1)
    folder: Text = ""
    requests: tuple[Text, ...] = ()
    """In the order to send them. With none, it is all that the folder or collection holds at the time."""

    environment: Text | None = None
    """None is whichever is active, and the empty text is no environment."""

    data: Text = ""
    query: Text = ""
    iterations: int | None = Field(default=None, ge=1)
    delay_ms: int = Field(default=0, ge=0)
    retries: int = Field(default=0, ge=0)
    parallel: int = Field(default=1, ge=1, le=MOST_LANES)
    sender: Text = ""
    bail: bool = False
    require_checks: bool = False


class _Named(Document):
    name: Text = ""


class Preset(RunSetup, _Named):
    """A run's choices, saved under a name."""

    load: LoadShape | None = None
    """For a preset that `sendoff load` takes."""

    @property
    def setup(self) -> RunSetup:
        return RunSetup(**{name: value for name, value in self if name in RunSetup.model_fields})


class FlowSetup(Model):
    """The choices that make up a run of test files. Like `RunSetup`, it holds no value and no permission."""

    paths: tuple[str, ...] = ()
    """Files, folders, patterns and suites. With none, it is every test file."""

    tags: tuple[str, ...] = ()
    name: str = ""
    environment: str | None = None
    data: str = ""
    query: str = ""
    limit: int | None = None
    concurrency: int | None = None
    retries: int | None = None
    sender: str = ""
    bail: bool = False
    require_checks: bool = False


class RunOrigin(Model):
    caller: str = ""
    tests: FlowSetup | None = None
    """Present for every run of test files."""

    inputs: dict[str, str] = {}
    """Those of a run of test files, masked. They tell runs apart, and are never used again."""

    group: str = ""
    """What it was started as a part of: a comparison of environments, or a monitor."""

    setup: RunSetup | None = None
    """Absent when the run took something that is not kept, such as a Postman file or a variable's value."""

    evaluation: str = ""
    """The file of the evaluation that it is a run of."""

    is_trial: bool = False
    """Whether Sendoff chose the requests, as in fuzzing or an access matrix."""

    @property
    def is_a_monitors(self) -> bool:
        return self.group.startswith("monitors/")

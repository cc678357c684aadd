"""A request's texts as Python expressions, which look up secrets and changing values when they run."""

from collections.abc import Set
from dataclasses import dataclass, field

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from sendoff.formats.snippets.writing.portable import Encoded, Lookup, Text

DYNAMIC = {
    "$guid": "str(uuid.uuid4())",
    "$randomUUID": "str(uuid.uuid4())",
    "$timestamp": "str(int(time.time()))",
    "$isoTimestamp": "datetime.now(timezone.utc).isoformat(timespec='milliseconds').replace('+00:00', 'Z')",
    "$randomInt": "str(random.randint(0, 1000))",
    "$randomBoolean": "random.choice(['true', 'false'])",
    "$randomEmail": "uuid.uuid4().hex[:12] + '@example.com'",
}
_SAMPLES = 20


@dataclass
class Expressions:
    changing: Set[str]
    """The names that a user extracts or sets, and the columns of the data."""

    variables: dict[str, None] = field(default_factory=dict)
    """The environment variables that are read, in order."""

    samples: dict[str, list[str]] = field(default_factory=dict)
    """For each dynamic variable that plain Python cannot make up, values to choose from."""

    @property
    def late_names(self) -> set[str]:
        return {*self.changing, *DYNAMIC_VARIABLES}

    def of(self, text: Text) -> str:
        return " + ".join(map(self._piece, text)) or "''"

    def _piece(self, piece: str | Lookup | Encoded) -> str:
        match piece:
            case Lookup(name, is_late=True):
                return self._late(name)
            case Lookup(variable):
                self.variables[variable] = None
                return f"os.environ[{variable!r}]"
            case Encoded("json", text):
                return f"json.dumps({self.of(text)})"
            case Encoded("base64", text):
                return f"base64.b64encode(({self.of(text)}).encode()).decode()"
            case Encoded(_, text):
                return f"quote({self.of(text)}, safe='')"
            case _:
                return repr(piece)

    def _late(self, name: str) -> str:
        if name in self.changing:
            return f"self.values[{name!r}]"
        if name in DYNAMIC:
            return DYNAMIC[name]
        self.samples.setdefault(name, [str(DYNAMIC_VARIABLES[name]()) for _ in range(_SAMPLES)])
        return f"random.choice(SAMPLES[{name!r}])"

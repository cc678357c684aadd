"""Many different values that fit a schema. The same seed gives the same ones."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from math import ceil, floor
from random import Random
from typing import Any

from faker import Faker
from rstr.xeger import Xeger

from sendoff.model import exact_json
from sendoff.model.exact_json import Json
from sendoff.openapi.loose import mapping, sequence, text
from sendoff.openapi.patterns import matching
from sendoff.openapi.references import References
from sendoff.openapi.samples import Sampler, bound_of, count_of, decimal_of
from sendoff.openapi.schemas import flattened, type_of

Schema = dict[str, Json]

_BY_FORMAT = {
    "email": "safe_email", "idn-email": "safe_email", "uuid": "uuid4", "ipv4": "ipv4_private", "ipv6": "ipv6",
    "hostname": "safe_domain_name",
}  # fmt: skip
_BY_NAME = (
    ("e?mail(address)?", "safe_email"),
    ("(first|given)name", "first_name"),
    ("(last|family|sur)name", "last_name"),
    ("username|login|handle", "user_name"),
    ("company(name)?|organi[sz]ation", "company"),
    ("filename", "file_name"),
    ("^(full|display|customer|author|contact)?name", "name"),
    ("phone(number)?|mobile", "basic_phone_number"),
    ("city|town", "city"),
    ("countrycode", "country_code"),
    ("country", "country"),
    ("street|address", "street_address"),
    ("zip(code)?|post(al)?code", "postcode"),
    ("currency(code)?", "currency_code"),
    ("colou?r", "color_name"),
    ("title|subject|headline", "catch_phrase"),
    ("description|summary|comment|message|notes?|text|body", "sentence"),
    ("slug", "slug"),
    ("uuid|guid|^id", "uuid4"),
)
"""The ending of a field's name, and Faker's method for it."""

_FIRST_MOMENT, _SECONDS = datetime(2000, 1, 1, tzinfo=UTC), 25 * 365 * 86400
_OPTIONAL_TO_DEPTH, _DEEPEST = 3, 10
_MOST_VALUES, _LONGEST = 2000, 4096
_USUAL_SPAN, _USUAL_ITEMS, _USUAL_REPEATS = 1000, 3, 8
_SHARE_OF_OPTIONAL, _SHARE_OF_BOUNDS = 0.7, 0.1


class Variety:
    """A value nearly always fits. `not`, `if` and the like are left to whoever validates it."""

    def __init__(self, references: References, seed: int, left_out: str = "readOnly") -> None:
        """For a response, what is `left_out` is `writeOnly`."""
        self._references = references
        self._left_out = left_out
        self._random, self._for_patterns = Random(seed), _Readable(seed)
        self._faker = Faker("en_US", use_weighting=False)
        self._faker.seed_instance(seed)
        self._next_seed: int | None = None
        self._budget = 0
        self._is_full = False

    def reseed(self, seed: int) -> None:
        """It takes effect with the next value, since there is often none."""
        self._next_seed = seed

    def value(self, schema: Json, name: str = "", *, is_full: bool = False) -> Json:
        """If it `is_full`, it has each optional field at its top."""
        if (seed := self._next_seed) is not None:
            self._next_seed = None
            self._random.seed(seed)
            self._for_patterns.seed(seed)
            self._faker.seed_instance(seed)
        self._budget, self._is_full = _MOST_VALUES, is_full
        return self._value(schema, name, depth=0)

    def _value(self, written: Json, name: str, depth: int) -> Json:
        self._budget -= 1
        schema = self._one_shape(written)
        if "const" in schema and schema["const"] in (sequence(schema.get("enum")) or [schema["const"]]):
            return schema["const"]
        if choices := sequence(schema.get("enum")):
            choice = choices[self._random.randrange(len(choices))]
            return text(choice) if type_of(schema) == "string" and choice is not None else choice
        if depth > _DEEPEST or self._budget <= 0:
            return None

        match type_of(schema):
            case "object":
                return self._object(schema, depth)
            case "array":
                return self._array(schema, name, depth)
            case "integer" | "number":
                return self._number(schema)
            case "boolean":
                return self._random.random() < 1 / 2
            case "null":
                return None
            case _:
                return self._text(schema, name)

    def _one_shape(self, written: Json) -> Schema:
        """`flattened` takes the first of a schema's choices, so they are shuffled."""
        schema = self._references.follow(written)
        for keyword in ("oneOf", "anyOf"):
            if choices := sequence(schema.get(keyword)):
                written = schema = schema | {keyword: self._random.sample(choices, len(choices))}
        return flattened(written, self._references)

    def _object(self, schema: Schema, depth: int) -> dict[str, Json]:
        properties, required = (
            mapping(schema.get("properties")),
            list(map(text, sequence(schema.get("required")))),
        )
        discriminator = text(mapping(schema.get("discriminator")).get("propertyName"))
        share = 1 if self._is_full and not depth else _SHARE_OF_OPTIONAL if depth < _OPTIONAL_TO_DEPTH else 0
        made = {}
        for name in dict.fromkeys((*properties, *required)):
            own = flattened(properties.get(name), self._references)
            is_wanted = name in required or (not own.get("deprecated") and self._random.random() < share)
            if name == discriminator and "default" in own:
                made[name] = own["default"]
            elif is_wanted and not own.get(self._left_out):
                made[name] = self._value(properties.get(name), name, depth + 1)

        others = schema.get("additionalProperties")
        for number in range(
            len(made), count_of(schema.get("minProperties"), 0) if others is not False else 0
        ):
            made[f"key{number + 1}"] = self._value(others, "", depth + 1)
        return made

    def _array(self, schema: Schema, name: str, depth: int) -> list[Json]:
        if positions := sequence(schema.get("prefixItems") or schema.get("items")):
            return [self._value(position, name, depth + 1) for position in positions]

        least = count_of(schema.get("minItems"), 0)
        most = min(
            count_of(schema.get("maxItems"), _LONGEST), least + _USUAL_ITEMS * (depth <= _OPTIONAL_TO_DEPTH)
        )
        wanted, items = self._random.randint(least, max(least, most)), list[Json]()
        for _ in range(wanted * 10):
            item = self._value(schema.get("items"), name, depth + 1)
            if not (schema.get("uniqueItems") and item in items):
                items.append(item)
            if len(items) == wanted:
                break
        return items

    def _number(self, schema: Schema) -> Json:
        """A whole number of steps. Now and then it is the least or the most that is allowed."""
        (low, is_low_out), (high, is_high_out) = bound_of(schema, "minimum"), bound_of(schema, "maximum")
        step = abs(
            decimal_of(schema.get("multipleOf")) or Decimal(1 if type_of(schema) == "integer" else "0.01")
        )
        if low is not None and high is not None and "multipleOf" not in schema and step < 1:
            step = min(step, Decimal(10) ** ((high - low).adjusted() - 2))

        span = max(Decimal(_USUAL_SPAN), 100 * step)
        start = low if low is not None else Decimal(1) if high is None or high > 1 else high - span
        first, last = ceil(start / step), floor((start + span if high is None else high) / step)
        first += is_low_out and first * step == low
        last -= is_high_out and last * step == high
        if self._random.random() < _SHARE_OF_BOUNDS:
            steps = self._random.choice((first, last))
        else:
            steps = self._random.randint(first, max(first, min(last, first + int(10 * span / step))))
        return exact_json.number(f"{(steps * step).normalize():f}")

    def _text(self, schema: Schema, name: str) -> str:
        least, most = count_of(schema.get("minLength"), 0), count_of(schema.get("maxLength"), _LONGEST)
        if made := self._formatted(text(schema.get("format"))):
            return made
        if pattern := text(schema.get("pattern")):
            return self._matching(pattern, least, most)

        letters = re.sub("[^a-z]", "", name.lower())
        if letters.endswith(("url", "uri", "website")):
            made = self._formatted("uri")
        else:
            method = next((it for ending, it in _BY_NAME if re.search(f"(?:{ending})$", letters)), "word")
            made = str(getattr(self._faker, method)())
        while len(made) < least:
            made += f" {self._faker.word()}"
        return made[:most].rstrip().ljust(least, "x")

    def _formatted(self, kind: str) -> str:
        """Addresses are those that are reserved for examples, and dates do not depend on today's."""
        moment = _FIRST_MOMENT + timedelta(seconds=self._random.randrange(_SECONDS))
        match kind:
            case "date" | "date-time" | "time":
                return moment.strftime(
                    {"date": "%Y-%m-%d", "time": "%H:%M:%SZ"}.get(kind, "%Y-%m-%dT%H:%M:%SZ")
                )
            case "uri" | "url" | "iri" | "uri-reference":
                return f"https://{self._faker.safe_domain_name()}/{self._faker.slug()}"
            case "int32" | "int64":
                return str(self._random.randint(1, _USUAL_SPAN))
            case "duration" | "byte":
                return str(Sampler(self._references).sample({"format": kind}))
            case _:
                return str(getattr(self._faker, _BY_FORMAT[kind])()) if kind in _BY_FORMAT else ""

    def _matching(self, pattern: str, least: int, most: int) -> str:
        plain = matching(pattern, "", least, most)  # nothing, if the pattern is too much or too strange
        with suppress(re.error, LookupError, ValueError), warnings.catch_warnings(action="ignore"):
            for _ in range(10 if plain else 0):
                made = Xeger(self._for_patterns, star_plus_limit=min(most, least + _USUAL_REPEATS)).xeger(
                    pattern
                )
                if max(least, 1) <= len(made) <= most:
                    return made
        return plain


class _Readable(Random):
    """For patterns: it takes letters and digits where it may, and few of them."""

    def randint(self, least: int, most: int) -> int:
        return super().randint(least, min(most, least + _USUAL_REPEATS))

    def choice(self, choices: Sequence[Any]) -> Any:  # type: ignore[override]
        if isinstance(choices[0], str):  # sorted, since a set's order differs from one process to the next
            choices = sorted(filter(str.isalnum, choices)) or sorted(choices)
        return super().choice(choices)

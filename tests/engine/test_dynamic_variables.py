import json
import re
import time
from datetime import datetime

from sendoff.engine.dynamic_variables import DYNAMIC_VARIABLES
from tests.engine.sending import send

UUID = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"
SHAPES = {
    "$guid": UUID,
    "$randomUUID": UUID,
    "$isoTimestamp": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z",
    "$randomInt": r"\d{1,3}|1000",
    "$randomBoolean": r"true|false",
    "$randomAlphaNumeric": r"[a-z0-9]",
    "$randomHexColor": r"#[0-9a-f]{6}",
    "$randomEmail": r"[\w.]+@[\w.-]+",
    "$randomIP": r"\d+(\.\d+){3}",
    "$randomPhoneNumber": r"\d{3}-\d{3}-\d{4}",
    "$randomPrice": r"\d+\.\d\d",
    "$randomLatitude": r"-?\d+(\.\d+)?",
    "$randomCountryCode": r"[A-Z]{2}",
}


async def test_every_one_gives_a_value_of_its_shape(project, api):
    await send(project, api.url, json={name: f"{{{{{name}}}}}" for name in DYNAMIC_VARIABLES})

    values = json.loads(api.received[0].body)
    assert [name for name, value in values.items() if not value.strip() or name in value] == []
    assert {
        name: values[name] for name, shape in SHAPES.items() if not re.fullmatch(shape, values[name])
    } == {}


async def test_times_lie_where_their_names_say(project, api):
    before = int(time.time())
    await send(project, api.url, json=["{{$randomDatePast}}", "{{$randomDateFuture}}", "{{$timestamp}}"])

    *dates, now = json.loads(api.received[0].body)
    past, future = (datetime.strptime(date[:33], "%a %b %d %Y %H:%M:%S GMT%z").timestamp() for date in dates)
    assert past < before <= int(now) <= time.time() < future


async def test_each_use_is_new_unless_a_variable_takes_the_name(project, api):
    await send(project, api.url, json=["{{$guid}}", "{{$guid}}", "{{$timestamp}}"], vars={"$timestamp": "0"})

    first, second, fixed = json.loads(api.received[0].body)
    assert first != second
    assert fixed == "0"

"""Read a Postman environment, or its globals."""

import re
from pathlib import PurePath

from sendoff.formats.imported import Imported
from sendoff.formats.postman import requests, schema
from sendoff.model.documents import Environment
from sendoff.model.exact_json import Json

_PRODUCTION = re.compile(r"(?<!non[-_ ])(?<!pre[-_ ])(?<![a-z])prod(?:uction)?(?![a-z])", re.IGNORECASE)


def read_environment(data: dict[str, Json], name: str) -> Imported | None:
    data = data.get("environment", data)  # Postman's API wraps it
    if not isinstance(data, dict) or not isinstance(data.get("values"), list):
        return None

    source = schema.parse(schema.Environment, data, name)
    variables = requests.entries(source.values)
    if data.get("_postman_variable_scope") == "globals":
        return Imported(
            "Postman globals", globals=variables, secret_names=set(requests.secret_names(source.values))
        )

    title = source.name or PurePath(name).name.partition(".")[0] or "Imported"
    environment = Environment(
        name=title,
        production=bool(_PRODUCTION.search(title)),
        variables=variables,
        secrets=requests.secret_names(source.values),
    )
    marked = f'"{title}" was marked as production because of its name. Its file has the flag, to turn off.'
    return Imported(
        "Postman environment", environments=[environment], notes=[marked] * environment.production
    )

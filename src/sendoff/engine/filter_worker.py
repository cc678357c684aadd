"""The other end of `filtering`. In each direction a line of JSON comes first, and then the body."""

import gc
import json
import sys
from dataclasses import asdict

from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import SendoffError, UsageError

_MOST_LOCATIONS = 10_000


def _matches() -> list[jsonpath.Match]:
    question = json.loads(sys.stdin.buffer.readline())
    jsonpath.validate(question["path"])
    try:
        document = exact_json.loads(sys.stdin.buffer.read().decode(question["charset"], errors="replace"))
    except ValueError as error:
        raise UsageError("not_json", f"The body is not valid JSON: {error}.") from None
    return jsonpath.find(question["path"], document)


def _write(report: dict[str, exact_json.Json], body: str = "") -> None:
    """Half a surrogate pair is valid in JSON, and goes back to its escape."""
    sys.stdout.buffer.write(f"{json.dumps(report)}\n{body}".encode(errors="backslashreplace"))


def main() -> None:
    gc.disable()  # there is no garbage, and looking for it would double the time
    try:
        matches = _matches()
    except SendoffError as error:
        _write({"problem": asdict(error.problem)})
        return

    values = [match.value for match in matches]
    locations = [match.location for match in matches[:_MOST_LOCATIONS]]
    body = exact_json.dumps(values[0] if len(values) == 1 else values)
    _write({"matches": len(matches), "locations": locations}, body)


if __name__ == "__main__":
    main()

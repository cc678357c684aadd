"""What a server answered to one call, and whether that is a fault.

A refusal is none in itself: a made-up id names nothing, and a sound server says so. Its words count only
where they show an exception, or deny what the schema promises.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

from sendoff.engine.sent import Sent
from sendoff.mcp_testing.auto.cases import Case
from sendoff.mcp_testing.auto.findings import Ending, Kind
from sendoff.mcp_testing.schemas import Schema, spelt_out
from sendoff.mcp_testing.tools import ListedTool
from sendoff.model.exact_json import Json
from sendoff.model.locations import last_key
from sendoff.openapi.loose import mapping, sequence, text

_ENDINGS: dict[str, Ending] = {"timeout": "timeout", "invalid_answer": "garbled", "not_mcp": "garbled"}
_INVALID_PARAMS = -32602
_LAST_LINES = 3
_EXCEPTION = re.compile(
    r"Traceback \(most recent call last\)"
    r"|\b(?:Type|Key|Index|Attribute|Name|ZeroDivision|Recursion|Runtime|Assertion|Overflow|Reference"
    r"|UnboundLocal|NotImplemented|Unicode\w+)Error\b"
    r"|\b(?:NullPointer|NullReference|ClassCast|Arithmetic|\w*IndexOutOf\w+)Exception\b"
    r"|\bCannot (?:read|set|destructure) propert|\bis not (?:a function|iterable)\b|\bMaximum call stack\b"
    r"|\bobject (?:has no attribute|is not (?:subscriptable|iterable|callable))|\bunsupported operand type"
    r"|\bnot supported between instances\b|\binvalid literal for\b|\bcodec can't\b|\bindex out of range\b"
    r"|\b(?:float|integer) (?:division|modulo)\b|^Error executing tool [\w.-]+: division by zero$"
    r"|^[\w$]+ is not defined$|^Invalid (?:time value|count value|array length|string length)\b"
    r"|\bpanic(?::|ked at)"
    r"|(?i:\binternal[ _](?:server[ _])?error\b|\bunhandled (?:exception|error)\b)"
    r"|^Error executing tool [\w.-]+$"  # all that Python's SDK says of an exception that it did not expect
)
_STOPPED_BY_ITS_SDK = re.compile(
    r"^(?:MCP error -?\d+: )*(?:(?P<output>Output validation error)|Invalid tools/call result):"
)
"""The official SDKs check a result before it leaves, and word a faulty one as a refusal of the call."""

_VALIDATION = re.compile(
    r"\b(?:invalid|valid|validation|must|should|required?|missing|expected|unsupported|unknown|not allowed"
    r"|not supported|too \w+|at (?:most|least)|between|out of range|exceeds?|maximum|minimum)\b",
    re.IGNORECASE,
)
_CIRCUMSTANCE = re.compile(
    r"not[ _]found|\bno such\b|\bthere (?:is|are) no\b|\bexists?\b|\balready\b|permission|forbidden|denied"
    r"|unauthori[sz]ed|insufficient|\bstock\b|\bbalance\b|quota|rate.limit|unavailable|\bavailable\b|configur"
    r"|Sendoff does not offer",
    re.IGNORECASE,
)
_IDENTIFIER = re.compile(
    r"(?:^|[_-])(?:ids?|number|page|index|offset|cursor)$|[a-z](?:Ids?|ID|Number|Index)$"
)


def _block(kind: str, *keys: str) -> Json:
    texts = {key: {"type": "object" if key == "resource" else "string"} for key in keys}
    return {
        "if": {"properties": {"type": {"const": kind}}},
        "then": {"required": [*keys], "properties": texts},
    }


_BLOCKS = {
    "text": ["text"],
    "image": ["data", "mimeType"],
    "audio": ["data", "mimeType"],
    "resource_link": ["uri", "name"],
    "resource": ["resource"],
}
TOOL_RESULT = Schema(
    {
        "type": "object",
        "required": ["content"],
        "properties": {
            "isError": {"type": "boolean"},
            "content": {
                "type": "array",
                "items": {
                    "type": "object",
                    "required": ["type"],
                    "properties": {"type": {"enum": list(_BLOCKS)}},
                    "allOf": [_block(kind, *keys) for kind, keys in _BLOCKS.items()],
                },
            },
        },
    }
)
"""What MCP requires of every tool's result."""


@dataclass(frozen=True)
class Answer:
    ending: Ending
    said: str
    """The text of its error or its result."""

    status: int = 0
    body: Json = None

    @classmethod
    def of(cls, sent: Sent) -> Self:
        if sent.error:
            cause, *log = sent.error.problem.message.splitlines()
            return cls(_ENDINGS.get(sent.error.problem.code, "lost"), "\n".join((cause, *log[-_LAST_LINES:])))

        assert sent.view
        status, body = sent.view.status, sent.view.json
        blocks = (text(mapping(it).get("text")) for it in sequence(mapping(body).get("content")))
        error = mapping(mapping(body).get("error")) if status != 200 else {}
        said = (text(error.get("message")) or "\n".join(filter(None, blocks)) or sent.view.text).strip()
        if status == 200:
            return cls("accepted", said, status, body)
        said = f"{said} {error['data']}" if isinstance(error.get("data"), str) else said
        # Many servers throw at bad input, and their SDK makes an internal error of it.
        is_deliberate = status < 500 or bool(
            "code" in error and (_VALIDATION.search(said) or _CIRCUMSTANCE.search(said))
        )
        return cls(
            "refused" if is_deliberate and not _EXCEPTION.search(said) else "failed", said, status, body
        )

    @property
    def exception(self) -> str:
        """The words that give one away."""
        return match[0] if (match := _EXCEPTION.search(self.said)) else ""


class Fault(NamedTuple):
    kind: Kind
    message: str
    signature: str = ""
    """What stays the same when other values bring out the same fault."""


def fault_in(answer: Answer, tool: ListedTool, *, is_valid: bool) -> Fault | None:
    """What needs no second call to be sure of."""
    if answer.ending != "accepted" and (stopped := _STOPPED_BY_ITS_SDK.match(answer.said)):
        kind: Kind = "output_departs" if stopped["output"] else "malformed_result"
        return Fault(kind, "the server's own SDK refused the tool's result")

    match answer.ending:
        case "lost":
            return Fault("crash", "the server died or dropped the connection")
        case "timeout":
            return Fault("hang", "the server did not answer in time")
        case "garbled":
            return Fault("malformed_result", "the answer is not JSON-RPC")
        case "failed":
            signature = answer.exception or re.sub(r"\d+|\"[^\"]*\"|'[^']*'", "", answer.said)[:40]
            return Fault("server_error", "the tool failed with an internal error", signature)

    is_result = answer.status in (200, 422) and not {"error", "inputRequests", "requestState"} & {
        *answer.body
    }
    if is_result and (objections := TOOL_RESULT.objections(answer.body)):
        cause = spelt_out(objections[0])
        return Fault("malformed_result", f"the result is not as MCP defines it ({cause})", _general(cause))
    if answer.ending == "accepted":
        return (
            _departure(answer.body, tool) if is_valid else Fault("invalid_accepted", "the call was accepted")
        )
    return None


def _departure(result: dict[str, Json], tool: ListedTool) -> Fault | None:
    if tool.output is None or tool.output.defect:
        return None
    if "structuredContent" not in result:
        return Fault("output_departs", "the result has no structuredContent")
    for cause in map(spelt_out, tool.output.objections(result["structuredContent"])):
        return Fault("output_departs", f"the result does not fit ({cause})", _general(cause))
    return None


def _general(cause: str) -> str:
    return re.sub(r"\[\d+\]", "[*]", cause)


def denies_the_schema(answer: Answer, case: Case, tool: ListedTool) -> bool:
    """Whether it refuses the very thing that the schema offers, and blames nothing else for that."""
    if case.rule not in ("choice", "limit", "optional") or _CIRCUMSTANCE.search(answer.said):
        return False
    others = tool.input.properties.keys() - {*case.location}
    if any(_mentions(answer.said.replace(tool.name, ""), name) for name in others):
        return False

    name = last_key(case.location)
    code = mapping(mapping(answer.body).get("error")).get("code")
    is_validation = code == _INVALID_PARAMS or bool(_VALIDATION.search(answer.said))
    if case.rule == "optional":
        return is_validation and _mentions(answer.said, name)
    return case.rule == "choice" or (is_validation and not _IDENTIFIER.search(name))


def _mentions(said: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", said, re.IGNORECASE) is not None

"""A finding's smallest call as a test file, which fails until the fault is mended."""

from dataclasses import replace

from sendoff.mcp_testing.auto.answers import TOOL_RESULT
from sendoff.mcp_testing.auto.findings import KINDS
from sendoff.mcp_testing.auto.probing import Found
from sendoff.mcp_testing.targets import Target, as_literal
from sendoff.mcp_testing.tools import ListedTool
from sendoff.model import exact_json
from sendoff.model.base import Model
from sendoff.model.exact_json import Json
from sendoff.model.templates import has_placeholder
from sendoff.safety.redaction import MASK, Redactor
from sendoff.workspace.naming import slug
from sendoff.workspace.yaml_writer import Writer

TOKEN = "{{mcpToken}}"
_ANY_ANSWER, _REFUSAL = [200, 400, 422], [400, 422]


class Reproduction(Model):
    finding: str
    file_name: str
    content: str


def reproduction_of(found: Found, tool: ListedTool, target: Target, redactor: Redactor) -> Reproduction:
    """No credential is in it: a token becomes a variable, and any other a mask to fill in."""
    finding = found.finding
    if target.bearer_token and not has_placeholder(target.bearer_token):
        target = replace(target, bearer_token=TOKEN)
    step = {
        "name": as_literal(f"{finding.tool}: {KINDS[finding.kind]}"),
        "description": as_literal(f"{finding.message} The auto test found it."),
        **replace(target, server=redactor.text(target.server)).keys(
            {"tool": finding.tool, "arguments": found.arguments}
        ),
        **({"timeout": target.timeout_ms} if finding.kind == "hang" else {}),
        "assertions": as_literal(_checks_for(found, tool)),
    }
    masked = exact_json.map_strings(step, redactor.values)
    if masked["arguments"] != step["arguments"] or masked["server"] != target.server:
        masked["description"] += f" Put a secret's variable in the place of each {MASK}."
    name = f"{slug(finding.tool)}-{slug(finding.kind)}-{finding.id}.yaml"
    return Reproduction(finding=finding.id, file_name=name, content=Writer().document(masked))


def _checks_for(found: Found, tool: ListedTool) -> list[Json]:
    """A valid call that failed may come to be refused, as when its id is made up."""
    is_invalid = found.case.family == "invalid"
    status = {"type": "status", "expected": _REFUSAL if is_invalid else _ANY_ANSWER}
    match found.finding.kind:
        case "valid_refused":
            return [{"type": "status", "expected": 200}]
        case "malformed_result":
            return [{"type": "json-schema", "expected": TOOL_RESULT.written}]
        case "output_departs" if tool.output:
            return [{"type": "json-schema", "path": "$.structuredContent", "expected": tool.output.written}]
        case "server_error" if found.exception.startswith("Error executing tool"):
            return [status, {"type": "not-contains", "expected": f'"{found.exception}"'}]
        case "server_error" if found.exception:
            return [status, {"type": "not-contains", "expected": found.exception}]
        case _:
            return [status]

"""Check types. A new one is an `Assertion` subclass, and a line in `CHECK_TYPES`."""

from sendoff.engine.checks.assertion import Assertion
from sendoff.engine.registry import Registry

CHECK_TYPES = Registry[Assertion](
    "check",
    {
        "status": "sendoff.engine.checks.response:Status",
        "header": "sendoff.engine.checks.response:HasHeader",
        "cookie": "sendoff.engine.checks.response:HasCookie",
        "latency": "sendoff.engine.checks.response:Latency",
        "is-json": "sendoff.engine.checks.response:IsJson",
        "no-error": "sendoff.engine.checks.response:NoError",
        "exists": "sendoff.engine.checks.value:Exists",
        "not-exists": "sendoff.engine.checks.value:NotExists",
        "equals": "sendoff.engine.checks.value:Equals",
        "not-equals": "sendoff.engine.checks.value:NotEquals",
        "contains": "sendoff.engine.checks.value:Contains",
        "not-contains": "sendoff.engine.checks.value:NotContains",
        "regex": "sendoff.engine.checks.value:Regex",
        "not-regex": "sendoff.engine.checks.value:NotRegex",
        "type": "sendoff.engine.checks.value:HasType",
        "length": "sendoff.engine.checks.value:Length",
        "greater-than": "sendoff.engine.checks.value:GreaterThan",
        "less-than": "sendoff.engine.checks.value:LessThan",
        "json-schema": "sendoff.engine.checks.json_schema:JsonSchema",
        "snapshot": "sendoff.engine.checks.snapshot:Snapshot",
        "openapi": "sendoff.openapi.check:FitsDocument",
        "jwt": "sendoff.engine.checks.jwt:Jwt",
        "certificate": "sendoff.engine.checks.certificate:CertificateLasts",
        "graphql-no-errors": "sendoff.engine.checks.graphql:NoGraphqlErrors",
        "graphql-errors": "sendoff.engine.checks.graphql:GraphqlErrors",
        "grpc-status": "sendoff.engine.checks.grpc:GrpcStatus",
        "no-leak": "sendoff.engine.checks.no_leak:NoLeak",
    },
)

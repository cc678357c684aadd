"""The steps that speak another protocol. Each has the keys of its saved kind, and may name a saved one."""

from sendoff.model.calls import CALL_TYPES
from sendoff.model.calls.base import Call, CallKeys
from sendoff.model.calls.connection import ConnectionKeys
from sendoff.model.calls.graphql import GraphqlKeys
from sendoff.model.calls.grpc import GrpcKeys
from sendoff.model.calls.mcp import McpKeys
from sendoff.model.calls.prompt import PromptKeys
from sendoff.model.flows.steps import HttpStep


class CallStep(CallKeys, HttpStep):
    def as_call(self) -> Call:
        model = CALL_TYPES[self.kind]
        shared = (key for key in model.model_fields if key not in (*self.unused, "id", "type"))
        return model.model_construct(**{key: vars(self)[key] for key in shared if key in vars(self)})

    @property
    def has_address(self) -> bool:
        return bool(self.as_call().address)

    @property
    def summary(self) -> str:
        call = self.as_call()
        return self.request or f"{call.label} {call.address}"


class GraphqlStep(GraphqlKeys, CallStep):
    needs = "an endpoint"


class GrpcStep(GrpcKeys, CallStep):
    needs = "a target"


class ConnectionStep(ConnectionKeys, CallStep):
    needs = "a url"

    def as_call(self) -> Call:
        return super().as_call().replace(method=self.method or "GET")


class McpStep(McpKeys, CallStep):
    needs = "a server"

    @property
    def has_address(self) -> bool:
        return bool(self.server)


class PromptStep(PromptKeys, CallStep):
    needs = "a prompt"

    @property
    def has_address(self) -> bool:
        return bool(self.prompt)


CALL_STEPS: dict[str, type[CallStep]] = {
    it.kind: it for it in (GraphqlStep, GrpcStep, ConnectionStep, McpStep, PromptStep)
}

"""A workspace with something for a monitor to run, on a loopback server that also takes its alerts."""

import json
from typing import Any

from sendoff.model.caller import Caller
from tests.support.api import Api, Reply
from tests.support.flows import Flows
from tests.support.project import PERSON, Project

HEALTH = 'url: "{{baseUrl}}/health"\nassertions: [{ type: status, expected: 200 }]\n'


class Watch(Flows):
    def __init__(self, project: Project, api: Api) -> None:
        super().__init__(project, api)
        self.write(health=HEALTH)

    async def save(self, caller: Caller = PERSON, /, **choices: Any) -> dict[str, Any]:
        subject = {} if "collection" in choices else {"test_file": "health.yaml"}
        usual = {"name": "Up", "every": "5m", "environment": "Local", "confirm": True}
        return await self.project.call("save_monitor", caller, **(usual | subject | choices))

    async def run_answering(self, *statuses: int) -> list[dict[str, Any]]:
        results = []
        for status in statuses:
            self.api.on("/health", Reply(status=status))
            results.append((await self.project.call("run_monitor", monitor="Up"))["result"])
        return results

    @property
    def alerts(self) -> list[dict[str, Any]]:
        return [json.loads(seen.body) for seen in self.api.received if seen.path.startswith("/hook")]

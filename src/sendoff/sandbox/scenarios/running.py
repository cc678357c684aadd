"""Play a scenario's steps against a throwaway sandbox, over a real socket, and then verify it."""

import asyncio
import socket
from contextlib import suppress
from dataclasses import dataclass

import aiohttp
from yarl import URL

from sendoff.engine.response import NOT_JSON
from sendoff.model import exact_json, jsonpath
from sendoff.model.errors import SendoffError
from sendoff.model.exact_json import Json
from sendoff.model.results import Verdict
from sendoff.model.sandbox import Checked, ScenarioRun
from sendoff.model.scenarios import Scenario, Step, ends_as
from sendoff.model.settings import Limits
from sendoff.model.wording import duration_text, shortened
from sendoff.openapi.documents import Document
from sendoff.safety.redaction import Redactor
from sendoff.sandbox.api.records import MissingError
from sendoff.sandbox.api.service import Seeding
from sendoff.sandbox.hosting import hosted
from sendoff.sandbox.journal import ABANDONED, BROKEN
from sendoff.sandbox.sandbox import Sandbox, Setup
from sendoff.sandbox.scenarios.requests import filled, prepared
from sendoff.sandbox.scenarios.retries import Finding
from sendoff.sandbox.scenarios.verifying import verdict_of

LONGEST_RUN_SECONDS = 40
_LONGEST_QUOTE = 300


@dataclass(frozen=True)
class Original:
    """What a throwaway sandbox is a copy of."""

    document: Document
    limits: Limits
    seeding: Seeding = Seeding()  # noqa: RUF009 (it is frozen)

    def copy(self) -> Sandbox:
        """Its webhooks go nowhere, and count as acknowledged."""
        return Sandbox(self.document, self.limits, Redactor(), Setup(self.seeding, post=_acknowledge))


async def run_scenario(scenario: Scenario, original: Original) -> ScenarioRun:
    run = ScenarioRun(scenario=scenario.name, verdict=Verdict.UNVERIFIABLE)
    if not scenario.steps:
        return run.replace(reason="It has no steps to play. Set it as a mode, and run your own tests.")

    sandbox = original.copy()
    try:
        if scenario.faults or scenario.verify:
            sandbox.set_mode(scenario)
        async with asyncio.timeout(LONGEST_RUN_SECONDS):
            steps = await _play(scenario, sandbox)
            is_whole = all(it.status == "passed" for it in steps)
            verification = await sandbox.verify() if scenario.verify and is_whole else None
    except SendoffError as error:
        return run.replace(verdict=Verdict.ERROR, reason=f"{error} {error.problem.hint}".strip())
    except TimeoutError:
        return run.replace(verdict=Verdict.ERROR, reason=f"It took over {LONGEST_RUN_SECONDS} s.")
    finally:
        await sandbox.reset()

    if verification:
        return run.replace(
            verdict=verification.verdict, reason=verification.reason, steps=steps, checks=verification.checks
        )
    if is_whole and not any(it.expect or it.equals for it in scenario.steps):
        return run.replace(steps=steps, reason="No step expects anything, and there is nothing under verify.")
    verdict, reason = verdict_of(steps)
    return run.replace(verdict=verdict, reason=reason, steps=steps)


async def _play(scenario: Scenario, sandbox: Sandbox) -> list[Checked]:
    """As far as the first step that does not pass."""
    results = []
    async with (
        hosted(sandbox.stage.handle, socket.create_server(("127.0.0.1", 0))) as url,
        aiohttp.ClientSession(middlewares=(_without_retry,), skip_auto_headers=("Content-Type",)) as http,
    ):
        client = _Client(sandbox, http, url)
        for step in scenario.steps:
            try:
                finding = await client.take(step)
            except SendoffError as error:
                finding = Finding("error", f"{error} {error.problem.hint}".strip())
            except (MissingError, ValueError) as error:  # the latter for a header that cannot be sent
                finding = Finding("error", str(error))
            name = step.request or (f"Emit {step.emit}" if step.emit else "Wait")
            results.append(Checked(name=name, **finding._asdict()))
            if finding.status != "passed":
                break
    return results


class _BrokenError(Exception):
    """The server broke the connection off."""


async def _without_retry(
    request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """aiohttp would send a GET again by itself, and so hide a reset."""
    try:
        return await send(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError):
        raise _BrokenError from None


async def _acknowledge(method: str, headers: dict[str, str], body: str) -> int:
    return 204


class _Client:
    def __init__(self, sandbox: Sandbox, http: aiohttp.ClientSession, url: str) -> None:
        self._sandbox = sandbox
        self._http = http
        self._url = url
        self._variables: dict[str, Json] = {}

    async def take(self, step: Step) -> Finding:
        if step.wait is not None:
            await asyncio.sleep(step.wait / 1000)
            return Finding("passed", f"Waited {duration_text(step.wait)}.")
        if step.emit:
            deliveries = await self._sandbox.emit(step.emit, filled(step.overlay, self._variables))
            return Finding("passed", f"It was {' and '.join(it.outcome for it in deliveries)}.")

        ending, body = await self._send(step)
        if not ends_as(step.expect, ending):
            said = shortened(body.decode(errors="replace"), _LONGEST_QUOTE)
            return Finding(
                "failed", f"{step.request} ended as {ending}, and not {step.expect}. {said}".strip()
            )
        return self._look_into(body, step) or Finding("passed", f"It ended as {ending}.")

    async def _send(self, step: Step) -> tuple[str, bytes]:
        request = prepared(step, self._sandbox.service, self._variables)
        now = asyncio.get_running_loop().time
        url = URL(self._url + request.path, encoded=True).with_query(request.query)
        sending = self._http.request(
            request.method, url, headers=request.headers, data=request.body or None, allow_redirects=False
        )
        try:
            async with asyncio.timeout(None) as patience:
                # The clock starts once the request has arrived, however busy the machine is.
                self._sandbox.stage.on_arrival = lambda: patience.reschedule(now() + step.timeout / 1000)
                async with sending as response:
                    body = await response.read()
        except TimeoutError:
            return ABANDONED, b""
        except (_BrokenError, aiohttp.ClientError):
            return BROKEN, b""
        is_garbled = body and response.content_type.endswith("json") and _json_in(body) is NOT_JSON
        return BROKEN if is_garbled else str(response.status), body

    def _look_into(self, body: bytes, step: Step) -> Finding | None:
        document = _json_in(body)
        found = {
            path: [] if document is NOT_JSON else jsonpath.values(path, document)
            for path in (*step.equals, *step.extract.values())
        }
        if missing := next((path for path, values in found.items() if not values), None):
            return Finding("failed", f"The answer to {step.request} has nothing at {missing}.")
        for path, wanted in filled(step.equals, self._variables).items():
            if not all(exact_json.equal(it, wanted) for it in found[path]):
                actual = shortened(exact_json.dumps(found[path][0]), _LONGEST_QUOTE)
                return Finding("failed", f"{path} is {actual}, and not {exact_json.dumps(wanted)}.")
        self._variables |= {name: found[path][0] for name, path in step.extract.items()}
        return None


def _json_in(body: bytes) -> Json:
    with suppress(ValueError):
        return exact_json.loads(body)
    return NOT_JSON

"""Take a webhook to its receiver through the send pipeline, and so past every guard."""

from contextlib import aclosing
from dataclasses import replace

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import Pipeline
from sendoff.engine.session import Session
from sendoff.model.bodies import TextBody
from sendoff.model.caller import Caller
from sendoff.model.documents import Request
from sendoff.model.entries import entries_of
from sendoff.model.errors import UsageError
from sendoff.model.origins import origin_of
from sendoff.model.settings import HttpSettings
from sendoff.model.targets import is_web_address
from sendoff.model.templates import literal
from sendoff.model.tree import Step
from sendoff.sandbox.webhooks import Post

_SETTINGS = HttpSettings(timeout=10_000, follow_redirects=False, use_cookies=False)
_OPTIONS = SendOptions(keeps_values=False, keeps_history=False, is_isolated=True)


def posting_to(url: str, session: Session, caller: Caller) -> Post:
    """Nothing in a webhook is a template: its text may have come from any client of the sandbox."""
    if not (is_web_address(url) and origin_of(url)):
        hint = "Write it like http://localhost:3000/webhooks."
        raise UsageError("invalid_url", "The webhook URL is not an HTTP address.", hint)

    async def post(method: str, headers: dict[str, str], body: str) -> int:
        request = Request(
            name="Webhook",
            method=method,
            url=literal(url),
            headers=entries_of({literal(name): literal(value) for name, value in headers.items()}),
            body=TextBody(type="json", text=literal(body)),
            settings=_SETTINGS,
        )
        async with aclosing(Pipeline(session, replace(caller, ask=None), _OPTIONS)) as pipeline:
            sent = await pipeline.send(Step(request))
        if sent.error:
            raise sent.error
        return sent.exchange.status or 0

    return post

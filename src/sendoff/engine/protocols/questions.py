"""Ask a server about itself as a request would be sent, with its auth and headers, but not checked."""

from dataclasses import replace

from sendoff.engine.options import SendOptions
from sendoff.engine.pipeline import send_once
from sendoff.engine.response import View
from sendoff.engine.session import Session
from sendoff.model.caller import Caller
from sendoff.model.errors import UsageError
from sendoff.model.tree import Step


async def answer_to(session: Session, caller: Caller, options: SendOptions, step: Step, wanted: str) -> View:
    question = step.request.replace(assertions=(), extract={}, test_script="")
    folders = tuple(folder.replace(test_script="") for folder in step.ancestors)
    sent = await send_once(session, caller, replace(options, keeps_history=False), Step(question, folders))
    if sent.error:
        raise sent.error
    if sent.view is None:
        raise UsageError("not_sent", f"A script kept the question for {wanted} from being sent.")
    return sent.view

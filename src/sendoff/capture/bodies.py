"""What is kept of a body: its start, as text."""

import codecs
from email.message import Message

from sendoff.capture.marks import MARK
from sendoff.model.capture import BodyState, Captured

MARGIN = 16 * 1024
"""This much more is read and masked than is kept, so that the cut cannot leave half a token unrecognised."""


def text_of(content: bytes, content_type: str, *, is_whole: bool) -> tuple[str, BodyState]:
    header = Message()
    header["Content-Type"] = content_type
    try:
        decoder = codecs.getincrementaldecoder(header.get_content_charset("utf-8"))
        text = decoder().decode(content, final=is_whole)
        text.encode()
    except (LookupError, ValueError, TypeError, AttributeError):  # some codecs are not for text
        return "", "binary"
    return ("", "binary") if "\0" in text else (text, "complete" if is_whole else "cut")


def within_limit(exchange: Captured, most: int) -> Captured:
    """For an exchange that is masked already."""
    body, state = _cut(exchange.body, exchange.body_state, exchange.body_bytes, most)
    sent, sent_state = _cut(exchange.request_body, exchange.request_body_state, exchange.request_bytes, most)
    return exchange.replace(body=body, body_state=state, request_body=sent, request_body_state=sent_state)


def _cut(text: str, state: BodyState, size: int, most: int) -> tuple[str, BodyState]:
    if len(text) <= most and (state != "cut" or size <= most):
        return text, state
    end = min(most, max(len(text) - MARGIN, 0)) if state == "cut" else most
    split = next((mark for mark in MARK.finditer(text, max(end - 64, 0), end + 64) if mark.end() > end), None)
    return text[: min(end, split.start()) if split else end], "cut"

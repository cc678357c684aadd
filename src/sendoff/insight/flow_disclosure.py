"""A test file as an agent may read it: with a variable or a mask in the place of each credential."""

import re
from typing import NamedTuple

from sendoff.engine.session import Session
from sendoff.flows.credentials import placeholders_for, without_credentials
from sendoff.insight.discretion import Masker
from sendoff.insight.excerpts import Masked
from sendoff.insight.texts import Text
from sendoff.model.flows.files import Flow, Suite
from sendoff.safety.names import is_literal
from sendoff.safety.placeholders import Placeholder
from sendoff.safety.redaction import MASK, Redactor
from sendoff.workspace.flow_reading import FlowFile
from sendoff.workspace.yaml_layout import comments_in, layout_of

_SETTING = re.compile(r"""([\w.-]+)["']?[ \t]*[:=][ \t]*(?=(\S[^,}\r\n]*))""")


class Disclosed(NamedTuple):
    document: Flow | Suite
    placeholders: list[Placeholder]


def disclose(session: Session, file: FlowFile) -> Disclosed:
    """It raises for a broken file, in which nothing says where the credentials are."""
    document = file.document or file.flow
    placeholders = placeholders_for(session, document)
    masked = Masker(session.redactor, is_for_person=True).document(
        without_credentials(document, placeholders)
    )
    assert isinstance(masked, Flow | Suite)
    return Disclosed(masked, placeholders.found)


def disclosed_text(session: Session, file: FlowFile, disclosed: Disclosed) -> str:
    """The file's own text, with its comments."""
    files = session.workspace.store.files
    text = files.render(disclosed.document, file.location, file.content).decode("utf-8-sig")
    if file.location.lower().endswith(".json"):
        return text
    root = layout_of(text)
    comments = comments_in(text, 0, len(text), root.leaves() if root else iter(()))
    for comment in sorted(set(comments), key=len, reverse=True):
        text = text.replace(comment, _masked_comment(comment, session.redactor))
    return text


def _masked_comment(comment: str, redactor: Redactor) -> str:
    """It may be a line of the file that was switched off."""
    for match in reversed(list(_SETTING.finditer(comment))):
        if (match[1] in redactor.names or match[1] == "value") and is_literal(match[2]):
            comment = comment[: match.start(2)] + MASK + comment[match.end(2) :]
    return Masked(Text(comment, (), "script", "docs", "comment"), redactor).text

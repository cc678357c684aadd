"""Hawk request signatures."""

from secrets import token_hex
from typing import Literal

from pydantic import Field

from sendoff.engine.auth.scheme import Confidential, Credentials, Handshake, Message, Signer
from sendoff.model.base import Text


class HawkAuth(Signer):
    label = "Hawk"
    rare = ("extraData", "app", "delegation", "nonce", "timestamp")

    auth_id: Text = Field(default="", title="ID")
    auth_key: Confidential = Field(default="", title="Key")
    algorithm: Literal["sha256", "sha1"] = "sha256"
    include_payload_hash: bool = False
    extra_data: Text = ""
    app: Text = ""
    delegation: Text = ""
    nonce: Text = ""
    timestamp: Text = ""

    def handshake(self, message: Message) -> Handshake:
        is_complete = self.auth_id and self.auth_key
        yield Credentials(headers={"Authorization": self._header(message)} if is_complete else {})

    def _header(self, message: Message) -> str:
        from mohawk import Sender
        from mohawk.exc import HawkFail

        payload = {}
        if self.include_payload_hash:
            content_type = message.headers.get("content-type", "")
            payload = {"content": b"".join(message.body()), "content_type": content_type}
        try:
            sender = Sender(
                {"id": self.auth_id, "key": self.auth_key.encode(), "algorithm": self.algorithm},
                message.url,
                message.method,
                always_hash_content=False,
                nonce=self.nonce or token_hex(6),
                ext=self.extra_data,
                app=self.app,
                dlg=self.delegation,
                _timestamp=self.timestamp,
                **payload,
            )
        except HawkFail:
            hint = "Use printable ASCII in authId, extraData, app, delegation and nonce."
            raise self.failure("a value has a character that its header cannot carry", hint) from None
        return str(sender.request_header)

"""A signed webhook, by the Standard Webhooks specification."""

import base64
import hmac
import secrets
from functools import cached_property
from typing import Annotated, Literal

import orjson
from pydantic import AfterValidator, Field, SecretStr

from alerts.channels.base import Batch, Channel, Contact, Outgoing
from alerts.channels.exchange import ACCEPTED, Outcome, Reply, Request, Verdict
from alerts.channels.http import SecretUrl, by_status
from alerts.wording.phrases import Phrase

PREFIX = "whsec_"


def new_secret() -> str:
    return PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def _key(secret: SecretStr) -> bytes:
    encoded = secret.get_secret_value().removeprefix(PREFIX).rstrip("=")
    return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def _usable(secret: SecretStr) -> SecretStr:
    try:
        if len(_key(secret)) >= 24:
            return secret
    except ValueError:
        pass
    raise ValueError(
        Phrase("must be whsec_ and then 24 or more bytes in base64 (openssl rand -base64 32)")
    )


Secret = Annotated[SecretStr, AfterValidator(_usable)]


class Webhook(Channel):
    type: Literal["webhook"]
    audience: Literal["staff", "group", "machine"] = "machine"
    url: SecretUrl
    secret: Secret
    #: Signs as well, while the receiver changes over.
    old_secret: Secret | None = None
    concurrency: int = Field(2000, ge=1, le=10_000)

    @property
    def endpoint(self) -> str:
        return self.url.get_secret_value()

    @cached_property
    def _signers(self) -> list[hmac.HMAC]:
        """Keyed once and then copied for each message."""
        given = (self.secret, self.old_secret)
        return [hmac.new(_key(each), digestmod="sha256") for each in given if each]

    def address(self, contact: Contact) -> str:
        return contact.phone or contact.email or ""

    def signature(self, message_id: str, timestamp: str, body: bytes) -> str:
        signed = f"{message_id}.{timestamp}.".encode() + body
        entries = []
        for keyed in self._signers:
            (signer := keyed.copy()).update(signed)
            entries.append(b"v1," + base64.b64encode(signer.digest()))
        return b" ".join(entries).decode()

    def request(self, batch: Batch, now: float) -> Request:
        (message,) = batch
        # The time keeps ids apart when a receiver outlives a database, or serves two.
        message_id = f"msg_{message.id}_{int(message.created_at.timestamp() * 1000):x}"
        timestamp, body = str(int(now)), _payload(message)
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": self.signature(message_id, timestamp, body),
        }
        return Request(self.endpoint, headers, body, status_only=True)

    def read(self, batch: Batch, reply: Reply) -> Outcome:
        if 200 <= reply.status < 300:
            return ACCEPTED
        if self.audience == "staff" and reply.status in (400, 422):
            return Outcome(Verdict.FAILED, by_status(reply).reason)
        return by_status(reply)


def _payload(message: Outgoing) -> bytes:
    if message.kind == "change" and message.variables:
        return message.variables.encode()
    data = {
        "id": message.id,
        "recipient": message.recipient,
        "staff_id": message.staff_id,
        "address": message.address,
        "level": message.level,
        "language": message.language,
        "text": message.text,
        "exercise": message.exercise,
    }
    return orjson.dumps(
        {"type": f"message.{message.kind}", "timestamp": message.created_at, "data": data}
    )

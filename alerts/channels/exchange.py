"""One exchange with a provider: the request, the reply, and what it means for a message."""

from collections.abc import Generator, Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

import orjson

from alerts.wording.phrases import Phrase

T = TypeVar("T")


class Request(NamedTuple):
    url: str
    headers: Mapping[str, str]
    body: bytes
    method: str = "POST"
    #: Whether it only prepares a send, so that nobody can have got anything by it.
    harmless: bool = False
    #: Whether the reply's status says all, so that its body need not be read.
    status_only: bool = False


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str | None = None

    def json(self) -> dict[str, Any]:
        """The body's object; empty if it is anything else, such as a proxy's page."""
        with suppress(orjson.JSONDecodeError):
            if isinstance(found := orjson.loads(self.body), dict):
                return found
        return {}


#: Several requests that lead to one answer: it yields each, and is sent the reply.
Dialogue = Generator[Request, Reply, T]


class Verdict(Enum):
    ACCEPTED = auto()
    #: One part of a long text was accepted, and more follow.
    PART_ACCEPTED = auto()
    DELIVERED = auto()
    #: Not taken, for a reason that will pass.
    RETRY = auto()
    #: The same, and the whole channel must wait.
    THROTTLED = auto()
    #: No answer that can be trusted: the provider may have it.
    UNKNOWN = auto()
    #: A lookup found no trace of it.
    ABSENT = auto()
    #: This channel will never carry this message.
    FAILED = auto()
    #: The same, for one of its values. A template with fewer may pass.
    BAD_VALUE = auto()
    #: Nothing will pass until the operator mends the account or its settings.
    BROKEN = auto()
    #: The same, for one template.
    BAD_TEMPLATE = auto()


class Outcome(NamedTuple):
    verdict: Verdict
    #: It holds no free text from outside, which may echo a secret.
    reason: Phrase | None = None
    #: Seconds until the next attempt, where the provider's rules set them. A failed call has them
    #: if it is worth ringing again.
    wait: float | None = None
    provider_id: str | None = None
    #: Whether to try the messages of this batch one by one from now on.
    split: bool = False
    #: Of an unknown outcome: an error came back, which is likelier to mean "not sent" than silence.
    denied: bool = False
    #: Of a lookup: the provider's records hold this SMS just once, however often it was tried.
    only_copy: bool = False


ACCEPTED = Outcome(Verdict.ACCEPTED)


class Refusal(Exception):
    """Ends an exchange early, with this outcome for all its messages."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.reason)
        self.outcome = outcome


class Receipt(NamedTuple):
    """Word of an SMS's fate. It names the SMS by our reference or by the provider's id."""

    phone: str
    reference: str | None
    outcome: Outcome


class Answer(NamedTuple):
    """A person's reply."""

    phone: str
    text: str


Report = Receipt | Answer

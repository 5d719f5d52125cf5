"""The one place where channels' requests meet the network."""

import asyncio
import logging
import resource
import time
import traceback
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import urljoin

from pyreqwest.client import Client, ClientBuilder
from pyreqwest.exceptions import BuilderError, DetailedPyreqwestError

from alerts.channels.base import Batch, Channel, Outgoing
from alerts.channels.exchange import Dialogue, Outcome, Refusal, Reply, Request, T, Verdict
from alerts.wording.phrases import Phrase

log = logging.getLogger(__name__)

SPARE_FILES = 1024
MOST_REPLY_BYTES = 1 << 20

NO_AUTHORITIES = Phrase("reason.no_authorities")
MALFORMED = Phrase("reason.malformed")
UNTRUSTED = Phrase("reason.untrusted")
NO_CONNECTION = Phrase("reason.cannot_connect")
TIMED_OUT = Phrase("reason.timed_out")
LINE_LOST = Phrase("reason.connection_lost")


@asynccontextmanager
async def connect(channel: Channel) -> AsyncIterator["Line"]:
    """The client takes proxies and CA files from the standard environment variables."""
    _allow_sockets(channel.concurrency)
    timeout = timedelta(seconds=channel.timeout_seconds)
    builder = ClientBuilder().user_agent("heatpatrol").follow_redirects(False)
    builder = builder.gzip(False).brotli(False).zstd(False).deflate(False)
    # A connection that never opened has surely sent nothing, so that must be the first to end.
    builder = builder.timeout(timeout).connect_timeout(timeout * 0.6)
    try:
        client = builder.build()
    except BuilderError:
        yield Line(None, channel)
    else:
        async with client:
            yield Line(client, channel)


class Line:
    """An open way to one channel's provider."""

    def __init__(self, client: Client | None, channel: Channel) -> None:
        self.client, self.channel = client, channel

    async def send(self, batch: Batch) -> Sequence[Outcome]:
        """One outcome for each message, whatever happens."""
        channel = self.channel
        read: Outcome | Sequence[Outcome]
        try:
            if channel.endpoint is None:
                read = await asyncio.to_thread(channel.hand_over, batch[0])
            else:
                if any(each.last_copy for each in batch):
                    # It is not spent on a provider that answers nothing at all.
                    front_door = urljoin(channel.endpoint, "/")
                    await self._post(Request(front_door, {}, b"", "GET", harmless=True))
                read = await self.converse(channel.exchange(batch, time.time()))
        except Refusal as refusal:
            read = refusal.outcome
        except Exception as error:
            read = _fault(error)
            if len(batch) > 1:
                return [read._replace(verdict=Verdict.UNKNOWN, split=True)] * len(batch)
        if not isinstance(read, Outcome):
            return read
        if read.verdict in (Verdict.FAILED, Verdict.BAD_VALUE) and len(batch) > 1:
            # One bad number or value is enough to have a whole batch refused.
            read = Outcome(Verdict.RETRY, read.reason, wait=0, split=True)
        return [read] * len(batch)

    async def look_up(self, message: Outgoing, provider_id: str | None = None) -> Outcome:
        try:
            return await self.converse(self.channel.look_up(message, provider_id, time.time()))
        except Refusal as refusal:
            return Outcome(Verdict.UNKNOWN, refusal.outcome.reason)
        except Exception as error:
            return _fault(error)

    async def converse(self, dialogue: Dialogue[T]) -> T:
        try:
            request = next(dialogue)
            while True:
                request = dialogue.send(await self._post(request))
        except StopIteration as end:
            answer: T = end.value
            return answer

    async def _post(self, request: Request) -> Reply:
        if self.client is None:
            raise Refusal(Outcome(Verdict.BROKEN, NO_AUTHORITIES))
        try:
            built = self.client.request(request.method, request.url).headers(request.headers)
            async with built.body_bytes(request.body).build_streamed() as response:
                body = (
                    None
                    if request.status_only
                    else await response.body_reader.read(MOST_REPLY_BYTES)
                )
                return Reply(
                    response.status, bytes(body or b""), response.get_header("retry-after")
                )
        except BuilderError:
            raise Refusal(Outcome(Verdict.BROKEN, MALFORMED)) from None
        except DetailedPyreqwestError as error:
            outcome = _no_reply(error)
            if request.harmless:
                outcome = outcome._replace(verdict=Verdict.RETRY)
            raise Refusal(outcome) from None


def _no_reply(error: DetailedPyreqwestError) -> Outcome:
    """The client's own words hold the URL, which may be a credential, so they go no further."""
    causes = str(error.details)
    # Its ConnectError also covers a line that broke after sending. Only this cause comes before.
    if "client error (Connect)" in causes:
        if "peer certificate" in causes:
            return Outcome(Verdict.RETRY, UNTRUSTED)
        return Outcome(Verdict.RETRY, NO_CONNECTION)
    timed_out = isinstance(error, TimeoutError)
    return Outcome(Verdict.UNKNOWN, TIMED_OUT if timed_out else LINE_LOST)


def _fault(error: Exception) -> Outcome:
    """One message that cannot be built, or one strange reply, must not stop the rest."""
    # Where it happened, but not its text, which may hold a credential.
    place = traceback.extract_tb(error.__traceback__)[-1]
    log.error("%s at %s:%s", type(error).__name__, place.filename, place.lineno)
    return Outcome(
        Verdict.UNKNOWN, Phrase("reason.internal", error=type(error).__name__), denied=True
    )


def _allow_sockets(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * count + SPARE_FILES
    if 0 <= soft < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard)
        )

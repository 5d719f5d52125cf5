"""One channel's requests in flight. Claiming, sending and recording overlap."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

import uvloop
from sqlalchemy.exc import DBAPIError

from alerts.channels.base import Batch, Channel, Outgoing
from alerts.channels.exchange import Outcome, Refusal
from alerts.channels.settings import AlertSettings
from alerts.days import Clock
from alerts.outbox import claims, outcomes
from alerts.outbox.channel_state import lock
from alerts.outbox.claims import Claim
from alerts.outbox.outcomes import Result
from alerts.outbox.transport import Line, connect
from alerts.outbox.window import Window
from db.engine import Database

#: How often a waiting sender looks for new messages: quickly at first, as more tend to follow.
FIRST_POLL_SECONDS, POLL_SECONDS = 0.02, 0.25
#: How long requests in flight may take to end once the sender is told to stop.
GRACE_SECONDS = 5
#: How long outcomes wait for a database that is restarting. Any not recorded stay unknown.
RECORD_SECONDS = 30
#: Messages read for each request, at the least, so that batches can form again after single sends.
LEAST_FILL = 8


def dispatch(
    database: Database, settings: AlertSettings, name: str, clock: Clock, stop: threading.Event
) -> None:
    uvloop.run(_Dispatch(database, settings, name, clock, stop).run())


def hand_over(channel: Channel, message: Outgoing) -> Outcome:
    async def once() -> Outcome:
        async with connect(channel) as line:
            return (await line.send([message]))[0]

    return uvloop.run(once())


def check_keys(channel: Channel) -> Outcome:
    async def once() -> Outcome:
        async with connect(channel) as line:
            try:
                return await line.converse(channel.check_keys(time.time()))
            except Refusal as refusal:
                return refusal.outcome

    return uvloop.run(once())


@dataclass(eq=False)
class _Lease:
    """The messages of one claim whose outcomes are not yet recorded. Its seconds are monotonic."""

    ids: set[int]
    claimed: datetime
    began: float
    renewed: float
    #: Its requests that are under way.
    flying: int
    ended: list[Result] = field(default_factory=list)


class _Dispatch:
    def __init__(
        self,
        database: Database,
        settings: AlertSettings,
        name: str,
        clock: Clock,
        stop: threading.Event,
    ) -> None:
        self.database, self.settings, self.name = database, settings, name
        self.clock, self.stop = clock, stop
        self.channel = settings.all_channels[name]
        self.flying: set[asyncio.Task[None]] = set()
        self.refusals = 0
        self.leases: list[_Lease] = []
        self.lease_seconds = claims.lease(self.channel).total_seconds()
        self.unrecorded = 0
        self.window = Window(self.channel.concurrency)
        self.room_made, self.to_record, self.recorded = (asyncio.Event() for _ in range(3))
        self.closing = self.failing = False

    @property
    def least_room(self) -> int:
        """Claiming a few at a time would cost more than it gains."""
        return max(1, self.window.size // 2)

    async def run(self) -> None:
        # One thread claims and one records. Apprise takes one more for each request.
        threads = ThreadPoolExecutor(self.channel.concurrency + 2)
        asyncio.get_running_loop().set_default_executor(threads)
        async with connect(self.channel) as line:
            recorder = asyncio.create_task(self._keep_recording())
            try:
                await self._keep_claiming(line, recorder)
            finally:
                if self.flying:
                    grace = GRACE_SECONDS if self.stop.is_set() else None
                    await asyncio.wait(self.flying, timeout=grace)
                for late in self.flying:
                    late.cancel()
                self.closing = True
                self.to_record.set()
                await recorder

    async def _keep_claiming(self, line: Line, recorder: asyncio.Task[None]) -> None:
        fill, pause = self.channel.batch_size, FIRST_POLL_SECONDS
        while not (self.stop.is_set() or recorder.done()):
            room = self.window.size - len(self.flying)
            if room < self.least_room:
                await _wait(self.room_made)
                continue
            idle = not self.unrecorded
            self.recorded.clear()
            if self.unrecorded > 3 * self.window.size:
                # Outcomes must be recorded within their lease, so sending cannot run far ahead.
                await _wait(self.recorded)
                continue
            claim = await asyncio.to_thread(self._claim, room, min(claims.MOST, room * fill))
            self.failing = claim.failing
            self._launch(line, claim)
            if claim.batches:
                pause = FIRST_POLL_SECONDS
                # Where few messages can share a request, reading many only to leave them is waste.
                fill = 2 * sum(map(len, claim.batches)) // len(claim.batches)
                fill = max(fill, min(self.channel.batch_size, LEAST_FILL))
            if idle and not claim.busy:
                return
            if claim.waiting or not claim.busy:
                await _wait(self.recorded, pause)
                pause = min(1.5 * pause, POLL_SECONDS)

    def _claim(self, room: int, most: int) -> Claim:
        with self.database.write(lock(self.name)) as connection:
            if self._unrenewed(self.lease_seconds * 2 / 3):
                # The database has kept us waiting. We must not take our own messages for lost.
                return Claim(self.clock(), busy=True, waiting=True, failing=self.failing)
            return claims.claim(connection, self.settings, self.name, self.clock(), room, most)

    def _launch(self, line: Line, claim: Claim) -> None:
        work = [(batch, False) for batch in claim.batches]
        work += [((message,), True) for message in claim.lookups]
        # A process that stood still after claiming must not send what another has taken over.
        age = (self.clock() - claim.at).total_seconds()
        if not work or age > self.lease_seconds / 2:
            return
        began = time.monotonic() - max(age, 0)
        ids = {each.id for batch, _ in work for each in batch}
        lease = _Lease(ids, claim.at, began, began, len(work))
        self.leases.append(lease)
        self.unrecorded += len(work)
        for batch, looked_up in work:
            task = asyncio.create_task(self._exchange(line, lease, batch, looked_up))
            self.flying.add(task)

    async def _exchange(self, line: Line, lease: _Lease, batch: Batch, looked_up: bool) -> None:
        began = time.monotonic()
        found = [await line.look_up(batch[0])] if looked_up else await line.send(batch)
        self.window.follow(found[0], time.monotonic() - began)
        lease.ended.append(Result(batch, found, lease.claimed, looked_up))
        lease.flying -= 1
        self.flying.discard(asyncio.current_task())
        self.refusals += found[0].verdict not in outcomes.TAKEN
        least = self.least_room
        if self.window.size - len(self.flying) >= least:
            self.room_made.set()
        if not lease.flying or self.refusals >= least:
            self.to_record.set()

    async def _keep_recording(self) -> None:
        """While all goes well a claim is recorded whole, so that its lots need not be split."""
        swept = time.monotonic()
        while not self.closing or any(each.ended for each in self.leases):
            await _wait(self.to_record)
            if aging := self._unrenewed(self.lease_seconds / 4):
                await asyncio.to_thread(self._renew, aging)
            ready = [each for each in self.leases if not each.flying]
            if self.closing or self.refusals or time.monotonic() - swept >= POLL_SECONDS:
                ready, swept, self.refusals = self.leases, time.monotonic(), 0
            ended = [(lease, lease.ended) for lease in ready if lease.ended]
            for lease, _ in ended:
                lease.ended = []
            if results := [result for _, each in ended for result in each]:
                await asyncio.to_thread(self._record, results)
                for lease, its in ended:
                    lease.ids -= {each.id for result in its for each in result.batch}
                self.leases = [each for each in self.leases if each.ids]
                self.unrecorded -= len(results)
                self.recorded.set()

    def _unrenewed(self, seconds: float) -> list[_Lease]:
        """A request that outlasts all its timeouts is stuck, and is left to another sender."""
        now, longest = time.monotonic(), claims.longest_send(self.channel).total_seconds()
        return [
            each
            for each in self.leases
            if now - each.renewed > seconds and now - each.began < longest
        ]

    def _renew(self, leases: list[_Lease]) -> None:
        with suppress(DBAPIError):
            with self.database.write() as connection:
                renewed, now = time.monotonic(), self.clock()
                for each in leases:
                    claims.renew(connection, self.channel, each.ids, each.claimed, now)
            for each in leases:
                each.renewed = renewed

    def _record(self, results: list[Result]) -> None:
        # While all is well the channel's state stays as it is, and claims need not wait for this.
        judging = self.failing or not outcomes.all_taken(results)
        deadline = time.monotonic() + RECORD_SECONDS
        while True:
            try:
                with self.database.write(lock(self.name) if judging else None) as connection:
                    now = self.clock()
                    if judging:
                        outcomes.judge_channel(connection, self.settings, self.name, results, now)
                    outcomes.record(connection, self.settings, self.name, results, now)
                return
            except DBAPIError:
                if time.monotonic() > deadline or self.stop.wait(0.5):
                    raise


async def _wait(event: asyncio.Event, seconds: float = POLL_SECONDS) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()

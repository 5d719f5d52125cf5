"""What became of an SMS, and people's replies: pushed by the provider, or fetched from it."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, Connection, FromClause, func, select

from alerts.channels.base import Channel, Outgoing
from alerts.channels.exchange import Answer, Outcome, Receipt, Refusal, Report, Verdict
from alerts.channels.settings import AlertSettings
from alerts.channels.sms import NO_RECORD
from alerts.outbox import calls, fallback, repeats
from alerts.outbox.channel_state import lock
from alerts.outbox.messages import State, because
from db import bulk
from db.engine import Database
from db.lots import carrying_attempt, change, hold, isolate, members
from db.tables.messages import attempts, lot_attempts, lots, messages

if TYPE_CHECKING:
    from alerts.outbox.transport import Line

log = logging.getLogger(__name__)

#: Carriers give up on a phone after this long.
RECEIPT_LIFE = timedelta(days=3)
#: A message with no receipt after this long is left as accepted.
ASK_FOR = timedelta(hours=12)
PULL_EVERY = timedelta(seconds=15)
#: Until a call is this old its record is asked for often, as an unanswered one must ring again.
CALL_LASTS = timedelta(minutes=5)
SECOND = timedelta(seconds=1)
MOST_PAGES = 50
_OWN = {**messages.c, "reference": func.coalesce(messages.c.reference, "")}
_OUTGOING = [_OWN[name] for name in Outgoing._fields if name in _OWN]

#: Takes a person's reply. What it means is the plan's business.
OnReply = Callable[[Connection, Answer, datetime], None]


def take(
    database: Database,
    settings: AlertSettings,
    name: str,
    reports: Sequence[Report],
    now: datetime,
    on_reply: OnReply,
) -> None:
    """Apply receipts and replies. One that comes twice, or names nothing of ours, does nothing."""
    if receipts := [each for each in reports if isinstance(each, Receipt)]:
        with database.write(lock(name)) as connection:
            _apply(connection, settings, name, _match(connection, name, receipts, now), now)
    if answers := [each for each in reports if isinstance(each, Answer)]:
        with database.write() as connection:
            for answer in answers:
                on_reply(connection, answer, now)


def poll(
    database: Database, settings: AlertSettings, now: datetime, on_reply: OnReply
) -> datetime | None:
    """Ask providers for what they have not pushed. Returns when to ask again."""
    channels = {name: each for name, each in settings.channels.items() if each.lookups_per_second}
    if not channels:
        return None
    import asyncio

    async def ask_all() -> None:
        await asyncio.gather(*(_ask(database, settings, name, now, on_reply) for name in channels))

    asyncio.run(ask_all())
    waiting = select(func.min(lots.c.check_at)).where(lots.c.check_at.is_not(None))
    with database.read() as connection:
        times = [connection.scalar(waiting.where(_is_asked(lots, name, now))) for name in channels]
    times += [now + PULL_EVERY for each in channels.values() if each.queues]
    soonest = min(filter(None, times), default=None)
    return soonest and max(soonest, now + SECOND)


def _is_asked(of: FromClause, name: str, now: datetime) -> ColumnElement[bool]:
    """Those accepted, and those that ended with an unanswered attempt, which counts against a phone
    until the records show a later SMS and not this one."""
    in_doubt = of.c.due_at.is_(None) & (of.c.tried_at < repeats.on_record_until(name, now))
    return (of.c.channel == name) & bulk.then((of.c.state == State.ACCEPTED) | in_doubt)


async def _ask(
    database: Database, settings: AlertSettings, name: str, now: datetime, on_reply: OnReply
) -> None:
    from alerts.outbox.transport import connect

    async with connect(settings.channels[name]) as line:
        for queue in line.channel.queues:
            try:
                for _ in range(MOST_PAGES):
                    if not (
                        page := await line.converse(line.channel.pull_queue(queue, time.time()))
                    ):
                        break
                    take(database, settings, name, page, now, on_reply)
            except Refusal as refusal:
                log.warning("The channel %s did not answer %s: %s", name, queue, refusal)
        await _look_up_due(database, settings, name, line, now)


async def _look_up_due(
    database: Database, settings: AlertSettings, name: str, line: "Line", now: datetime
) -> None:
    """One second's worth of lookups."""
    import asyncio

    last = (attempts.c.message_id == messages.c.id) & (attempts.c.number == messages.c.tries)
    due = (
        select(*_OUTGOING, attempts.c.provider_id, messages.c.state)
        .join(attempts, last)
        .where(_is_asked(messages, name, now), messages.c.check_at <= now)
        .order_by(messages.c.check_at, messages.c.first_id)
        .limit(line.channel.lookups_per_second)
    )
    with database.read() as connection:
        rows = connection.execute(due).all()
    if not rows:
        return
    asking = (line.look_up(Outgoing(*fields), provider_id) for *fields, provider_id, _ in rows)
    found = await asyncio.gather(*asking)
    later, absent = defaultdict(list), []
    for row, fate in zip(rows, found, strict=True):
        sent = row.state == State.ACCEPTED
        never_left = not sent and fate == NO_RECORD
        at = None if never_left else _next_check(line.channel, abs(now - row.tried_at), now)
        later[at].append(row.id)
        if never_left or (sent and row.tries > 1 and fate.only_copy):
            absent.append(row.id)
    with database.write(lock(name)) as connection:
        hold(connection, [row.id for row in rows])
        for at, ids in later.items():
            change(connection, ids, check_at=at)
        fates = {(row.id, row.tries): fate for row, fate in zip(rows, found, strict=True)}
        _apply(connection, settings, name, fates, now)
        repeats.note_absent(connection, absent)


def _next_check(channel: Channel, age: timedelta, now: datetime) -> datetime | None:
    """Each wait is as long as the message is old, so a phone that is off costs few calls."""
    wait = PULL_EVERY if channel.rings and age < CALL_LASTS else age + PULL_EVERY
    return now + wait if wait < ASK_FOR / 2 else None


def _match(
    connection: Connection, name: str, receipts: Sequence[Receipt], now: datetime
) -> dict[tuple[int, int], Outcome]:
    """The attempt that each receipt tells of, by message and number."""
    if not receipts:
        return {}
    candidates = connection.execute(
        select(*messages.c["id", "address", "reference"], *attempts.c["number", "provider_id"])
        .join(attempts, attempts.c.message_id == messages.c.id)
        .where(bulk.among(connection, messages.c.address, {each.phone for each in receipts}))
        .where(messages.c.expires_at > now - RECEIPT_LIFE)
        .where(bulk.then(messages.c.channel == name, messages.c.tried_at > now - RECEIPT_LIFE))
        .order_by(attempts.c.number)
    )
    known = {
        (row.address, key): (row.id, row.number)
        for row in candidates
        for key in (row.reference, row.provider_id)
        if key
    }
    fates: dict[tuple[int, int], Outcome] = {}
    for phone, reference, outcome in receipts:
        if attempt := known.get((phone, outcome.provider_id)) or known.get((phone, reference)):
            fates[attempt] = outcome
    return fates


def _apply(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    fates: dict[tuple[int, int], Outcome],
    now: datetime,
) -> None:
    alike = defaultdict(list)
    for (message_id, number), fate in fates.items():
        if fate.verdict in (Verdict.DELIVERED, Verdict.FAILED):
            alike[fate.verdict is Verdict.DELIVERED, fate.reason, fate.wait, number].append(
                message_id
            )
    if len(alike) > 1:
        hold(connection, [each for ids in alike.values() for each in ids])
    failed, a, state_now = list[int](), lot_attempts.c, lots.c.state
    for (delivered, reason, wait, number), ids in alike.items():
        state = State.DELIVERED if delivered else State.FAILED
        theirs = isolate(connection, ids)
        connection.execute(
            lot_attempts.update()
            .where(bulk.among(connection, a.lot_id, theirs), carrying_attempt(number))
            .where(a.outcome != State.DELIVERED)
            .values(outcome=state, **because(reason))
            .values(finished_at=func.coalesce(a.finished_at, a.started_at))
        )
        chosen = lots.update().where(bulk.among(connection, lots.c.id, theirs))
        chosen = chosen.values(state=state, due_at=None, check_at=None, **because(reason))
        chosen = chosen.values(sent_at=func.coalesce(lots.c.sent_at, lots.c.tried_at))
        if delivered:
            connection.execute(chosen.where(state_now != State.DELIVERED).values(delivered_at=now))
        else:
            chosen = chosen.where(bulk.then(state_now.in_((State.ACCEPTED, State.UNKNOWN))))
            chosen = chosen.where(lots.c.tries == number).returning(lots.c.id)
            lost = members(theirs[each] for each in connection.scalars(chosen))
            failed += calls.ring_again(connection, lost, now) if wait else lost
    fallback.after_failure(connection, settings, name, failed, now)

"""Nobody gets one message more than three times, however many attempts go unanswered."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlalchemy import Connection, ScalarSelect, func, select

from alerts.channels.base import Channel, Outgoing
from alerts.channels.settings import AlertSettings
from alerts.outbox import fallback
from alerts.outbox.messages import EMERGENCY, State, because
from alerts.wording.phrases import Phrase
from db import bulk
from db.lots import change, isolate
from db.tables.messages import attempts, lot_attempts, lots

MOST_COPIES = 3
#: The last copy is not spent on a channel that has just lost two. It waits this many timeouts,
#: five minutes by default, unless the channel takes something else meanwhile.
LAST_COPY_AFTER = 20
#: An attempt's `doubt`: the provider answered with an error; its records show that none left.
ERROR, ABSENT = "error", "absent"


def hold_back(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    sendable: list[Outgoing],
    failing: bool,
    now: datetime,
) -> list[Outgoing]:
    """Those that may go. The others stay unknown, and take another channel if they have one."""
    channel = settings.all_channels[name]
    if channel.audience == "machine":
        # It knows a repeat by its id, and nobody reads it.
        return sendable
    copies = _copies(connection, channel, [m.id for m in sendable if m.tries >= MOST_COPIES - 1])
    timeout = timedelta(seconds=channel.timeout_seconds)
    rest = LAST_COPY_AFTER * timeout
    going, waiting, spent = [], [], []
    for message in sendable:
        times = copies.get(message.id, [])
        if len(times) < MOST_COPIES - 1:
            going.append(message)
        elif len(times) >= MOST_COPIES:
            spent.append(message.id)
        elif failing and message.kind != EMERGENCY and abs(now - times[-1]) < rest:
            waiting.append(message.id)
        else:
            going.append(message._replace(last_copy=True))
    change(connection, waiting, state=State.UNKNOWN, due_at=now + 2 * timeout)
    # They still come up, to be looked up or to expire.
    given_up = because(Phrase("reason.no_more_copies"))
    change(connection, spent, state=State.UNKNOWN, due_at=now + rest, **given_up)
    fallback.divert(connection, settings, name, [*waiting, *spent], now)
    return going


def note_no_record(
    connection: Connection,
    channel: Channel,
    name: str,
    lot_ids: Collection[int],
    tries: int,
    now: datetime,
) -> None:
    """A lookup found nothing. Mark the attempts of which that shows that they did not leave.

    Records may lag by any amount. So an unanswered attempt is cleared only once they show an SMS
    that was sent after it.
    """
    a = lot_attempts.c
    never_left = a.doubt == ERROR
    if channel.lists_every_send and tries >= MOST_COPIES:
        never_left |= (a.outcome == State.UNKNOWN) & (a.started_at < on_record_until(name, now))
    theirs = lot_attempts.update().where(bulk.among(connection, a.lot_id, lot_ids), never_left)
    connection.execute(theirs.values(doubt=ABSENT))


def on_record_until(name: str, now: datetime) -> ScalarSelect[datetime]:
    """When the last SMS left that the provider's records have shown."""
    m = lots.alias().c
    shown = select(func.max(m.tried_at)).where(m.channel == name, m.state == State.DELIVERED)
    return shown.where(m.created_at > now - timedelta(days=1)).scalar_subquery()


def note_absent(connection: Connection, ids: Collection[int]) -> None:
    """The records account for these messages, and none of their unanswered attempts is there."""
    a = lot_attempts.c
    if theirs := isolate(connection, ids):
        unanswered = bulk.among(connection, a.lot_id, theirs), a.outcome == State.UNKNOWN
        connection.execute(lot_attempts.update().where(*unanswered).values(doubt=ABSENT))


def _copies(
    connection: Connection, channel: Channel, ids: Collection[int]
) -> dict[int, list[datetime]]:
    """When each attempt began that may have arrived.

    Where there are no records to ask, an error that denies the message is believed. Otherwise a few
    minutes of them would lose every message. A robot's error denies nothing: see `Robot.read`.
    """
    copies: dict[int, list[datetime]] = defaultdict(list)
    if not ids:
        return copies
    believed = (ABSENT,) if channel.templated else (ABSENT, ERROR)
    tried = select(attempts).where(bulk.among(connection, attempts.c.message_id, ids))
    for row in connection.execute(tried.order_by(attempts.c.number)):
        if row.outcome == State.ACCEPTED:
            # That was an earlier part of a long text.
            copies[row.message_id].clear()
        elif row.outcome == State.UNKNOWN and row.doubt not in believed:
            copies[row.message_id].append(row.started_at)
    return copies

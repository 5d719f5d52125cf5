"""Who is owed a message that has not reached them. Health rests on this, not on what providers say.

One wrong number, of which a lead has heard, is no outage.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import orjson
from sqlalchemy import Connection, func, or_, select

from alerts.channels.settings import AlertSettings
from alerts.days import DAY, local_day
from alerts.outbox.arrivals import arrived
from alerts.outbox.fallback import NOT_FOR_LEADS
from alerts.outbox.messages import CALL_REMINDER, EMERGENCY, State
from alerts.outbox.rationing import ENOUGH
from alerts.outbox.undelivered import UNDELIVERED, reported
from alerts.wording.phrases import Phrase, load_phrase
from db import bulk
from db.engine import AnyRow
from db.tables.messages import messages

#: What is owed must arrive within this long.
PATIENCE = timedelta(minutes=15)
#: A warning that was given another chance, and not made again within this long, no longer holds.
PLAN_WAIT = timedelta(minutes=3)

m = messages.c
_COLUMNS = m[
    *("id", "recipient", "staff_id", "channel", "address", "kind", "state", "cause", "created_at"),
    *("tried_at", "sent_at", "check_at", "retried_at", "fallback_of", "rings_for"),
    *("expires_at", "variables"),
]
_ROWS = select(*_COLUMNS, m.told.is_not(None).label("warns"))
# Nobody waits for these. Good news is owed, though no lead need phone round with it.
_NOT_OWED = {*NOT_FOR_LEADS, UNDELIVERED, CALL_REMINDER} - {"lowers", "all_clear"}


class Debt(NamedTuple):
    """Something owed to one recipient, and the messages that have tried to bring it, in order."""

    tries: list[AnyRow]

    @property
    def since(self) -> datetime:
        began: datetime = self.tries[0].created_at
        return began

    @property
    def last(self) -> AnyRow:
        return self.tries[-1]

    @property
    def reason(self) -> Phrase:
        cause = next(filter(None, (each.cause for each in reversed(self.tries))), None)
        return load_phrase(cause) if cause else Phrase("reason.waiting")


def overdue(
    connection: Connection, settings: AlertSettings, now: datetime
) -> dict[str, list[Debt]]:
    """By channel, what has been owed for too long."""
    late = {
        name: [each for each in owed if now - each.since >= PATIENCE]
        for name, owed in debts(connection, settings, now).items()
    }
    return {name: owed for name, owed in late.items() if owed}


def describe(name: str, owed: Sequence[Debt]) -> Phrase:
    return Phrase(
        "alarm.unreached",
        name=name,
        count=len({(each.last.staff_id, each.last.recipient) for each in owed}),
        some=tuple(dict.fromkeys(each.last.recipient for each in owed))[:3],
        reason=owed[0].reason,
    )


def debts(connection: Connection, settings: AlertSettings, now: datetime) -> dict[str, list[Debt]]:
    """By channel, what has failed or has waited too long, and is still owed."""
    by_channel = defaultdict(list)
    for debt in _open(connection, now):
        by_channel[debt.last.channel].append(debt)
    if not by_channel:
        return {}
    heard = reported(connection, settings, local_day(now, settings.zone), arrived(now))
    found = {}
    for name, owed in by_channel.items():
        if not _is_wholesale(connection, name, owed, now):
            owed = [each for each in owed if not _is_seen_to(each, heard)]
        if owed:
            found[name] = owed
    return found


def _is_seen_to(debt: Debt, heard: Collection[int]) -> bool:
    last = debt.last
    return last.staff_id in heard or bool(last.staff_id and last.kind in NOT_FOR_LEADS)


def _is_wholesale(connection: Connection, name: str, owed: Sequence[Debt], now: datetime) -> bool:
    """Whether the channel has missed several people, and more than it has reached meanwhile."""
    missed = len({each.last.address for each in owed})
    if missed < 2:
        return False
    since = m.created_at >= min(each.since for each in owed)
    reached = select(func.count(m.address.distinct())).where(m.channel == name, since, arrived(now))
    return missed > (connection.scalar(reached) or 0)


def _open(connection: Connection, now: datetime) -> list[Debt]:
    waiting = m.state.in_((State.PENDING, State.UNKNOWN)) & (m.created_at <= now - PATIENCE)
    ended = (State.FAILED, State.EXPIRED)
    stuck = _ROWS.where(m.state.in_((*ended, State.PENDING, State.UNKNOWN)))
    stuck = stuck.where(m.created_at > now - 2 * DAY, m.state.in_(ended) | waiting)
    # A warning that went out of date and was made afresh has been owed since the first.
    stuck = stuck.where(m.expires_at > now - PATIENCE)
    stuck = stuck.where(m.kind.not_in(_NOT_OWED), m.rings_for.is_(None))
    rows = {row.id: row for row in connection.execute(stuck)}
    if not rows:
        return []
    troubled = set(rows)
    people = bulk.among(connection, m.staff_id, {r.staff_id for r in rows.values() if r.staff_id})
    follows = or_(m.told.is_not(None), m.fallback_of.is_not(None), m.rings_for.is_not(None))
    follows |= m.kind == EMERGENCY
    later = _ROWS.where(m.id > min(rows), people | m.staff_id.is_(None), follows)
    rows |= {row.id: row for row in connection.execute(later)}
    there = set(connection.scalars(later.with_only_columns(m.id).where(arrived(now))))

    # A message is followed by its fallbacks and calls, and by whatever stands for it.
    lines: dict[object, list[AnyRow]] = defaultdict(list)
    line_of: dict[int, object] = {}
    for id_, row in sorted(rows.items()):
        key = line_of[id_] = line_of.get(row.fallback_of or row.rings_for, _matter(row))
        if id_ in there and (row.state == State.DELIVERED or not row.rings_for):
            lines[key].clear()
        elif id_ in troubled or (lines[key] and not row.rings_for):
            lines[key].append(row)
    return [Debt(line) for line in lines.values() if line and _still_holds(line[-1], now)]


def _matter(row: AnyRow) -> object:
    """Each warning stands for all before it, and so does each call about one emergency."""
    reader = row.staff_id or row.channel
    if row.kind == EMERGENCY:
        said = orjson.loads(row.variables or "{}")
        return reader, *(said.get(name) for name in ("day", "time", "place", "name"))
    return ("told", reader) if row.warns else row.id


def _still_holds(last: AnyRow, now: datetime) -> bool:
    if last.state in (State.OVERTAKEN, State.EXPIRED) or last.expires_at <= now:
        return False
    if last.cause == ENOUGH.dumps():
        return False
    return last.retried_at is None or bool(now - last.retried_at < PLAN_WAIT)

"""What somebody has had today, and whether there is room for more. Nothing else counts this.

Two limits hold for a phone: ours, so that nobody is flooded, and the provider's, past which it
would refuse even an emergency. Under both, the less urgent a message is, the sooner it gives way.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from sqlalchemy import ColumnElement, Connection, case, func, or_, select

from alerts import days
from alerts.channels.base import Outgoing
from alerts.channels.settings import AlertSettings
from alerts.outbox.messages import (
    CALL_REMINDER,
    DECLARED,
    DIGESTS,
    EMERGENCY,
    FALSE_ALARM,
    LIVE,
    REMINDER,
    UNACKNOWLEDGED,
    VISIT_LIST,
    State,
)
from alerts.outbox.repeats import ABSENT
from alerts.people.routes import Recipient
from alerts.risk.hazards import SEVERE
from db import bulk
from db.engine import AnyRow
from db.tables.messages import attempts, messages

#: To one phone in a day, beside emergencies.
MOST_A_DAY = 6
MOST_NOTICES = 4
#: The kinds that chase an acknowledgement, and after how many SMS in a day each gives way.
CHASING = {REMINDER: 3, UNACKNOWLEDGED: 4}
#: How often in a day a reader is chased in the same words.
MOST_ALIKE = 2
#: How long a phone is spared after the day's first SMS that its carrier rejected, the second, and
#: so on. Each counts against the provider's limit, of which an outage must leave some.
RESTS = tuple(timedelta(minutes=each) for each in (10, 20, 25, 25, 60, 120, 240))

m, a = messages.c, attempts.c


@dataclass
class Budget:
    #: Today's messages, whatever became of them.
    made: list[AnyRow] = field(default_factory=list)
    #: Those that count: an SMS once for each copy that may have arrived, any other once.
    had: list[AnyRow] = field(default_factory=list)
    #: SMS that the provider took, and so counts, but that the carrier did not pass on.
    rejected: list[AnyRow] = field(default_factory=list)

    @property
    def plain(self) -> list[AnyRow]:
        return [row for row in self.had if row.kind not in (EMERGENCY, FALSE_ALARM)]

    @property
    def left(self) -> int:
        return MOST_A_DAY - len(self.plain)

    @property
    def is_spent(self) -> bool:
        """Whether their phone has had all its SMS."""
        return sum(bool(row.copies) for row in self.plain) >= MOST_A_DAY

    @property
    def last_digest(self) -> datetime | None:
        digests = (row for row in self.made if row.kind in DIGESTS and not row.fallback_of)
        return max((row.created_at for row in digests), default=None)

    @property
    def last_rejected(self) -> datetime:
        at: datetime = max(row.tried_at for row in self.rejected)
        return at

    def is_resting(self, now: datetime) -> bool:
        if not self.rejected:
            return False
        return abs(now - self.last_rejected) < RESTS[min(len(self.rejected), len(RESTS)) - 1]

    def is_worn_out(self, text: str) -> bool:
        """Each new warning starts a chase afresh, in words that its reader may have had before."""
        return sum(row.text == text and not row.fallback_of for row in self.made) >= MOST_ALIKE

    def has_had_enough(self, message: Outgoing, hazards: str | None, senior: bool) -> bool:
        """By our limit. `hazards` are those of a warning, and None for a notice."""
        plain = self.plain
        if message.kind in (DECLARED, FALSE_ALARM):
            return False
        if hazards is not None:
            # Whoever oversees many communities may hear of one more every hour. Past the limit that
            # waits for the morning, if they have been warned of as much today; its workers do not.
            warned = (row for row in plain if row.warns and row.level >= message.level)
            known = {each for row in warned for each in row.hazards.split()}
            return self.left <= 0 and senior and known >= set(hazards.split())
        if message.staff_id is None or (senior and message.kind in (*DIGESTS, VISIT_LIST)):
            # The last is kept for a rise to level 3, which would go all the same.
            may_rise = senior and not any(row.warns and row.level == SEVERE for row in plain)
            return self.left <= may_rise
        if message.kind in CHASING:
            return len(plain) >= CHASING[message.kind]
        return self.left <= 1 or sum(not row.warns for row in plain) >= MOST_NOTICES

    def lacks_room(
        self, message: Outgoing, channel: str, limit: int, warns: bool, senior: bool
    ) -> bool:
        """By the provider's `limit`, under which room is kept for a warning and an emergency."""
        if senior:
            kept = 1 if warns or limit < MOST_A_DAY else 2
        else:
            kept = 0 if warns or limit <= 2 else 1
        counted = (*self.had, *self.rejected)
        here = {row.id for row in counted if row.channel == channel} - {message.id}
        return bool(kept) and len(here) >= limit - kept


def of_phones(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    phones: Collection[str],
    now: datetime,
) -> dict[str, Budget]:
    """For each phone that has any: the SMS that have left, and those rejected on this channel."""
    theirs = bulk.among(connection, m.address, phones) & bulk.then(m.reference.is_not(None))
    budgets = defaultdict[str, Budget](Budget)
    for row in _today(connection, settings, theirs, m.tried_at, now):
        if row.copies:
            budgets[row.address].had += [row] * row.copies
        if row.is_sms and row.channel == name and row.state == State.FAILED and row.sent_at:
            budgets[row.address].rejected.append(row)
    return budgets


def of_readers(
    connection: Connection, settings: AlertSettings, readers: Collection[Recipient], now: datetime
) -> list[Budget]:
    """One for each reader, by all their channels and with what is yet to leave."""
    theirs = bulk.among(connection, m.recipient, {each.name for each in readers})
    budgets = defaultdict[tuple[int | None, str], Budget](Budget)
    for row in _today(connection, settings, theirs, m.created_at, now) if readers else ():
        budget = budgets[row.staff_id, row.recipient]
        budget.made.append(row)
        budget.had += [row] * max(row.copies, row.state in LIVE)
    return [budgets[each.staff_id, each.name] for each in readers]


def _today(
    connection: Connection,
    settings: AlertSettings,
    theirs: ColumnElement[bool],
    dated: ColumnElement[datetime],
    now: datetime,
) -> Sequence[AnyRow]:
    """Each message but calls beside a text, with the `copies` that may have arrived as SMS."""
    midnight = days.at(days.local_day(now, settings.zone), time(), settings.zone)
    sms = [name for name, each in settings.channels.items() if each.limit_a_day]
    copies = select(func.count()).where(
        a.message_id == m.id,
        a.started_at.between(midnight, midnight + days.DAY),
        a.outcome.in_(LIVE),
        or_(a.doubt.is_(None), a.doubt != ABSENT),
    )
    found = select(
        *m["id", "recipient", "staff_id", "channel", "address", "kind", "level", "hazards"],
        *m["text", "state", "created_at", "tried_at", "sent_at", "fallback_of"],
        m.told.is_not(None).label("warns"),
        m.channel.in_(sms).label("is_sms"),
        case((m.channel.in_(sms), copies.scalar_subquery()), else_=0).label("copies"),
    )
    found = found.where(theirs, m.expires_at > midnight, m.rings_for.is_(None))
    found = found.where(bulk.then(dated >= midnight, m.kind != CALL_REMINDER))
    return connection.execute(found).all()

"""What counts as having arrived, and so as proof that a channel works."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, func, select

from alerts.outbox.messages import SENT, State
from db.tables.messages import messages

#: After a refusal, acceptance proves little until the carrier has had this long to report.
RECEIPT_WAIT = timedelta(minutes=3)

m = messages.c


def arrived(now: datetime) -> ColumnElement[bool]:
    """Delivered, or accepted with no word to the contrary in good time."""
    unchallenged = m.check_at.is_(None) | (m.sent_at <= now - RECEIPT_WAIT)
    return m.state.in_(SENT) & ((m.state == State.DELIVERED) | unchallenged)


def last_arrival(
    connection: Connection, name: str, since: datetime, now: datetime
) -> datetime | None:
    """When the last one left that arrived, of the channel's messages made after `since`."""
    latest = select(func.max(m.tried_at)).where(m.channel == name, m.created_at > since)
    at: datetime | None = connection.scalar(latest.where(arrived(now)))
    return at

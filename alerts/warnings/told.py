"""Who can be warned, and what each was last told: the other side of the plan's comparison.

Every warning carries all that its recipient knows once it has arrived, so "told" is simply that of
their current warning: the newest that has not been lost.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, select

from alerts.channels.settings import AlertSettings
from alerts.outbox.messages import LIVE, State
from alerts.people import routes
from alerts.people.routes import Recipient
from alerts.people.team import Cover, Scope
from db import bulk
from db.tables.messages import messages
from db.tables.roster import staff

_LOST = [each.value for each in State if each not in LIVE]
_NOT_LEFT = [*_LOST, State.PENDING.value]


class CurrentWarning(NamedTuple):
    id: int
    staff_id: int
    state: str
    channel: str
    address: str
    told: str
    kind: str
    level: int
    text: str
    template: str
    variables: str
    created_at: datetime
    sent_at: datetime | None


class Reader(NamedTuple):
    recipient: Recipient
    #: Their communities, or a group channel's name.
    scope: Scope | str
    #: What they know from the warnings that have left.
    told: str | None
    #: The id of a newer warning that still waits in the outbox, and what it would make of `told`.
    waiting_id: int | None = None
    waiting_told: str | None = None


class Posts(NamedTuple):
    """What the roster says of some staff, by id."""

    people: dict[int, Recipient]
    scopes: dict[int, Scope]


def current_warnings(
    connection: Connection,
    staff_ids: Collection[int],
    *,
    left: bool = False,
    before: datetime | None = None,
) -> dict[int, CurrentWarning]:
    """Of those who have one. With `left`, one that still waits in the outbox does not count.

    With `before`, it is the one that was current then.
    """
    # Given "=", Postgres may drop staff_id from the order and walk all messages for each person.
    newest = _newest(
        left, before, messages.c.staff_id.between(staff.c.id, staff.c.id)
    ).scalar_subquery()
    each = select(newest).select_from(staff).where(bulk.among(connection, staff.c.id, staff_ids))
    ids = list(filter(None, connection.scalars(each).all())) if staff_ids else []
    return {warning.staff_id: warning for warning in _load(connection, ids)}


def group_warning(
    connection: Connection, name: str, *, left: bool = False, before: datetime | None = None
) -> CurrentWarning | None:
    """The same for a group's channel."""
    found = _newest(left, before, messages.c.staff_id.is_(None), messages.c.channel == name)
    return next(iter(_load(connection, connection.scalars(found).all())), None)


def group_readers(connection: Connection, settings: AlertSettings) -> list[Reader]:
    return [
        _reader(
            routes.readers_of(settings, name),
            name,
            group_warning(connection, name),
            group_warning(connection, name, left=True),
        )
        for name, channel in settings.channels.items()
        if channel.audience == "group"
    ]


def staff_posts(
    connection: Connection, settings: AlertSettings, cover: Cover, ids: Collection[int]
) -> Posts:
    """Of those of these staff who are in service, in the order of their ids."""
    serving = select(*routes.PERSON_COLUMNS).where(staff.c.retired_at.is_(None))
    serving = serving.where(bulk.among(connection, staff.c.id, ids))
    people = routes.persons(settings, connection.execute(serving.order_by(staff.c.id)).all())
    return Posts(people, cover.scopes(connection, people))


def staff_readers(connection: Connection, posts: Posts) -> list[Reader]:
    people, scopes = posts
    last = current_warnings(connection, people)
    waiting = [who for who, warning in last.items() if warning.state == State.PENDING]
    left = current_warnings(connection, waiting, left=True)
    return [_reader(to, scopes[who], last.get(who), left.get(who)) for who, to in people.items()]


def _reader(
    to: Recipient,
    scope: Scope | str,
    last: CurrentWarning | None,
    last_that_left: CurrentWarning | None,
) -> Reader:
    if last and last.state == State.PENDING:
        return Reader(to, scope, _told(to, last_that_left), last.id, _told(to, last))
    return Reader(to, scope, _told(to, last))


def _told(to: Recipient, warning: CurrentWarning | None) -> str | None:
    """What went to the console, or to a number that they no longer have, is not told."""
    return warning.told if warning and (warning.channel, warning.address) in to.routes else None


def _newest(left: bool, before: datetime | None, *whose: ColumnElement[bool]) -> Select[Any]:
    # The states are ruled out, not in, so that their index is not read once for each person.
    m, but_not = messages.c, _NOT_LEFT if left else _LOST
    found = select(m.id).where(*whose, m.told.is_not(None), m.state.not_in(but_not))
    found = found.where(m.created_at < before) if before else found
    return found.order_by(m.staff_id.desc(), m.id.desc()).limit(1)


def _load(connection: Connection, ids: Collection[int]) -> list[CurrentWarning]:
    found = select(*messages.c[CurrentWarning._fields])
    found = found.where(bulk.among(connection, messages.c.id, ids))
    return list(map(CurrentWarning._make, connection.execute(found).all())) if ids else []

"""Changing messages, which share their state and their attempts by the lot.

While all goes alike, a change to a hundred messages is a change to one row. When it concerns only
some of a lot, the lot is first split in two, each with a copy of the state and of the attempts.
"""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Insert,
    Table,
    Text,
    and_,
    bindparam,
    case,
    func,
    select,
    true,
)

from db import bulk
from db.tables.base import BigId
from db.tables.messages import envelopes, lot_attempts, lots

#: Messages in a new lot, which is as many as one request to an SMS provider carries.
MOST = 100

Condition = ColumnElement[bool]


def change(
    connection: Connection, ids: Collection[int], *where: Condition, **values: Any
) -> list[int]:
    """Set columns of `lots` for those of these messages whose lots meet `where`. Returns them."""
    theirs = isolate(connection, ids, *where)
    update(connection, theirs, **values)
    return members(theirs.values())


def update(connection: Connection, lot_ids: Collection[int], **values: Any) -> None:
    if lot_ids:
        connection.execute(
            lots.update().where(bulk.among(connection, lots.c.id, lot_ids)).values(values)
        )


def carrying_attempt(number: int) -> Condition:
    """Of a lot's attempts up to `number`, the last that was not turned away.

    What the provider's records say of a message, they say of this one.
    """
    a, other = lot_attempts.c, lot_attempts.alias().c
    possible = other.lot_id == a.lot_id, other.number <= number, other.outcome != "retry"
    return a.number == select(func.max(other.number)).where(*possible).scalar_subquery()


def members(by_lot: Iterable[list[int]]) -> list[int]:
    return [each for ids in by_lot for each in ids]


def isolate(
    connection: Connection, ids: Collection[int], *where: Condition
) -> dict[int, list[int]]:
    """Lots that meet `where` and hold these messages and no other, with the messages of each.

    They stay so until the transaction ends.
    """
    held = hold(connection, ids, *where)
    parts = {lot_id: chosen for lot_id, (size, chosen) in held.items() if len(chosen) < size}
    new_ids = _split(connection, parts) if parts else {}
    return {new_ids.get(lot_id, lot_id): chosen for lot_id, (_, chosen) in held.items()}


def hold(
    connection: Connection, ids: Collection[int], *where: Condition
) -> dict[int, tuple[int, list[int]]]:
    """Lock these messages' lots that meet `where`. Gives each one's size, and its share of `ids`.

    Whoever makes several changes holds all their lots first, so that two cannot deadlock.
    """
    if not ids:
        return {}
    e, wanted = envelopes.c, and_(true(), *where)
    shares = select(e.lot_id, func.aggregate_strings(e.id.cast(Text), " ").label("ids"))
    share = shares.where(bulk.among(connection, e.id, ids)).group_by(e.lot_id).subquery()
    theirs = select(lots.c.id, lots.c.size, share.c.ids).join(share, share.c.lot_id == lots.c.id)
    while True:
        found = connection.execute(theirs.where(bulk.then(wanted))).all()
        held = {id_: (size, list(map(int, listed.split()))) for id_, size, listed in found}
        if not (held and bulk.is_postgres(connection)):
            return held
        locking = select(lots.c.id, lots.c.size, wanted).order_by(lots.c.id).with_for_update()
        locked = connection.execute(locking.where(bulk.among(connection, lots.c.id, held))).all()
        # A lot never grows, so one that has kept its size has kept its messages.
        if all(meets and size == held[id_][0] for id_, size, meets in locked):
            return held


def _split(connection: Connection, parts: dict[int, list[int]]) -> dict[int, int]:
    """Move these messages of each lot to a new one, whose id it returns."""
    new_ids = dict(zip(parts, bulk.reserve_ids(connection, lots, len(parts)), strict=True))
    e = envelopes.c
    moving = envelopes.update().where(bulk.among(connection, e.id, members(parts.values())))
    connection.execute(moving.values(lot_id=case(new_ids, value=e.lot_id)))
    splits = [{"old": old, "new": new, "leaving": len(parts[old])} for old, new in new_ids.items()]
    for statement in _SPLIT:
        connection.execute(statement, splits)
    return new_ids


def _copy(table: Table, key: Column[int], **other: ColumnElement[int]) -> Insert:
    values = [_new if each is key else other.get(each.name, each) for each in table.c]
    return table.insert().from_select(table.c.keys(), select(*values).where(key == _old))


_old, _new, _leaving = (bindparam(name, type_=BigId) for name in ("old", "new", "leaving"))
_SPLIT = (
    _copy(lots, lots.c.id, size=_leaving),
    _copy(lot_attempts, lot_attempts.c.lot_id),
    lots.update().where(lots.c.id == _old).values(size=lots.c.size - _leaving),
)

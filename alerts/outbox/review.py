"""Looking over what has not arrived: the operator hears of it, and what was refused is tried again.

A provider that refuses everything says nothing when it is mended. So one message goes ahead now and
then, and the rest follow once anything has arrived.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import Connection, select

from alerts.channels.settings import AlertSettings
from alerts.outbox import budget, channel_alarms, fallback, unreached
from alerts.outbox.arrivals import arrived, last_arrival
from alerts.outbox.channel_state import channels_down
from alerts.outbox.messages import State
from alerts.outbox.rationing import STOPPED
from alerts.outbox.unreached import PATIENCE, Debt
from db import jobs
from db.engine import Database
from db.lots import change
from db.tables.messages import lots, messages

EVERY = timedelta(minutes=1)
#: Between two trials: short at first, and longer as the fault lasts.
SHORTEST_GAP, LONGEST_GAP = timedelta(minutes=5), timedelta(minutes=10)


def review(
    database: Database, settings: AlertSettings, now: datetime, *, eager: bool = False
) -> datetime | None:
    """Returns when to look again. With `eager`, all that was refused is tried again at once."""
    if not settings.real_channels:
        return None
    with database.write(jobs.REVIEW) as connection:
        channel_alarms.judge_template_ids(connection, settings, now)
        debts, down = unreached.debts(connection, settings, now), channels_down(connection)
        for name in settings.channels:
            owed = debts.get(name, [])
            late = [each for each in owed if now - each.since >= PATIENCE]
            if late and name not in down:
                text = unreached.describe(name, late)
                channel_alarms.unreached(connection, settings, name, text, now)
            elif not owed:
                _clear_if_mended(connection, settings, name, now)
            refused = [each for each in owed if _is_refused(each)]
            chosen = refused if eager else _to_try(connection, settings, name, owed, refused, now)
            _try_again(connection, settings, chosen, now)
        waiting = select(lots.c.id).where(lots.c.due_at.is_not(None)).limit(1)
        return now + EVERY if debts or connection.scalar(waiting) else None


def _is_refused(debt: Debt) -> bool:
    return debt.last.state == State.FAILED and debt.last.retried_at is None


def _failed_at(debt: Debt) -> datetime:
    at: datetime = debt.last.tried_at or debt.last.created_at
    return at


def _to_try(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    owed: Sequence[Debt],
    refused: Sequence[Debt],
    now: datetime,
) -> Sequence[Debt]:
    # What the day's limit holds back stays so however often it is tried.
    refused = [each for each in refused if each.last.cause not in STOPPED]
    if not refused:
        return []
    proof = last_arrival(connection, name, min(map(_failed_at, refused)), now)
    rested = [each for each in refused if now - _failed_at(each) >= SHORTEST_GAP]
    if proof and (following := [each for each in rested if _failed_at(each) < proof]):
        return following
    lasted = now - min(each.since for each in owed)
    gap = SHORTEST_GAP if lasted < 2 * PATIENCE else LONGEST_GAP
    trials = [each.last.retried_at or _failed_at(each) for each in owed if len(each.tries) > 1]
    if trials and now - max(trials) < gap:
        return []
    spent = budget.of_phones(
        connection, settings, name, {each.last.address for each in rested}, now
    )
    ready = [each for each in rested if not spent[each.last.address].is_resting(now)]
    # In turn, so that one wrong number does not stand for all, and none has its day used up.
    return sorted(
        ready, key=lambda each: (len(spent[each.last.address].rejected), _failed_at(each))
    )[:1]


def _try_again(
    connection: Connection, settings: AlertSettings, chosen: Sequence[Debt], now: datetime
) -> None:
    """The plan makes a warning anew, as the forecast may have changed. Any other is copied."""
    change(connection, [each.last.id for each in chosen], retried_at=now)
    for_plan = [each for each in chosen if any(row.warns for row in each.tries)]
    change(connection, [row.id for each in for_plan for row in each.tries], retried_at=now)
    if for_plan:
        jobs.wake(connection, jobs.PLAN, now)
    others = {each.last.id for each in chosen} - {each.last.id for each in for_plan}
    fallback.send_again(connection, settings, others, now)


def _clear_if_mended(
    connection: Connection, settings: AlertSettings, name: str, now: datetime
) -> None:
    """Once someone who was missed has been reached. A message that expires mends nothing."""
    if not (since := channel_alarms.unreached_since(connection, name)):
        return
    m = messages.c
    here = select(m.address).where(m.channel == name, m.created_at >= since - timedelta(days=1))
    missed = here.where(m.retried_at.is_not(None)).correlate(None)
    reached = here.where(m.address.in_(missed), m.tried_at > since, arrived(now))
    if connection.execute(reached.limit(1)).first():
        channel_alarms.reached_again(connection, settings, name, now)

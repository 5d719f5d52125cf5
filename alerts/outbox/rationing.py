"""Stopping the SMS for which a phone's budget has no room, and passing them on."""

from datetime import datetime

from sqlalchemy import Connection, select

from alerts import days
from alerts.channels.base import Outgoing
from alerts.channels.settings import AlertSettings
from alerts.outbox import budget, channel_alarms, fallback
from alerts.outbox.arrivals import last_arrival
from alerts.outbox.messages import DIGESTS, EMERGENCY, VISIT_LIST, State, because
from alerts.people.team import SENIOR, Cover
from alerts.wording.phrases import Phrase
from alerts.wording.templates import DRILL
from db import bulk, jobs
from db.lots import change
from db.tables.messages import messages

#: By our limit, and it can be done without.
ENOUGH = Phrase("reason.enough_today")
#: By our limit, though its reader needs it.
NEEDED = Phrase("reason.needed_past_limit")
NO_ROOM = Phrase("reason.room_kept")
#: The phone's last SMS was rejected, and another would only use up its day.
RESTING = Phrase("reason.resting")
#: The causes, as stored, of what will not go today however often it is tried.
STOPPED = tuple(each.dumps() for each in (ENOUGH, NEEDED, NO_ROOM))


def ration(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    sendable: list[Outgoing],
    now: datetime,
) -> list[Outgoing]:
    """Those that may go, of messages to different phones. The others fail, and fall back."""
    limit = settings.all_channels[name].limit_a_day
    asking = [each for each in sendable if each.kind not in (EMERGENCY, DRILL)]
    if limit is None or not asking:
        return sendable
    today = days.local_day(now, settings.zone)
    budgets = budget.of_phones(connection, settings, name, {each.address for each in asking}, now)
    if not (asking := [each for each in asking if each.address in budgets]):
        return sendable
    people = {each.staff_id for each in asking if each.staff_id}
    posts = Cover(connection, today).scopes(connection, people, SENIOR)
    seniors = {who for who, places in posts.items() if places != frozenset()}
    m = messages.c
    found = select(m.id, m.hazards, m.told.is_not(None).label("warns"), m.fallback_of)
    rows = connection.execute(
        found.where(bulk.among(connection, m.id, [e.id for e in asking]))
    ).all()
    warnings = {row.id: row.hazards for row in rows if row.warns}
    # Warnings are always worth a try, and the review paces the trials.
    may_wait = {row.id for row in rows if not (row.warns or row.fallback_of)}
    resting = _resting(connection, name, budgets, now)
    held: dict[Phrase, list[int]] = {ENOUGH: [], NEEDED: [], NO_ROOM: [], RESTING: []}
    for each in asking:
        theirs, senior = budgets[each.address], each.staff_id in seniors
        if theirs.has_had_enough(each, warnings.get(each.id), senior):
            held[NEEDED if each.kind == VISIT_LIST else ENOUGH].append(each.id)
        elif theirs.lacks_room(each, name, limit, each.id in warnings, senior):
            held[NO_ROOM].append(each.id)
        elif each.address in resting and each.id in may_wait:
            held[RESTING].append(each.id)
    for reason, ids in held.items():
        change(connection, ids, state=State.FAILED, due_at=None, **because(reason))
    fallback.pass_on(connection, settings, name, held[ENOUGH], now)
    owed = held[NEEDED] + held[NO_ROOM] + held[RESTING]
    fallback.after_failure(connection, settings, name, owed, now)
    if held[NO_ROOM]:
        channel_alarms.capped(connection, settings, name, now)
    stopped = {each for ids in held.values() for each in ids}
    if any(each.id in stopped and each.kind in DIGESTS for each in asking):
        # Its problems go to the next in line.
        jobs.wake(connection, jobs.PATROL, now)
    return [each for each in sendable if each.id not in stopped]


def _resting(
    connection: Connection, name: str, budgets: dict[str, budget.Budget], now: datetime
) -> set[str]:
    """The phones that are spared, unless an SMS has arrived anywhere since theirs was rejected."""
    since = {phone: each.last_rejected for phone, each in budgets.items() if each.is_resting(now)}
    proof = last_arrival(connection, name, min(since.values()), now) if since else None
    return {phone for phone, at in since.items() if not (proof and proof > at)}

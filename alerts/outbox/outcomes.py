"""Recording how attempts ended, and what follows for the message, the channel and the operator."""

import random
import time
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, case, func, literal

from alerts.channels.base import Batch, Channel
from alerts.channels.exchange import Outcome, Verdict
from alerts.channels.http import NUMBER_CAPPED
from alerts.channels.settings import AlertSettings
from alerts.channels.sms import NO_RECORD, template_key, template_of
from alerts.outbox import calls, channel_alarms, fallback, repeats
from alerts.outbox.channel_state import PAUSE, ChannelState
from alerts.outbox.messages import State, because
from alerts.wording.phrases import Phrase
from db import bulk, jobs
from db.lots import carrying_attempt, hold, isolate, members
from db.tables.base import Instant
from db.tables.messages import lot_attempts, lots, provider_ids

LONGEST_BACKOFF_SECONDS = 300
#: After this many tries a person's next channel gets its turn.
TRIES_BEFORE_FALLBACK = 6
#: How long an attempt's lookups may keep failing. Then a repeat beats silence.
LOOKUP_PATIENCE = timedelta(minutes=3)
#: When to ask for a receipt: soon if none is pushed, else only once it seems to have gone astray.
FIRST_CHECK = {False: timedelta(seconds=20), True: timedelta(minutes=10)}

ENDED = {"due_at": None, "check_at": None}
TAKEN = (Verdict.ACCEPTED, Verdict.PART_ACCEPTED, Verdict.DELIVERED)
TROUBLE = (Verdict.BROKEN, Verdict.THROTTLED, Verdict.UNKNOWN, Verdict.RETRY)
ATTEMPT_OUTCOMES = {
    Verdict.ACCEPTED: "accepted",
    Verdict.PART_ACCEPTED: "accepted",
    Verdict.DELIVERED: "delivered",
    Verdict.FAILED: "failed",
    Verdict.BAD_VALUE: "failed",
    Verdict.UNKNOWN: "unknown",
    Verdict.ABSENT: "unknown",
}


class Result(NamedTuple):
    """How one request ended for each of its messages."""

    batch: Batch
    outcomes: Sequence[Outcome]
    began: datetime
    #: A lookup tells of the attempt before it, and is no attempt itself.
    looked_up: bool = False


class _Ending(NamedTuple):
    """What messages have in common that one statement can settle."""

    verdict: Verdict
    reason: Phrase | None
    wait: float | None
    split: bool
    denied: bool
    number: int
    part: int
    looked_up: bool


def record(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    results: Sequence[Result],
    now: datetime,
) -> None:
    channel = settings.all_channels[name]
    # For each ending, its messages and the id that the provider gave each.
    endings: dict[_Ending, dict[int, str | None]] = defaultdict(dict)
    for batch, outcomes, _, looked_up in results:
        for message, outcome in zip(batch, outcomes, strict=True):
            verdict, reason, wait, provider_id, split, denied, _ = outcome
            number = message.tries + (not looked_up)
            ending = _Ending(verdict, reason, wait, split, denied, number, message.part, looked_up)
            endings[ending][message.id] = provider_id
    if len(endings) > 1:
        hold(connection, [each for ids in endings.values() for each in ids])
    for ending in [each for each in endings if each.looked_up and each.verdict is Verdict.UNKNOWN]:
        for each in _waited_enough(connection, endings[ending], ending.number, now):
            endings[ending._replace(verdict=Verdict.ABSENT)][each] = endings[ending].pop(each)
    failed, stuck = list[int](), list[int]()
    for ending, ids in endings.items():
        theirs = isolate(connection, ids)
        if ending.looked_up and ending.reason == NO_RECORD.reason:
            repeats.note_no_record(connection, channel, name, theirs, ending.number, now)
        _keep_provider_ids(connection, theirs, ending.number, ids)
        settled, verdict = _settle(connection, channel, ending, theirs, now), ending.verdict
        if verdict is Verdict.FAILED:
            failed += calls.ring_again(connection, settled, now) if ending.wait else settled
        elif verdict is Verdict.BAD_VALUE:
            failed += fallback.reword(connection, settings, name, settled, now)
        elif verdict is Verdict.BAD_TEMPLATE:
            stuck += fallback.reword(connection, settings, name, settled, now)
        elif verdict in TROUBLE and ending.number - ending.part >= TRIES_BEFORE_FALLBACK:
            stuck += settled
    fallback.after_failure(connection, settings, name, failed, now)
    fallback.divert(connection, settings, name, stuck, now)
    if any(ending.verdict not in TAKEN for ending in endings):
        jobs.wake(connection, jobs.REVIEW, now + PAUSE)
    if channel.limit_a_day and any(map(_is_capped, endings)):
        channel_alarms.capped(connection, settings, name, now)
    if any(ending.verdict in TAKEN for ending in endings):
        channel_alarms.delivering(connection, settings, name, now)
    if channel.templated or channel.rings:
        _judge_templates(connection, settings, name, results, now)
    if channel.lookups_per_second:
        jobs.wake(connection, jobs.RECEIPTS, now + FIRST_CHECK[False])


def _waited_enough(
    connection: Connection, ids: Collection[int], number: int, now: datetime
) -> list[int]:
    """Their lookups have just failed. Returns those for which that has gone on too long."""
    a, by_lot = lot_attempts.c, isolate(connection, ids)
    theirs = bulk.among(connection, a.lot_id, by_lot), a.number == number
    noted = lot_attempts.update().where(*theirs).returning(a.lot_id, a.unchecked_since)
    found = connection.execute(
        noted.values(unchecked_since=func.coalesce(a.unchecked_since, literal(now, Instant)))
    )
    return members(by_lot[lot] for lot, since in found.all() if abs(now - since) >= LOOKUP_PATIENCE)


def _is_capped(ending: _Ending) -> bool:
    capped = ending.reason is not None and ending.reason.key == NUMBER_CAPPED.key
    return capped and ending.verdict is Verdict.FAILED


def _keep_provider_ids(
    connection: Connection,
    by_lot: Mapping[int, list[int]],
    number: int,
    given: Mapping[int, str | None],
) -> None:
    shared, own = {}, []
    for lot_id, ids in by_lot.items():
        if len(found := {given[each] for each in ids}) > 1:
            own += [(each, number, given[each]) for each in ids if given[each]]
        elif common := found.pop():
            shared[lot_id] = common
    if shared:
        a = lot_attempts.c
        theirs = lot_attempts.update().where(a.lot_id.in_(shared), a.number == number)
        connection.execute(theirs.values(provider_id=case(shared, value=a.lot_id)))
    bulk.upsert(connection, provider_ids, provider_ids.c.keys(), own)


def _settle(
    connection: Connection,
    channel: Channel,
    ending: _Ending,
    by_lot: Mapping[int, list[int]],
    now: datetime,
) -> list[int]:
    """Returns the messages that were still ours: a receipt or a later claim may have come first."""
    a = lot_attempts.c
    last = lot_attempts.update().where(bulk.among(connection, a.lot_id, by_lot))
    meant = carrying_attempt(ending.number) if ending.looked_up else a.number == ending.number
    last = last.where(meant, a.outcome == "unknown")
    last = last.values(outcome=ATTEMPT_OUTCOMES.get(ending.verdict, "retry"))
    if ending.denied and not ending.looked_up:
        last = last.values(doubt=repeats.ERROR)
    connection.execute(last.values(finished_at=now, **because(ending.reason)))
    ours = (
        lots.update()
        .where(bulk.among(connection, lots.c.id, by_lot), lots.c.tries == ending.number)
        .where(bulk.then(lots.c.state == State.UNKNOWN))
        .values(**because(ending.reason), **_next_step(channel, ending, now))
    )
    if ending.split:
        ours = ours.values(alone=True)
    return members(by_lot[each] for each in connection.scalars(ours.returning(lots.c.id)))


def _next_step(channel: Channel, ending: _Ending, now: datetime) -> dict[str, Any]:
    verdict, wait = ending.verdict, ending.wait
    if wait is None:
        doubled = 2 ** min(ending.number - ending.part, 10) * random.uniform(0.75, 1)
        wait = min(doubled, LONGEST_BACKOFF_SECONDS)
    match verdict:
        case Verdict.ACCEPTED:
            check_at = now + FIRST_CHECK[channel.replies] if channel.lookups_per_second else None
            return {"state": State.ACCEPTED, "due_at": None, "sent_at": now, "check_at": check_at}
        case Verdict.DELIVERED:
            return {"state": State.DELIVERED, **ENDED, "sent_at": now, "delivered_at": now}
        case Verdict.FAILED if ending.looked_up:
            return {"state": State.FAILED, **ENDED, "sent_at": lots.c.tried_at}
        case Verdict.FAILED | Verdict.BAD_VALUE:
            return {"state": State.FAILED, "due_at": None}
        case Verdict.PART_ACCEPTED:
            # Back to the head of the queue, so that the parts stay together.
            return {
                "state": State.PENDING,
                "due_at": lots.c.created_at,
                "part": ending.part + 1,
            }
        case Verdict.ABSENT if channel.lists_every_send:
            # Should it end unsent, it is asked about again: see `receipts._is_asked`.
            return {"state": State.PENDING, "due_at": now, "check_at": now}
        case Verdict.ABSENT | Verdict.BROKEN:
            wait = 0
        case Verdict.BAD_TEMPLATE:
            wait = max(wait, PAUSE.total_seconds())
        case Verdict.UNKNOWN if channel.lookups_per_second:
            wait = channel.record_lag / (4 if ending.looked_up else 1)
    state = State.UNKNOWN if verdict is Verdict.UNKNOWN else State.PENDING
    return {"state": state, "due_at": now + timedelta(seconds=wait)}


def all_taken(results: Sequence[Result]) -> bool:
    return all(each.verdict in TAKEN for result in results for each in result.outcomes)


def judge_channel(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    results: Sequence[Result],
    now: datetime,
) -> None:
    """Note whether the channel works, and tell the operator when that changes. Hold its lock."""
    state = ChannelState.load(connection, name)
    # Lookups that fail do not stop a channel whose sends pass.
    telling = [each for each in results if state.failing_since or not each.looked_up]
    seen = {each for result in telling for each in result.outcomes if each.verdict in TROUBLE}
    troubles = [each for each in seen if not (each.split and each.verdict is Verdict.RETRY)]
    before = replace(state)
    if taken := [each.began for each in results if _any_taken(each.outcomes)]:
        state.succeed(max(taken), now)
    if troubles:
        worst = min(troubles, key=lambda each: (TROUBLE.index(each.verdict), -(each.wait or 0)))
        state.fail(worst, now, time.time())
    elif state.down:
        # The trial request was refused for its own sake, so let another try.
        state.held_until = 0
    if state != before:
        state.save(connection)
    if state.down and (not before.down or state.reason != before.reason):
        channel_alarms.channel_down(connection, settings, name, state.reason, now)
    elif before.down and not state.down:
        channel_alarms.channel_back(connection, settings, name, now)


def _any_taken(outcomes: Sequence[Outcome]) -> bool:
    return any(each.verdict in TAKEN for each in outcomes)


def _judge_templates(
    connection: Connection,
    settings: AlertSettings,
    name: str,
    results: Sequence[Result],
    now: datetime,
) -> None:
    refusals: dict[str, Phrase | None] = {}
    for batch, outcomes, _, looked_up in results:
        key = template_key(template_of(batch[0]), batch[0].language)
        if outcomes[0].verdict is Verdict.BAD_TEMPLATE:
            refusals[key] = outcomes[0].reason
        elif not looked_up and _any_taken(outcomes):
            refusals.setdefault(key, None)
    for key, reason in refusals.items():
        channel_alarms.template(connection, settings, name, key, reason, now)

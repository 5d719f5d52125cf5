"""What is true now, for every community: one side of the plan's comparison."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, Row, func, select

from alerts.channels.settings import AlertSettings
from alerts.days import DAY, at, is_quiet, local_day, next_time
from alerts.risk.communities import Community, load_communities
from alerts.risk.declarations import ended_since, in_force
from alerts.risk.freshness import stale_cells
from alerts.risk.grading import Rule, grade
from alerts.risk.hazards import EVENT_DAYS, HAZARDS
from alerts.risk.scales import load_scales
from alerts.warnings.rules import Situation
from db import bulk, jobs
from db.tables.events import events, outlooks

JUST_ENDED = timedelta(minutes=15)


class RiskDay(NamedTuple):
    day: date
    level: int
    value: float | None
    air_c: float | None
    exceptional: bool
    source: str
    #: What gave a heat level. None for another hazard, and for a level that was declared.
    rule: Rule | None = None


class Topic(NamedTuple):
    """One community and hazard."""

    community: Community
    hazard: str
    situation: Situation
    #: The standing events of today and tomorrow.
    days: tuple[RiskDay, ...]
    quiet: bool
    #: The newest that staff are to hear of, a row of `in_force`.
    declaration: Row[Any] | None = None


class LocalTime(NamedTuple):
    today: date
    quiet: bool
    #: Whether this is the day's first plan after quiet hours, when levels may be lowered.
    morning: bool


@dataclass(frozen=True)
class Situations:
    times: dict[ZoneInfo, LocalTime]
    #: By community, those with a standing event or, in the morning, a level to settle at.
    topics: dict[int, list[Topic]]
    #: Community and hazard of every standing event.
    at_risk: set[tuple[int, str]]
    communities: dict[int, Community]


def read_situations(connection: Connection, settings: AlertSettings, now: datetime) -> Situations:
    communities = {each.id: each for each in load_communities(connection, settings)}
    zones = {each.zone for each in communities.values()}
    times = {zone: _local_time(connection, settings, zone, now) for zone in zones}
    days = {each.today + timedelta(n) for each in times.values() for n in range(EVENT_DAYS)}

    standing = defaultdict[tuple[int, str], list[RiskDay]](list)
    query = select(events.c.community_id, events.c.hazard, *events.c[RiskDay._fields]).where(
        events.c.day.in_(days), events.c.withdrawn_at.is_(None)
    )
    # A country's rows at once, each with its own copy of a few words, would take 100 MiB.
    once = cache(lambda value: value)
    for rows in connection.execute(query).partitions(10_000):
        for community_id, hazard, day, level, value, air_c, exceptional, source, rule in rows:
            community = communities.get(community_id)
            if community and day >= times[community.zone].today:
                found = RiskDay(
                    once(day), level, value, air_c, exceptional, once(source), once(rule)
                )
                standing[community_id, once(hazard)].append(found)

    settled: dict[tuple[int, str], int] = {}
    ended = ended_since(connection, now - JUST_ENDED)
    for zone, local in times.items():
        # To end a declaration is to say that it no longer holds, which need not wait for morning.
        places = communities.keys() if local.morning else ended & communities.keys()
        if in_zone := {id_: communities[id_] for id_ in places if communities[id_].zone == zone}:
            settled |= _settled_levels(connection, in_zone, local.today, now)

    declared = _declarations(connection, communities, times, now)
    topics = defaultdict[int, list[Topic]](list)
    for community_id, hazard in sorted(standing.keys() | settled.keys()):
        community, key = communities[community_id], (community_id, hazard)
        risk = sorted(standing.get(key, ()))
        local = times[community.zone]
        topic = _topic(community, hazard, local, risk, settled.get(key), declared.get(key, []))
        topics[community.id].append(topic)
    return Situations(times, topics, set(standing), communities)


def close_morning(connection: Connection, situations: Situations, now: datetime) -> None:
    for zone, local in situations.times.items():
        if local.morning:
            jobs.mark(connection, f"morning/{zone.key}", now)


def _local_time(
    connection: Connection, settings: AlertSettings, zone: ZoneInfo, now: datetime
) -> LocalTime:
    hours = settings.quiet_hours
    quiet, last = is_quiet(hours, now, zone), jobs.marked(connection, f"morning/{zone.key}")
    morning = not quiet and (last is None or next_time(hours.end, last, zone) <= now)
    return LocalTime(local_day(now, zone), quiet, morning)


def _declarations(
    connection: Connection,
    communities: dict[int, Community],
    times: dict[ZoneInfo, LocalTime],
    now: datetime,
) -> dict[tuple[int, str], list[Row[Any]]]:
    """Those that set a level today or later, oldest first."""
    midnights = {zone: at(local.today, time(), zone) for zone, local in times.items()}
    found = defaultdict[tuple[int, str], list[Row[Any]]](list)
    for row in in_force(connection, min(midnights.values(), default=now)):
        community = communities.get(row.community_id)
        if community and not row.silent and row.expires_at > midnights[community.zone]:
            found[row.community_id, row.hazard].append(row)
    return found


def _settled_levels(
    connection: Connection, communities: dict[int, Community], today: date, now: datetime
) -> dict[tuple[int, str], int]:
    """The level of the highest of the three days plus the margin, if all are known and fresh."""
    o = outlooks.c
    query = (
        select(o.community_id, o.hazard, func.max(o.value), func.max(o.air_c))
        .where(o.day.in_([today + n * DAY for n in range(EVENT_DAYS)]), o.complete)
        .where(o.hazard.in_(HAZARDS), bulk.among(connection, o.community_id, communities))
        .group_by(o.community_id, o.hazard)
        .having(func.count() == EVENT_DAYS)
    )
    scales = {n: load_scales(connection, h, communities.values()) for n, h in HAZARDS.items()}
    cells = {each.cell for each in communities.values()}
    stale = {name: stale_cells(connection, name, now, cells) for name in HAZARDS}
    return {
        (id_, name): grade(
            HAZARDS[name], scales[name][id_], value, air_c, HAZARDS[name].clearing_margin
        ).level
        for id_, name, value, air_c in connection.execute(query).all()
        if communities[id_].cell not in stale[name]
    }


def _topic(
    community: Community,
    hazard: str,
    local: LocalTime,
    risk: list[RiskDay],
    settled: int | None,
    declared: list[Row[Any]],
) -> Topic:
    tomorrow = local.today + DAY
    near = tuple(each for each in risk if each.day <= tomorrow)
    levels = {each.day: each.level for each in risk}
    # An official warning is no news where the forecast has already said worse.
    due = max((each.level for each in near), default=0)
    news = [each for each in declared if not each.feed or each.level >= due]
    newest = max(news, key=lambda each: each.id, default=None)
    situation = Situation(
        local.today,
        levels.get(local.today, 0),
        levels.get(tomorrow, 0),
        tuple(each.day.toordinal() for each in near if each.exceptional),
        None if settled is None else max([settled, *levels.values()]),
        newest.id if newest else 0,
    )
    return Topic(community, hazard, situation, near, local.quiet, newest)

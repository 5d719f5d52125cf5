"""Storing outlooks, and keeping the risk events in step with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select

from alerts.days import DAY, at, local_day
from alerts.risk.communities import Community
from alerts.risk.grading import Rule, Scale, grade
from alerts.risk.hazards import EVENT_DAYS, HIGH, Hazard
from alerts.risk.scales import load_scales
from alerts.risk.settings import RiskSettings
from db import bulk
from db.tables.events import DECLARED, changes, declarations, events, outlooks

#: Risk days this far apart are one episode: a one-day gap is bridged.
EPISODE_REACH = 2 * DAY

Key = tuple[int, date]


class Outlook(NamedTuple):
    """One community's day. Its level and rule follow from `value` and `air_c` when it is stored."""

    community_id: int
    day: date
    value: float
    raw_value: float | None
    air_c: float | None
    source: str
    exceptional: bool = False
    warm_night: bool = False
    #: If not, hours are missing and `value` is only a lower bound.
    complete: bool = True
    level: int = 0
    rule: Rule | None = None


class _Event(NamedTuple):
    community_id: int
    day: date
    value: float | None
    raw_value: float | None
    air_c: float | None
    source: str
    exceptional: bool
    warm_night: bool
    level: int
    rule: Rule | None
    episode_start: date
    withdrawn_at: datetime | None
    id: int


#: An event to write, the level that stood before, and the day's figures now.
_Touched = tuple[_Event, int | None, _Event | Outlook]
_FIGURES = ("level", "rule", "value", "raw_value", "source")


def record(
    connection: Connection,
    settings: RiskSettings,
    hazard: Hazard,
    communities: Sequence[Community],
    fresh: Iterable[Outlook],
    now: datetime,
) -> None:
    """Store the outlooks that differ from the stored ones, then update the events.

    The communities share a time zone, and the caller has locked them. A day that is left out, or
    that is incomplete, lowers nothing.
    """
    fresh = list(fresh)
    scales = load_scales(connection, hazard, communities) if fresh else {}
    days = {each.day for each in fresh} | set(_event_days(communities, now))
    stored = _load(connection, outlooks, Outlook, hazard, communities, days)
    new, changed = list[Any](), list[Any]()
    for each in fresh:
        key = each.community_id, each.day
        before = stored.get(key)
        each = _graded(hazard, scales[each.community_id], each, before)
        if each == before or not (each.complete or _tells_more(each, before)):
            continue
        stored[key] = each
        (changed if before else new).append((*each, hazard.name, now))
    columns = (*Outlook._fields, "hazard", "changed_at")
    bulk.insert(connection, outlooks, columns, new)
    bulk.update(connection, outlooks, columns, changed)
    _update_events(connection, settings, hazard, communities, stored, now)


def update_events(
    connection: Connection,
    settings: RiskSettings,
    hazard: Hazard,
    communities: Sequence[Community],
    now: datetime,
) -> None:
    """Apply the declarations to the stored outlooks. The caller has locked the communities."""
    for zone in {each.zone for each in communities}:
        record(connection, settings, hazard, [c for c in communities if c.zone == zone], (), now)


def _graded(hazard: Hazard, scale: Scale, day: Outlook, before: Outlook | None) -> Outlook:
    """With its level and rule, and its value to one decimal."""
    value, air = day.value, day.air_c
    if before:
        # Hours or air that are missing now take nothing from what was known.
        if not day.complete:
            value = max(value, before.value)
        if before.air_c is not None and (air is None or not day.complete):
            air = max(before.air_c, before.air_c if air is None else air)
    shown, graded = round(value, 1), grade(hazard, scale, value, air)
    # 34.97 shows as 34.9, since 35.0 is level 2.
    if grade(hazard, scale, shown, air) != graded:
        shown = round(shown + (0.1 if shown < value else -0.1), 1)
    return day._replace(value=shown, air_c=air, level=graded.level, rule=graded.rule)


def _tells_more(part: Outlook, before: Outlook | None) -> bool:
    """Whether an incomplete day already goes beyond what is stored."""
    if before is None:
        return part.level >= HIGH
    return part.value > before.value or part.level > before.level


def _event_days(communities: Sequence[Community], now: datetime) -> list[date]:
    today = local_day(now, communities[0].zone)
    return [today + timedelta(ahead) for ahead in range(EVENT_DAYS)]


def _load(
    connection: Connection,
    table: Table,
    shape: Any,
    hazard: Hazard,
    communities: Sequence[Community],
    days: Iterable[date],
) -> dict[Key, Any]:
    ids = [each.id for each in communities]
    query = select(*table.c[shape._fields]).where(
        table.c.hazard == hazard.name,
        table.c.day.in_(days),
        bulk.among_near(connection, table.c.community_id, ids),
    )
    rows = map(shape._make, connection.execute(query).all())
    return {(row.community_id, row.day): row for row in rows}


def _declared(
    connection: Connection, hazard: Hazard, communities: Sequence[Community], days: list[date]
) -> Mapping[Key, int]:
    """The least level of each day. A declaration holds for every day that it touches."""
    zone, floors, d = communities[0].zone, defaultdict[Key, int](int), declarations.c
    query = select(d.community_id, d.level, d.expires_at).where(
        d.hazard == hazard.name,
        d.ended_at.is_(None),
        d.expires_at > at(days[0], time(), zone),
        bulk.among(connection, d.community_id, [each.id for each in communities]),
    )
    for community_id, level, expires_at in connection.execute(query):
        for day in days:
            if at(day, time(), zone) < expires_at:
                floors[community_id, day] = max(level, floors[community_id, day])
    return floors


def _update_events(
    connection: Connection,
    settings: RiskSettings,
    hazard: Hazard,
    communities: Sequence[Community],
    known: Mapping[Key, Outlook],
    now: datetime,
) -> None:
    days = _event_days(communities, now)
    past = [days[0] - EPISODE_REACH, days[0] - DAY]
    stored: dict[Key, _Event] = _load(connection, events, _Event, hazard, communities, past + days)
    floors = _declared(connection, hazard, communities, days)
    touched: list[_Touched] = []
    for community in communities:
        last = None
        for day in past + days:
            key = community.id, day
            event = before = stored.get(key)
            if day >= days[0]:
                start = last.episode_start if last and day - last.day <= EPISODE_REACH else day
                outlook = known.get(key)
                event = _event(key, before, outlook, floors.get(key, 0), start, now)
                if event and event != before:
                    stood = before.level if before and not before.withdrawn_at else None
                    fallen = outlook or event._replace(level=0, rule=None)
                    touched.append((event, stood, fallen if event.withdrawn_at else event))
            if event and not event.withdrawn_at:
                last = event
    _write(connection, settings, hazard, touched, now)


def _event(
    key: Key,
    before: _Event | None,
    outlook: Outlook | None,
    floor: int,
    episode_start: date,
    now: datetime,
) -> _Event | None:
    """The day's event as it should be."""
    level = max(floor, outlook.level if outlook else 0)
    if level >= HIGH:
        return _Event(
            *key,
            value=outlook.value if outlook else None,
            raw_value=outlook.raw_value if outlook else None,
            air_c=outlook.air_c if outlook else None,
            source=outlook.source if outlook and outlook.level == level else DECLARED,
            exceptional=bool(outlook and outlook.exceptional),
            warm_night=bool(outlook and outlook.warm_night),
            level=level,
            rule=outlook.rule if outlook and outlook.level == level else None,
            episode_start=episode_start,
            withdrawn_at=None,
            id=before.id if before else 0,
        )
    if before and not before.withdrawn_at and (outlook or before.source == DECLARED):
        # It keeps the level and value that it last stood at; the change holds what it fell to.
        return before._replace(withdrawn_at=now)
    return before


def _write(
    connection: Connection,
    settings: RiskSettings,
    hazard: Hazard,
    touched: list[_Touched],
    now: datetime,
) -> None:
    ids = iter(bulk.reserve_ids(connection, events, sum(not event.id for event, _, _ in touched)))
    new, changed, history = [], [], []
    for event, stood, day in touched:
        event_id = event.id or next(ids)
        if event.id:
            changed.append((*event, now))
        else:
            new.append((*event._replace(id=event_id), now, now, hazard.name, settings.exercise))
        if day.level != stood:
            history.append((event_id, now, stood, *(getattr(day, name) for name in _FIGURES)))
    columns = (*_Event._fields, "updated_at")
    bulk.insert(connection, events, (*columns, "created_at", "hazard", "exercise"), new)
    bulk.update(connection, events, columns, changed)
    bulk.insert(connection, changes, ("event_id", "at", "previous_level", *_FIGURES), history)

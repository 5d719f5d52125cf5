"""Which station speaks for a place."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, Select, func, select

from db.tables.measurements import standings, stations
from workers.forecast.distance import nearest

#: The step that learns from measurements, and the lock of whoever writes them.
STATIONS = "stations"
REACH_KM = 30
#: The sources of a day that a station decides: by its past, or by its readings so far.
HISTORY, MEASURED = "history", "measured"
#: A station that reports is preferred to a nearer one that has been silent for this long.
SILENT = timedelta(days=2)
#: Silent for this long, it serves nobody. Its correction has faded by then.
FORGOTTEN = timedelta(days=7)
#: The cause of a station that a person set aside. It stays so until one restores it.
BY_HAND = "by_hand"


class Station(NamedTuple):
    id: int
    name: str
    latitude: float
    longitude: float
    until: datetime


def station_cell(station_id: int) -> str:
    """What a station's own hourly forecasts are stored under."""
    return f"station {station_id}"


def set_aside_ids(hazard: str) -> Select[int]:
    t = standings.c
    return select(t.station_id).where(t.hazard == hazard, t.cause.is_not(None))


def reporting_stations(
    connection: Connection, hazard: str, now: datetime, *, doubted: bool = False
) -> list[Station]:
    """Those with a place that measure the hazard. `doubted` adds those the checks set aside."""
    s, until, aside = stations.c, stations.c[f"{hazard}_until"], set_aside_ids(hazard)
    if doubted:
        aside = aside.where(standings.c.cause == BY_HAND)
    query = select(s.id, s.name, s.latitude, s.longitude, until).order_by(s.id)
    query = query.where(s.latitude.is_not(None), until > now - FORGOTTEN, s.id.not_in(aside))
    return list(map(Station._make, connection.execute(query)))


def serving_stations(
    connection: Connection,
    hazard: str,
    places: Sequence[tuple[float, float]],
    now: datetime,
    *,
    doubted: bool = False,
) -> list[Station | None]:
    """For each (latitude, longitude), the nearest of the `reporting_stations` in reach."""
    known = reporting_stations(connection, hazard, now, doubted=doubted)
    found: list[Station | None] = [None] * len(places)
    if not known:
        return found
    reporting = [each for each in known if each.until > now - SILENT]
    for choice in (known, reporting) if len(reporting) < len(known) else (known,):
        best = nearest(places, [(each.latitude, each.longitude) for each in choice], REACH_KM)
        found = [
            choice[n] if n >= 0 else last for n, last in zip(best.tolist(), found, strict=True)
        ]
    return found


def serving_station(
    connection: Connection, hazard: str, latitude: float, longitude: float, now: datetime
) -> tuple[int, str] | None:
    """Its id and name."""
    [station] = serving_stations(connection, hazard, [(latitude, longitude)], now)
    return station and (station.id, station.name)


def fetched_stations(connection: Connection, now: datetime) -> int:
    """How many stations have a forecast fetched for them, which the quota must allow for."""
    recent = stations.c.fetch_at > now - SILENT
    return connection.scalar(select(func.count()).where(recent)) or 0


def has_stations(connection: Connection) -> bool:
    return connection.scalar(select(stations.c.id).limit(1)) is not None

"""The step that turns measurements into corrections and second opinions.

It runs with each cycle and after each new measurement, beside the assess step and never in its
way: whatever fails here, the raw forecast still warns.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from sqlalchemy import Connection, or_, select

from alerts.days import local_day
from alerts.risk.communities import Community, load_communities
from alerts.risk.hazards import HazardName
from db import bulk, jobs
from db.engine import Database
from db.tables.measurements import opinions, stations
from workers import stored
from workers.assess import reassess
from workers.cycle import BATCH_CELLS
from workers.fetch.source import Hourly, Source, blank
from workers.fetch.sources import ask_sources
from workers.forecast.hours import VARIABLES, WEATHER, Calendar, calendar_from
from workers.forecast.measured import by_hour
from workers.pace import PERIOD
from workers.settings import WorkerSettings
from workers.stations.airports import poll_airports
from workers.stations.checks import check, zones_in_reach
from workers.stations.corrections import correct
from workers.stations.days import sum_up
from workers.stations.model_forecasts import heat_forecasts, pm25_forecasts
from workers.stations.nearby import STATIONS, Station, serving_stations, set_aside_ids, station_cell
from workers.stations.rows import write_frame

#: The weather models run four times a day.
FETCH_GAP = timedelta(hours=6)

Served = dict[Station, list[Community]]


def learn(
    database: Database, settings: WorkerSettings, now: datetime, sources: Sequence[Source]
) -> None:
    with database.read() as connection:
        communities = load_communities(connection, settings)
    if communities and "heat" in settings.hazards and settings.sources.uses(settings.sources.metar):
        poll_airports(database, settings, communities, now)
    s = stations.c
    with database.write(STATIONS) as connection:
        zones = zones_in_reach(connection, settings.hazards, communities, now)
        changed = sum_up(connection, zones)
        query = select(s.id).where(or_(s.fetch_at.is_(None), s.fetch_at <= now))
        due = set(connection.scalars(query))
        served, turned = {}, {}
        for hazard in settings.hazards:
            waiting = due and due & {at.id for at in _served(connection, hazard, communities, now)}
            turned[hazard] = check(connection, settings, hazard, communities, now, waiting)
            served[hazard] = _served(connection, hazard, communities, now)
        due &= {at.id for each in served.values() for at in each}
    run = _Run(database, settings, now, sources, changed, due, communities, turned)
    for hazard, all_served in served.items():
        for zone in set(zones.values()):
            run.advise(
                hazard, {at: c for at, c in all_served.items() if zones[at.id] == zone}, zone
            )
    with database.write(STATIONS) as connection:
        # The slack lets the hourly cycle that comes a moment early still find it due.
        times = [(id_, now + (PERIOD if id_ in run.failed else FETCH_GAP) * 0.95) for id_ in due]
        bulk.update(connection, stations, ("id", "fetch_at"), times)
    if run.errors:
        raise run.errors[0]


def _served(
    connection: Connection, hazard: str, communities: list[Community], now: datetime
) -> Served:
    """One that the checks set aside keeps its communities here: its forecast lets it come back."""
    places = [(each.latitude, each.longitude) for each in communities]
    serving = serving_stations(connection, hazard, places, now)
    nearest = serving_stations(connection, hazard, places, now, doubted=True)
    served: Served = defaultdict(list)
    for each, *both in zip(communities, serving, nearest, strict=True):
        for station in dict.fromkeys(filter(None, both)):
            served[station].append(each)
    return served


@dataclass
class _Run:
    database: Database
    settings: WorkerSettings
    now: datetime
    sources: Sequence[Source]
    #: The earliest new reading of each station that has any.
    changed: dict[int, datetime]
    #: The stations whose forecast is to be fetched, and those for which that failed.
    due: set[int]
    communities: list[Community]
    #: By hazard, the stations of which the checks have changed their mind.
    turned: dict[HazardName, set[int]]
    failed: set[int] = field(default_factory=set)
    errors: list[Exception] = field(default_factory=list)

    def advise(self, hazard: HazardName, served: Served, zone: ZoneInfo) -> None:
        calendar = calendar_from(local_day(self.now, zone), zone)
        news = self.due | self.changed.keys() | self.turned[hazard]
        with self._apart():
            self._pair(hazard, [at for at in served if at.id in self.due], calendar)
        with self.database.write(STATIONS) as connection:
            if any(at.id in self.due for at in served):
                news |= check(connection, self.settings, hazard, self.communities, self.now)
            aside = set(connection.scalars(set_aside_ids(hazard)))
        with self._apart():
            in_use = [at for at in served if at.id not in aside]
            if len(said := self._model_forecasts(hazard, in_use, calendar)):
                with self.database.write() as connection:
                    write_frame(connection, opinions, said)
                news |= set(said["station_id"])
        told = [c for at, near in served.items() if at.id in news for c in near]
        reassess_all(self.database, self.settings, hazard, told, self.now)

    @contextmanager
    def _apart(self) -> Iterator[None]:
        """One broken model must not silence the others. Its error is raised at the end."""
        try:
            yield
        except Exception as error:
            self.errors.append(error)

    def _pair(self, hazard: HazardName, due: list[Station], calendar: Calendar) -> None:
        found = ask_sources(self.sources, hazard, _places(due, calendar), calendar, self.now)
        self.failed |= {at.id for at, source in zip(due, found.sources, strict=True) if not source}
        if named := {row: source for row, source in enumerate(found.sources) if source}:
            forecasts = {due[row].id: source for row, source in named.items()}
            hourly = found.hourly[list(named)]
            correct(self.database, self.settings, hazard, forecasts, hourly, calendar, self.now)

    def _model_forecasts(
        self, hazard: HazardName, serving: list[Station], calendar: Calendar
    ) -> pd.DataFrame:
        settings, zone = self.settings, ZoneInfo(str(calendar.zone))
        if hazard == "heat":
            with self.database.read() as connection:
                return heat_forecasts(connection, settings, serving, self.changed, zone, self.now)
        if hazard != "pm25" or not any(
            at.id in self.changed or at.id in self.due for at in serving
        ):
            return pd.DataFrame()
        weather = self._weather(serving, calendar)
        with self.database.read() as connection:
            days, hours = pm25_forecasts(connection, settings, serving, weather, zone, self.now)
        if not hours.empty:
            own = [hours[hours["site"] == str(at.id)] for at in serving]
            learned = [by_hour(each, hazard, calendar.start, calendar.hours) for each in own]
            self._keep(hazard, serving, calendar, np.stack(learned))
        return days

    def _keep(self, kind: str, serving: list[Station], calendar: Calendar, new: Hourly) -> Hourly:
        """Lay the stations' new hours over their stored ones, and return the result."""
        cells = [station_cell(at.id) for at in serving]
        with self.database.write() as connection:
            old = stored.load_hourly(connection, kind, cells, calendar)
            merged = stored.overlay(old, new)
            return stored.save_hourly(connection, kind, cells, calendar, old, merged)

    def _weather(self, serving: list[Station], calendar: Calendar) -> pd.DataFrame:
        """The forecast weather at air stations, kept between fetches. Recorded weather is none."""
        rows = [row for row, at in enumerate(serving) if at.id in self.due]
        live = [source for source in self.sources[:1] if not source.recorded]
        places = _places([serving[row] for row in rows], calendar)
        fresh = blank(WEATHER, len(serving), calendar)
        fresh[rows] = ask_sources(live, WEATHER, places, calendar, self.now).hourly
        hourly = self._keep(WEATHER, serving, calendar, fresh)
        times = pd.date_range(calendar.start, periods=calendar.hours, freq="h")
        return pd.concat(
            pd.DataFrame(each.T, columns=list(VARIABLES[WEATHER])).assign(
                time=times, site=str(at.id)
            )
            for at, each in zip(serving, hourly, strict=True)
        ).reset_index(drop=True)


def reassess_all(
    database: Database,
    settings: WorkerSettings,
    hazard: HazardName,
    communities: list[Community],
    now: datetime,
) -> None:
    """For communities whose station has news."""
    for zone in {each.zone for each in communities}:
        ids = iter(sorted({each.id for each in communities if each.zone == zone}))
        while batch := list(islice(ids, BATCH_CELLS)):
            with database.write() as connection:
                reassess(connection, settings, hazard, batch, now)
    if communities:
        with database.write() as connection:
            jobs.wake(connection, jobs.PLAN, now)


def _places(serving: list[Station], calendar: Calendar) -> list[Community]:
    """Stations in the form that sources are asked in."""
    zone = ZoneInfo(str(calendar.zone))
    return [Community(0, at.name, "", "", at.latitude, at.longitude, zone, {}) for at in serving]

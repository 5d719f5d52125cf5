"""What no station may do to a day, whether or not the checks have caught it yet."""

from collections.abc import Collection, Sequence

import numpy as np
import xarray as xr
from sqlalchemy import Connection, select

from alerts.risk.communities import Community
from alerts.risk.grading import Scale, grade
from alerts.risk.hazards import HIGH, SEVERE, Hazard
from alerts.risk.scales import load_scales
from db import bulk
from db.engine import AnyRow
from db.tables.events import outlooks
from db.tables.measurements import BELIEVED, measured_days, standings, stations
from workers.forecast.distance import nearest
from workers.forecast.hours import Calendar
from workers.stations.nearby import BY_HAND, MEASURED, REACH_KM

#: The shares of a correction that are tried in turn, where the whole would end a severe warning.
SHARES = (0.75, 0.5, 0.25, 0)


def restrain(
    connection: Connection,
    hazard: Hazard,
    communities: Sequence[Community],
    forecast: xr.Dataset,
    days: xr.Dataset,
    calendar: Calendar,
) -> None:
    """`days` is what the stations made of `forecast`. A day left as NaN keeps its stored level."""
    moved = [name for name in ("value", "warning", "air_c") if name in days]
    lowered = np.any([days[name].data < forecast[name].data for name in moved], axis=0)
    unforecast = days["complete"].data & ~forecast["complete"].data
    doubted = beside_doubted(connection, hazard, communities, calendar)
    rows = np.flatnonzero(lowered.any(1) | unforecast.any(1) | doubted)
    if not rows.size:
        return
    scales = load_scales(connection, hazard, [communities[row] for row in rows.tolist()])
    before, after = ({name: each[name].data for name in moved} for each in (forecast, days))

    def level(of: dict[str, np.ndarray], scale: Scale, at: tuple[int, int]) -> int:
        air = round(float(of["air_c"][at]), 1) if "air_c" in of else np.nan
        value = round(float(of["warning"][at]), 4)
        return grade(hazard, scale, value, None if np.isnan(air) else air).level

    for row, day in np.argwhere(lowered).tolist():
        at, scale = (row, day), scales[communities[row].id]
        if level(before, scale, at) == SEVERE:
            shift = {name: after[name][at] - before[name][at] for name in moved}
            for share in SHARES:
                if level(after, scale, at) >= HIGH:
                    break
                for name in moved:
                    after[name][at] = before[name][at] + share * shift[name]

    row_of = {
        communities[row].id: row for row in np.flatnonzero(unforecast.any(1) | doubted).tolist()
    }
    for was in _warned(connection, hazard, row_of, calendar):
        at = row_of[was.community_id], (was.day - calendar.days[0]).days
        now = level(after, scales[was.community_id], at)
        ended = unforecast[at] and was.level == SEVERE and now < HIGH
        # What was measured while the station was believed stands for the rest of the day.
        if ended or (doubted[at[0]] and was.source == MEASURED and now < was.level):
            after["warning"][at] = np.nan


def beside_doubted(
    connection: Connection, hazard: Hazard, communities: Sequence[Community], calendar: Calendar
) -> np.ndarray:
    """Whether each is in reach of a station whose day the checks, not a person, doubt."""
    m, s, t = measured_days.c, stations.c, standings.c
    by_hand = select(t.station_id).where(t.hazard == hazard.name, t.cause == BY_HAND)
    today = select(m.station_id).where(
        m.station_id == s.id, m.hazard == hazard.name, m.day == calendar.days[0], ~BELIEVED
    )
    query = select(s.latitude, s.longitude).where(
        s.latitude.is_not(None), today.exists(), s.id.not_in(by_hand)
    )
    doubted = [(north, east) for north, east in connection.execute(query)]
    places = [(each.latitude, each.longitude) for each in communities]
    return nearest(places, doubted, REACH_KM) >= 0


def _warned(
    connection: Connection, hazard: Hazard, ids: Collection[int], calendar: Calendar
) -> Sequence[AnyRow]:
    if not ids:
        return []
    o = outlooks.c
    query = select(o.community_id, o.day, o.level, o.source).where(
        o.hazard == hazard.name,
        o.day.in_(calendar.days),
        o.level >= HIGH,
        bulk.among_near(connection, o.community_id, ids),
    )
    return connection.execute(query).all()

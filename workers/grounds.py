"""Telling whose outlooks would come out as they are stored, without working them out.

Nothing has to announce a change. All that goes into a community's outlooks is read each time, and
its digest is compared with the last.
"""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import Connection, select

from alerts.risk.communities import Community
from alerts.risk.hazards import HAZARDS, HazardName
from alerts.risk.scales import load_scales
from db import bulk
from db.tables.events import declarations
from db.tables.forecasts import grounds
from workers.fetch.source import USER_AGENT
from workers.forecast.hours import Calendar
from workers.stations.local import local_grounds


def changed_grounds(
    connection: Connection,
    hazard: HazardName,
    communities: Sequence[Community],
    forecasts: Mapping[str, object],
    calendar: Calendar,
    now: datetime,
) -> set[int]:
    """Those to work out again, which the caller has locked, and does in this transaction.

    `forecasts` has something for each cell that changes whenever its forecast does.
    """
    d, g = declarations.c, grounds.c
    scales = load_scales(connection, HAZARDS[hazard], communities)
    local = local_grounds(connection, hazard, communities, calendar, now)
    standing = select(d.community_id, bulk.digest(connection, *d)).where(
        d.expires_at > calendar.start, bulk.among(connection, d.community_id, scales)
    )
    declared = dict(connection.execute(standing.group_by(d.community_id)).all())
    query = select(g.community_id, g.digest).where(
        g.hazard == hazard, bulk.among_near(connection, g.community_id, scales)
    )
    before = dict(connection.execute(query).all())
    shared, changed = repr((USER_AGENT, calendar.start, calendar.zone)), []
    for each, nearby in zip(communities, local, strict=True):
        own = each.latitude, each.longitude, *scales[each.id], declared.get(each.id), *nearby
        digest = hashlib.sha256(f"{shared}{own}{forecasts[each.cell]}".encode()).digest()[:16]
        if digest != before.get(each.id):
            changed.append((hazard, each.id, digest))
    bulk.upsert(connection, grounds, ("hazard", "community_id", "digest"), changed)
    return {id_ for _, id_, _ in changed}

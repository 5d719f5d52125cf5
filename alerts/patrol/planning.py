"""The plan step: the day's lists, and then the warnings, which give each worker their numbers."""

import logging
from collections.abc import Collection
from datetime import datetime

from alerts.patrol.lists import open_if_few, open_lists, open_lists_of, workload
from alerts.patrol.settings import PatrolSettings
from alerts.people.team import Scope
from alerts.warnings.plan import OnQueued, warn
from db.engine import Database, cause

log = logging.getLogger(__name__)


def plan(
    database: Database,
    settings: PatrolSettings,
    now: datetime,
    on_queued: OnQueued = lambda channels: None,
) -> datetime:
    """Queue every message that is owed, and return the time of the next morning's plan."""
    undrawn: set[int] = set()

    def draw_for(scopes: Collection[Scope]) -> None:
        try:
            if theirs := undrawn & {each for scope in scopes for each in scope or ()}:
                open_lists_of(database, settings, theirs, now)
                undrawn.difference_update(theirs)
        except Exception as error:
            log.warning("Some lists are drawn after their warnings: %s", cause(error))

    try:
        # With many lists to draw, each warning waits only for its own.
        undrawn |= open_if_few(database, settings, now)
        put_off = bool(undrawn)
    finally:
        # Whatever is wrong with the visit lists, the warnings go out.
        next_morning = warn(database, settings, now, workload, on_queued, draw_for)
    if put_off:
        open_lists(database, settings, now)
    return next_morning

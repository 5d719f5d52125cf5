"""The steps that jobs run. Each is a function of the database and `now`, safe to repeat, and
returns when it wants to run again."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from threading import Event
from typing import NamedTuple

from alerts.days import Clock, utc_now
from alerts.outbox import receipts
from alerts.outbox.review import review
from alerts.patrol.closing import take_reply
from alerts.patrol.follow_up import follow_up
from alerts.patrol.lists import open_lists
from alerts.patrol.planning import plan
from db import jobs
from db.engine import Database
from db.jobs import ASSESS
from workers.assess import assess
from workers.climates import learn_climates
from workers.cycle import CLIMATE, REFIT, Batch, plan_waits_until, start_cycle
from workers.fetch.feed import Feed
from workers.fetch.source import Source
from workers.fetch.sources import forecast_sources
from workers.learn import learn
from workers.official import OFFICIAL, poll_feed, warning_feeds
from workers.plan_grounds import forget_plan, plan_grounds
from workers.refit import refit_air
from workers.settings import WorkerSettings
from workers.stations.nearby import STATIONS
from workers.watch import watch_forecasts


@dataclass
class Context:
    """All that the steps work with. A replay or the demo brings its own clock and sources."""

    database: Database
    settings: WorkerSettings
    clock: Clock = utc_now
    sources: Sequence[Source] = ()
    stop: Event = field(default_factory=Event)
    #: Told of channels that have new messages, so that sending need not wait for the sweep.
    on_queued: Callable[[Collection[str]], None] = lambda channels: None
    #: Of official warnings. Today's have no place in weather that was brought along.
    feeds: Sequence[Feed] = field(init=False)

    def __post_init__(self) -> None:
        self.feeds = () if self.sources else warning_feeds(self.settings.sources)
        self.sources = self.sources or forecast_sources(self.settings.sources)


class Step(NamedTuple):
    run: Callable[[Context, str, datetime], datetime | None]
    #: After so long without a commit, its lease is not renewed, and another worker runs the job.
    limit: timedelta = timedelta(minutes=1)
    #: How many of its jobs one process runs at once.
    slots: int = 1
    #: The jobs that are due once it has run, whether or not it went well.
    then: tuple[str, ...] = ()


def _cycle(context: Context, arguments: str, now: datetime) -> None:
    start_cycle(context.database, context.settings, now)


def _stations(context: Context, arguments: str, now: datetime) -> None:
    learn(context.database, context.settings, now, context.sources)


def _climate(context: Context, arguments: str, now: datetime) -> datetime | None:
    return learn_climates(context.database, context.settings, now, context.sources)


def _refit(context: Context, arguments: str, now: datetime) -> datetime | None:
    return refit_air(context.database, context.settings, now, context.stop.is_set)


def _assess(context: Context, arguments: str, now: datetime) -> None:
    batch = Batch.model_validate_json(arguments)
    assess(context.database, context.settings, batch, now, context.sources)


def _official(context: Context, arguments: str, now: datetime) -> datetime | None:
    return poll_feed(context.database, context.settings, context.feeds, arguments, now)


def _plan(context: Context, arguments: str, now: datetime) -> datetime:
    database, settings = context.database, context.settings
    with database.read() as connection:
        if deadline := plan_waits_until(connection, now):
            return deadline
        grounds = plan_grounds(connection, settings, now)
    try:
        if grounds.planned:
            open_lists(database, settings, now)
            return grounds.next_morning
        with database.write() as connection:
            forget_plan(connection)
        next_morning = plan(database, settings, now, context.on_queued)
        with database.write() as connection:
            jobs.mark(connection, grounds.mark, now)
        return next_morning
    finally:
        with database.write() as connection:
            watch_forecasts(connection, settings, now)
            for step in (jobs.PATROL, jobs.REVIEW):
                jobs.wake(connection, step, now)


def _patrol(context: Context, arguments: str, now: datetime) -> datetime | None:
    return follow_up(context.database, context.settings, now)


def _receipts(context: Context, arguments: str, now: datetime) -> datetime | None:
    return receipts.poll(context.database, context.settings, now, take_reply)


def _review(context: Context, arguments: str, now: datetime) -> datetime | None:
    return review(context.database, context.settings, now)


STEPS = {
    jobs.CYCLE: Step(_cycle, then=(jobs.RECEIPTS,)),
    STATIONS: Step(_stations, limit=timedelta(minutes=5)),
    ASSESS: Step(_assess, limit=timedelta(seconds=90), slots=2, then=(jobs.PLAN,)),
    OFFICIAL: Step(_official, limit=timedelta(minutes=5), slots=2),
    jobs.PLAN: Step(_plan),
    jobs.PATROL: Step(_patrol),
    jobs.REVIEW: Step(_review),
    jobs.RECEIPTS: Step(_receipts),
    CLIMATE: Step(_climate, limit=timedelta(minutes=10)),
    REFIT: Step(_refit, limit=timedelta(minutes=10)),
}

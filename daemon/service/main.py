"""The daemon: the scheduler, the sweep, the web server and, with no broker, a worker."""

import logging
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from alerts.outbox.channel_alarms import template_faults
from alerts.risk.communities import load_communities
from alerts.risk.scales import uncalibrated
from alerts.wording.phrases import Phrase
from daemon.memory import give_back
from daemon.service import systemd
from daemon.service.outage import Outage
from daemon.service.process import announce_ready
from daemon.service.schedule import Schedule
from daemon.service.sweep import Sweep
from daemon.service.watch import Watch, stuck_lanes
from daemon.settings import Settings
from db import jobs
from db.engine import cause
from db.errors import HeatpatrolError
from db.jobs import DAEMON
from db.tables.service import jobs as job_rows
from db.tables.service import marks
from workers.app import Queue
from workers.cycle import start_cycle
from workers.pace import describe_pace
from workers.runner import Runner
from workers.steps import Context

if TYPE_CHECKING:
    from daemon.web.server import Server

log = logging.getLogger(__name__)

SWEEP_SECONDS = 0.5
#: How often the daemon leaves its mark, calls the roll of workers and looks itself over.
PULSE_SECONDS = 10


class Service:
    def __init__(self, settings: Settings, context: Context) -> None:
        self.settings, self.context = settings, context
        self.outage = Outage(settings, context)
        broker = settings.broker.get_secret_value() if settings.broker else None
        self.queue = Queue(Runner(context, self.outage.failed), broker)
        self.sweep = Sweep(self.queue, settings.patience_seconds)
        self.schedule = Schedule(settings, context)
        self.watch = Watch(settings, self.queue.runner)
        self.web: Server | None = None
        self._pulse_at = 0.0

    def start(self) -> None:
        # Should the database fail just now, the loop reports it and makes up for this.
        with suppress(DBAPIError):
            self._serve_pages()
            give_back()
            with self.context.database.read() as connection:
                self._describe(connection)
                self.outage.remember_recipients(connection)
        if not self.settings.broker:
            self.queue.start_worker()
        self.schedule.start()
        announce_ready()

    def tick(self) -> None:
        try:
            # Before the sweep, so that an overdue plan waits for fresh outlooks.
            if self.schedule.wants_cycle():
                self._start_cycle()
            self.sweep()
            if self.outage.under_way or monotonic() >= self._pulse_at:
                self._pulse()
        except DBAPIError as error:
            self.outage.failed(cause(error))
            self.watch.cleared.clear()
        self.outage.tell_operator()

    def run_until_stopped(self) -> None:
        watchdog = systemd.Watchdog()
        while not self.context.stop.is_set():
            self.tick()
            if stuck_lanes(self.settings, self.queue.runner):
                watchdog.starve()
            else:
                watchdog.feed()
            self.context.stop.wait(SWEEP_SECONDS)

    def stop(self) -> None:
        systemd.notify("STOPPING=1")
        self.context.stop.set()
        self.schedule.stop()
        if self.web:
            self.web.stop()
        self.queue.stop_worker()
        if not self.outage.under_way:
            with suppress(DBAPIError), self.context.database.write() as connection:
                connection.execute(marks.delete().where(marks.c.name == DAEMON))

    def _serve_pages(self) -> None:
        """Warnings do not need them, so a port that is taken stops nothing."""
        if self.settings.web.enabled and not self.web:
            from daemon.web import server

            try:
                self.web = server.start(self.settings, self.context.database, self.context.clock)
            except HeatpatrolError as error:
                if not self.watch.no_pages:
                    log.error("Warnings go out, but this process serves no pages. %s", error)
                address = f"{self.settings.web.host}:{self.settings.web.port}"
                self.watch.no_pages = Phrase(
                    "alarm.no_pages",
                    address=address,
                )
            else:
                self.watch.no_pages = None
                log.info("The dashboard is at %s", self.web.url)

    def _describe(self, connection: Connection) -> None:
        communities = load_communities(connection, self.settings)
        pace = describe_pace(self.settings, len({each.cell for each in communities}))
        log.info("Communities: %d. %s", len(communities), pace)
        if not communities:
            log.warning("Nothing is watched until `heatpatrol roster import` has run.")
        if uncalibrated(connection, self.settings, communities):
            log.info("Rare days are not marked until each place's climate is known.")
        for fault in template_faults(connection, self.settings).values():
            log.error("%s", fault)

    def _start_cycle(self) -> None:
        database, now = self.context.database, self.context.clock()
        start_cycle(database, self.settings, now)
        self.schedule.cycle_started()
        log.info("A cycle has started.")
        with database.write() as connection:
            # One that was asked for while the daemon was away would fetch everything again.
            asked = job_rows.update().where(job_rows.c.name == jobs.CYCLE, job_rows.c.due_at <= now)
            connection.execute(asked.values(due_at=None))
            self.outage.remember_recipients(connection)

    def _pulse(self) -> None:
        """It writes, so it also finds a full disk, from which reading works."""
        self._pulse_at = monotonic() + min(PULSE_SECONDS, self.settings.patience_seconds / 4)
        self._serve_pages()
        give_back()
        with self.context.database.write() as connection:
            now = self.context.clock()
            self.sweep.call_roll(connection, now)
            self.watch(connection, now)
            jobs.mark(connection, DAEMON, now)
        if self.outage.under_way and self.outage.calm:
            self.outage.end()

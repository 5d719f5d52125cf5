"""Reaching 10,000 people: heatpatrol beside Alertmanager and Celery with a task per message.

heatpatrol runs as deployed: the daemon, workers, Redis, and Postgres with fsync on. Its time runs
from the commit that stores the risk events until the last message is recorded as accepted.
"""

import argparse
import resource
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from sqlalchemy import func, select
from tabulate import tabulate

from alerts.days import utc_now
from alerts.outbox import claims
from benchmarks import peers, sink
from daemon.settings import load_settings
from db import jobs
from db.engine import Database
from db.tables.messages import messages
from tests.support import seed
from tests.support.delivery import add_roster
from tests.support.open_meteo import OpenMeteo
from tests.support.processes import Deployment
from tests.support.providers import AliyunMock, WebhookMock
from tests.support.servers import Postgres, Redis, wait_for
from workers.app import Queue
from workers.runner import Runner
from workers.steps import Context

STAFF_PER_COMMUNITY = 10


def channel(kind, url):
    mock = AliyunMock() if kind == "sms" else WebhookMock()
    mock.url = url
    more = {} if kind == "sms" else {"audience": "staff"}
    return mock.settings(**more)


@contextmanager
def idle_service(postgres, channel, communities, staff_each, workers):
    """A service that has run its first cycle, on calm weather. No `postgres` means embedded."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        weather = stack.enter_context(closing(OpenMeteo()))
        values = {"sources": {"open_meteo": {"url": weather.url}}, "hazards": ["heat"]}
        if postgres:
            broker = stack.enter_context(closing(Redis())).url
            values |= {"database": postgres.create_database(), "broker": broker}
        deployment = stack.enter_context(closing(Deployment(folder)))
        file = deployment.configure(
            timezone=seed.daytime_zone(), channels={"to": channel}, **values
        )
        settings = load_settings(file)
        database = stack.enter_context(closing(Database(settings.database_url).open()))
        add_roster(database, communities, staff_each)
        for _ in range(workers):
            deployment.start("worker")
        deployment.start("run")

        def idle():
            with database.read() as connection:
                due = min(jobs.due_times(connection).values(), default=None)
            return weather.requests and due and (due - utc_now()).total_seconds() > 120

        wait_for(idle, what="the first cycle")
        yield database, settings


def heatpatrol(postgres, kind, url, count, workers):
    communities = count // STAFF_PER_COMMUNITY
    service = idle_service(postgres, channel(kind, url), communities, STAFF_PER_COMMUNITY, workers)
    with service as (database, settings):
        queue = Queue(Runner(Context(database, settings)), settings.broker.get_secret_value())
        queue.wake(["worker"])
        seed.set_levels(database, settings, utc_now(), (3, 3, 3))
        began = time.time()
        # What the assess task does next, once it has stored the events.
        with database.write() as connection:
            jobs.wake(connection, jobs.PLAN, utc_now())
        queue.wake([jobs.PLAN])
        sink.stats(url, count)

        def recorded():
            with database.read() as connection:
                return not claims.due_channels(connection)

        wait_for(recorded, pause=0.01)
        seconds = time.time() - began
        with database.read() as connection:
            accepted = select(func.count()).where(messages.c.state == "accepted")
            assert connection.scalar(accepted) == count
        return seconds


def latency(postgres, events=10):
    """The longest wait from storing an event to its message's arrival. Only the sweep sees it."""
    with sink.running(0) as url:
        service = idle_service(postgres, channel("webhook", url), events, 1, 1 if postgres else 0)
        with service as (database, settings):
            waits = []
            for number in range(1, events + 1):
                # Each meets the sweep at another point of its round.
                time.sleep(0.5 + number * 0.05)
                seed.set_levels(database, settings, utc_now(), (3, 3, 3), community_ids=[number])
                began = time.time()
                with database.write() as connection:
                    jobs.wake(connection, jobs.PLAN, utc_now())
                waits.append(sink.stats(url, number)["last"] - began)
    return max(waits)


def best_celery(count, delay_ms):
    """Celery at whichever of its settings is fastest in a trial."""

    def trial(setting):
        with sink.running(delay_ms) as url:
            seconds = peers.celery(url, count, *setting)
        print(f"Celery's workers and threads {setting}: {seconds:.2f} s", file=sys.stderr)
        return seconds

    best = min(peers.CELERY_SETTINGS, key=trial)
    return lambda url, count: peers.celery(url, count, *best)


def compare(senders, count, delay_ms, runs):
    """The senders take turns, so that a busy moment does not fall on one alone."""
    times = {name: [] for name in senders}
    for _ in range(runs):
        for name, send in senders.items():
            with sink.running(delay_ms) as url:
                times[name].append(send(url, count))
            print(f"{name}, {delay_ms} ms: {times[name][-1]:.2f} s", file=sys.stderr)
    medians = {name: statistics.median(each) for name, each in times.items()}
    for name, seconds in medians.items():
        ratios = [medians[peer] / seconds for peer in PEERS]
        yield [name, delay_ms, seconds, round(count / seconds), *ratios]


PEERS = ("Alertmanager", "Celery, a task per message")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=10_000, help="people; a multiple of 10")
    parser.add_argument("--runs", type=int, default=3, help="the median is reported")
    parser.add_argument("--workers", type=int, default=2, help="one per core is fastest")
    given = parser.parse_args()
    if not peers.ALERTMANAGER:
        sys.exit("Alertmanager is missing. Install prometheus-alertmanager.")
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with closing(Postgres(durable=True)) as postgres:

        def ours(kind):
            return lambda url, count: heatpatrol(postgres, kind, url, count, given.workers)

        rows = []
        for delay in (0, 100):
            senders = {
                "heatpatrol, a request per person": ours("webhook"),
                "heatpatrol, SMS (batching)": ours("sms"),
                **dict(zip(PEERS, (peers.alertmanager, best_celery(given.n, delay)), strict=True)),
            }
            rows += compare(senders, given.n, delay, given.runs)
        headings = ("sender", "delay ms", "seconds", "a second", "× Alertmanager", "× Celery")
        print(tabulate(rows, headings, floatfmt=".2f"))
        for name, server in (("Postgres and Redis", postgres), ("embedded", None)):
            print(f"Idle to first message, worst of 10, {name}: {latency(server):.2f} s")


if __name__ == "__main__":
    main()

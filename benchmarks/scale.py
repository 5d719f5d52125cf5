"""A heat wave and smog over a whole country: one cycle, from first fetch to last SMS recorded.

Each community has a forecast cell, a lead, four workers and 25 residents. One in a hundred has a
station, and the days before were hot too. Postgres, Redis, the daemon, the workers and both
stand-ins all share this machine's cores.
"""

import argparse
import gc
import json
import multiprocessing
import time
from collections import Counter
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from random import random
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import httpx
import numpy as np
import orjson
import pandas as pd
import psutil
from sqlalchemy import func, select, text

from alerts.days import utc_now
from alerts.risk.communities import load_communities
from benchmarks import made_up, patrol
from daemon.settings import load_settings
from db import bulk, jobs
from db.engine import Database
from db.tables.events import events
from db.tables.measurements import climates
from db.tables.messages import lots, messages
from db.tables.patrol import visits
from db.tables.roster import communities
from tests.support.patrol import PUBLIC_URL
from tests.support.processes import Deployment
from tests.support.providers import AliyunMock, Answer, Provider
from tests.support.seed import daytime_zone
from tests.support.servers import Postgres, Redis, wait_for
from workers.runner import Runner
from workers.stations.store import store
from workers.steps import Context

RESIDENTS_EACH, COMMUNITIES_A_STATION = 25, 100
#: Distinct forecasts, rendered beforehand so that serving them takes little of the machine.
VARIANTS = 499
RANGES = {"temperature_2m": (35, 39), "dew_point_2m": (22, 25), "pm2_5": (160, 260)}
RANGES |= {"surface_pressure": (1000, 1005)}
UNITS = {"temperature_2m": "°C", "dew_point_2m": "°C", "pm2_5": "μg/m³"}


class Forecasts(Provider):
    def __init__(self):
        super().__init__()
        self.rendered = {}

    def handle(self, call):
        if call.target == "/asked":
            return Answer(self.received)
        self.received.append(call.target)
        query = call.query
        models = [f"_{each}" for each in query["models"].split(",")] if "models" in query else [""]
        key = query["hourly"], tuple(models), query["timezone"]
        variants = self.rendered.get(key) or self.rendered.setdefault(key, render(*key))
        places = zip(query["latitude"].split(","), query["longitude"].split(","), strict=True)
        replies = (
            f'{{"latitude":{north},"longitude":{east},"generationtime_ms":{random()},'.encode()
            + (b'"location_id":%d,' % number if number else b"")
            + variants[hash((north, east)) % VARIANTS]
            for number, (north, east) in enumerate(places)
        )
        return Answer(b"[%s]" % b",".join(replies))


def render(names, models, zone):
    """Each reply less its start, where the place goes."""
    chance, hours = np.random.default_rng(0), np.arange(168)
    midnight = datetime.now(ZoneInfo(zone)).replace(hour=0, minute=0, second=0, microsecond=0)
    night = (1 - np.cos((hours - 14) / 12 * np.pi)) / 2

    def series(name):
        days = chance.uniform(*RANGES.get(name, (2, 9)), 7).repeat(24)
        return (days * (1 - 0.15 * night)).round(1).tolist()

    times = {"time": (int(midnight.timestamp()) + 3600 * hours).tolist()}
    fields = [(name + model, name) for name in names.split(",") for model in models]
    hourlies = (times | {field: series(name) for field, name in fields} for _ in range(VARIANTS))
    units = {"time": "unixtime"} | {field: UNITS.get(name, "") for field, name in fields}
    about = {"utc_offset_seconds": int(midnight.utcoffset().total_seconds()), "timezone": zone}
    about |= {"timezone_abbreviation": midnight.tzname(), "elevation": 8.0, "hourly_units": units}
    return [orjson.dumps(about | {"hourly": hourly})[1:] for hourly in hourlies]


def serve_stand_ins(pipe):
    with Forecasts() as forecasts, AliyunMock() as sms:
        pipe.send((forecasts.url, sms.settings()))
        while pipe.recv():
            pipe.send((len(sms.received), len({each.phone for each in sms.received})))


def add_country(database, settings, count, days):
    patrol.fill(database, count, count * RESIDENTS_EACH)
    places = [
        (n + 1, f"第{n // 20}区", 22 + n // 250 * 0.1, 98 + n % 250 * 0.1) for n in range(count)
    ]
    now = utc_now()
    with database.write() as connection:
        bulk.update(connection, communities, ("id", "district", "latitude", "longitude"), places)
        limits = {"exceptional_c": 55, "rare_2_c": 40, "rare_3_c": 45}
        known = limits | {"source": "archive", "calibrated_at": now}
        cells = [known | {"cell": each.cell} for each in load_communities(connection, settings)]
        connection.execute(climates.insert(), cells)
    patrol.analyse(database)
    made_up.live_through(database, settings, days, now)
    sited = np.random.default_rng(0).permutation(count)[: count // COMMUNITIES_A_STATION]
    store(database, settings, pd.concat(readings(places[n], now, settings) for n in sited), now)
    patrol.analyse(database)


def readings(place, now, settings):
    """Four days of a station's hours, much like the forecasts."""
    number, _, north, east = place
    times = pd.date_range(end=now - timedelta(hours=1), periods=96, freq="h").floor("h")
    night = (1 - np.cos((times.tz_convert(settings.zone).hour - 14) / 12 * np.pi)) / 2
    chance = np.random.default_rng(number)
    hours = {"time": times, "site": f"站{number}", "latitude": north, "longitude": east}
    for name, peak in (("temperature_c", 37), ("dewpoint_c", 23.5), ("pm25", 210)):
        hours[name] = (peak * (1 - 0.15 * night) * chance.normal(1, 0.01, 96)).round(1)
    return pd.DataFrame(hours)


def ask(database, query):
    with database.read() as connection:
        return connection.scalar(query)


def settled(database, since):
    """Whether a cycle that began after `since` has run all its steps, and sent all that it owed."""
    with database.read() as connection:
        began, due = jobs.marked(connection, jobs.CYCLE), jobs.due_times(connection)
        planned = began and began > since and "assess" not in due
        if not (planned and (due[jobs.PLAN] - began).total_seconds() > 3600):
            return False
        waiting = select(messages.c.id).where(messages.c.due_at.is_not(None)).limit(1)
        return not jobs.unfinished(connection, utc_now()) and connection.scalar(waiting) is None


def cpu_seconds(*pids):
    """Of these processes and their children."""
    total = 0
    for parent in map(psutil.Process, pids):
        for process in (parent, *parent.children()):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def peak_mib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def download_and_decode(url, targets):
    start, cpu = time.time(), time.process_time()
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for target in targets:
            json.loads(client.get(target).content)
    return {
        "seconds": round(time.time() - start, 1),
        "cpu_seconds": round(time.process_time() - cpu, 2),
    }


class Country:
    def __init__(self, stack, count, days):
        self.pipe, far_end = multiprocessing.Pipe()
        stand_ins = multiprocessing.Process(target=serve_stand_ins, args=(far_end,), daemon=True)
        stand_ins.start()
        stack.callback(stand_ins.kill)
        self.count, (self.url, sms) = count, self.pipe.recv()
        self.postgres, redis = (stack.enter_context(closing(s)) for s in (Postgres(True), Redis()))
        folder = Path(stack.enter_context(TemporaryDirectory()))
        self.site = stack.enter_context(closing(Deployment(folder)))
        file = self.site.configure(
            timezone=daytime_zone(),
            database=self.postgres.create_database(),
            broker=redis.url,
            public_url=PUBLIC_URL,
            sources={"open_meteo": {"url": self.url}},
            channels={"sms": sms},
        )
        self.settings = load_settings(file)
        self.database = stack.enter_context(closing(Database(self.settings.database_url)))
        add_country(self.database, self.settings, count, days)

    def sms(self):
        """How many there have been, and to how many phones."""
        self.pipe.send(True)
        return self.pipe.recv()

    def asked(self):
        return httpx.get(f"{self.url}/asked", trust_env=False, timeout=60).json()

    def begin_cycle(self):
        with self.database.write() as connection:
            jobs.wake(connection, jobs.CYCLE, utc_now())

    @contextmanager
    def cycle(self, found, processes):
        """Fills `found` with what the cycle in the block cost."""
        pids = [self.postgres.process.pid, *(each.pid for each in processes)]
        queries = (
            text("SELECT pg_current_wal_lsn() - '0/0'"),
            select(func.count()).select_from(visits),
        )
        before = [ask(self.database, each) for each in queries]
        since, cpu, sms = utc_now(), cpu_seconds(*pids), self.sms()[0]
        yield
        wait_for(lambda: settled(self.database, since), 900, "the cycle", pause=0.25)
        with self.database.read() as connection:
            since = jobs.marked(connection, jobs.CYCLE)
        found["seconds"] = round((utc_now() - since).total_seconds(), 1)
        found["cpu_seconds"] = round(cpu_seconds(*pids) - cpu, 1)
        wal, drawn = (ask(self.database, q) - n for q, n in zip(queries, before, strict=True))
        found |= {"sms": self.sms()[0] - sms, "visits": drawn, "wal_mib": round(wal / 2**20)}
        for name, at in (("first", func.min(lots.c.tried_at)), ("last", func.max(lots.c.sent_at))):
            if at := ask(self.database, select(at).where(lots.c.created_at > since)):
                found[f"{name}_sms_seconds"] = round((at - since).total_seconds(), 1)


def as_deployed(country, worker_count, kill_one):
    """Seconds run from the cycle's start until all is idle. CPU is the workers' and Postgres's."""
    site, database, full, unchanged = country.site, country.database, {}, {}
    workers = [site.start("worker") for _ in range(worker_count)]
    victim = workers.pop() if kill_one else None
    stored = select(func.count()).select_from(events)
    before = ask(database, stored)
    with country.cycle(full, workers):
        daemon = site.start("run")
        if victim:
            wait_for(lambda: ask(database, stored) > before + country.count, 600, pause=0.5)
            victim.kill()
    assert country.sms()[1] == country.count * patrol.STAFF_EACH, site.logs()
    targets = country.asked()
    with country.cycle(unchanged, workers):
        country.begin_cycle()
    again = country.asked()[len(targets) :]
    assert "Traceback" not in site.logs(), site.logs()
    return {
        "full_cycle": full,
        "unchanged_cycle": unchanged,
        "full_download": download_and_decode(country.url, targets),
        "unchanged_download": download_and_decode(country.url, again),
        "largest_mib": max(map(peak_mib, (daemon, *workers))),
    }


def step_by_step(country):
    """Seconds of CPU in each lane, ours and Postgres's, with one lane at a time in this process."""
    gc.set_threshold(100_000, 20, 20)  # As the command does.
    runner, found = Runner(Context(country.database, country.settings)), {}
    for name in ("full_cycle", "unchanged_cycle"):
        ours, theirs = Counter(), Counter()
        asked = len(country.asked())
        country.begin_cycle()
        while lane := next(iter(runner.due()), None):
            own, other = time.process_time(), cpu_seconds(country.postgres.process.pid)
            runner.run(lane)
            ours[lane] += time.process_time() - own
            theirs[lane] += cpu_seconds(country.postgres.process.pid) - other
        found[name] = {lane: f"{ours[lane]:.2f} + {theirs[lane]:.2f}" for lane in ours}
        found[name]["all"] = round(ours.total() + theirs.total(), 2)
        bare = download_and_decode(country.url, country.asked()[asked:])
        found[name]["bare_download"] = bare["cpu_seconds"]
    return found | {"sms": country.sms()[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--communities", type=int, nargs="+", default=[4_000, 40_000])
    parser.add_argument("--days", type=int, default=2, help="of history")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--kill-one", action="store_true", help="SIGKILL a worker part way")
    parser.add_argument("--steps", action="store_true", help="the CPU time of each step instead")
    given = parser.parse_args()
    for count in given.communities:
        with ExitStack() as stack:
            country = Country(stack, count, given.days)
            if given.steps:
                found = step_by_step(country)
            else:
                found = as_deployed(country, given.workers, given.kill_one)
        print(json.dumps({"communities": count} | found, indent=2), flush=True)


if __name__ == "__main__":
    main()

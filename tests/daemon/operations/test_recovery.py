"""Real processes, and the failures of the machines under them."""

import re
import resource
import signal
import socket
import time
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import pairwise
from threading import Event

import httpx
import pytest
from sqlalchemy import text

from alerts.days import utc_now
from alerts.outbox.alarms import stored
from alerts.wording.phrases import Phrase
from db.engine import Database, database_url
from db.tables.service import alarms, jobs, marks
from tests.support import servers
from tests.support.open_meteo import weather
from tests.support.seed import add_community, rows
from tests.support.servers import wait_for

HOT = weather((3,))
ONCE = ["alarm", "alarm_cleared"]
WAITING = (
    "SELECT count(*) FROM pg_stat_activity "
    "WHERE datname = current_database() AND wait_event = 'advisory'"
)
linux_only = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


@pytest.mark.usefixtures("postgres_server")
def test_a_database_that_is_down_at_start_or_later_is_waited_for(
    site, deployment, redis_server, systemd, cli
):
    with (
        closing(servers.Postgres()) as server,
        closing(Database(database_url(server.create_database()))) as database,
    ):
        site.configure(database, broker=redis_server.url)
        site.open_meteo.weather = weather((2,))
        server.stop()
        daemon = deployment.start("run", ready=None, env=systemd.env)
        worker = deployment.start("worker", ready="Waiting for the database")
        wait_for(lambda: "Waiting for the database" in daemon.log.read_text())
        wait_for(lambda: site.alarms("data"))
        refused = cli("status")
        assert (refused.status, refused.err.count("\n")) == (1, 1)
        assert set(systemd.news()) == {"STATUS=Waiting for the database"}

        server.start()
        wait_for(lambda: "READY=1" in systemd.news())
        wait_for(lambda: site.levels() == [2] * 3 and site.alarms("data") == ONCE)

        site.wait_until_settled()
        server.stop()
        wait_for(lambda: "Operator alarm" in daemon.log.read_text().split("Ready.")[1])
        site.open_meteo.weather = HOT
        server.start()
        site.ask_for_a_cycle()
        wait_for(lambda: site.levels() == [2] * 3 + [3] * 3 and site.alarms("data") == ONCE * 2)
        recorded = rows(database, alarms, alarms.c.key == "database")
        assert [bool(each.cleared_at) for each in recorded] == [True, True]
        assert [deployment.stop(each) for each in (daemon, worker)] == [0, 0]


@pytest.mark.parametrize("table", ["signing_keys", "communities"])
def test_a_database_that_fails_while_the_daemon_starts_does_not_end_it(
    site, deployment, postgres, table
):
    site.configure(postgres, web={"enabled": True})
    site.open_meteo.weather = HOT
    cut_off = text(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event = 'relation'"
    )

    def was_cut_off():
        with postgres.read() as connection:
            return connection.scalar(cut_off)

    # The lock holds the daemon at that point of its start.
    with postgres.write() as connection:
        connection.execute(text(f"LOCK TABLE {table}"))
        daemon = deployment.start("run", ready=None)
        wait_for(was_cut_off)
    wait_for(lambda: site.levels() == [3] * 3 or daemon.poll() is not None)
    assert daemon.poll() is None, daemon.log.read_text()
    address = re.search(r"The dashboard is at (\S+)", daemon.log.read_text())[1]
    assert httpx.get(address, follow_redirects=True, trust_env=False).status_code == 200


def test_a_file_that_is_no_database_is_not_waited_for(deployment):
    deployment.configure()
    (deployment.folder / "heatpatrol.db").write_text("not a database " * 100)
    process = deployment.start("run", ready=None)
    assert process.wait(60) == 1
    assert process.log.read_text().count("\n") == 1


def test_without_redis_warnings_go_out_and_the_worker_comes_back_after_it(
    site, deployment, postgres, redis_server
):
    site.configure(postgres, broker=redis_server.url)
    worker, daemon = deployment.start("worker"), deployment.start("run")
    site.wait_until_settled()

    # It hangs first, which is harder on its clients than a refusal.
    redis_server.process.send_signal(signal.SIGSTOP)
    site.open_meteo.weather = weather((2,))
    site.ask_for_a_cycle()
    wait_for(lambda: site.levels() == [2] * 3)
    redis_server.stop()
    site.open_meteo.weather = HOT
    site.ask_for_a_cycle()
    wait_for(lambda: site.levels() == [2] * 3 + [3] * 3)
    wait_for(lambda: site.alarms("queue")[-1:] == ["alarm"])

    redis_server.start()
    # On a loaded machine a slow start may have cost an alarm too, but none comes twice running.
    wait_for(lambda: site.alarms("queue")[-1:] == ["alarm_cleared"])
    assert all(one != other for one, other in pairwise(site.alarms("queue")))
    redis_server.stop()
    assert [deployment.stop(each) for each in (daemon, worker)] == [0, 0]
    assert "Traceback" not in deployment.logs()


@linux_only
def test_a_full_disk_is_reported_and_loses_nothing(site, deployment, sqlite):
    site.configure(sqlite)
    daemon = deployment.start("run")
    site.wait_until_settled()
    # Every write to a file now fails, the log's too.
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    site.open_meteo.weather = HOT
    site.ask_for_a_cycle()
    wait_for(lambda: site.alarms("data"))
    assert site.levels() == []

    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    wait_for(lambda: site.levels() == [3] * 3 and len(site.alarms("data")) > 1)
    assert site.alarms("data") == ONCE
    assert deployment.stop(daemon) == 0


def test_a_pause_is_made_up_for_by_one_cycle_and_a_clock_set_back_delays_nothing(
    site, deployment, sqlite
):
    site.configure(sqlite, patience_seconds=60)
    daemon = site.start_with_settable_clock()
    site.wait_until_settled()

    daemon.send_signal(signal.SIGSTOP)
    site.set_clock(daemon, timedelta(hours=4, minutes=59, seconds=55))
    site.open_meteo.weather = weather((2,))
    daemon.send_signal(signal.SIGCONT)
    wait_for(lambda: site.levels() == [2] * 3)
    site.wait_until_settled()
    assert len(site.open_meteo.requests) == 2

    site.open_meteo.weather = HOT
    site.set_clock(daemon, -timedelta(hours=6))
    wait_for(lambda: site.levels() == [2] * 3 + [3] * 3 and site.alarms("clock") == ["alarm"])
    site.wait_until_settled()
    site.set_clock(daemon, timedelta(hours=1))
    wait_for(lambda: site.alarms("clock") == ONCE and len(site.open_meteo.requests) == 4)
    assert daemon.log.read_text().count("A cycle has started") == 4
    assert len(site.operator.received) == 2


def test_the_watchdog_starves_while_a_step_is_stuck(site, deployment, sqlite, systemd):
    site.configure(sqlite, patience_seconds=0.3)
    daemon = deployment.start("run", env=systemd.env)
    site.wait_until_settled()
    wait_for(lambda: "WATCHDOG=1" in systemd.news())

    with hanging(site):
        wait_for(lambda: "is stuck" in daemon.log.read_text())
        assert starves(systemd)
    wait_for(lambda: "WATCHDOG=1" in systemd.news())
    wait_for(lambda: site.levels() == [3] * 3 and site.alarms("jobs")[-2:] == ONCE)
    assert deployment.stop(daemon) == 0
    assert "STOPPING=1" in systemd.news()


def test_a_stuck_worker_starves_its_watchdog_and_hands_its_job_back_when_stopped(
    site, deployment, postgres, redis_server, systemd
):
    site.configure(postgres, broker=redis_server.url, patience_seconds=0.3)
    worker = deployment.start("worker", env=systemd.env)
    wait_for(lambda: "WATCHDOG=1" in systemd.news())
    site.configure(postgres, broker=redis_server.url, patience_seconds=60)
    deployment.start("run")
    site.wait_until_settled()

    with hanging(site):
        wait_for(lambda: "assess is stuck" in worker.log.read_text())
        assert starves(systemd)
        worker.terminate()
        # Sooner than the request would give up.
        assert worker.wait(20) == 0
        (job,) = rows(postgres, jobs, jobs.c.step == "assess")
        assert (job.lease_until, job.due_at is not None) == (None, True)


def test_a_worker_that_stands_still_with_the_plans_lock_costs_under_two_minutes(
    site, deployment, postgres, redis_server, record_property
):
    site.configure(postgres, broker=redis_server.url, patience_seconds=60)
    stalled = deployment.start("worker")
    deployment.start("run")
    site.wait_until_settled()

    def is_next():
        with postgres.read() as connection:
            return connection.scalar(text(WAITING))

    # It stops while it waits for the lock, and so gets it.
    with postgres.write("plan"):
        site.open_meteo.weather = HOT
        site.ask_for_a_cycle()
        wait_for(is_next)
        stalled.send_signal(signal.SIGSTOP)
    began = time.monotonic()
    deployment.start("worker")
    wait_for(lambda: site.levels() == [3] * 3, 120)
    record_property("seconds", time.monotonic() - began)

    stalled.send_signal(signal.SIGCONT)
    wait_for(lambda: "plan failed" in stalled.log.read_text())
    site.wait_until_settled()
    assert (len(site.platform.received), site.operator.received) == (3, [])
    assert "Traceback" not in deployment.logs()


def test_a_lease_lasts_while_its_worker_lives_and_under_twenty_seconds_more(
    site, deployment, postgres, redis_server
):
    site.configure(postgres, broker=redis_server.url, patience_seconds=60)
    doomed = deployment.start("worker")
    deployment.start("run")
    site.wait_until_settled()

    def lease():
        return rows(postgres, jobs, jobs.c.step == "assess")[0].lease_until

    with hanging(site):
        first = wait_for(lease)
        wait_for(lambda: lease() > first)
        assert len(site.open_meteo.requests) <= 2
        doomed.kill()
        doomed.wait()
        assert lease() - utc_now() < timedelta(seconds=18)
    deployment.start("worker")
    wait_for(lambda: site.levels() == [3] * 3)


def test_a_restart_announces_no_recovery_until_the_work_is_done(site, deployment, sqlite):
    site.configure(sqlite, patience_seconds=4)
    with sqlite.write() as connection:
        cause = Phrase("alarm.stuck", job="assess")
        connection.execute(
            alarms.insert().values(key="step:stuck", raised_at=utc_now(), **stored(cause))
        )
    with hanging(site):
        deployment.start("run")
        first = wait_for(lambda: rows(sqlite, marks, marks.c.name == "daemon"))
        wait_for(lambda: rows(sqlite, marks, marks.c.name == "daemon") != first)
        assert rows(sqlite, alarms, alarms.c.key == "step:stuck")[0].cleared_at is None
    wait_for(lambda: site.levels() == [3] * 3 and site.alarms("jobs") == ["alarm_cleared"])


def test_a_taken_port_and_a_misspelt_district_are_alarms_until_mended(site, deployment, sqlite):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        web = {"enabled": True, "port": taken.getsockname()[1]}
        site.configure(sqlite, web=web, channels={"platform": {"districts": ["示例街道", "高刘"]}})
        deployment.start("run")
        wait_for(lambda: site.alarms("jobs") == site.alarms("roster") == ["alarm"])
    add_community(sqlite, "新村", district="高刘")
    wait_for(lambda: site.alarms("jobs") == site.alarms("roster") == ONCE)
    assert httpx.get(f"http://127.0.0.1:{web['port']}/readyz").status_code == 200


def test_a_clock_that_was_400_days_ahead_loses_no_warning(site, deployment, sqlite):
    site.configure(sqlite, patience_seconds=60)
    site.open_meteo.weather = weather((2,))
    daemon = site.start_with_settable_clock()
    wait_for(lambda: site.levels() == [2] * 3)
    site.wait_until_settled()

    # Only the service is wrong: the forecasts stay those of the true day.
    site.open_meteo.clock = utc_now
    site.set_clock(daemon, timedelta(days=400))
    wait_for(lambda: site.alarms("feed") and site.alarms("clock") == ["alarm"])
    assert site.levels() == [2] * 3
    site.open_meteo.weather = HOT
    site.set_clock(daemon, -timedelta(days=400))
    wait_for(lambda: site.levels() == [2] * 3 + [3] * 3)
    # It is right again, and that it was set back is an alarm of its own.
    wait_for(lambda: sorted(site.alarms("clock")) == ["alarm", *ONCE])


@contextmanager
def hanging(site):
    """Starts a cycle whose forecast comes only when the block ends."""
    over = Event()
    site.open_meteo.weather = lambda *point: over.wait() and HOT(*point)
    site.ask_for_a_cycle()
    try:
        yield
    finally:
        over.set()


def starves(systemd):
    systemd.news()
    time.sleep(2)
    return "WATCHDOG=1" not in systemd.news()

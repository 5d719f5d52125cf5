"""The real service sends a warning to everyone while its parts are killed and providers misbehave.

Half the staff are reached by Aliyun SMS and half by a webhook, with no fallback to hide a loss.
"""

import random
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing, suppress
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from daemon.settings import load_settings
from db.engine import Database
from db.tables.messages import attempts, messages
from tests.support import seed
from tests.support.delivery import add_roster, phone
from tests.support.open_meteo import OpenMeteo, weather
from tests.support.processes import Deployment
from tests.support.providers import AliyunMock, WebhookMock
from tests.support.servers import Postgres, Redis, wait_for

TIMEOUT_SECONDS, SETTLE_SECONDS = 2, 3
#: With "_after" the provider has taken the message, and only its answer is spoilt.
EITHER = ("timeout", "timeout_after", "reset_after", "429", "500", "500_after", "error")
LOOKUP_SHARE = 0.02
SMS_FAULTS = (*EITHER, "html", "html_after")


class Findings(NamedTuple):
    recipients: int
    #: What was done to the service, each while messages were still waiting.
    blows: list
    provider_faults: int
    lost: int
    sms_repeats: int
    webhook_repeats: int
    webhook_repeats_under_another_id: int
    #: Recipients whose history differs from what the provider received.
    disagreements: int
    seconds: float


class Faults:
    """Spoils a share of a provider's calls. The first few sends go through every kind of fault."""

    def __init__(self, kinds, share, seed_value):
        self.kinds, self.share, self.random = kinds, share, random.Random(seed_value)
        self.first, self.count = self.random.sample(kinds, len(kinds)), 0

    def __call__(self, call):
        is_lookup = call.headers.get("x-acs-action") == "QuerySendDetails"
        if self.first and not is_lookup:
            self.count += 1
            return self.first.pop()
        if self.random.random() >= (LOOKUP_SHARE if is_lookup else self.share):
            return None
        self.count += 1
        return self.random.choice(self.kinds)


class Parts:
    def __init__(self, deployment, postgres, redis):
        self.deployment, self.postgres, self.redis = deployment, postgres, redis
        self.workers = [deployment.start("worker") for _ in range(2 if redis else 0)]
        self.daemon = deployment.start("run")

    def blows(self):
        if not self.redis:
            return [self.kill_daemon] * 2
        return [self.kill_workers, self.kill_daemon, self.restart_redis, self.restart_postgres]

    def wait_for(self, condition, what, **pace):
        """Nothing restarts a process that ends by itself, so that fails at once."""

        def met():
            for each in (self.daemon, *self.workers):
                assert each.poll() is None, each.log.read_text()
            return condition()

        wait_for(met, 300, what, **pace)

    def kill_workers(self):
        for each in self.workers:
            each.kill()
        self.workers = [self.deployment.start("worker", ready=None) for _ in self.workers]

    def kill_daemon(self):
        self.daemon.kill()
        self.daemon = self.deployment.start("run", ready=None)

    def restart_redis(self):
        self.redis.stop()
        self.redis.start()

    def restart_postgres(self):
        self.postgres.stop()
        self.postgres.start()


def fault_run(folder, recipients, *, embedded, lag=1, rounds=1, share=0.02, seed_value=1):
    """`lag` is how many seconds Aliyun's records trail its sends."""
    with ExitStack() as stack:
        sms = stack.enter_context(AliyunMock(lag=lag, delay=0.05))
        hook = stack.enter_context(WebhookMock(delay=0.2))
        sms.fault = Faults(SMS_FAULTS, 10 * share, seed_value)
        hook.fault = Faults(EITHER, share, seed_value)
        forecast = stack.enter_context(closing(OpenMeteo()))
        forecast.weather = weather([3])
        values = {"sources": {"open_meteo": {"url": forecast.url}}, "patience_seconds": 5}
        postgres = redis = None
        if not embedded:
            postgres = stack.enter_context(closing(Postgres(durable=True)))
            redis = stack.enter_context(closing(Redis()))
            values |= {"database": postgres.create_database(), "broker": redis.url}
        waits = {"timeout_seconds": TIMEOUT_SECONDS}
        values["channels"] = {
            "sms": sms.settings(settle_seconds=SETTLE_SECONDS, concurrency=8, **waits),
            "hook": hook.settings(
                audience="staff", concurrency=max(10, recipients // 200), **waits
            ),
        }
        deployment = stack.enter_context(closing(Deployment(folder)))
        file = deployment.configure(timezone=seed.daytime_zone(), hazards=["heat"], **values)
        database = stack.enter_context(closing(Database(load_settings(file).database_url).open()))
        add_roster(database, recipients // 10, 10, lambda number: ("sms", "hook")[number % 2])

        began, parts = time.monotonic(), Parts(deployment, postgres, redis)
        blows, landed = parts.blows() * rounds, []
        random.Random(seed_value).shuffle(blows)
        for number, blow in enumerate(blows, 1):
            # Spread over the first part of the work, each after the service has sent again.
            mark = max(_taken(sms, hook) + 1, recipients * 0.5 * number / len(blows))
            parts.wait_for(
                lambda mark=mark: _taken(sms, hook) >= mark or _settled(database), "more sending"
            )
            if not _settled(database):
                blow()
                landed.append(blow.__name__)
        parts.wait_for(lambda: _settled(database) >= recipients, "the end of the queue", pause=0.5)
        counts = _audit(database, sms, hook, recipients)
        faults = sms.fault.count + hook.fault.count
        return Findings(recipients, landed, faults, *counts, round(time.monotonic() - began, 1))


def _taken(sms, hook):
    return len(sms.received) + len(hook.received)


def _settled(database):
    """How many warnings there are, if none is still due."""
    with suppress(DBAPIError), database.read() as connection:
        counted = select(func.count(), func.count(messages.c.due_at))
        total, due = connection.execute(counted.where(messages.c.told.is_not(None))).one()
        return 0 if due else total
    return 0


def _audit(database, sms, hook, recipients):
    copies, ids = Counter(each.phone for each in sms.received), defaultdict(set)
    sms_repeats = len(sms.received) - len(copies)
    for webhook_id, payload in zip(hook.ids, hook.received, strict=True):
        copies[payload["data"]["address"]] += 1
        ids[payload["data"]["address"]].add(webhook_id)
    warnings = {row.id: row for row in seed.rows(database, messages, messages.c.told.is_not(None))}
    states, outcomes = defaultdict(list), defaultdict(Counter)
    for row in warnings.values():
        states[row.address].append(row.state)
    for row in seed.rows(database, attempts):
        if row.message_id in warnings:
            outcomes[warnings[row.message_id].address][row.outcome] += 1

    def agrees(number):
        sure = outcomes[number]["accepted"] + outcomes[number]["delivered"]
        possible = 1 <= sure <= copies[number] <= sure + outcomes[number]["unknown"]
        return possible and states[number] in (["accepted"], ["delivered"])

    everyone = [phone(number) for number in range(1, recipients + 1)]
    return (
        sum(not copies[each] for each in everyone),
        sms_repeats,
        len(hook.ids) - len(ids),
        sum(len(each) - 1 for each in ids.values()),
        sum(not agrees(each) for each in everyone),
    )

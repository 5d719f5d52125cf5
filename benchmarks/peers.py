"""The senders that heatpatrol is compared with. Each returns the seconds to reach `count` people.

Neither plans or records anything, and their time ends when the last request arrives, unanswered.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from celery import Celery
from pyreqwest.client import SyncClientBuilder

from benchmarks import sink
from tests.support.delivery import phone
from tests.support.servers import Redis, free_port, wait_for

TEXT = "工作提醒：示例村7月1日高温风险严重，气温35度，体感41度。请当天上门探访高危老人。"
ALERTMANAGER = shutil.which("prometheus-alertmanager") or shutil.which("alertmanager")
ALERTS_PER_POST = 64
#: Workers, and the threads of each. Which is fastest depends on the receiver's delay.
CELERY_SETTINGS = ((1, 100), (1, 500), (2, 20), (2, 250))
CONFIG = """\
route: {receiver: sink, group_by: [recipient], group_wait: 0s}
receivers:
  - name: sink
    webhook_configs: [{url: "%s/hook", send_resolved: false}]
"""

app = Celery("peer")
# With a prefetch limit a thread pool stalls, which would flatter us.
app.conf.update(task_ignore_result=True, task_acks_late=True, worker_prefetch_multiplier=0)


@cache
def _client():
    return SyncClientBuilder().build()


@app.task(name="notify")
def notify(url, to):
    _client().post(url).body_json({"to": to, "text": TEXT}).build().send()


def celery(url, count, workers, threads):
    """A task per message, on Redis, with the HTTP client that heatpatrol uses."""
    with closing(Redis()) as redis, ExitStack() as stack:
        command = [sys.executable, "-m", "celery", "-A", "benchmarks.peers", "-b", redis.url]
        command += ["worker", "-P", "threads", "-c", str(threads)]
        for n in range(workers):
            named = [f"--hostname=peer{n}", "--without-mingle", "--without-gossip"]
            stack.enter_context(_running(command + named))
        with Celery(broker=redis.url) as publisher:
            wait_for(lambda: len(publisher.control.ping(timeout=0.5)) == workers, what="Celery")
            publisher.send_task("notify", (url, ""))
            wait_for(lambda: sink.stats(url)["requests"], what="Celery starting")
            began = time.time()
            with publisher.producer_or_acquire() as producer:
                for number in range(count):
                    publisher.send_task("notify", (url, phone(number)), producer=producer)
            return sink.stats(url, count)["last"] - began


def alertmanager(url, count):
    alerts = [
        {"labels": {"alertname": "Heat", "recipient": phone(i)}, "annotations": {"summary": TEXT}}
        for i in range(count)
    ]
    starts = range(0, count, ALERTS_PER_POST)
    posts = [json.dumps(alerts[i : i + ALERTS_PER_POST]).encode() for i in starts]
    with tempfile.TemporaryDirectory() as folder:
        config, address = Path(folder, "alertmanager.yml"), f"127.0.0.1:{free_port()}"
        config.write_text(CONFIG % url)
        command = [ALERTMANAGER, f"--config.file={config}", f"--storage.path={folder}/data"]
        command += [f"--web.listen-address={address}", "--cluster.listen-address="]

        def ready():
            with suppress(OSError):
                return sink.call(f"http://{address}/-/ready")

        with _running(command):
            wait_for(ready, what="Alertmanager starting")
            began = time.time()
            for body in posts:
                sink.call(f"http://{address}/api/v2/alerts", body)
            return sink.stats(url, count)["last"] - began


@contextmanager
def _running(command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as process:
        try:
            yield
        finally:
            process.kill()

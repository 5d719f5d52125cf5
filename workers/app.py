"""The Celery app. Its tasks are wake-ups: they name a lane, and the database says what to do."""

import logging
import socket
from collections.abc import Iterable
from os import getpid
from threading import Condition, Thread

from celery import Celery
from celery.worker import state as worker_state
from sqlalchemy.exc import OperationalError

from alerts.outbox import sender
from db import jobs
from db.engine import cause
from db.jobs import WORKER
from workers.runner import SEND, Runner

log = logging.getLogger(__name__)

STEP_QUEUE, SEND_QUEUE = "heatpatrol.steps", "heatpatrol.send"
#: The sweep repeats a wake-up while its work is due, so an old one is worth nothing.
WAKE_UP_SECONDS = 30
#: After the broker fails, it is tried again this often.
BROKER_PAUSE_SECONDS = 2


class Queue:
    """Publishes wake-ups, and can run a worker that takes them."""

    def __init__(self, runner: Runner, broker: str | None) -> None:
        self.runner = runner
        self.app = _configured_app(broker)

        @self.app.task(name="heatpatrol.wake", shared=False)
        def wake(lane: str) -> None:
            self.run(lane)

        self._task = wake
        self._wanted: dict[str, None] = {}
        self._changed = Condition()
        self._worker: Thread | None = None
        runner.context.on_queued = lambda channels: self.wake(SEND + each for each in channels)
        Thread(target=self._keep_publishing, name="publisher", daemon=True).start()

    def wake(self, lanes: Iterable[str]) -> None:
        """Never fails or waits: with the broker down the work stays due, and the daemon does it."""
        if wanted := dict.fromkeys(lanes):
            with self._changed:
                self._wanted |= wanted
                self._changed.notify()

    def run(self, lane: str) -> None:
        """What a wake-up does."""
        context = self.runner.context
        try:
            if lane == WORKER:
                with context.database.write() as connection:
                    jobs.mark(connection, WORKER, context.clock())
            elif self.runner.run(lane) and not context.stop.is_set():
                self.wake(self.runner.due().keys() - {lane})
        except OperationalError as error:
            (self.runner.on_outage or log.warning)(cause(error))
        except Exception as error:
            log.exception("%s failed: %s", lane, cause(error), extra={"lane": lane})

    def start_worker(self) -> None:
        sender.get_ready(self.runner.context.settings)
        worker = self.app.WorkController(
            hostname=f"{getpid()}@{socket.gethostname()}",
            pool_cls="threads",
            # Two spare threads turn away wake-ups for lanes that are busy.
            concurrency=self.runner.threads + 2,
            queues=[STEP_QUEUE, SEND_QUEUE],
            without_heartbeat=True,
            without_gossip=True,
            without_mingle=True,
        )
        self._worker = Thread(target=worker.start, name="worker", daemon=True)
        self._worker.start()

    @property
    def working(self) -> bool:
        return self._worker is not None and self._worker.is_alive()

    def stop_worker(self) -> None:
        """Take no more wake-ups, and finish the work in hand."""
        self.runner.context.stop.set()
        self.runner.finish()
        if self._worker:
            worker_state.should_stop = 0  # type: ignore[assignment]
            self._worker.join(1)

    def _keep_publishing(self) -> None:
        stop, failing = self.runner.context.stop, False
        while not stop.is_set():
            with self._changed:
                self._changed.wait_for(lambda: self._wanted)
                lanes, self._wanted = self._wanted, {}
            try:
                for lane in lanes:
                    queue = SEND_QUEUE if lane.startswith(SEND) else STEP_QUEUE
                    self._task.apply_async((lane,), queue=queue, expires=WAKE_UP_SECONDS)
            except Exception as error:
                if not failing:
                    log.warning("The broker does not answer: %s", cause(error))
                failing = True
                stop.wait(BROKER_PAUSE_SECONDS)
            else:
                if failing:
                    log.warning("The broker answers again.")
                failing = False


def _configured_app(broker: str | None) -> Celery:
    app = Celery("heatpatrol", broker=broker or "memory://localhost/")
    if broker:
        from workers.broker import OPTIONS

        app.conf.broker_transport_options = OPTIONS
    else:
        app.conf.broker_transport_options = {"polling_interval": 0.05}
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        # No limit: with one, a thread pool stalls until the event loop next acknowledges.
        worker_prefetch_multiplier=0,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    # A worker in a thread finds its tasks through the default app.
    app.set_default()
    return app

"""The send step: claim what is due on one channel, hand it over, record how that went."""

import logging
import threading
import time
from collections.abc import Sequence
from importlib import import_module

from alerts.channels.base import Outgoing
from alerts.channels.exchange import Verdict
from alerts.channels.settings import AlertSettings
from alerts.days import Clock, utc_now
from alerts.outbox import claims
from alerts.outbox.channel_state import lock
from alerts.outbox.messages import Draft, for_channel
from alerts.wording.formats import day_name
from db.engine import Database

log = logging.getLogger(__name__)


def get_ready(settings: AlertSettings) -> None:
    """Load now what is otherwise loaded on first use, so that the first warning need not wait."""
    if settings.real_channels:
        import_module("alerts.outbox.dispatch")
        day_name(utc_now().date(), settings.language)


def send(
    database: Database,
    settings: AlertSettings,
    channel: str,
    clock: Clock,
    stop: threading.Event | None = None,
) -> None:
    """Work until nothing is due on the channel, or `stop` is set. Many may do so at once."""
    target, stop = settings.all_channels.get(channel), stop or threading.Event()
    if target is None or not target.real:
        more = True
        while more and not stop.is_set():
            with database.write(lock(channel)) as connection:
                if target is None:
                    more = claims.abandon_due(connection, settings, channel, clock())
                else:
                    more = claims.print_due(connection, channel, clock())
    else:
        from alerts.outbox.dispatch import dispatch

        dispatch(database, settings, channel, clock, stop)


def send_directly(settings: AlertSettings, drafts: Sequence[Draft]) -> bool:
    """Try each draft once, with no database. Returns whether any was accepted."""
    from alerts.outbox.dispatch import hand_over

    accepted = False
    for to, said in drafts:
        route = to.routes[0]
        said = for_channel(settings, route.channel, to.language, said)
        message = Outgoing(
            id=0,
            recipient=to.name,
            staff_id=to.staff_id,
            address=route.address,
            kind=said.kind,
            level=said.level,
            language=to.language,
            text=said.text,
            template=said.template,
            variables=said.variables,
            exercise=settings.exercise,
            created_at=utc_now(),
            reference=f"{time.time_ns():x}",
        )
        outcome = hand_over(settings.all_channels[route.channel], message)
        if outcome.verdict is Verdict.ACCEPTED:
            accepted = True
        else:
            log.error("The channel %s did not take an alarm: %s", route.channel, outcome.reason)
    return accepted

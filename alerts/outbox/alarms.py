"""Operator alarms: silence must mean safety. Each is raised once and cleared once."""

import logging
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, select

from alerts.channels.base import Route
from alerts.channels.console import CONSOLE
from alerts.channels.settings import AlertSettings
from alerts.days import local_day
from alerts.outbox.messages import Draft, compose, enqueue
from alerts.people import routes
from alerts.people.routes import Recipient
from alerts.people.team import Team
from alerts.risk.hazards import SEVERE
from alerts.wording.phrases import Phrase, load_phrase, term
from alerts.wording.templates import Words
from db import bulk
from db.tables.messages import messages
from db.tables.service import alarms

log = logging.getLogger(__name__)

ALARM, CLEARED = "alarm", "alarm_cleared"
LIFE = timedelta(days=1)
#: A notice is left out if its reader's last, within this long, had the same words.
ECHO = timedelta(minutes=30)
#: An alarm's key is one of these parts, then optionally ':' and which one.
PARTS = (
    "forecast",
    "station",
    "channel",
    "roster",
    "patrol",
    "step",
    "workers",
    "database",
    "clock",
)


def raise_alarm(
    connection: Connection,
    settings: AlertSettings,
    key: str,
    text: Phrase,
    now: datetime,
    avoid: str | None = None,
) -> None:
    """Tell the operator. An alarm that stands already only takes the new words and figures.

    `text` gives cause and remedy; `avoid` is a channel known to be broken.
    """
    standing = alarms.update().where(*stands(key), alarms.c.cause != text.dumps())
    connection.execute(standing.values(stored(text)))
    statement = bulk.insert_statement(connection, alarms).on_conflict_do_nothing()
    statement = statement.values(key=key, raised_at=now, **stored(text))
    if connection.scalar(statement.returning(alarms.c.id)):
        log.error("Operator alarm: %s", text, extra={"alarm": key})
        told = recipients(connection, settings, now, avoid)
        _tell(connection, settings, drafts(settings, told, ALARM, key, text, now), now)


def clear_alarm(connection: Connection, settings: AlertSettings, key: str, now: datetime) -> None:
    """Tell the operator that it is over, if this alarm stands."""
    ending = alarms.update().where(*stands(key)).values(cleared_at=now)
    if was := connection.scalar(ending.returning(alarms.c.cause)):
        log.warning("Operator alarm cleared: %s", key, extra={"alarm": key})
        told = recipients(connection, settings, now)
        others = select(alarms.c.key).where(alarms.c.cleared_at.is_(None))
        if _part(key) in map(_part, connection.scalars(others)):
            # An SMS cannot say which alarm is over, and the part is not working again yet.
            told = [to for to in told if not settings.all_channels[to.routes[0].channel].templated]
        text = Phrase("The alarm was: {was}", was=load_phrase(was))
        _tell(connection, settings, drafts(settings, told, CLEARED, key, text, now), now)


def _tell(
    connection: Connection, settings: AlertSettings, notices: list[Draft], now: datetime
) -> None:
    """An SMS names only the part, so two alarms of one fault would say the same twice."""
    m = messages.c
    lately = select(m.staff_id, m.channel, m.text).where(
        m.kind.in_((ALARM, CLEARED)), m.created_at.between(now - ECHO, now), m.fallback_of.is_(None)
    )
    last = {(who, by): text for who, by, text in connection.execute(lately.order_by(m.id))}
    news = [
        (to, said)
        for to, said in notices
        if last.get((to.staff_id, to.routes[0].channel)) != said.text
    ]
    enqueue(connection, settings, news, now)


def _part(key: str) -> str:
    return key.partition(":")[0]


def standing_since(connection: Connection, key: str) -> datetime | None:
    raised_at: datetime | None = connection.scalar(select(alarms.c.raised_at).where(*stands(key)))
    return raised_at


def stored(text: Phrase) -> dict[str, str]:
    return {"text": str(text), "cause": text.dumps()}


def stands(key: str) -> tuple[ColumnElement[bool], ...]:
    return alarms.c.key == key, alarms.c.cleared_at.is_(None)


def operators(settings: AlertSettings) -> list[Recipient]:
    """One recipient per `[operator]` channel: an alarm goes by all of them."""
    return [
        Recipient("operator", None, settings.language, [route])
        for route in settings.operator_routes()
    ]


def drafts(
    settings: AlertSettings,
    to_tell: list[Recipient],
    kind: str,
    key: str,
    text: Phrase | None,
    now: datetime,
) -> list[Draft]:
    part = term("part", _part(key))
    state = Phrase("failing") if kind == ALARM else Phrase("working again")

    def draft(to: Recipient) -> Draft:
        details = (text.say(to.language),) if text else ()
        words = Words(
            "service", {"part": part.say(to.language), "state": state.say(to.language)}, details
        )
        return to, compose(settings, to, words, kind=kind, level=SEVERE, expires_at=now + LIFE)

    return list(map(draft, to_tell))


def recipients(
    connection: Connection, settings: AlertSettings, now: datetime, avoid: str | None = None
) -> list[Recipient]:
    """The `[operator]` channels, else the first rank of staff that a channel reaches."""
    ranks: Iterable[Collection[Recipient]] = [operators(settings)]
    if not settings.operator.channels:
        team = Team(connection, local_day(now, settings.zone), None)
        ranks = (routes.people(connection, settings, ids).values() for ids in team.overseers())
    for rank in ranks:
        if found := [to for each in rank if (to := each.without([avoid, CONSOLE])).routes]:
            return found
    return [Recipient("operator", None, settings.language, [Route(CONSOLE, "")])]

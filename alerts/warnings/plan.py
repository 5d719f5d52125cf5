"""The second step: what is true, less what each recipient was told, becomes messages."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, exists, select

from alerts.channels.console import CONSOLE
from alerts.channels.settings import AlertSettings
from alerts.days import local_day, next_time
from alerts.outbox.alarms import clear_alarm, raise_alarm
from alerts.outbox.expiry import expiry
from alerts.outbox.messages import Content, Draft, State, Subject, because, compose, enqueue
from alerts.people.routes import Recipient
from alerts.people.team import Cover, Scope
from alerts.risk.hazards import SEVERE
from alerts.warnings.level_changes import announce_changes
from alerts.warnings.owed import Owed, revise
from alerts.warnings.situation import Situations, Topic, close_morning, read_situations
from alerts.warnings.text import word
from alerts.warnings.told import Posts, Reader, group_readers, staff_posts, staff_readers
from alerts.wording.phrases import Phrase
from db import bulk, jobs
from db.engine import Database
from db.lots import change
from db.tables.messages import lots, messages
from db.tables.roster import assignments, staff

#: Staff per transaction. Sending starts as soon as the first is committed.
CHUNK = 2_500
OVERTAKEN = Phrase("reason.overtaken")

#: Knocks and calls on a day, for those of some staff who have a list.
Workloads = Callable[[Connection, Collection[int], date], Mapping[int, tuple[int, int]]]
OnQueued = Callable[[Collection[str]], None]


def warn(
    database: Database,
    settings: AlertSettings,
    now: datetime,
    workloads: Workloads,
    on_queued: OnQueued,
    prepare: Callable[[Collection[Scope]], None],
) -> datetime:
    """Queue every warning that is owed, and return the time of the next morning's plan.

    `prepare` is called with the scopes of some staff before their turn, perhaps on another thread.
    """
    with database.read() as connection:
        situations = read_situations(connection, settings, now)
        cover = Cover(connection, local_day(now, settings.zone))
        in_turn = _in_turn(connection, situations)
    planner = _Planner(settings, situations, workloads, now)

    def get_ready(start: int) -> Posts:
        with database.read() as connection:
            posts = staff_posts(connection, settings, cover, in_turn[start : start + CHUNK])
        prepare(posts.scopes.values())
        return posts

    with database.write(jobs.PLAN) as connection:
        announce_changes(connection, settings, situations.communities, now)
        planner.tell(connection, group_readers(connection, settings))
    for posts in _one_ahead(get_ready, range(0, len(in_turn), CHUNK)):
        with database.write(jobs.PLAN) as connection:
            channels = planner.tell(connection, staff_readers(connection, posts))
        on_queued(channels)

    with database.write(jobs.PLAN) as connection:
        close_morning(connection, situations, now)
        _report_untold(connection, settings, situations, planner.reached, now)
    zones = situations.times or [settings.zone]
    return min(next_time(settings.quiet_hours.end, now, zone) for zone in zones)


def _one_ahead(get_ready: Callable[[int], Posts], starts: Sequence[int]) -> Iterator[Posts]:
    """Each chunk is got ready while the last is told, as either half waits for the database."""
    if not starts:
        return
    with ThreadPoolExecutor(1, "plan") as helper:
        ready = get_ready(starts[0])
        for start in starts[1:]:
            following = helper.submit(get_ready, start)
            yield ready
            ready = following.result()
        yield ready


def _in_turn(connection: Connection, situations: Situations) -> list[int]:
    """The staff in service: the worst level first, and within a level by district."""
    levels = {
        id_: max((day.level for topic in topics for day in topic.days), default=0)
        for id_, topics in situations.topics.items()
    }
    places = {
        id_: (-levels.get(id_, 0), each.district, id_)
        for id_, each in situations.communities.items()
    }
    # Whoever has no community of their own mostly answers for all.
    first = (-SEVERE, "", 0)
    posts = select(staff.c.id, assignments.c.community_id).outerjoin_from(staff, assignments)
    rows = connection.execute(posts.where(staff.c.retired_at.is_(None))).all()
    ranked = sorted((places.get(community_id, first), who) for who, community_id in rows)
    return list(dict.fromkeys(who for _, who in ranked))


class _Planner:
    def __init__(
        self, settings: AlertSettings, situations: Situations, workloads: Workloads, now: datetime
    ) -> None:
        self.settings, self.situations, self.now = settings, situations, now
        self.workloads = workloads
        #: The communities that have staff whom a message can reach; None stands for all.
        self.reached: set[int | None] = set()
        self.console_counts = not settings.real_channels

    def tell(self, connection: Connection, readers: Sequence[Reader]) -> set[str]:
        """Queue what these readers are owed, and return the channels used."""
        # Colleagues mostly cover the same communities and know the same: decide once for all.
        decisions: dict[tuple[object, ...], tuple[Owed | None, bool]] = {}
        owed, overtaken = [], []
        for each in readers:
            to, scope = each.recipient, each.scope
            real = self.console_counts or to.routes[0].channel != CONSOLE
            if real and not isinstance(scope, str):
                self.reached.update([None] if scope is None else scope)
            key = scope, each.told, each.waiting_told
            if key not in decisions:
                covered = None if isinstance(scope, str) else scope
                decisions[key] = revise(self._topics(scope), covered, each.told, each.waiting_told)
            news, keep_waiting = decisions[key]
            if each.waiting_id and not keep_waiting:
                overtaken.append(each.waiting_id)
            if news:
                owed.append((to, news))
        _overtake(connection, overtaken)
        if not owed:
            return set()
        failed = self._failed_today(connection, [to for to, _ in owed])
        owed = [(to, b) for to, b in owed if (to.staff_id, *to.routes[0], b.told) not in failed]
        enqueue(connection, self.settings, list(self._drafts(connection, owed)), self.now)
        return {to.routes[0].channel for to, _ in owed}

    def _topics(self, scope: Scope | str) -> list[Topic]:
        topics = self.situations.topics
        if isinstance(scope, frozenset):
            return [topic for id_ in sorted(scope) for topic in topics.get(id_, ())]
        every = [topic for each in topics.values() for topic in each]
        if scope is None:
            return every
        channel = self.settings.channels[scope]
        return [
            topic._replace(situation=topic.situation.from_level(channel.min_level))
            for topic in every
            if channel.covers(topic.community.district, topic.hazard)
        ]

    def _drafts(
        self, connection: Connection, owed: list[tuple[Recipient, Owed]]
    ) -> Iterator[Draft]:
        today = local_day(self.now, self.settings.zone)
        lists = self.workloads(connection, [to.staff_id for to, _ in owed if to.staff_id], today)
        contents: dict[tuple[object, ...], Content] = {}
        for to, news in owed:
            load = lists.get(to.staff_id) if to.staff_id else None
            key = id(news), to.language, to.routes[0].channel, load
            if key not in contents:
                contents[key] = self._content(to, news, load)
            yield to, contents[key]

    def _content(self, to: Recipient, news: Owed, load: tuple[int, int] | None) -> Content:
        channel, items = self.settings.all_channels[to.routes[0].channel], news.items
        zone, quiet = items[0].topic.community.zone, self.settings.quiet_hours
        return compose(
            self.settings,
            to,
            word(self.settings, news, to.language, load, lines=not channel.templated),
            kind=news.kind.value,
            level=max(each.level for each in items),
            expires_at=expiry(news.kind, quiet, self.now, zone),
            about=[Subject(i.topic.community.id, i.topic.hazard, i.day, i.level) for i in items],
            told=news.told,
        )

    def _failed_today(self, connection: Connection, to: list[Recipient]) -> set[tuple[Any, ...]]:
        """Warnings that were refused. The outbox's review says when the same may be tried again."""
        m, ids = messages.c, [each.staff_id for each in to if each.staff_id]
        later = messages.alias().c
        query = select(m.staff_id, m.channel, m.address, m.told).where(
            bulk.among(connection, m.staff_id, ids) if ids else m.staff_id.is_(None),
            m.told.is_not(None),
            m.state == State.FAILED.value,
            m.expires_at > self.now,
            m.retried_at.is_(None),
            # A fallback that was overtaken never reached its channel, so this may be planned again.
            ~exists().where(
                later.staff_id == m.staff_id,
                later.id > m.id,
                later.told.is_not(None),
                later.state == State.OVERTAKEN.value,
            ),
        )
        return set(map(tuple, connection.execute(query)))


def _overtake(connection: Connection, ids: list[int]) -> None:
    waiting = lots.c.state == State.PENDING
    change(connection, ids, waiting, state=State.OVERTAKEN, due_at=None, **because(OVERTAKEN))


def _report_untold(
    connection: Connection,
    settings: AlertSettings,
    situations: Situations,
    reached: set[int | None],
    now: datetime,
) -> None:
    """Raise the alarm for risk events that have neither staff nor a group or webhook to tell."""
    counted = settings.real_channels or settings.channels
    others = [each for each in counted.values() if each.audience != "staff"]
    untold = sorted(
        {
            situations.communities[id_].name
            for id_, hazard in situations.at_risk
            if not (None in reached or id_ in reached)
            and not any(
                each.covers(situations.communities[id_].district, hazard) for each in others
            )
        }
    )
    if not untold:
        clear_alarm(connection, settings, "roster", now)
        return
    text = Phrase("alarm.nobody_to_tell", some=tuple(untold[:5]), count=len(untold))
    raise_alarm(connection, settings, "roster", text, now)

"""Reading visits and problems with the residents' details: for pages, paper and the ledger."""

from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, case, exists, select

from alerts.outbox.messages import EMERGENCY
from alerts.patrol.outcomes import NO_ANSWER
from alerts.patrol.problems import is_open, was_real
from alerts.people.team import PATROL, Team
from db.engine import AnyRow
from db.history.filters import within
from db.tables.patrol import problems, visits
from db.tables.roster import FACTORS, communities, residents, staff

v, r, p = visits.c, residents.c, problems.c
_CONTACT = (r.address, r.phone, r.family_phone, r.note.label("resident_note"))
#: A visit stays with the community that made it, but where the resident has gone does not.
lives_there = r.community_id == v.community_id
to_do = v.outcome.is_(None) | (v.outcome == NO_ANSWER)


def visits_where(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """By day, then each worker's list in its order."""
    contact = (case((lives_there, each)).label(each.name) for each in _CONTACT)
    return (
        select(visits, r.name, *contact, r.erased_at, r.birth_date)
        .add_columns(*(r[factor] for factor in FACTORS if factor not in v))
        .add_columns(communities.c.name.label("community"), communities.c.district)
        .add_columns(staff.c.name.label("worker"))
        .join_from(visits, residents, r.id == v.resident_id)
        .join(communities, communities.c.id == v.community_id)
        .outerjoin(staff, staff.c.id == v.staff_id)
        .where(*conditions)
        .order_by(v.day, v.staff_id, v.rank.nulls_last(), v.resident_id)
    )


class Round(NamedTuple):
    """One worker's day. Whoever did not answer is to do again."""

    to_do: list[AnyRow]
    done: list[AnyRow]


def round_of(connection: Connection, staff_id: int, day: date, *seen: ColumnElement[bool]) -> Round:
    query = visits_where(v.staff_id == staff_id, v.day == day, r.retired_at.is_(None), lives_there)
    found = Round([], [])
    for row in connection.execute(query.add_columns(to_do.label("to_do")).where(*seen)):
        (found.to_do if row.to_do else found.done).append(row)
    return found


def unlisted(connection: Connection, staff_ids: Collection[int], day: date) -> Sequence[AnyRow]:
    """These workers' residents who are on no list that day."""
    listed = exists().where(v.resident_id == r.id, v.day == day, lives_there)
    own = select(r.id, r.name, r.away_until, *_CONTACT).where(r.staff_id.in_(staff_ids), ~listed)
    return connection.execute(own.where(r.retired_at.is_(None)).order_by(r.id)).all()


def outstanding(
    connection: Connection, day: date, places: Collection[int] | None, limit: int
) -> Sequence[AnyRow]:
    """Those who are still to be reached that day, the frailest first."""
    here = within(connection, v.community_id, places)
    found = visits_where(v.day == day, to_do, lives_there, *here)
    found = found.order_by(None).order_by(v.outcome.is_(None), ~v.frail, v.staff_id, v.rank)
    return connection.execute(found.where(r.retired_at.is_(None)).limit(limit)).all()


def recent_visits(connection: Connection, resident_id: int, count: int) -> Sequence[AnyRow]:
    """Newest first."""
    theirs = visits_where(v.resident_id == resident_id).order_by(None).order_by(v.day.desc())
    return connection.execute(theirs.limit(count)).all()


def who_to_phone(
    connection: Connection, day: date, community_id: int, caller_id: int
) -> Sequence[AnyRow]:
    """Those who answer for an emergency in this community, or else its other workers."""
    team, caller = Team(connection, day, [community_id]), {caller_id}
    ids = team.in_an_emergency(community_id) - caller
    ids = ids or {*team.at_work(PATROL, community_id)} - caller
    return connection.execute(select(staff).where(staff.c.id.in_(ids)).order_by(staff.c.id)).all()


def problems_in(connection: Connection, places: Collection[int] | None) -> Select[*tuple[Any, ...]]:
    """Each with its last finding. They go by where the resident lives now; None is everywhere."""
    reporter = staff.alias()
    return (
        select(
            problems,
            r.name,
            *_CONTACT,
            communities.c.name.label("community"),
            communities.c.district,
        )
        .add_columns(v.note, v.help, v.room_c, v.cooling, v.feeling, v.recorded_by)
        .add_columns(reporter.c.phone.label("reporter_phone"))
        .join_from(problems, residents, r.id == p.resident_id)
        .join(communities, communities.c.id == r.community_id)
        .outerjoin(visits, (v.resident_id == p.resident_id) & (v.day == p.last_day))
        .outerjoin(reporter, reporter.c.id == p.reporter_id)
        .where(was_real, *within(connection, r.community_id, places))
    )


def open_problems(
    connection: Connection, places: Collection[int] | None
) -> Select[*tuple[Any, ...]]:
    """Emergencies first, then the oldest."""
    return (
        problems_in(connection, places)
        .where(is_open)
        .order_by(p.kind != EMERGENCY, p.opened_at, p.id)
    )


def closed_problems(
    connection: Connection, places: Collection[int] | None, since: datetime
) -> Select[*tuple[Any, ...]]:
    """The last to be closed first."""
    found = problems_in(connection, places).where(p.closed_at >= since, r.erased_at.is_(None))
    return found.order_by(p.closed_at.desc(), p.id.desc())

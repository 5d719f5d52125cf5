"""The ledger (台账) that the office hands in, made from what was recorded."""

from collections import defaultdict
from datetime import date, datetime, tzinfo
from functools import cache
from itertools import compress
from operator import attrgetter
from typing import IO

from sqlalchemy import Connection, func, select

from alerts.patrol.comfort.tolerance import DANGEROUS_C
from alerts.patrol.drawing.ranking import DEPENDENCE, WEIGHTS, age_on
from alerts.patrol.outcomes import HOT_ROOM, KINDS
from alerts.patrol.reports.forms import SIGNATURES, Column, form, office, refuse_too_many
from alerts.patrol.reports.progress import Tally, on_record, problems_shown, tally
from alerts.patrol.rounds import visits_where
from alerts.patrol.settings import PatrolSettings
from alerts.patrol.terms import word
from alerts.risk.units import Unit
from alerts.wording.phrases import Phrase, worded
from alerts.wording.templates import EXERCISE
from db.engine import AnyRow
from db.history.filters import Conditions, Filters, within
from db.tables.patrol import problems, visits
from db.tables.roster import communities

COLUMNS = (
    Column(Phrase("ledger|No."), 6),
    Column(Phrase("ledger|Date"), 12),
    Column(Phrase("ledger|Community"), 15),
    Column(Phrase("ledger|Name"), 12),
    Column(Phrase("ledger|Category"), 22),
    Column(Phrase("ledger|Method"), 10),
    Column(Phrase("ledger|Time"), 10),
    Column(Phrase("ledger|Outcome"), 14),
    Column(Phrase("ledger|Problem found"), 26),
    Column(Phrase("ledger|Action taken"), 30),
    Column(Phrase("ledger|Visitor"), 12),
    # These tell namesakes apart.
    Column(Phrase("District"), 12),
    Column(Phrase("list|Address"), 20),
)
#: The official category 高龄 begins here.
ADVANCED_AGE = 80
TOTALS = Phrase("ledger.totals")
SEMICOLON = Phrase("between clauses|; ")
_FACTORS = (*DEPENDENCE, *WEIGHTS)
_factors = attrgetter(*_FACTORS)


def write_ledger(
    file: IO[bytes],
    connection: Connection,
    settings: PatrolSettings,
    filters: Filters,
    language: str,
    now: datetime,
) -> Tally:
    """Exercises are left out, except in an exercise's own ledger, which says what it is."""
    v, wanted = visits.c, on_record(connection, settings, filters, now)
    totals = tally(connection, *wanted)
    refuse_too_many(totals.due)
    first, last = connection.execute(select(func.min(v.day), func.max(v.day)).where(*wanted)).one()
    days = dict.fromkeys(str(day) for day in (filters.since or first, filters.until or last) if day)
    dates = Phrase("between days| to ").say(language).join(days)
    subtitle = Phrase("Office: {office}        Dates: {dates}").say(
        language, office=_office(connection, filters), dates=dates
    )
    title = Phrase("Ledger of visits").say(language)
    title = EXERCISE.say(language) * settings.exercise + title
    cases = _problems(connection, wanted)
    query = visits_where(*wanted).order_by(None)
    query = query.order_by(v.day, v.community_id, v.staff_id, v.rank.nulls_last(), v.resident_id)
    with form(file, title, subtitle, COLUMNS, language, totals.due) as sheet:
        erased, semicolon = (each.say(language) for each in (Phrase("(erased)"), SEMICOLON))
        zone, unit = settings.zone, settings.degrees
        for number, row in enumerate(connection.execute(query).yield_per(1000), 1):
            found = cases.get((row.resident_id, row.day), [])
            advanced = (age_on(row.day, row.birth_date) or 0) >= ADVANCED_AGE
            sheet.cells(
                [
                    *(number, str(row.day), row.community),
                    erased if row.erased_at else row.name,
                    _categories(advanced, _factors(row), language),
                    word(row.made_by or row.method, "method", language),
                    _time(row, zone, language),
                    word(row.outcome, "outcome", language),
                    semicolon.join(_findings(row, found, unit, language)),
                    semicolon.join([_action(each, language) for each in found]),
                    row.visitor or row.worker,
                    row.district,
                    row.address,
                ]
            )
        closed = {each.id: bool(each.closed_at) for found in cases.values() for each in found}
        ends = {"closed": sum(closed.values()), "open": len(closed) - sum(closed.values())}
        sheet.line(TOTALS.say(language, **totals._asdict(), **ends), bold=True, border=1)
        sheet.line(SIGNATURES.say(language, gap=" " * 36), 48)
    return totals


def _office(connection: Connection, filters: Filters) -> str:
    """The community or the district, if there is just one; else a blank to fill in."""
    c = communities.c
    chosen = within(connection, c.id, filters.places(connection))
    names = select(c.district, c.name).where(*chosen, c.retired_at.is_(None))
    return office([(district, name) for district, name in connection.execute(names)])


def _problems(connection: Connection, wanted: Conditions) -> dict[tuple[int, date], list[AnyRow]]:
    """By resident and day."""
    found = defaultdict(list)
    for row in connection.execute(problems_shown(*wanted).order_by(problems.c.id)):
        found[row.resident_id, row.visited].append(row)
    return found


@cache
def _categories(advanced: bool, holding: tuple[bool | None, ...], language: str) -> str:
    names = [word(each, "factor", language) for each in compress(_FACTORS, holding)]
    if advanced:
        names.insert(0, Phrase("80 or over").say(language))
    return str(worded(tuple(names), language))


def _time(row: AnyRow, zone: tzinfo, language: str) -> str:
    if row.on_paper:
        # When it was typed in is not when the visit was made.
        return Phrase("on paper").say(language)
    return f"{row.recorded_at.astimezone(zone):%H:%M}" if row.recorded_at else ""


def _findings(row: AnyRow, cases: list[AnyRow], unit: Unit, language: str) -> list[str]:
    found = [
        word(kind, "outcome", language)
        for kind in KINDS
        if cases and kind != HOT_ROOM and any(c.kind == kind for c in cases)
    ]
    if row.room_c is not None and row.room_c >= DANGEROUS_C:
        degrees = round(unit.shown(row.room_c), 1)
        room = Phrase("room at {degrees:g} {unit}", degrees=degrees, unit=unit.symbol)
        found.append(room.say(language))
    if row.cooling in ("off", "none"):
        found.append(word(row.cooling, "cooling", language))
    return list(filter(None, [*found, row.help and word(row.help, "help", language), row.note]))


def _action(problem: AnyRow, language: str) -> str:
    if not problem.closed_at:
        return Phrase("Still open").say(language)
    done = problem.action or Phrase("Closed").say(language)
    return Phrase("{action} ({who})").say(language, action=done, who=problem.closed_by)

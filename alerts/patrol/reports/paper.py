"""Lists on paper: a sheet to print, with a page for each worker."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

from alerts.patrol.outcomes import OUTCOMES
from alerts.patrol.reports.forms import HEADING_ROW, Column, form, refuse_too_many
from alerts.patrol.settings import PatrolSettings
from alerts.patrol.terms import call_ambulance, door, why, word
from alerts.people.roster.phones import phone_region, show_phone
from alerts.risk.units import FAHRENHEIT
from alerts.wording.phrases import Phrase
from alerts.wording.templates import EXERCISE
from db.engine import AnyRow

COLUMNS = {
    "day": Column(Phrase("list|Day"), 12),
    "worker": Column(Phrase("list|Worker"), 11),
    "rank": Column(Phrase("list|Rank"), 6),
    "method": Column(Phrase("list|Method"), 8),
    "name": Column(Phrase("list|Name"), 11),
    "address": Column(Phrase("list|Address"), 24),
    "phone": Column(Phrase("list|Phone"), 15),
    "family_phone": Column(Phrase("list|Family phone"), 15),
    "why": Column(Phrase("list|Why"), 30),
    "outcome": Column(Phrase("list|Outcome"), 13),
    "room_c": Column(Phrase("list|Room °C"), 9),
    "note": Column(Phrase("list|Note"), 18),
    "resident": Column(Phrase("list|Resident"), 9),
    "district": Column(Phrase("District"), 11),
}
ROOM_F = Column(Phrase("list|Room °F"), 9)
GUIDE = Phrase("list.how_to_fill")


def lines(
    visits: Sequence[AnyRow], settings: PatrolSettings, language: str
) -> Iterator[dict[str, Any]]:
    """The visits under `COLUMNS`. Outcome, room and note are for the worker to fill in."""
    region = phone_region(settings.timezone)
    for row in visits:
        yield {
            **{name: getattr(row, name) for name in ("worker", "rank", "name", "district")},
            **{name: getattr(row, name) for name in ("room_c", "note")},
            "address": " · ".join(
                filter(None, (door(row.community, row.address), row.resident_note))
            ),
            "day": str(row.day),
            "method": word(row.method, "method", language),
            "phone": row.phone and show_phone(row.phone, region),
            "family_phone": row.family_phone and show_phone(row.family_phone, region),
            "why": Phrase("Frailest: ").say(language) * row.frail + why(row.reasons, language),
            "outcome": row.outcome and word(row.outcome, "outcome", language),
            "resident": row.resident_id,
        }


def write_lists(
    file: IO[bytes], visits: Sequence[AnyRow], settings: PatrolSettings, language: str
) -> None:
    refuse_too_many(len(visits))
    title = EXERCISE.say(language) * settings.exercise + Phrase("Visit list").say(language)
    guide = GUIDE.say(language, call=call_ambulance(settings.ambulance))
    unit = settings.degrees
    columns = COLUMNS | ({"room_c": ROOM_F} if unit == FAHRENHEIT else {})
    with form(file, title, guide, list(columns.values()), language, len(visits)) as sheet:
        for line in lines(visits, settings, language):
            if line["room_c"] is not None:
                line["room_c"] = round(unit.shown(line["room_c"]), 1)
            sheet.cells([line[name] for name in COLUMNS])
        turns = (n for n in range(1, len(visits)) if visits[n].staff_id != visits[n - 1].staff_id)
        sheet.sheet.set_h_pagebreaks([HEADING_ROW + 1 + n for n in turns])
        column = list(COLUMNS).index("outcome")
        choices = {"validate": "list", "source": [word(o, "outcome", language) for o in OUTCOMES]}
        sheet.sheet.data_validation(HEADING_ROW + 1, column, sheet.row, column, choices)

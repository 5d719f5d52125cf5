"""The made-up district, as its office knows it. It imports nothing of the product."""

from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from typing import NamedTuple

ZONE = timezone(timedelta(hours=8))
DAY, HOUR, MINUTE = timedelta(days=1), timedelta(hours=1), timedelta(minutes=1)
FIRST_DAY = date(2026, 7, 20)
#: Too far apart to share a forecast or a sensor.
PLACES = {"Ashby": (31.2, 121.4), "Birch": (32.2, 120.4)}
#: The reader of whatever a robot posts.
GROUP = "the group"
#: Name, role and community. The duty officer serves both.
STAFF = (
    ("Wanda", "patrol", "Ashby"),
    ("Wyatt", "patrol", "Ashby"),
    ("Lena", "lead", "Ashby"),
    ("Willa", "patrol", "Birch"),
    ("Lucas", "lead", "Birch"),
    ("Dora", "duty", ""),
)
PHONES = {name: f"+86138001380{n:02}" for n, (name, _, _) in enumerate(STAFF, 1)}
#: Each one's first worker.
RESIDENTS = {
    "Mr Abbot": "Wanda",
    "Ms Baker": "Wanda",
    "Mr Clark": "Wyatt",
    "Ms Drake": "Wyatt",
    "Mr Evans": "Willa",
    "Ms Frost": "Willa",
}
ADDRESSES = {name: f"{n} Plum Lane" for n, name in enumerate(RESIDENTS, 11)}
#: How pages and the ledger word an outcome or a problem.
LABELS = {
    "fine": "Fine",
    "needs_help": "Needs help",
    "no_answer": "No answer",
    "away": "Away",
    "emergency": "Emergency",
    "hot_room": "Room too hot",
    None: "Not recorded",
}


class Message(NamedTuple):
    """What reached a phone or a group."""

    at: datetime
    channel: str
    reader: str
    text: str


class Call(NamedTuple):
    at: datetime
    reader: str
    #: The script, and the values that it names.
    script: str
    values: dict
    picked_up: bool


@dataclass
class Person:
    name: str
    role: str
    home: str
    off_until: date | None = None
    stand_in: str | None = None


@dataclass
class Roster:
    staff: dict[str, Person]
    worker_of: dict[str, str] = field(default_factory=RESIDENTS.copy)

    @classmethod
    def without(cls, *names):
        return cls({row[0]: Person(*row) for row in STAFF if row[0] not in names})

    def home(self, resident):
        return self.staff[self.worker_of[resident]].home

    def at_work(self, day):
        return [p.name for p in self.staff.values() if not p.off_until or p.off_until < day]

    def posts(self, name, day):
        """Their own and those of all for whom they stand in. Whoever is off keeps their own."""
        working, found = self.at_work(day), []
        for person in self.staff.values():
            acting, passed = person.name, set()
            while acting and acting not in working and acting not in passed:
                passed.add(acting)
                acting = self.staff[acting].stand_in
            if name in (acting, person.name):
                found.append(person)
        return found

    def scope(self, name, day):
        homes = {each.home for each in self.posts(name, day)}
        return set(PLACES) if "" in homes else homes

    def serving(self, place, day):
        return [each for each in self.at_work(day) if place in self.scope(each, day)]

    def staff_sheet(self):
        rows = [(p.name, p.role, p.home, PHONES[p.name]) for p in self.staff.values()]
        return [("name", "role", "community", "phone"), *rows]

    def residents_sheet(self):
        rows = [
            (name, self.home(name), worker, f"{1930 + 4 * n}-03-01", ADDRESSES[name], n % 2)
            for n, (name, worker) in enumerate(self.worker_of.items())
        ]
        return [("name", "community", "staff", "birth_date", "address", "bedbound"), *rows]

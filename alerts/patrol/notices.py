"""Messages about the patrol. They give numbers and staff names, never a resident's details."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from alerts.days import local_day
from alerts.outbox import budget
from alerts.outbox.expiry import expiry
from alerts.outbox.messages import MENTIONS, Draft, Subject, compose, enqueue
from alerts.patrol.settings import PatrolSettings
from alerts.people import routes
from alerts.people.routes import Recipient
from alerts.people.team import DUTY, Team
from alerts.risk.communities import Community, load_communities
from alerts.risk.hazards import SEVERE
from alerts.wording.formats import day_name, places_name
from alerts.wording.phrases import Phrase, worded
from alerts.wording.templates import Words

#: Channels with room get this many names in full.
NAMES_SHOWN = 30

#: A member of staff's id, or "#" and the name of a channel: a group's, or one of the operator's.
Reader = str


class Notice(NamedTuple):
    """What one reader is to hear."""

    reader: Reader
    kind: str
    template: str
    #: The worst first.
    community_ids: Sequence[int]
    #: Phrases, days, times and numbers are worded for the reader.
    values: Mapping[str, object]
    #: For channels with room for more than the template.
    details: Sequence[Phrase | tuple[object, ...]] = ()
    #: The staff whom a group's post is for, if not all in these communities.
    mentions: Collection[int] = ()


def places(
    connection: Connection, settings: PatrolSettings, ids: Iterable[int]
) -> dict[int, Community]:
    return {each.id: each for each in load_communities(connection, settings, set(ids))}


def some_names(names: Sequence[str]) -> tuple[str, ...]:
    return (*names[:NAMES_SHOWN], *["…"] * (len(names) > NAMES_SHOWN))


class Audience:
    """Those who can be told about some communities now."""

    def __init__(
        self,
        connection: Connection,
        settings: PatrolSettings,
        community_ids: Iterable[int],
        now: datetime,
    ) -> None:
        self.connection, self.settings, self.now = connection, settings, now
        self.places = places(connection, settings, community_ids)
        self.team = Team(connection, local_day(now, settings.zone), self.places)
        self._recipients: dict[Reader, Recipient] = {}
        self.meet(who for each in self.places for who in self.team.in_an_emergency(each))

    def meet(self, staff_ids: Iterable[int]) -> None:
        """Look these up together, which spares a query for each."""
        if unknown := {each for each in staff_ids if str(each) not in self._recipients}:
            found = routes.people(self.connection, self.settings, unknown)
            self._recipients |= {str(who): to for who, to in found.items()}

    def readers(self, staff_ids: Collection[int], community_id: int) -> list[Reader]:
        """These people. What no personal channel can carry goes to the community's groups."""
        self.meet(staff_ids)
        found = (
            [str(each)] if self.is_real(str(each)) else self.groups(community_id) or [str(each)]
            for each in sorted(staff_ids)
        )
        return list(dict.fromkeys(reader for each in found for reader in each))

    def groups(self, community_id: int) -> list[Reader]:
        district = self.places[community_id].district
        return [
            f"#{name}"
            for name, each in self.settings.real_channels.items()
            if each.audience == "group" and each.serves(district)
        ]

    def operators(self) -> list[Reader]:
        return [
            each for name in self.settings.operator.channels if self.is_real(each := f"#{name}")
        ]

    def exists(self, reader: Reader) -> bool:
        """A channel that was told once may have left the settings since."""
        return reader.isdecimal() or reader[1:] in self.settings.all_channels

    def is_real(self, reader: Reader) -> bool:
        """Whether a message to them gets further than the console."""
        return self.settings.all_channels[self.recipient(reader).routes[0].channel].real

    def gets_sms(self, reader: Reader) -> bool:
        return bool(
            self.settings.all_channels[self.recipient(reader).routes[0].channel].limit_a_day
        )

    def recipient(self, reader: Reader) -> Recipient:
        if not reader.startswith("#"):
            self.meet([int(reader)])
            return self._recipients[reader]
        to = routes.readers_of(self.settings, reader[1:])
        own = [each for each in self.settings.operator_routes() if each.channel == reader[1:]]
        return to._replace(routes=own or to.routes)

    def tell(self, notices: Collection[Notice]) -> Sequence[int]:
        """Queue the notices, and give their messages' ids. Chasing that is worn out has none."""
        self.meet(int(each.reader) for each in notices if each.reader.isdecimal())
        drafts = [(each, self._draft(each)) for each in notices]
        chased = self.budgets({each.reader for each in notices if each.kind in budget.CHASING})
        fresh = [
            (to, said)
            for each, (to, said) in drafts
            if not (each.kind in budget.CHASING and chased[each.reader].is_worn_out(said.text))
        ]
        return enqueue(self.connection, self.settings, fresh, self.now)

    def budgets(self, readers: Collection[Reader]) -> dict[Reader, budget.Budget]:
        to = list(map(self.recipient, readers))
        found = budget.of_readers(self.connection, self.settings, to, self.now)
        return dict(zip(readers, found, strict=True))

    def in_line(self, community_id: int) -> Iterator[list[Reader]]:
        """Who takes up its problems, and then each who does if those before cannot be told."""
        leads = self.team.leads(community_id)
        yield self.readers(leads[:1], community_id)
        for each in (*leads[1:], *self.team.at_work(DUTY, community_id)):
            yield list(filter(self.is_real, self.readers([each], community_id)))
        yield self.groups(community_id)

    def _draft(self, notice: Notice) -> Draft:
        to = self.recipient(notice.reader)
        where = [self.places[c] for c in dict.fromkeys(notice.community_ids)]
        zone, language = where[0].zone, to.language

        def shown(value: object) -> str:
            if isinstance(value, datetime):
                return f"{value.astimezone(zone):%H:%M}"
            return (
                day_name(value, language)
                if isinstance(value, date)
                else str(worded(value, language))
            )

        values = {name: shown(value) for name, value in notice.values.items()}
        values["place"] = places_name([each.short_name for each in where], language)
        if notice.mentions:
            values[MENTIONS] = " ".join(map(str, sorted(notice.mentions)))
        words = Words(notice.template, values, tuple(map(shown, notice.details)))
        ends = expiry(notice.kind, self.settings.quiet_hours, self.now, zone)
        about = [Subject(each.id, "", local_day(self.now, each.zone), SEVERE) for each in where]
        return to, compose(
            self.settings, to, words, kind=notice.kind, level=SEVERE, expires_at=ends, about=about
        )

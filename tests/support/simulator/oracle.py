"""The eight promises. It imports nothing of the product, and sees only what receivers got, what
people entered and what pages show. Of faults it knows only when the last one ended, and whose
number is near the provider's cap."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from tests.support.simulator.calls import Calls
from tests.support.simulator.district import (
    ADDRESSES,
    DAY,
    GROUP,
    HOUR,
    LABELS,
    MINUTE,
    PLACES,
    RESIDENTS,
    ZONE,
)
from tests.support.simulator.entries import Entries
from tests.support.simulator.pages import KINDS, LABEL, NAME
from tests.support.simulator.promises import (
    DOUBT,
    ENTRIES,
    FLOOD,
    HEARD,
    OWNED,
    SCOPE,
    SILENCE,
    TRUE,
    require,
)

#: The promised 15 minutes, after the 5 by which the notice of a list follows the warnings.
PATIENCE = 21 * MINUTE
#: From the end of a fault until what still holds must have arrived.
RECOVERY = 30 * MINUTE
#: From the last sound forecast until it is overdue.
STALE = 4 * HOUR + 5 * MINUTE
#: Forecast highs that are surely severe, and surely no risk.
SEVERE_C, SAFE_C = 37.5, 26.5

EMERGENCY = r"^Emergency, call (\d+): on .* at (\d\d:\d\d) an elder in (\w+) .* by (\w+)\."
WARNING = r"risk in (\w+)( and elsewhere)? is (.+?) (?:from|on) (\d+ \w+)"
URGENT = f"{EMERGENCY}|of the emergencies reported"
DECLARATION = "following the duty office"
ALL_CLEAR = r"risk in (\w+)(?: and elsewhere)? has passed"


@dataclass
class Debt:
    """Something that must reach one of `readers` for as long as it `holds`."""

    promise: str
    what: str
    since: datetime
    readers: Callable
    is_it: Callable
    #: How many messages had arrived before.
    after: int = 0
    holds: Callable = lambda: True
    at_once: bool = False
    #: Whether it is due at a time of day, and not some time after its cause.
    by_the_clock: bool = False


class Oracle:
    def __init__(self, roster, channels, has_sensor, now):
        self.roster, self.channels, self.has_sensor, self.now = roster, channels, has_sensor, now
        self.entries, self.inbox, self.debts, self._read = Entries(), [], {}, 0
        self.trouble_until = self.down_until = self.forecast_at = self.began = now - MINUTE
        self.trouble_until -= RECOVERY
        #: By place and day: the last sound forecast, the highest, the level shown and its peak.
        self.highs, self.hottest, self.levels = {}, defaultdict(float), {}
        #: Each standing one's place, level and last day; and every place and day ever declared.
        self.declarations, self.declared = {}, set()
        self.problems, self.untaken = set(), {}
        #: Where each person has served, by day, and how often people have asked for a message.
        self.served, self.asked, self.reports = defaultdict(set), Counter(), Counter()
        self._fresh, self.holders, self._wanted, self._seen = set(), {}, {}, 0
        self._troubled, self.listed = set(), set()
        #: When each resident's last emergency was reported, and who has recorded each visit.
        self._times, self._recorders = {}, defaultdict(set)
        #: How many messages had arrived when somebody last reported a problem.
        self._reported = 0
        self.calls, self.capped = Calls(self), set()

    @property
    def today(self):
        return self.now.date()

    @property
    def calm(self):
        return self.now >= self.trouble_until + RECOVERY

    @property
    def is_daytime(self):
        return time(7) <= self.now.time() < time(21)

    # What happens

    def forecast(self, highs):
        self.highs |= highs
        self._fresh |= {place for place, _ in highs}
        self.forecast_at = datetime.now(ZONE)
        for key, high in highs.items():
            self.hottest[key] = max(self.hottest[key], high)

    def clock_set_back(self, by):
        """How long ago things happened does not change."""
        self.trouble_until, self.forecast_at = self.trouble_until - by, self.forecast_at - by
        for debt in self.debts.values():
            debt.since -= by * (not debt.by_the_clock)

    def provider_caps(self, names, now):
        """Carriers pass ten SMS a day to a number, and the last two are kept for emergencies.

        A cap that ends at midnight is a fault that has just been mended.
        """
        if self.capped - names:
            self.trouble_until = max(self.trouble_until, now)
        self.capped = names

    def woke(self):
        """A service that was not running showed no green."""
        for debt in self.debts.values():
            debt.since, debt.at_once = max(debt.since, self.now), False

    def recorded(self, who, resident, outcome, **details):
        before, visit = self.entries.open_problems(), (resident, self.today)
        self._recorders[visit] = {who, *(self._recorders[visit] if outcome else ())}
        self.entries.record(resident, self.today, outcome, **details)
        if outcome in ("needs_help", "no_answer"):
            self._reported = len(self.inbox)
        key, place = (resident, "emergency"), self.roster.home(resident)
        if outcome == "emergency":
            self.reports[f"{self.now:%H:%M}", who] += 1
            self._times[resident] = f"{self.now:%H:%M}"
            self._alert(who, resident, is_new=key not in before)
        elif key in before - self.entries.open_problems() and resident in self.untaken:
            self.asked["corrected", self.today] += 1
            after = self.untaken.pop(resident)
            calls = ((m, re.search(EMERGENCY, m.text)) for m in self.inbox[after:])
            told = {m.reader for m, found in calls if found and found[2] == self._times[resident]}
            alone = Counter(self._times.values())[self._times[resident]] == 1
            for reader in sorted(told) if alone else ():
                self._owe(
                    ENTRIES,
                    f"word to {reader} that the emergency in {place} was a mistake",
                    lambda reader=reader: [reader],
                    lambda m: "result was corrected" in m.text,
                    holds=self._until(self.now + HOUR),
                )

    def _alert(self, who, resident, is_new):
        def others():
            staff = self.roster.serving(self.roster.home(resident), self.today)
            return [each for each in self._readers(*staff, group=True) if each != who]

        def call(least):
            return lambda m: (found := re.search(EMERGENCY, m.text)) and int(found[1]) >= least

        if not is_new:
            self.untaken.pop(resident, None)
            return
        mark = self.untaken[resident] = len(self.inbox)
        until = self._until(self.now + 11 * HOUR)

        def holds():
            return self.untaken.get(resident) == mark and until()

        if "voice" in self.channels:
            self.calls.emergency(who, self.roster.home(resident), holds)
        what = f"the emergency of {resident}"
        self._owe(HEARD, what, others, call(1), holds=holds, at_once=self.calm)
        for number, soonest, latest in ((2, 5 * MINUTE, 5 * MINUTE), (3, 20 * MINUTE, 40 * MINUTE)):
            # Picking up the phone is as good as reading.
            def unheard(since=self.now + soonest):
                return holds() and not self.calls.answered(others(), who, since)

            self._owe(
                HEARD, f"call {number} for {what}", others, call(number), latest, holds=unheard
            )

    def emergency_page(self, who, resident, page, arrived):
        """`arrived` is what the service sent straight after it."""
        heard = {m.reader for m in arrived if re.search(EMERGENCY, m.text)}
        others = {*self.roster.serving(self.roster.home(resident), self.today)} - {who}
        if named := re.search(r"Being told now: (.+?)\. Phone", page.text):
            names = {GROUP if each == "the group robot" else each for each in named[1].split(", ")}
            told = f"{who} read that {sorted(names)} are being told, but {sorted(heard)} were"
            missed = [each for each in names - heard if each not in self.capped]
            require(not missed or not self.calm, TRUE, told)
        elif "nobody could be messaged" in page.text:
            able = self._readers(*others, group=True)
            require(not able or not self.calm, HEARD, f"nobody was messaged, though {able} can be")
            numbers = [to for to, _, _ in page.links if re.match(r"tel:\+?\d{11}", to)]
            require(numbers or not others, HEARD, f"{who} was given no number to ring")
        else:
            require("took it on" in page.text, HEARD, f"{who} cannot tell who knows: {page.text}")

    def closed(self, resident, kind, found):
        self.entries.close(resident, kind, self.today, found)
        if kind == "emergency":
            self.untaken.pop(resident, None)

    def declaration(self, reason, place, level, until):
        self.declarations[reason] = place, level, until
        self.declared |= {(place, self.today), (place, until)}
        self.asked["following", self.today] += 1
        self.calls.declared_at = self.now
        tonight = self._until(min(self.now + HOUR, datetime.combine(until + DAY, time(), ZONE)))
        for reader in self._readers(*self._own_staff(place), group=True):
            self._owe(
                TRUE,
                f"the declaration “{reason}” for {reader}",
                lambda reader=reader: [r for r in self._able(place) if r == reader],
                # With another place's warning, it comes in that warning's words.
                lambda m: (
                    re.search(f"{DECLARATION}|elsewhere is", m.text) or not self.calm_at(m.at)
                ),
                holds=lambda: reason in self.declarations and tonight(),
                at_once=self.calm,
            )

    def may_see(self, name, resident):
        """Tomorrow's list opens in the evening, to whoever is to stand in then."""
        days = self.today, self.today + DAY
        return any(self.roster.home(resident) in self.roster.scope(name, day) for day in days)

    def has_served(self, name, day):
        return self.roster.scope(name, day) | self.served[name, day] | self.served[name, day - DAY]

    def calm_at(self, moment):
        return moment >= self.trouble_until + RECOVERY

    # What is seen

    def look(self, healthy, outlook, progress):
        """`progress` is the operator's page of the day. Returns whether anything is overdue."""
        for name in self.roster.staff:
            self.served[name, self.today] |= self.roster.scope(name, self.today)
        before = self.levels
        self.levels = before | {
            (place["name"], datetime.fromisoformat(each["day"]).date()): each["level"]
            for place in outlook
            for each in place["outlook"][:3]
        }
        self.listed |= {key for key, level in self.levels.items() if level == 3}
        self._check_messages()
        self.calls.check()
        settled = self.now >= self.down_until
        if settled:
            self._check_levels(before)
        self._check_progress(progress, settled)
        stale = self.now - self.forecast_at > STALE
        require(not (stale and healthy), SILENCE, "the forecast is stale, and /healthz is green")
        return self._check_debts(healthy)

    def next_look(self):
        """When something owed will be overdue."""
        due = [debt.since + PATIENCE for debt in self.debts.values()]
        due += [self.trouble_until + RECOVERY] * bool(due)
        return min((each for each in due if each > self.now), default=None)

    def phone_page(self, name, page):
        working = self.roster.at_work(self.today)
        for resident, address in ADDRESSES.items():
            if shown := re.search(rf".{{0,60}}({resident}|{address}).{{0,40}}", page.text):
                require(self.may_see(name, resident), SCOPE, f"{name}'s page shows “{shown[0]}”")
        to_do = re.findall(NAME, page.under("Try again", "Knock", "Call"))
        if self.now >= self.down_until:
            require(name in working or not to_do, OWNED, f"{name} is off, and has {to_do} to do")
            mine = {each for each, holder in self.holders.items() if holder == name}
            missing = {each for each in mine if each not in page.text}
            require(not missing, OWNED, f"{name} cannot see {missing}, who are on their list")
        for resident, label in re.findall(rf"({NAME}) \d+ Plum Lane ({LABEL})", page.under("Done")):
            self._agree(f"{name}'s page", resident, self.today, KINDS[label])

    def card_page(self, name, page, age):
        """A card's link works for a day, and is dead within two."""
        opens = page.status == 200
        require(opens or age > DAY, OWNED, f"{name}'s card of {age} ago gives {page.status}")
        require(not opens or age < 2 * DAY, SCOPE, f"{name}'s card of {age} ago still opens")
        if opens:
            self.phone_page(name, page)

    def records(self, day, ledger, history):
        """`ledger` has each resident's outcome as worded, and `history` each visit's."""
        for resident in RESIDENTS:
            self._agree("the ledger", resident, day, KINDS[ledger.get(resident, LABELS[None])])
        counted = Counter(KINDS[each] or "not_recorded" for each in ledger.values())
        require(counted == Counter(history), ENTRIES, f"ledger {counted}, history {history}")

    def report(self, figures):
        reached = ("fine", "needs_help", "emergency")
        entered = sum(each in reached for each in self.entries.outcomes.values())
        said = figures["visits_made"]
        require(said == entered, ENTRIES, f"the report has {said} reached, not {entered}")

    def _agree(self, where, resident, day, shown):
        entered = self.entries.outcomes.get((resident, day))
        # An absence marks the days that it covers by itself.
        absent = (shown, entered) == ("away", None) and self.entries.may_be_away(resident, day)
        text = f"{where} has {resident} as {shown} on {day}, but {entered} was entered"
        require(shown == entered or absent, ENTRIES, text)

    def _check_messages(self):
        for message in self.inbox[self._read :]:
            at, _, reader, text = message
            self._troubled |= set() if self.calm_at(at) else {at}
            day, said = at.date(), f"{reader} got “{text}”"
            require(not re.search(rf"{NAME}|Plum Lane", text), SCOPE, said)
            # Word of a fault goes to whoever can mend it, and is about no resident.
            if reader != GROUP and not re.search("corrected|^Operator notice|did not reach", text):
                served = self.has_served(reader, day)
                require({each for each in PLACES if each in text} <= served, SCOPE, said)
            if found := re.search(EMERGENCY, text):
                require(
                    (found[2], found[4]) in self.reports, TRUE, f"{said}, which nobody reported"
                )
            if found := re.search(ALL_CLEAR, text):
                still = any(self._is_hot(found[1], day + n * DAY) for n in (0, 1))
                require(not still or self._has_news(at), DOUBT, f"{said}, with heat forecast")
            todays = [m for m in self.inbox if m.reader == reader and m.at.date() == day]
            # A new report makes a new digest, though its figures may be the same.
            since = self.inbox[self._reported :] if "follow-up list" in text else self.inbox
            same = [m.at for m in since if m.at.date() == day and m[1:] == message[1:]]
            # Two messages may read alike, and a fault may have each arrive three times.
            burst = sum(abs(at - each) < 25 * MINUTE for each in same)
            copies = max(burst, sum(each not in self._troubled for each in same))
            asked = max(self.asked[word, day] for word in ("", *re.findall("[a-z]+", text)))
            if found := re.search(EMERGENCY, text):
                # Two from one paper list are two messages, in the same words.
                asked = self.reports[found[2], found[4]]
            require(copies <= 3 * max(1, asked), FLOOD, f"{said} {copies} times")
            plain = [m for m in todays if m.channel == "sms" and not re.search(URGENT, m.text)]
            spare = message not in plain[6:] or DECLARATION in text
            require(spare, FLOOD, f"{reader} got {len(plain)} SMS on {day}")
        self._read = len(self.inbox)

    def _has_news(self, since):
        return self.forecast_at > since or not self.calm_at(since)

    def _is_hot(self, place, day):
        return self.highs.get((place, day), 0) >= SEVERE_C

    def _check_levels(self, before):
        for (place, day), level in self.levels.items():
            if day < self.today:
                continue
            key, shown = (place, day), f"{place} is at level {level} on {day}"
            high, was = self.highs.get(key), before.get(key)
            sensed = self.has_sensor and place == "Ashby"
            for where, least, until in self.declarations.values():
                if where == place and day <= until:
                    require((level or 0) >= least, TRUE, f"{shown}, though {least} is declared")
            if high is None:
                require(level not in (0, 1) or sensed, DOUBT, f"{shown}, with no sound forecast")
            elif high >= SEVERE_C:
                require((level or 0) >= 3 - sensed, DOUBT, f"{shown}, with {high:.1f} °C forecast")
            elif self.hottest[key] <= SAFE_C and key not in self.declared:
                require((level or 0) < 2, DOUBT, f"{shown}, with {high:.1f} °C forecast")
            if (was or 0) >= 2 and not (place in self._fresh or sensed or key in self.declared):
                require((level or 0) >= was, DOUBT, f"{shown}, from {was}, with no sound forecast")
        self._fresh.clear()

    def _check_progress(self, page, settled):
        shown, entered = set(page.problems()), self.entries.open_problems()
        require(shown == entered, ENTRIES, f"open problems are {shown}, but {entered} were entered")
        for resident, kind in sorted(entered - self.problems):
            self._owe_problem(resident, kind)
        self.problems, working = entered, self.roster.at_work(self.today)
        row = rf"({NAME})[ ★]* .*?Plum Lane.*? (\w+) ({LABEL})"
        waiting = re.findall(row, page.under("Still to be reached"))
        for resident, _, label in waiting:
            self._agree("the progress page", resident, self.today, KINDS[label])
            due = (
                label == LABELS[None]
                and self.entries.outcomes.get((resident, self.today), 1) is None
            )
            never = self.listed.isdisjoint(
                (each, self.today - n * DAY) for each in PLACES for n in (0, 1)
            )
            require(not (due and never), ENTRIES, f"{resident} is due, though there is no list")
        # A visit made on a day with no list is nobody's to make again: it is the lead's problem.
        self.holders = {who: holder for who, holder, _ in waiting if self._has_list(who)}
        for resident, holder in self.holders.items():
            serving = self.roster.serving(self.roster.home(resident), self.today)
            unable = f"{resident} is with {holder}, who is off or serves elsewhere"
            require(holder in serving or not settled or not serving, OWNED, unable)
        for resident in RESIDENTS if settled else ():
            home = self.roster.home(resident)
            # From the fourth day in a row, the less frail take turns.
            spell = {(home, self.today - n * DAY) for n in (1, 2, 3)} <= self.listed
            severe = self.levels[home, self.today] == 3 and not spell
            outcome = self.entries.outcomes.get((resident, self.today))
            if severe and not outcome and not self.entries.may_be_away(resident, self.today):
                require(resident in self.holders, OWNED, f"{resident} is on nobody's list")
        wanted = self._warnings_owed() if self.is_daytime else {}
        # Whoever has been to a door today knows that it is theirs.
        unaware = {h for r, h in self.holders.items() if h not in self._recorders[r, self.today]}
        for holder in sorted(unaware & {*working}) if self.is_daytime else ():
            # A list of nothing but shut doors is also told by the digest of those.
            theirs = ((r, self.today) for r, h in self.holders.items() if h == holder)
            word = (
                f"{WARNING}|did not answer"
                if all(map(self.entries.outcomes.get, theirs))
                else WARNING
            )
            for reader in self._readers(holder):
                wanted[OWNED, f"word to {reader} of {holder}'s list of {self.today}"] = (
                    reader,
                    lambda m, word=word: m.at.date() == self.today and re.search(word, m.text),
                )
        self._wanted = wanted
        for (promise, what), (reader, is_it) in wanted.items():
            if what not in self.debts:
                debt = self._owe(promise, what, lambda reader=reader: [reader], is_it)
                debt.after, debt.holds = 0, lambda key=(promise, what): key in self._wanted

    def _has_list(self, resident):
        days = self.today, self.today - DAY
        return any(self.levels.get((self.roster.home(resident), day)) == 3 for day in days)

    def _warnings_owed(self):
        wanted = {}
        for place in PLACES:
            today, tomorrow = (self.levels[place, self.today + n * DAY] or 0 for n in (0, 1))
            due = max(today, tomorrow)

            def is_it(m, place=place, due=due, today=today):
                found = re.search(WARNING, m.text)
                if not found or (today == 3 and m.at.date() != self.today):
                    return False
                return (place in m.text or found[2]) and (
                    due < 3 or re.search(r"(?<!longer )(?<!from )severe", found[3])
                )

            for reader in self._able(place, own=True) if due >= 2 else ():
                what = f"{reader}'s warning of level {due} in {place}, on {self.today} ({today})"
                wanted[SILENCE, what] = reader, is_it
        return wanted

    def _owe_problem(self, resident, kind):
        """By nightfall, or if it is found late, by the next day's report."""
        late = self.now.time() > time(19, 30)
        by = datetime.combine(self.today + DAY * late, time(17) if late else time(20, 35), ZONE)
        until = self._until(by + 24 * MINUTE)
        self._owe(
            OWNED,
            f"the problem “{kind}” of {resident}",
            lambda: self._able(self.roster.home(resident)),
            lambda m: "follow-up list" in m.text or re.search(EMERGENCY, m.text),
            by - self.now,
            holds=lambda: (resident, kind) in self.problems and until(),
            by_the_clock=True,
        ).after = self._seen

    def _check_debts(self, healthy):
        overdue = False
        for what, debt in list(self.debts.items()):
            readers = debt.readers()
            theirs = (m for m in self.inbox[debt.after :] if m.reader in readers)
            spent = debt.promise in (OWNED, ENTRIES) and any(map(self._has_had_enough, readers))
            # A phone that has had its share is owed no list or correction: the page must do.
            excused = spent and not debt.by_the_clock
            if excused or not readers or not debt.holds() or any(map(debt.is_it, theirs)):
                del self.debts[what]
                continue
            late, text = self.now - debt.since >= PATIENCE, f"{what} has not reached {readers}"
            calm = self.calm and not spent and not self.capped >= {*readers}
            if debt.promise != HEARD and self._lead_knows(readers):
                continue
            require(not (debt.at_once and calm), debt.promise, f"{text} at once")
            if late:
                text += f" since {debt.since:%H:%M}"
                never = debt.since > self.trouble_until
                require(not calm, debt.promise if never else SILENCE, f"{text}; nothing is down")
                require(not healthy, SILENCE, f"{text}, and /healthz is green")
                overdue = True
        self._seen = len(self.inbox)
        return overdue

    def _has_had_enough(self, reader):
        texts = self._sms_today(reader)
        plain = sum(not re.search(URGENT, each) for each in texts)
        # The last are kept for warnings: a worker's two, and one for a rise to level 3.
        warned = any(
            re.search(r"is severe.* (from|on) .*\. (Urge|Start|Contact)", t) for t in texts
        )
        is_worker = reader != GROUP and self.roster.staff[reader].role == "patrol"
        most = 4 if is_worker else 5 + warned
        return plain >= most or reader in self.capped

    def _sms_today(self, reader):
        todays = (m for m in self.inbox if m.at.date() == self.today and m.channel == "sms")
        return [m.text for m in todays if m.reader == reader]

    def _lead_knows(self, readers):
        """One wrong number, of which a lead has heard, is no outage."""
        notices = [m.text for m in self.inbox if m.at.date() == self.today]
        return any("did not reach" in t and any(r in t for r in readers) for t in notices)

    def _owe(self, promise, what, readers, is_it, wait=timedelta(), **more):
        debt = Debt(promise, what, self.now + wait, readers, is_it, len(self.inbox), **more)
        self.debts[what] = debt
        return debt

    def _until(self, end):
        return lambda: self.now < end

    def _own_staff(self, place):
        staff = self.roster.staff
        return [name for name in self.roster.at_work(self.today) if staff[name].home == place]

    def _able(self, place, own=False):
        staff = self._own_staff(place) if own else self.roster.serving(place, self.today)
        return self._readers(*staff, group=True)

    def _readers(self, *names, group=False):
        """Where these people read. With no channel of their own, that is the group."""
        personal, robot = {"sms", "hook", "wecom"} & {*self.channels}, "robot" in self.channels
        return [*(names if personal else ()), *[GROUP] * (robot and (group or not personal))]

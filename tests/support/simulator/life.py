"""One seed: a heat wave, and all that people do and that goes wrong in it."""

import io
import random
import re
from datetime import datetime, time

from openpyxl import load_workbook

from tests.support.simulator import promises
from tests.support.simulator.district import (
    DAY,
    FIRST_DAY,
    HOUR,
    LABELS,
    MINUTE,
    PLACES,
    RESIDENTS,
    ZONE,
    Roster,
)
from tests.support.simulator.oracle import Oracle
from tests.support.simulator.pages import Page
from tests.support.simulator.promises import require
from tests.support.simulator.receivers import FAULTS, STUMBLE
from tests.support.simulator.service import OFFICE
from tests.support.simulator.weather import HOT, MILD, SENSORS, SOURCE_FAULTS, WARM, Weather

SET_UPS = (
    *[("sms",), ("robot",)] * 3,
    *[("sms", "robot"), ("wecom", "sms"), ("sms", "voice")] * 2,
    *[("hook",), ("sms", "hook"), ("wecom",), ("wecom", "voice")],
    (),
)
OUTCOMES = ("fine", "fine", "needs_help", "no_answer", "no_answer", "away", "emergency")
#: What can happen, and how often in comparison.
DEEDS = {
    "visit": 9,
    "correct": 4,
    "leave_form_open": 1,
    "open_card": 1.5,
    "enter_paper": 1.5,
    "settle_problem": 4,
    "go_off": 2,
    "mark_away": 0.7,
    "move": 1,
    "declare": 1.5,
    "end_declaration": 0.7,
    "revise_forecast": 1,
    "spoil_provider": 2.5,
    "spoil_source": 0.8,
    "crash": 1.5,
    "jump_clock": 0.8,
}
STEPS = 24


class Life:
    def __init__(self, service, seed):
        self.service, self.dice, self.story = service, random.Random(seed), []
        # The product's waits between tries are drawn too.
        random.seed(seed)
        dice, self.weather = self.dice, Weather(seed)
        self.channels = dice.choice(SET_UPS)
        self.roster = Roster.without(*dice.choice([(), (), ("Lucas",), ("Dora",)]))
        self.sensor = dice.choice(SENSORS) if dice.random() < 0.2 else None
        self.start = datetime.combine(FIRST_DAY, time(dice.randrange(4, 10), 50), ZONE)
        #: What is to happen at set times, and where each person last saw each resident.
        self.agenda, self.bookmarks, self.last = [], {}, dice.choice(list(RESIDENTS))
        self.provider_is_spoilt = self.has_rung_alarm = False
        # Each seed has habits of its own, so that some do one thing again and again.
        self.deeds = {name: weight * dice.choice((0.2, 1, 1, 3)) for name, weight in DEEDS.items()}
        self.outcomes = (*OUTCOMES, *[dice.choice(OUTCOMES)] * 4)

    @property
    def set_up(self):
        return (
            f"Channels: {', '.join(self.channels) or 'none'}. Sensor: {self.sensor or 'none'}. "
            f"Staff: {', '.join(self.roster.staff)}."
        )

    @property
    def now(self):
        return self.service.now

    @property
    def today(self):
        return self.now.date()

    def live(self):
        service, dice = self.service, self.dice
        # A correction takes a week to learn.
        began = self.read_until = self.start - 7 * DAY * bool(self.sensor)
        service.reset(self.channels, self.roster, began)
        self.oracle = Oracle(self.roster, self.channels, bool(self.sensor), self.start)
        service.source.follow(self.weather, self.oracle.forecast)
        self.tell(self.set_up)
        if "voice" in self.channels and dice.random() < 0.5:
            service.receivers.never_picks_up("Lena")
            self.tell("Lena never picks up.")
        while self.now < self.start:
            self.send_readings()
            service.cycle_at = self.now
            service.run_until(self.now, self.collect)
            service.set_clock(self.now + DAY)
        if dice.random() < 0.1:
            self.spoil_source()
        if dice.random() < 0.3:
            self.later(self.start.replace(hour=6), self.spoil_provider)
        self.step()
        for _ in range(STEPS):
            self.wait(dice.choice((1, 2, 5, 10, 25, 60, 120, 200, 420)) * MINUTE)
            if self.today > FIRST_DAY + 2 * DAY:
                break
            self.do(dice.choices(list(self.deeds), list(self.deeds.values()))[0])
        self.wait(HOUR)
        self.audit()

    def do(self, deed):
        told = len(self.story)
        getattr(self, deed)()
        if len(self.story) > told:
            self.step()

    def tell(self, text):
        self.story.append(f"{self.now:%d %b %H:%M}  {text}")

    def later(self, moment, deed):
        self.agenda.append((moment, deed))
        self.agenda.sort(key=lambda each: each[0])

    def wait(self, span):
        """It looks each morning, and whenever something owed would be overdue."""
        end = self.now + span
        while self.now < end:
            morning = self.now.replace(hour=7, minute=0, second=30)
            stops = [end, morning + DAY * (morning <= self.now), self.oracle.next_look()]
            stop = min(filter(None, [*stops, *(at for at, _ in self.agenda[:1])]))
            self.service.run_until(stop, self.collect)
            self.oracle.now = self.now
            self.step(phones=0)
            while self.agenda and self.agenda[0][0] <= self.now:
                self.agenda.pop(0)[1]()
                self.step(phones=0)

    def collect(self):
        for message in self.service.receivers.collect():
            self.oracle.inbox.append(message)
            words = message.text.removeprefix("Work reminder: ")[:100]
            self.tell(f"    {message.reader} ({message.channel}): {words!r}")
        self.oracle.provider_caps(self.service.receivers.capped(), self.now)
        for call in self.service.receivers.calls():
            self.oracle.calls.rang(call)
            self.tell(f"    {call.reader}'s phone rings: {call.script} {call.values or ''}")
        if self.service.crashes:
            self.service.crashes = 0
            self.tell("The service crashes, and starts again.")
            self.disturb(3 * MINUTE)

    def disturb(self, span):
        """The service may be behind for so long."""
        self.oracle.down_until = self.now + span
        self.oracle.trouble_until = max(self.oracle.trouble_until, self.now)

    def step(self, phones=1):
        """Let the service do what is due, and check the promises."""
        service, oracle = self.service, self.oracle
        if self.now - self.read_until >= 3 * HOUR:
            self.send_readings()
        service.run_until(self.now, self.collect)
        oracle.now = self.now
        healthy = service.phone.get("/healthz").status_code == 200
        self.progress = self.open(OFFICE, "/patrol")
        if oracle.look(healthy, service.api("/communities")["items"], self.progress):
            self.ask_monitors()
        for name in self.dice.sample(list(self.roster.staff), phones):
            self.own_page(name)

    def ask_monitors(self):
        if not self.has_rung_alarm:
            self.has_rung_alarm = True
            require(not self.service.heartbeat(), promises.SILENCE, "the heartbeat goes on")
            # What doctor fetches is no forecast of the service's.
            self.service.source.on_forecast = lambda highs: None
            doctor = self.service.command("doctor")
            self.service.source.on_forecast = self.oracle.forecast
            require(doctor.status, promises.SILENCE, "doctor finds no fault")

    def send_readings(self):
        if self.sensor:
            first = self.read_until.replace(minute=0, second=0) - 3 * HOUR
            hours = [first + n * HOUR for n in range((self.now - first) // HOUR + 1)]
            site = dict(zip(("latitude", "longitude"), PLACES["Ashby"], strict=True), site="roof")
            readings = [
                {"time": at.isoformat(), **site, **self.weather.reading(self.sensor, "Ashby", at)}
                for at in hours
            ]
            self.service.api("/measurements", {"measurements": readings})
        self.read_until = self.now

    def audit(self):
        def rows(*command):
            return self.service.command(*command, "--format", "json").rows

        refused = self.service.receivers.values_refused()
        require(not refused, promises.SILENCE, f"the provider refused a value: {refused}")
        days = [FIRST_DAY + n * DAY for n in range((self.today - FIRST_DAY).days + 1)]
        file = self.service.office.get(f"/patrol/ledger.xlsx?since={days[0]}&until={days[-1]}")
        ledger = list(load_workbook(io.BytesIO(file.data), read_only=True).active.values)
        history = rows("history", "visits", "--from", days[0])
        for day in days:
            lines = [row for row in ledger if str(day) in row]
            outcomes = {
                next(each for each in row if each in RESIDENTS): next(
                    each for each in row if each in LABELS.values()
                )
                for row in lines
            }
            visits = [row["outcome"] for row in history if row["day"] == str(day)]
            self.oracle.records(day, outcomes, visits)
        self.oracle.report({r["measure"]: r["value"] for r in rows("report", "--from", days[0])})

    # Using the pages

    def open(self, who, path, data=None):
        client = self.service.office if who == OFFICE else self.service.phone
        method = "GET" if data is None else "POST"
        page = Page(client.open(path, method=method, data=data, follow_redirects=True))
        require(page.status < 500, promises.ENTRIES, f"{who} got {page.status} from {path}")
        return page

    def submit(self, who, form, **typed):
        if who == OFFICE:
            # A page left open outlives its session, and is then sent again after signing in.
            fresh = self.open(who, "/patrol").form("csrf_token")
            typed["csrf_token"] = fresh.values["csrf_token"]
        return self.open(who, form.action, form.values | typed)

    def own_page(self, name):
        page = self.open(name, self.service.links[name])
        self.oracle.phone_page(name, page)
        for resident in RESIDENTS:
            if link := page.link(r"/r/\d+", resident):
                self.bookmarks[name, resident] = link
        return page

    def visit_form(self, resident):
        """Mostly their worker's. Anybody else may try an old bookmark."""
        holder = self.oracle.holders.get(resident)
        holder = holder if holder in self.roster.staff else None
        who = holder or self.roster.worker_of[resident]
        if self.dice.random() < 0.2:
            who = self.dice.choice(list(self.roster.staff))
        self.own_page(who)
        if not (link := self.bookmarks.get((who, resident))):
            require(who != holder, promises.OWNED, f"{who} has no way to record {resident}")
            return who, None
        page = self.open(who, link)
        inside = self.oracle.may_see(who, resident)
        require(inside or resident not in page.text, promises.SCOPE, f"{who} can open {resident}")
        require(
            page.status == 200 or who != holder, promises.OWNED, f"{who} cannot open {resident}"
        )
        return who, page.form("outcome")

    def record(self, who, resident, form, outcome, is_fresh=True):
        dice, typed, details = self.dice, {"outcome": outcome or "not_recorded"}, {}
        if outcome == "away" and dice.random() < 0.7:
            until = self.today + 7 * DAY
            typed["away_until"], details["away_until"] = until, until
        if outcome == "fine" and not form.values["room_c"] and dice.random() < 0.15:
            typed |= {"room_c": 34, "cooling": "none"}
            details["hot_room"] = True
        self.tell(f"{who} records {resident}: {', '.join(map(str, typed.values()))}.")
        page, self.last = self.submit(who, form, **typed), resident
        if page.status != 200 or f"The result for {resident} is still" in page.text:
            require(not is_fresh, promises.ENTRIES, f"{who} is refused: “{page.text[:120]}”")
            self.tell(f"    The page refuses: {page.text[:120]}")
            return
        inside = self.oracle.may_see(who, resident)
        require(inside, promises.SCOPE, f"{who} can record {resident}")
        self.oracle.recorded(who, resident, outcome, **details)
        if outcome == "emergency":
            before = len(self.oracle.inbox)
            self.service.run_until(self.now + MINUTE / 2, self.collect)
            self.oracle.now = self.now
            earlier = self.oracle.untaken.get(resident) != before
            self.oracle.emergency_page(
                who, resident, page, self.oracle.inbox[before * (not earlier) :]
            )
        else:
            words = f"Recorded: {resident}, {LABELS[outcome]}." if outcome else "no result yet"
            require(words in page.text, promises.TRUE, f"{who} then read “{page.text[:120]}”")

    # What people do

    def somebody(self):
        return self.last if self.dice.random() < 0.4 else self.dice.choice(list(RESIDENTS))

    def visit(self, resident=None, outcome=None):
        who, form = self.visit_form(resident := resident or self.somebody())
        if form:
            self.record(who, resident, form, outcome or self.dice.choice(self.outcomes))

    def correct(self):
        todays = self.oracle.entries.outcomes.items()
        if wrong := [r for (r, day), o in todays if day == self.today and o not in (None, "fine")]:
            who, form = self.visit_form(resident := self.dice.choice(wrong))
            if form:
                self.record(who, resident, form, self.dice.choice(("fine", "fine", None)))

    def leave_form_open(self):
        who, form = self.visit_form(resident := self.somebody())
        if form:
            outcome = self.dice.choice(self.outcomes)
            self.tell(f"{who} opens {resident}, and leaves the page open.")
            moment = self.now + self.dice.choice((5, 90, 900)) * MINUTE
            self.later(moment, lambda: self.record(who, resident, form, outcome, False))

    def open_card(self):
        if cards := self.service.receivers.cards:
            name, (sent, link) = self.dice.choice(list(cards.items()))
            self.tell(f"{name} taps the card of {sent:%d %b %H:%M}.")
            # A browser of its own: the card may be all that they have.
            page = Page(self.service.app.test_client().get(link, follow_redirects=True))
            self.oracle.card_page(name, page, self.now - sent)

    def enter_paper(self):
        lists = [to for to, _, _ in self.progress.links if re.search(r"/lists/\d+(\?|$)", to)]
        if not lists or not (form := self.open(OFFICE, self.dice.choice(lists)).form("rest")):
            return
        rows = {name: form.about[name] for name in form.choices if name.startswith("outcome")}
        ticks = {name: self.dice.choice(self.outcomes) for name in rows if self.dice.random() < 0.7}
        day = self.today

        def save():
            if self.today != day:
                return
            self.tell(f"{OFFICE} enters from paper: { {rows[k]: v for k, v in ticks.items()} }.")
            page = self.submit(OFFICE, form, **ticks)
            kept = re.search(r"entered meanwhile, and stands, for: (.*?)\. Open", page.text)
            for name, outcome in ticks.items() if page.status == 200 else ():
                if not (kept and rows[name] in kept[1]):
                    self.oracle.recorded(OFFICE, rows[name], outcome)

        self.tell(f"{OFFICE} opens the list of {', '.join(rows.values())}.")
        self.later(self.now + self.dice.choice((1, 1, 45)) * MINUTE, save)

    def settle_problem(self):
        who = self.dice.choice([OFFICE, *self.roster.at_work(self.today)])
        page = self.progress if who == OFFICE else self.own_page(who)
        if (untaken := page.problems("/take")) and self.dice.random() < 0.3:
            (resident, _), form = self.dice.choice(list(untaken.items()))
            self.tell(f"{who} takes on the emergency of {resident}.")
            if self.submit(who, form).status == 200:
                self.oracle.untaken.pop(resident, None)
        elif problems := page.problems():
            (resident, kind), form = self.dice.choice(list(problems.items()))
            self.tell(f"{who} closes “{kind}” for {resident}.")
            if self.submit(who, form, action="Seen to", found="fine").status == 200:
                self.oracle.closed(resident, kind, "fine")
                self.last = resident
                if kind != "hot_room" and self.dice.random() < 0.3:
                    # It was not over after all.
                    self.later(self.now + 30 * MINUTE, lambda: self.visit(resident, kind))

    def go_off(self):
        person = self.dice.choice(list(self.roster.staff.values()))
        if self.dice.random() < 0.3:
            person = self.roster.staff[self.roster.worker_of[self.last]]
        if person.name not in self.roster.at_work(self.today):
            until, instead, words = None, person.stand_in, ["--back"]
        else:
            until = self.today + self.dice.randrange(2) * DAY
            instead = self.dice.choice([None, *self.roster.staff])
            instead = person.stand_in if instead in (None, person.name) else instead
            words = ["--until", until, *(["--stand-in", instead] if instead else [])]
        if self.run("patrol", "off", person.name, *words):
            person.off_until, person.stand_in = until, instead
            self.step(phones=len(self.roster.staff))

    def mark_away(self):
        resident, entries = self.somebody(), self.oracle.entries
        outcome, until = entries.outcomes.get((resident, self.today)), self.today + DAY
        if entries.may_be_away(resident, self.today):
            if self.run("patrol", "away", resident, "--back"):
                if outcome == "away":
                    self.oracle.recorded(OFFICE, resident, None)
                entries.came_home(resident, self.today)
        elif self.run("patrol", "away", resident, "--until", until):
            if resident in self.oracle.holders or outcome == "no_answer":
                self.oracle.recorded(OFFICE, resident, "away")
            entries.away[resident][None] = until

    def move(self):
        workers = [each.name for each in self.roster.staff.values() if each.role == "patrol"]
        resident, worker = self.somebody(), self.dice.choice(workers)
        if sum(self.roster.home(each) == self.roster.home(resident) for each in RESIDENTS) == 1:
            # A file that no longer names a community leaves its residents as they are.
            return
        self.roster.worker_of[resident] = worker
        self.tell(f"An import gives {resident} to {worker}, in {self.roster.home(resident)}.")
        self.service.import_sheets(residents=self.roster.residents_sheet())
        self.step(phones=len(self.roster.staff))

    def declare(self):
        dice, reason = self.dice, f"power cut {len(self.story)}"
        place, level = dice.choice(list(PLACES)), dice.choice((3, 3, 2))
        until = self.today + dice.randrange(2) * DAY
        if dice.random() < 0.5:
            words = ("--community", place, "--level", level, "--until", until, "--reason", reason)
            done = self.run("declare", *words, "--author", OFFICE)
        else:
            form = self.open(OFFICE, "/patrol/declare").form("reason")
            box = next(value for value, name in form.choices["place"].items() if name == place)
            self.tell(f"{OFFICE} declares level {level} in {place} until {until}: {reason}.")
            page = self.submit(OFFICE, form, place=box, level=level, until=until, reason=reason)
            done = page.status == 200
        if done:
            self.oracle.declaration(reason, place, level, until)

    def end_declaration(self):
        page = self.open(OFFICE, "/patrol/declare") if self.oracle.declarations else None
        if page and (form := page.form_to("/end")):
            reason = re.findall(r"power cut \d+", form.before)[-1]
            self.tell(f"{OFFICE} ends “{reason}”.")
            if self.submit(OFFICE, form, id=next(iter(form.choices["id"]))).status == 200:
                del self.oracle.declarations[reason]

    def run(self, *words):
        done = self.service.command(*words)
        self.tell(f"$ heatpatrol {' '.join(map(str, words))}{f': {done.err}' * bool(done.status)}")
        return not done.status

    # What befalls them

    def revise_forecast(self):
        day = self.today + self.dice.choice((1, 1, 2)) * DAY
        place, high = self.dice.choice(list(PLACES)), self.dice.choice((MILD, WARM, HOT))
        self.weather.highs[place, day] = high
        self.tell(f"The weather turns: {place} will reach {high} °C on {day}.")

    def spoil_provider(self):
        if self.provider_is_spoilt or not self.channels:
            return
        receivers, channel = self.service.receivers, self.dice.choice(self.channels)
        if channel in ("sms", "wecom") and self.dice.random() < 0.15:
            receivers.refuse_person(channel, name := self.dice.choice(list(self.roster.staff)))
            fault = f"{name} is refused"
        else:
            receivers.spoil(channel, fault := self.dice.choice(FAULTS[channel]))
        end = self.now + self.dice.choice((10, 35, 70)) * MINUTE
        self.tell(f"Fault on {channel}: {fault}.")
        # Without its lookups the provider still takes messages, so all that is owed must arrive.
        self.oracle.trouble_until = self.now + STUMBLE if fault == "lookups down" else end
        self.provider_is_spoilt = True

        def mend():
            receivers.mend()
            self.provider_is_spoilt = False
            if fault != "lookups down":
                self.oracle.trouble_until = self.now
            self.tell(f"{channel} is mended.")

        self.later(end, mend)
        # A fault shows only when there is something to send.
        self.later(self.now + MINUTE, getattr(self, self.dice.choice(("visit", "declare"))))

    def spoil_source(self):
        if self.weather.fault:
            return
        self.weather.fault = self.dice.choice(SOURCE_FAULTS)
        self.tell(f"Fault at the forecast's source: {self.weather.fault}.")

        def mend():
            self.weather.fault = None
            self.tell("The source is mended.")

        self.later(self.now + self.dice.choice((3, 5, 8)) * HOUR, mend)

    def crash(self):
        self.service.crash_after(self.dice.randrange(25))

    def jump_clock(self):
        if self.provider_is_spoilt:
            return
        if 11 <= self.now.hour < 21 and self.dice.random() < 0.5:
            back = self.dice.choice((2, 30, 180)) * MINUTE
            self.tell(f"The clock is set back by {back}.")
            self.service.set_clock(self.now - back)
            self.oracle.clock_set_back(back)
            self.oracle.now = self.now
        else:
            span = self.dice.choice((20, 120, 600)) * MINUTE
            self.tell(f"The machine sleeps for {span}.")
            self.service.set_clock(self.now + span)
            self.oracle.now = self.now
            self.oracle.woke()
        # The daemon notices either, and starts a cycle.
        self.service.cycle_at = self.now
        self.disturb(3 * MINUTE)

"""When a phone must ring, and when it must not. Part of the oracle."""

from datetime import time

from tests.support.simulator.district import DAY, HOUR, MINUTE, PLACES
from tests.support.simulator.promises import FLOOD, HEARD, SCOPE, TRUE, require

#: From an emergency's report until the phones of its leads and duty officers have rung.
RINGING = 5 * MINUTE
#: The provider's limits for one number.
LIMITS = {HOUR: 5, DAY: 20}
#: How long after a declaration a call in the night may be about it.
DECLARED = HOUR


class Calls:
    def __init__(self, oracle):
        self.oracle, self.rung, self._read, self._wanted = oracle, [], 0, []
        self.declared_at = None

    def rang(self, call):
        self.rung.append(call)

    def emergency(self, who, place, holds):
        oracle = self.oracle
        for name in oracle.roster.serving(place, oracle.today):
            posts = oracle.roster.posts(name, oracle.today)
            if name != who and any(p.role != "patrol" and p.home in (place, "") for p in posts):
                self._wanted.append((oracle.now, len(self.rung), name, holds))

    def answered(self, readers, reporter, since):
        """Whether one of them has since picked up a call about that reporter's emergency."""
        theirs = (each for each in self.rung if each.reader in readers and each.at >= since)
        return any(each.picked_up and each.values.get("name") == reporter for each in theirs)

    def check(self):
        for number in range(self._read, len(self.rung)):
            self._check_call(self.rung[number], self.rung[:number])
        self._read, oracle = len(self.rung), self.oracle
        for wanted in list(self._wanted):
            since, after, name, holds = wanted
            theirs = [each for each in self.rung[after:] if each.reader == name]
            rang = any(each.script == "emergency" for each in theirs)
            excused = not oracle.calm_at(since) or self._is_capped(name, since)
            if rang or excused or not holds() or name not in oracle.roster.at_work(oracle.today):
                self._wanted.remove(wanted)
            else:
                late = f"{name} has not been rung for the emergency of {since:%H:%M}"
                require(oracle.now - since < RINGING, HEARD, late)

    def _is_capped(self, name, at):
        times = [each.at for each in self.rung if each.reader == name]
        return any(sum(at - each < span for each in times) >= n for span, n in LIMITS.items())

    def _check_call(self, call, earlier):
        oracle, (at, reader, script, values, _) = self.oracle, call
        said, place = f"{reader} was rung with “{script}” {values}", values.get("place")
        require(place not in PLACES or place in oracle.has_served(reader, at.date()), SCOPE, said)
        if script == "emergency":
            reporters = {who for _, who in oracle.reports}
            require(values["name"] in reporters, TRUE, f"{said}, which nobody reported")
            return
        declared = self.declared_at and at - self.declared_at < DECLARED
        require(time(7) <= at.time() < time(21) or declared, FLOOD, f"{said} in the night")
        todays = [each for each in earlier if (each.reader, each.at.date()) == (reader, at.date())]
        count = 1 + sum(each.script != "emergency" for each in todays)
        require(count <= 12, FLOOD, f"{said}, the day's call number {count}")
        if script == "severe" and place in PLACES:
            days = {(place, at.date() + n * DAY) for n in (0, 1)}
            require(days & oracle.listed, TRUE, f"{said}, though it was never severe")

"""The providers, what can go wrong with them, and what has reached whom."""

import re
from datetime import datetime

from alerts.channels.sms import template_key
from alerts.wording.templates import templates
from tests.support.providers import AliyunMock, Answer, Provider, WebhookMock, WeComMock
from tests.support.providers.voice import NO_ANSWER, VoiceMock
from tests.support.providers.wecom_app import WeComAppMock
from tests.support.simulator.district import GROUP, MINUTE, PHONES, ZONE, Call, Message

OWNERS = {phone: name for name, phone in PHONES.items()}
_ANY = ("down", "500", "429", "answers lost")
FAULTS = {
    "sms": (*_ANY, "carriers reject all", "numbers capped", "no money", "lookups down"),
    "robot": (*_ANY, "key revoked"),
    "hook": (*_ANY, "422"),
    "wecom": (*_ANY, "untrusted address"),
    "voice": _ANY,
}
STUMBLE = 2 * MINUTE
#: Aliyun's codes for a value that breaks its rules.
BAD_VALUE = re.compile("PARAM|TEMPLATE")


class Receivers:
    def __init__(self, stack):
        self.mocks = {
            "sms": stack.enter_context(AliyunMock(daily_limit=10)),
            # Its limit goes by the real clock.
            "robot": stack.enter_context(WeComMock(per_minute=10**9)),
            "hook": stack.enter_context(WebhookMock()),
            "wecom": stack.enter_context(WeComAppMock()),
        }
        self.voice = self.mocks["voice"] = stack.enter_context(VoiceMock())
        self.monitor = stack.enter_context(Provider())
        self._approved = {template_key(k, "en"): each for k, each in templates().items()}

    def settings(self, channels):
        more = {"hook": {"audience": "staff"}}
        if "sms" in channels:
            # The street's own robot takes over the reminders.
            more["robot"] = {"districts": ["Westside"]}
        return {name: self.mocks[name].settings(**more.get(name, {})) for name in channels}

    def reset(self):
        self.mend()
        self.mocks["sms"].new_day()
        self.mocks["sms"]._by_phone.clear()
        for mock in self.mocks.values():
            mock.received.clear()
            mock.refused.clear()
        self.voice.states.clear()
        #: Each person's last WeCom card: when it came, and its link.
        self.cards, self._rung = {}, 0

    def mend(self):
        sms = self.mocks["sms"]
        sms.registered, sms.refusal, sms.bad_numbers = True, None, set()
        self.mocks["wecom"].refusal, self.mocks["wecom"].out_of_range = None, set()
        for mock in self.mocks.values():
            mock.fault = lambda call: None

    def spoil(self, channel, fault):
        mock = self.mocks[channel]
        if fault == "carriers reject all":
            mock.registered = False
        elif code := {
            "numbers capped": "isv.BUSINESS_LIMIT_CONTROL",
            "no money": "isv.AMOUNT_NOT_ENOUGH",
            "untrusted address": 60020,
        }.get(fault):
            mock.refusal = code
        elif fault == "lookups down":
            # Sends fail too at first, which leaves them in doubt.
            end = datetime.now(ZONE) + STUMBLE
            mock.fault = lambda call: (
                "500" if b"PageSize" in _whole(call) or datetime.now(ZONE) < end else None
            )
        elif fault == "answers lost":
            mock.fault = lambda call: "reset_after" if call.method == "POST" else None
        else:
            answer = {
                "down": "reset",
                "500": "500",
                "429": Answer(b"Too Many Requests", 429, (("Retry-After", 120),)),
                "key revoked": Answer({"errcode": 93000}),
                "422": Answer({}, 422),
            }[fault]
            mock.fault = lambda call: answer

    def refuse_person(self, channel, name):
        if channel == "sms":
            self.mocks["sms"].bad_numbers = {PHONES[name]}
        else:
            self.mocks["wecom"].out_of_range = {PHONES[name]}

    def never_picks_up(self, name):
        self.voice.states[PHONES[name]] = NO_ANSWER

    def capped(self):
        """Those with two SMS left today, or fewer. The provider counts what carriers rejected."""
        return {name for name, phone in PHONES.items() if self.mocks["sms"].taken_today(phone) >= 8}

    def values_refused(self):
        codes = [*self.mocks["sms"].refused, *self.voice.refused]
        return [each for each in codes if BAD_VALUE.search(each)]

    def collect(self):
        """What has arrived since the last call."""
        now, (sms, robot, hook, wecom, _), got = datetime.now(ZONE), self.mocks.values(), []
        for each in filter(sms.arrives, sms.received):
            text = self._approved[each.template].format(**{"reply": "", **each.values})
            got.append(Message(now, "sms", OWNERS[each.phone], text))
        for post in robot.received:
            got += [Message(now, "robot", GROUP, text) for text in re.split("\n\n", post.text)]
        for each in hook.received:
            got.append(Message(now, "hook", each["data"]["recipient"], each["data"]["text"]))
        for card in wecom.received:
            got.append(Message(now, "wecom", OWNERS[card.phone], card.text))
            self.cards[OWNERS[card.phone]] = now, card.link
        for mock in (sms, robot, hook, wecom):
            mock.received.clear()
        return got

    def calls(self):
        """Those placed since it was last asked. The provider keeps them, as its records."""
        rings, self._rung = self.voice.received[self._rung :], len(self.voice.received)
        now = datetime.now(ZONE)
        return [
            Call(
                now,
                OWNERS[each.phone],
                each.template.partition("_")[0],
                each.values,
                self.voice.states.get(each.phone) != NO_ANSWER,
            )
            for each in rings
        ]


def _whole(call):
    return call.target.encode() + call.body

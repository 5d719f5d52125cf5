"""What the two SMS stand-ins share."""

import re
import time
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from alerts.channels.providers import SMS_PROVIDERS
from alerts.channels.sms import template_key, variable_names, variable_type
from alerts.wording.languages import languages
from alerts.wording.templates import templates
from tests.support.providers import review
from tests.support.providers.server import Provider

KEY_ID, SECRET, SIGN_NAME = "test-key-id", "test-secret", "测试"


class Sms(NamedTuple):
    #: E.164.
    phone: str
    #: Its key in the settings, such as risk.
    template: str
    values: dict
    reference: str
    serial: str
    at: float


class SmsMock(Provider):
    """`received` holds an `Sms` for each one accepted."""

    variable_length = 0

    def __init__(self, *, lag=0.0, daily_limit=None, **options):
        super().__init__(**options)
        #: Seconds before a lookup shows a send.
        self.lag = lag
        self.lookups = 0
        #: How many it takes for one number in a day. Call `new_day` to start counting afresh.
        self.daily_limit = daily_limit
        self._today = Counter()
        #: While false, as before a signature is registered, carriers reject all that is accepted.
        self.registered = True
        self._rejected = set()
        #: Set it to refuse every send with that code.
        self.refusal = None
        self.bad_numbers = set()
        #: Values that Aliyun refuses for a rule that it does not publish.
        self.bad_values = set()
        #: Accepted, and then not delivered.
        self.switched_off = set()
        #: Template key to its variables and their types. A template's id is SMS_ and its key.
        self.approved = dict(_reviewed(self.kind))
        self._by_phone = defaultdict(list)

    def settings(self, **more):
        ids = {key: f"SMS_{key}" for key in self.approved}
        return {"url": self.url, "sign_name": SIGN_NAME, "templates": ids, **more}

    def accept(self, *fields):
        sms = Sms(*fields, time.time())
        self.received.append(sms)
        self._by_phone[sms.phone].append(sms)
        self._today[sms.phone] += 1
        if not self.registered:
            self._rejected.add((sms.phone, sms.serial))

    def arrives(self, sms):
        return sms.phone not in self.switched_off and (sms.phone, sms.serial) not in self._rejected

    def new_day(self):
        self._today.clear()

    def taken_today(self, phone):
        return self._today[phone]

    def is_capped(self, phone):
        return self.daily_limit is not None and self._today[phone] >= self.daily_limit

    def on_record(self, phone):
        self.lookups += 1
        return [each for each in self._by_phone[phone] if each.at <= time.time() - self.lag]

    def is_bad_number(self, phone):
        return not re.fullmatch(r"\+861\d{10}", phone) or phone in self.bad_numbers

    def too_long(self, values):
        return any(len(each.encode("utf-16-le")) > 2 * self.variable_length for each in values)

    def has_link(self, values):
        return any(map(review.has_link, values))

    def is_mistyped(self, template, values):
        return not all(review.fits(kind, values[k]) for k, kind in self.approved[template].items())


@cache
def _reviewed(kind):
    """Those that pass review, as `heatpatrol templates` has the operator submit them."""
    provider = SMS_PROVIDERS[kind]
    return {
        template_key(name, language): {
            each: variable_type(each, language) for each in variable_names(name, language)
        }
        for name in templates()
        for language in languages()
        if not review.objections(provider.approval_text(name, language, replies=True))
    }

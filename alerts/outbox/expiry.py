"""How long a message is worth sending."""

from datetime import datetime, timedelta, tzinfo
from functools import lru_cache

from alerts.days import QuietHours, out_of_date_at
from alerts.outbox.messages import DECLARED, EMERGENCY, FALSE_ALARM

EMERGENCY_LIFE = timedelta(hours=12)


# A plan asks the same for each of its messages.
@lru_cache(maxsize=64)
def expiry(kind: str, quiet: QuietHours, now: datetime, zone: tzinfo) -> datetime:
    if kind == EMERGENCY:
        return now + EMERGENCY_LIFE
    ends = out_of_date_at(quiet, now, zone)
    if kind in (DECLARED, FALSE_ALARM):
        # Quiet hours do not hold these back, so neither their start nor their end outdates one.
        return out_of_date_at(quiet, ends, zone)
    return ends

"""Aliyun SMS (dysmsapi 2017-05-25)."""

from datetime import timedelta, timezone
from functools import lru_cache
from itertools import count
from typing import Any, ClassVar, Literal
from urllib.parse import quote_plus

import orjson
from pydantic import Field

from alerts.channels.aliyun_api import NO_PERMISSION, AliyunApi, refusal, short_id
from alerts.channels.base import Batch, Outgoing
from alerts.channels.exchange import (
    Answer,
    Dialogue,
    Outcome,
    Receipt,
    Reply,
    Report,
    Request,
    Verdict,
)
from alerts.channels.sms import NO_RECORD, Sms, mobile, records, unanswered, undelivered
from alerts.section import BaseUrl

BEIJING = timezone(timedelta(hours=8))
PAGE = 50
MOST_PAGES = 20
#: Aliyun may delay a batch, and advises single sends for alerts. Fewer than this go singly.
SMALLEST_BATCH = 6

#: Quoting is slow, and most items of a batch repeat.
_quoted = lru_cache(maxsize=256)(quote_plus)


class Aliyun(AliyunApi, Sms):
    type: Literal["aliyun"]
    url: BaseUrl = "https://dysmsapi.aliyuncs.com"
    variable_length: int = Field(35, ge=6)
    per_minute: int = Field(300_000, ge=1)
    concurrency: int = Field(40, ge=1, le=10_000)

    batch_size: ClassVar[int] = 100
    lookups_per_second: ClassVar[int] = 200
    lists_every_send: ClassVar[bool] = True
    limit_setting: ClassVar[str] = "国内消息设置 > 发送频率设置"
    thanks: ClassVar[dict[str, object]] = {"code": 0, "msg": "ok"}

    @staticmethod
    def placeholder(name: str, place: int) -> str:
        return f"${{{name}}}"

    def pack(self, messages: Batch) -> list[Batch]:
        batches: list[Batch] = []
        for batch in super().pack(messages):
            batches += [batch] if len(batch) >= SMALLEST_BATCH else [(each,) for each in batch]
        return batches

    def request(self, batch: Batch, now: float) -> Request:
        query = {"TemplateCode": self.template_id(batch[0]), "OutId": batch[0].reference}
        if len(batch) == 1:
            query["PhoneNumbers"] = batch[0].address.removeprefix("+86")
            query["SignName"] = self.sign_name
            if values := self.values(batch[0]):
                query["TemplateParam"] = orjson.dumps(values).decode()
            return self.signed("SendSms", query, b"", now)
        # Mobile numbers are digits, which need no quoting.
        phones = (f"%22{message.address.removeprefix('+86')}%22" for message in batch)
        arrays = {
            "PhoneNumberJson": phones,
            "SignNameJson": [_quoted(orjson.dumps(self.sign_name))] * len(batch),
            "TemplateParamJson": (_quoted(orjson.dumps(self.values(each))) for each in batch),
        }
        body = "&".join(f"{name}=%5B{'%2C'.join(a)}%5D" for name, a in arrays.items()).encode()
        return self.signed("SendBatchSms", query, body, now)

    def read(self, batch: Batch, reply: Reply) -> Outcome:
        found = reply.json()
        if found.get("Code") == "OK":
            return Outcome(Verdict.ACCEPTED, provider_id=short_id(found.get("BizId")))
        return refusal(reply)

    def look_up(self, message: Outgoing, provider_id: str | None, now: float) -> Dialogue[Outcome]:
        # Records are filed by Beijing date, and a send at midnight may fall on either side.
        began, margin = message.tried_at or message.created_at, timedelta(minutes=5)
        days = {f"{at.astimezone(BEIJING):%Y%m%d}" for at in (began - margin, began + margin)}
        query = {"PhoneNumber": message.address.removeprefix("+86"), "PageSize": str(PAGE)}
        for day in sorted(days):
            for page in count(1):
                asked = {**query, "SendDate": day, "CurrentPage": str(page)}
                reply = yield self.signed("QuerySendDetails", asked, b"", now)
                found = reply.json()
                if found.get("Code") != "OK":
                    return unanswered("QuerySendDetails", refusal(reply), NO_PERMISSION)
                listed = records((found.get("SmsSendDetailDTOs") or {}).get("SmsSendDetailDTO"))
                if ours := [each for each in listed if each.get("OutId") == message.reference]:
                    fate = _fate(str(ours[0].get("SendStatus")), ours[0].get("ErrCode"))
                    return fate._replace(only_copy=len(ours) == 1)
                if len(listed) < PAGE or page == MOST_PAGES:
                    break
        return NO_RECORD

    def pushed(self, body: Any) -> list[Report]:
        reports: list[Report] = []
        for item in records(body):
            if not (phone := mobile(item.get("phone_number"))):
                continue
            if isinstance(item.get("success"), bool):
                fate = _fate("3" if item["success"] else "2", item.get("err_code"))
                fate = fate._replace(provider_id=short_id(item.get("biz_id")))
                reports.append(Receipt(phone, short_id(item.get("out_id")), fate))
            elif isinstance(item.get("content"), str):
                reports.append(Answer(phone, item["content"]))
        return reports


def _fate(status: str, code: object) -> Outcome:
    if status == "2":
        return undelivered(code)
    return Outcome(Verdict.DELIVERED if status == "3" else Verdict.ACCEPTED)

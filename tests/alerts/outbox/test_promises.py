"""Silence is safety, and nobody is flooded: through the real steps, whatever the provider does."""

from collections import Counter
from datetime import time, timedelta

import pytest

from alerts.days import QuietHours, next_time
from alerts.outbox.alarms import clear_alarm, raise_alarm
from alerts.risk.declarations import Declaration, declare
from alerts.wording.phrases import Phrase
from daemon.doctor.outside import check_channels
from daemon.health import health
from db.history.messages import fate
from db.tables.messages import attempts
from tests.support import seed
from tests.support.delivery import add_roster, phone
from tests.support.providers import (
    AliyunMock,
    Answer,
    DingTalkMock,
    TencentMock,
    WebhookMock,
    WeComMock,
)

MINUTES = 60
LEAD = phone(9999)


def add_lead(office, **more):
    return seed.add_staff(office.database, "组长乙", [1], "lead", phone=LEAD, **more)


def is_sending(office):
    """What /healthz and the heartbeat go by. The doctor must agree."""
    healthy = health(office.database, office.settings, office.now)["sending"]
    with office.database.read() as connection:
        found = list(check_channels(connection, office.settings, office.now))
    assert all(each.status == "ok" for each in found) == healthy, found
    return healthy


def arrived(sms):
    return Counter(each.phone for each in sms.received if sms.arrives(each))


def is_lookup(call):
    action = call.headers.get("x-acs-action") or call.headers.get("x-tc-action", "")
    return action.startswith(("Query", "Pull"))


@pytest.mark.parametrize("mock", [AliyunMock, TencentMock])
@pytest.mark.parametrize("by", ["carrier", "provider"])
def test_a_channel_that_refuses_everyone_fails_health_until_it_is_mended(office, start, mock, by):
    sms, ops = start(mock()), start(WebhookMock())
    office = office({"channels": ["ops"]}, sms=sms.settings(), ops=ops.settings(districts=["无"]))
    add_roster(office.database, 1, 4)
    add_lead(office)
    # The test's minutes pass in an instant, and the stand-in's limits go by real time.
    sms.unhurried = True
    everyone = {LEAD, *map(phone, (1, 2, 3, 4))}
    sms.registered = by != "carrier"
    sms.bad_numbers = set(everyone) if by == "provider" else set()
    office.warn()
    office.live(15 * MINUTES)
    for _ in range(20):
        assert not is_sending(office)
        office.live(75)
    assert office.alarms() == [("channel:sms:unreached", True)]
    # One at a time is tried meanwhile, not everybody.
    assert len(office.messages(channel="sms")) < 20

    sms.registered, sms.bad_numbers = True, set()
    office.live(14 * MINUTES)
    assert arrived(sms) == dict.fromkeys(everyone, 1)
    assert is_sending(office)
    assert [each["type"] for each in ops.received] == ["message.alarm", "message.alarm_cleared"]


def test_a_lead_who_hears_that_nobody_was_reached_does_not_make_it_healthy(office, start):
    gateway, robot = start(WebhookMock()), start(WebhookMock())
    gateway.fault = lambda call: Answer(b"", 422)
    office = office(a=gateway.settings(audience="staff"), b=robot.settings(audience="staff"))
    add_roster(office.database, 1, 3, lambda number: "a")
    add_lead(office, channels="b")
    office.warn()
    office.live(15 * MINUTES)
    assert not is_sending(office)
    gateway.fault = lambda call: None
    office.live(10 * MINUTES)
    assert sorted(each["data"]["staff_id"] for each in gateway.received) == [1, 2, 3]
    assert is_sending(office)


def test_one_wrong_number_is_no_outage_once_the_lead_has_heard(office, start):
    sms = start(AliyunMock())
    sms.bad_numbers.add(phone(2))
    office = office(sms=sms.settings())
    add_roster(office.database, 1, 3)
    add_lead(office)
    office.warn()
    office.live(60 * MINUTES)
    assert is_sending(office)
    assert office.alarms() == []
    (lost,), (notice,) = office.messages(staff_id=2), office.messages(kind="undelivered")
    with office.database.read() as connection:
        assert fate(connection, notice.id, visible=[1]).message["text"] == notice.text
        assert fate(connection, notice.id, visible=[2]) is None
        assert fate(connection, lost.id).fallbacks == []


def test_a_wrong_number_of_which_nobody_has_heard_fails_health(small_office, start):
    sms = start(AliyunMock())
    sms.bad_numbers.add(phone(2))
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 3)
    office.warn()
    office.live(15 * MINUTES)
    assert not is_sending(office)


@pytest.mark.parametrize("fault", [Answer(b"", 422), "500"])
def test_a_warning_that_is_made_afresh_has_been_owed_since_the_first(small_office, start, fault):
    gateway = start(WebhookMock())
    gateway.fault = lambda call: fault
    office = small_office(c=gateway.settings(audience="staff"))
    add_roster(office.database, 1)
    all_hours = QuietHours(start=time(), end=time())
    office.settings = office.settings.model_copy(update={"quiet_hours": all_hours})
    office.now = next_time(time(23, 50), office.now, office.settings.zone)
    office.warn()
    office.live(10 * MINUTES)
    office.warn()
    office.live(6 * MINUTES)
    assert not is_sending(office)


def test_a_declaration_that_fails_just_before_quiet_hours_is_still_owed(small_office, start):
    gateway = start(WebhookMock())
    gateway.fault = lambda call: Answer(b"", 422)
    office = small_office(c=gateway.settings(audience="staff"))
    add_roster(office.database, 1)
    office.now = next_time(time(20, 50), office.now, office.settings.zone)
    what = Declaration("heat", 3, "停电", "值班员", office.now + timedelta(hours=12))
    declare(office.database, office.settings, None, what, office.now)
    office.warn((0, 0, 0))
    office.live(20 * MINUTES)
    assert not is_sending(office)
    gateway.fault = lambda call: None
    office.live(10 * MINUTES)
    assert [each["type"] for each in gateway.received] == ["message.declared"]


def test_a_refused_warning_that_no_longer_holds_is_neither_owed_nor_sent(small_office, start):
    sms = start(AliyunMock())
    sms.bad_numbers.update(map(phone, (1, 2)))
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 2)
    office.warn((0, 3, 0))
    office.live(MINUTES)
    office.warn((0, 0, 0))
    sms.bad_numbers.clear()
    office.live(20 * MINUTES)
    assert (sms.received, is_sending(office)) == ([], True)


def test_of_the_calls_about_one_emergency_only_the_last_goes_after_the_repair(small_office, start):
    sms = start(AliyunMock())
    sms.registered = False
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1)
    for _ in range(3):
        office.tell(1, "emergency")
        office.live(2 * MINUTES)
    sms.registered = True
    office.live(30 * MINUTES)
    assert (arrived(sms), is_sending(office)) == ({phone(1): 1}, True)


@pytest.mark.parametrize("minutes", [35, 70, 300])
def test_an_outage_of_the_carriers_leaves_the_duty_officer_sms_for_an_emergency(
    small_office, start, minutes
):
    sms = start(AliyunMock(daily_limit=10))
    sms.registered = False
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 0)
    officer = seed.add_staff(office.database, "值班丙", [], "duty", phone=LEAD)
    office.warn()
    for _ in range(minutes // 5):
        office.live(5 * MINUTES)
        office.tell(officer, "problems")
    assert not is_sending(office)
    assert sms.taken_today(LEAD) <= {35: 3, 70: 5, 300: 7}[minutes]
    sms.registered = True
    office.tell(officer, "emergency")
    office.live(MINUTES)
    assert [each.template for each in sms.received if sms.arrives(each)][:1] == ["danger"]
    office.live(10 * MINUTES)
    assert "opens" in {each.kind for each in office.messages(state="delivered")}
    assert sms.refused == []


def problems_for_half_an_hour(office, lead):
    for _ in range(6):
        office.live(5 * MINUTES)
        office.tell(lead, "problems")
    office.live(MINUTES)


def test_attempts_that_never_left_do_not_use_up_a_leads_six(small_office, start):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 0)
    lead = add_lead(office)
    sms.fault = lambda call: "reset"
    office.warn()
    office.live(40 * MINUTES)
    sms.fault = lambda call: None
    problems_for_half_an_hour(office, lead)
    assert arrived(sms) == {LEAD: 6}


def test_nor_does_one_of_a_warning_that_was_replaced(small_office, start):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 0)
    lead = add_lead(office)
    sms.fault = lambda call: None if is_lookup(call) else "reset"
    office.warn((2, 2, 2))
    office.live(1)
    sms.fault = lambda call: None
    office.warn()
    problems_for_half_an_hour(office, lead)
    assert arrived(sms) == {LEAD: 6}


def test_a_declaration_hides_no_warning_that_leaves_with_it(small_office, start):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 2, 0)
    seed.add_staff(office.database, "组长乙", [1, 2], "lead", phone=LEAD)
    what = Declaration("heat", 2, "停电", "值班员", office.now + timedelta(hours=1))
    declare(office.database, office.settings, [1], what, office.now)
    office.warn(community_ids=[2])
    office.live(MINUTES)
    [got] = sms.received
    assert (got.values["place"], got.values["level"]) == ("示例2村等", "最高为严重")


def test_a_declaration_for_today_is_not_hidden_by_a_worse_tomorrow(small_office, start):
    gateway = start(WebhookMock())
    office = small_office(c=gateway.settings(audience="staff"))
    add_roster(office.database, 1)
    what = Declaration("heat", 2, "停电", "值班员", office.now + timedelta(hours=1))
    declare(office.database, office.settings, None, what, office.now)
    office.warn((0, 3, 0))
    office.live(MINUTES)
    [got] = (each["data"]["text"] for each in gateway.received)
    today = office.now.astimezone(office.settings.zone)
    assert f"{today.month}月{today.day}日" in got.splitlines()[0]
    assert "最高为严重" in got


def test_an_sms_says_once_that_a_part_fails_and_when_all_of_it_works_again(small_office, start):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1, 0)
    seed.add_staff(office.database, "值班丙", [], "duty", phone=LEAD)
    for key in ("station:a", "station:b", "forecast:heat", "station:c"):
        with office.database.write() as connection:
            raise_alarm(connection, office.settings, key, Phrase("failing"), office.now)
        office.live(MINUTES)
    parts = [each.values["part"] for each in sms.received]
    assert len(parts) == 3
    assert parts[0] == parts[2] != parts[1]

    for key, count in (("station:a", 3), ("station:b", 3), ("station:c", 4)):
        with office.database.write() as connection:
            clear_alarm(connection, office.settings, key, office.now)
        office.live(MINUTES)
        assert len(sms.received) == count


def test_a_refused_notice_is_sent_after_the_repair(office, start):
    sms = start(AliyunMock())
    sms.registered = False
    office = office(sms=sms.settings())
    add_roster(office.database, 1)
    office.tell(1, "problems")
    office.live(20 * MINUTES)
    assert not is_sending(office)
    sms.registered = True
    office.live(20 * MINUTES)
    assert (arrived(sms), is_sending(office)) == ({phone(1): 1}, True)


@pytest.mark.parametrize("mock", [AliyunMock, TencentMock])
def test_an_sms_whose_lookups_keep_failing_is_sent_again(office, start, mock):
    sms = start(mock())
    sms.faults.append("500")
    sms.fault = lambda call: "500" if is_lookup(call) else None
    office = office(sms=sms.settings())
    add_roster(office.database, 1)
    office.warn()
    office.live(10 * MINUTES)
    assert (arrived(sms), is_sending(office)) == ({phone(1): 1}, True)


@pytest.mark.parametrize(
    ("mock", "fault"),
    [
        (AliyunMock, "reset_after"),
        (TencentMock, "reset_after"),
        (AliyunMock, "500_after"),
        (WeComMock, "reset_after"),
        (WeComMock, "timeout_after"),
    ],
)
@pytest.mark.parametrize("only_sends", [True, False])
def test_no_message_arrives_more_than_three_times(small_office, start, mock, fault, only_sends):
    if only_sends and fault == "500_after":
        provider = start(mock())
    else:
        provider = start(mock() if mock is WeComMock else mock(lag=9999))
    spared = (lambda call: is_lookup(call) or call.method == "GET") if only_sends else None
    provider.fault = lambda call: None if spared and spared(call) else fault
    slow = fault.startswith("timeout")
    office = small_office(
        c=provider.settings(timeout_seconds=0.2 if slow else 15, per_minute=100_000)
    )
    add_roster(office.database, 1)
    office.warn()
    office.live((12 if slow else 40) * MINUTES)
    assert 1 <= len(provider.received) <= 3


@pytest.mark.parametrize("mock", [AliyunMock, WeComMock])
@pytest.mark.parametrize("fault", ["reset", "500"])
def test_an_hour_of_faults_does_not_use_up_a_messages_three_copies(
    small_office, start, mock, fault
):
    provider = start(mock())
    provider.fault = lambda call: fault
    office = small_office(c=provider.settings(per_minute=100_000))
    add_roster(office.database, 1)
    office.warn()
    office.live(60 * MINUTES)
    assert not is_sending(office)
    provider.fault = lambda call: None
    office.live(10 * MINUTES)
    assert (len(provider.received), is_sending(office)) == (1, True)


@pytest.mark.parametrize(
    ("mock", "fault", "copies"),
    [(AliyunMock, "reset", 1), (TencentMock, "reset", 0), (AliyunMock, "reset_after", 3)],
)
def test_three_unanswered_attempts_are_not_the_last_if_the_records_show_that_none_left(
    small_office, start, mock, fault, copies
):
    sms = start(mock(lag=0 if fault == "reset" else 9999))
    sms.fault = lambda call: None if is_lookup(call) or call.method == "GET" else fault
    office = small_office(sms=sms.settings())
    add_roster(office.database, 2)
    office.warn(community_ids=[1])
    office.live(20 * MINUTES)
    assert not is_sending(office)
    sms.fault = lambda call: None
    office.warn(community_ids=[2])
    office.live(10 * MINUTES)
    assert arrived(sms) == Counter({phone(1): copies, phone(2): 1})


def test_an_sms_that_is_found_late_is_put_down_to_an_attempt_that_can_have_carried_it(
    small_office, start
):
    sms = start(AliyunMock(lag=9999))
    sms.fault = lambda call: None if is_lookup(call) else "reset_after"
    office = small_office(sms=sms.settings(settle_seconds=3))
    add_roster(office.database, 1)
    office.warn()
    office.run()
    while len(sms.received) < 2:
        office.run(1)
    # Another passes, so the third need not wait. It stops at the provider's front door.
    sms.fault = lambda call: "reset" if call.method == "GET" else None
    office.tell(seed.add_staff(office.database, phone=LEAD), "problems")
    while "retry" not in office.attempts():
        office.run(1)
    sms.lag = 0
    office.live(10 * MINUTES)
    [warning] = office.messages(staff_id=1)
    tried = seed.rows(office.database, attempts, attempts.c.message_id == warning.id)
    assert (warning.state, arrived(sms)[phone(1)]) == ("delivered", 2)
    assert [each.outcome for each in tried] == ["unknown", "delivered", "retry"]


def test_dingtalk_shows_a_repeated_post_once(small_office, start):
    robot = start(DingTalkMock())
    robot.faults.append("reset_after")
    office = small_office(robot=robot.settings())
    add_roster(office.database, 1)
    office.warn()
    office.live(MINUTES)
    assert (robot.calls, len(robot.received)) == (2, 1)


def test_notices_give_way_so_that_six_a_day_leave_room_for_warnings(office, start):
    sms = start(AliyunMock())
    office = office(sms=sms.settings())
    add_roster(office.database, 1)
    office.warn((2, 2, 2))
    for _ in range(9):
        office.live(MINUTES)
        office.tell(1, "problems")
    office.live(MINUTES)
    office.warn()
    office.tell(1, "emergency")
    office.live(20 * MINUTES)
    kinds = Counter(each.kind for each in office.messages(state="delivered"))
    assert kinds == {"opens": 1, "problems": 4, "rises": 1, "emergency": 1}
    assert (len(sms.received), is_sending(office), office.alarms()) == (7, True, [])

    office.now += timedelta(days=1)
    office.tell(1, "problems")
    office.run()
    assert len(sms.received) == 8


@pytest.mark.parametrize(("role", "count"), [("duty", 6), ("patrol", 8)])
def test_only_an_overseer_waits_for_a_seventh_warning(small_office, start, role, count):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 9)
    seed.add_staff(office.database, "值班丙", range(1, 10), role, phone=LEAD)
    for community in range(1, 9):
        office.warn((2, 2, 2), community_ids=[community])
        office.live(MINUTES)
    assert arrived(sms)[LEAD] == count
    office.warn(community_ids=[9])
    office.live(MINUTES)
    assert arrived(sms)[LEAD] == count + 1


def test_with_a_cap_of_two_a_lead_still_gets_the_emergency(office, start):
    sms, ops = start(TencentMock(daily_limit=2)), start(WebhookMock())
    given = sms.settings()
    del given["daily_limit"]
    office = office({"channels": ["ops"]}, sms=given, ops=ops.settings(districts=["无"]))
    add_roster(office.database, 1, 0)
    lead = add_lead(office)
    office.warn()
    for kind in ("problems", "emergency"):
        office.live(MINUTES)
        office.tell(lead, kind)
    office.live(MINUTES)
    assert [each.kind for each in office.messages(state="delivered")] == ["opens", "emergency"]
    assert sms.refused == []
    assert any("发送频率限制" in each["data"]["text"] for each in ops.received)


def test_a_leads_last_sms_is_kept_for_a_rise_to_level_3(small_office, start):
    sms = start(AliyunMock())
    office = small_office(sms=sms.settings())
    add_roster(office.database, 1)
    lead = add_lead(office)
    office.warn((2, 2, 2))
    for _ in range(6):
        office.live(MINUTES)
        office.tell(lead, "problems")
    office.live(MINUTES)
    office.warn()
    office.live(MINUTES)
    levels = [each.values.get("level") for each in sms.received if each.phone == LEAD]
    assert (len(levels), levels[-1]) == (6, "升为严重")


def test_chasing_leaves_a_lead_room_to_hear_of_residents_and_declarations_always_go(office, start):
    sms = start(AliyunMock())
    office = office(sms=sms.settings())
    add_roster(office.database, 1)
    lead = seed.add_staff(office.database, "负责人", [1], "lead", phone=LEAD)
    office.warn()
    for kind in ["reminder"] * 3 + ["unacknowledged"] * 2 + ["problems"] * 3:
        office.live(MINUTES)
        office.tell(lead, kind)
    office.live(MINUTES)
    what = Declaration("heat", 2, "停电", "值班员", office.now + timedelta(hours=1))
    declare(office.database, office.settings, None, what, office.now)
    office.warn()
    office.live(MINUTES)
    kinds = Counter(each.kind for each in office.messages(state="delivered", staff_id=lead))
    assert kinds == {"opens": 1, "reminder": 2, "unacknowledged": 1, "problems": 2, "declared": 1}

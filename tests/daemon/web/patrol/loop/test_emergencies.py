"""No emergency goes unheard, whatever the office has set up."""

from datetime import timedelta

import pytest

from daemon.doctor.outside import check_channels
from daemon.health import health
from db.tables.access import tokens
from db.tables.roster import staff
from tests.support.providers import Answer
from tests.support.web import PASSWORD, add_user

DANGER = "有老人遇险"
#: Who hears first of what a worker reports.
FIRST = {"sms": ["值班员", "负责人"], "webhook": ["值班员", "负责人"], "robot": ["群"], "none": []}


@pytest.fixture(params=FIRST)
def day(request, day_with):
    made = day_with(request.param)
    made.set_up, made.first = request.param, FIRST[request.param]
    return made


def is_sending(day):
    return health(day.database, day.settings, day.now)["sending"]


def test_a_real_person_is_messaged_at_once_or_the_page_says_that_nobody_is(day):
    page = day.door(0).press("紧急情况")
    assert day.told(DANGER) == day.first
    assert ("正在通知" in page.text) == bool(day.first)
    assert ("正在通知：工作群" in page.text) == (day.set_up == "robot")
    assert ("没能发给任何人" in page.text) == (not day.first)
    assert 'href="tel:13800138002"' in page.source
    assert is_sending(day) == bool(day.first)


def test_the_doctor_names_an_emergency_that_only_its_reporter_knows_of(day_with):
    day = day_with("sms")
    with day.database.write() as connection:
        connection.execute(staff.update().where(staff.c.role != "patrol").values(phone=None))
    day.door(0).press("紧急情况")
    assert not is_sending(day)
    with day.database.read() as connection:
        found = check_channels(connection, day.settings, day.now, probe=False)
        assert any("An emergency has reached nobody" in each.finding.say("en") for each in found)


def test_needs_help_and_missing_hands_reach_somebody_too(day):
    day.door(0).press("需要帮助")
    assert day.told("1位需要帮助") == day.first[-1:]
    for _ in range(15):
        day.add_resident(bedbound=True)
    day.wait_until("17:10")
    assert day.told("缺人手") == day.first[-1:]


def test_a_second_emergency_for_the_same_resident_is_told_again(day):
    first_page = day.door(0)
    day.door(0).press("紧急情况")
    day.phone(day.lead).press("确认办结", {"action": "已送医"})
    day.wait_until("14:00")
    day.news()
    first_page.press("紧急情况")
    assert day.told("14:00报告") == day.first
    assert "14:00" in day.phone(day.lead).text


def test_a_reporter_who_is_the_only_senior_has_her_workers_told_each_time(day):
    with day.database.write() as connection:
        connection.execute(staff.update().where(staff.c.id == day.duty).values(retired_at=day.now))
    others = {"robot": ["群"], "none": []}.get(day.set_up, ["网格员甲"])
    for number in (0, 1):
        day.door(number, day.lead).press("紧急情况")
        assert [(who, DANGER in text) for who, text in day.news()] == [(o, True) for o in others]


@pytest.mark.parametrize("meanwhile", ["away", "off", "signed out"])
def test_an_emergency_on_the_results_page_survives_what_happens_meanwhile(day, meanwhile):
    first, second, _ = day.people
    page = day.office(f"/lists/{day.worker}")
    add_user(day.database, "lead", name="李主任", password=PASSWORD, staff_id=day.lead)
    if meanwhile == "away":
        day.door(0, day.lead).press("外出")
    elif meanwhile == "off":
        day.set_off(day.worker)
    else:
        with day.database.write() as connection:
            connection.execute(tokens.delete())
    day.news()
    typed = {f"outcome-{first}": "emergency", f"outcome-{second}": "fine", f"note-{second}": "缺药"}
    page.press("保存结果", typed)
    if meanwhile == "signed out":
        page.press("登录", {"name": "李主任", "password": PASSWORD}).press("")
    assert "已登记 2" in page.text
    assert day.told(DANGER) == day.first[:1]
    assert day.line(0, "结果", "探访人") == ("紧急情况", "网格员甲")
    assert day.line(1, "结果", "发现问题") == ("正常", "缺药")


def test_it_is_repeated_for_days_until_somebody_takes_it_on(day):
    day.add_staff("替班")
    day.door(0).press("紧急情况")
    day.news()
    day.wait_until("09:05")
    assert day.told("第2次") == day.first
    day.wait_until("09:20")
    colleague = ["替班"] * (day.set_up in ("sms", "webhook"))
    assert day.told("第3次") == sorted(day.first + colleague)
    day.wait_until(f"{day.today + timedelta(2)} 12:00")
    day.news()
    day.wait_until("23:00")
    assert set(day.told(DANGER)) == set(day.first + colleague)

    assert "负责人" in day.phone(day.lead).press("我来处理").text
    day.wait_until(f"{day.today + timedelta(1)} 23:00")
    assert day.told(DANGER) == []
    assert "钱桂芳 紧急情况" in day.phone(day.duty).text


def test_only_a_senior_closes_it_and_her_card_has_the_time_and_the_reporter(day):
    day.door(0).press("紧急情况", {"note": "叫不醒"})
    assert "确认办结" not in day.phone(day.worker).text
    refused = day.app.test_client().post(
        f"{day.links[day.worker]}/problems/1", data={"action": "x"}
    )
    assert refused.status_code == 403
    card = day.phone(day.lead)
    assert "09:00 · 网格员甲 · 叫不醒" in card.text
    assert 'href="tel:13800138001"' in card.source

    card.press("我来处理")
    day.morning(3, 3)
    day.news()
    day.door(0).press("紧急情况", {"note": "又晕倒了"})
    assert day.told("7月2日的07:00报告") == day.first
    assert "07-02 07:00 · 网格员甲 · 又晕倒了" in day.phone(day.lead).text


def test_a_mistaken_one_is_taken_back_from_all_who_were_woken(day):
    day.wait_until("23:30")
    day.door(0).press("紧急情况")
    day.news()
    day.door(0).press("正常")
    assert day.told("不必再处理") == day.first
    assert day.line(0, "结果", "发现问题", "处置情况") == ("正常", "", "")
    assert is_sending(day)


@pytest.mark.parametrize("at", ["20:58", "06:58"])
def test_word_of_a_mistake_outlasts_the_start_and_end_of_quiet_hours(day_with, at):
    day = day_with("webhook")
    day.wait_until(at)
    day.door(0).press("紧急情况")
    day.news()
    day.provider.fault = lambda call: Answer(b"", 500)
    day.door(0).press("正常")
    day.news()
    day.provider.fault = lambda call: None
    day.now += timedelta(minutes=4)
    assert day.told("不必再处理") == FIRST["webhook"]


def test_when_the_first_circle_cannot_be_reached_the_next_hears_at_once(day_with):
    day = day_with("sms")
    day.add_staff("替班")
    day.provider.bad_numbers = {"+8613800138002", "+8613800138003"}
    day.door(0).press("紧急情况")
    assert day.told(DANGER) + day.told(DANGER) == ["替班"]


def test_whoever_was_called_hears_of_a_mistake_however_many_sms_they_have_had(
    day_with, monkeypatch
):
    day = day_with("sms")
    monkeypatch.setattr("alerts.outbox.budget.MOST_A_DAY", 1)
    day.door(0).press("紧急情况")
    day.news()
    day.door(0).press("正常")
    assert sorted(who for who, _ in day.news()) == FIRST["sms"]

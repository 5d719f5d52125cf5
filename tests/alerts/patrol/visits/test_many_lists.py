"""A plan with more lists to draw than warnings should wait for."""

import orjson
import pytest
from sqlalchemy import event

from alerts.patrol import lists, planning
from alerts.people.roster.editing import edit_roster
from alerts.warnings import plan as warnings
from db import timers
from db.tables import patrol as tables
from db.tables.messages import messages
from db.tables.patrol import visits
from db.tables.roster import residents
from tests.support import seed
from tests.support.patrol import made_up_resident

NOW = seed.shanghai("2026-07-01 08:00")


@pytest.fixture
def settings(database, make_settings, monkeypatch):
    """Worker n has n residents in community n. The first is at level 2, the others at 3."""
    monkeypatch.setattr(lists, "AT_ONCE", 1)
    monkeypatch.setattr(warnings, "CHUNK", 1)
    for n, district in enumerate(("A", "C", "B", "C"), 1):
        home = seed.add_community(database, f"示例{n}村", district=district)
        worker = seed.add_staff(database, f"网格员{n}", [home])
        with database.write() as connection:
            rows = [made_up_resident(10 * n + k, home, worker) for k in range(n)]
            connection.execute(residents.insert(), rows)
    settings = make_settings()
    seed.set_levels(database, settings, NOW, [2], community_ids=[1])
    seed.set_levels(database, settings, NOW, [3], community_ids=[2, 3, 4])
    return settings


def test_each_warning_waits_only_for_its_own_list_and_the_worst_go_first(database, settings):
    drawn = []
    planning.plan(database, settings, NOW, lambda _: drawn.append(len(seed.rows(database, visits))))
    # The next list is drawn meanwhile.
    assert drawn[0] in (3, 5)
    assert drawn[2:] == [9, 9]
    sent = seed.rows(database, messages, messages.c.told.is_not(None))
    listed = [(each.staff_id, int(orjson.loads(each.variables).get("listed", 0))) for each in sent]
    assert listed == [(3, 3), (2, 2), (4, 4), (1, 0)]


def test_a_list_that_fails_holds_up_no_warning_and_is_drawn_afterwards(
    database, settings, monkeypatch
):
    monkeypatch.setattr(planning, "open_lists_of", lambda *_: 1 / 0)
    planning.plan(database, settings, NOW)
    assert len(seed.rows(database, messages, messages.c.told.is_not(None))) == 4
    assert len(seed.rows(database, visits)) == 9


def test_a_redraw_of_many_lists_frees_the_lock_between_them(database, settings):
    lists.open_lists(database, settings, NOW)
    with database.write() as connection:
        connection.execute(residents.update().where(residents.c.id % 2 == 0).values(retired_at=NOW))
        timers.redraw(connection, NOW)
    commits = []
    event.listen(database.engine, "commit", commits.append)
    lists.open_lists(database, settings, NOW)

    assert len(commits) >= 3
    assert {each.resident_id for each in seed.rows(database, visits)} == {3, 5, 7, 9}
    assert not seed.rows(database, tables.timers, tables.timers.c.kind == timers.REDRAW)


def test_a_visit_that_is_there_already_does_not_spoil_a_first_draw(database, settings):
    """Its resident has moved from a community that is drawn later."""
    with database.write() as connection:
        connection.execute(visits.insert().values(resident_id=2, day=NOW.date(), community_id=1))
    lists.open_lists(database, settings, NOW)
    assert [e.community_id for e in seed.rows(database, visits, visits.c.resident_id == 2)] == [2]
    assert len(seed.rows(database, visits)) == 9


def test_moving_a_resident_redraws_the_two_lists_and_no_other(database, settings):
    lists.open_lists(database, settings, NOW)
    moved = {"community": "示例3村", "staff": "网格员3"}
    assert edit_roster(database, settings, "residents", 2, moved, "值班员", NOW).applied
    with database.read() as connection:
        assert timers.due(connection, timers.REDRAW, NOW) == {NOW.date(): {2, 3}}
    lists.open_lists(database, settings, NOW)
    assert [e.staff_id for e in seed.rows(database, visits, visits.c.resident_id == 2)] == [3]

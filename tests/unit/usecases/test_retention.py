import os

import pytest

from agw_actors.domain.errors import Conflict, NotFound
from agw_actors.domain.stream import File
from agw_actors.store import purging
from agw_actors.store.analytics.reports import Period
from agw_actors.store.analytics.stats import Selection, stats
from agw_actors.store.files import put_file, remove_unused_files
from agw_actors.usecases import tasks
from agw_actors.usecases.retention import purge_expired, purge_task
from tests.desk import GROUP, MEMBER, OTHER

DAY = 86_400


@pytest.fixture
def desk(new_desk):
    return new_desk(on_disk=True)


def tidy(desk):
    while desk.run(purge_expired):
        pass


def tables_that_hold(desk, word):
    names = [name for (name,) in desk.sql("SHOW TABLES")]
    return [name for name in names if desk.sql(f"FROM {name} row WHERE contains(row::TEXT, '{word}')")]


def finished_task(desk, word):
    desk.say("/createtask Plan", GROUP, MEMBER)
    desk.say(f"the {word} goal", GROUP, MEMBER)
    task = desk.turn_of("lead").room_id
    desk.answer("lead", f"- @coder build {word}", cost=2)
    desk.ask("coder", "question", f"Which {word}?")
    desk.say(f"/answer coder that {word}", GROUP, MEMBER)
    desk.answer("coder", f"built {word}")
    desk.answer("lead", f"{word} is done")
    desk.deliver()
    return task


def test_its_creator_can_restore_a_deleted_task_for_thirty_days(desk):
    task = finished_task(desk, "zebra")
    desk.say("/deletetask Plan", GROUP, MEMBER)
    desk.deliver()
    desk.wait(29.9 * DAY)
    tidy(desk)
    assert desk.replies("/restoretask plan", GROUP, OTHER) == ["Only its creator or an owner can restore it."]
    assert desk.replies("/restoretask plan", GROUP, MEMBER) == ["The task Plan is back."]
    assert desk.states(task) == ["completed"]


def test_after_that_all_is_erased_but_what_it_cost(desk):
    desk.say("@writer a lion")
    desk.answer("writer")
    task = finished_task(desk, "zebra")
    desk.say("/schedule in 9w zebra", task)
    last_id = desk.transcript(task)[-1].id
    desk.deliver()
    with pytest.raises(Conflict, match="Only a deleted task"):
        desk.run(purge_task, task)
    desk.run(tasks.delete_task, task)
    desk.wait(30.1 * DAY)
    tidy(desk)
    assert (tables_that_hold(desk, "zebra"), tables_that_hold(desk, "lion")) == ([], ["messages"])
    with pytest.raises(NotFound):
        desk.run(tasks.restore_task, task)
    [row] = desk.read(stats, "task", Selection(Period("UTC")), 10).rows
    assert (row.name, row.cost) == (task, 2)
    desk.restart()
    assert desk.say("hello", GROUP, MEMBER) == last_id + 1


def test_by_default_history_is_kept_for_ever(desk):
    finished_task(desk, "zebra")
    desk.wait(10_000 * DAY)
    tidy(desk)
    assert {"messages", "cards", "tasks"} <= set(tables_that_hold(desk, "zebra"))


def test_a_retention_period_erases_what_is_older_in_steps_and_agents_no_longer_hear_it(desk, monkeypatch):
    monkeypatch.setattr(purging, "_MESSAGES_IN_A_STEP", 2)
    task = finished_task(desk, "zebra")
    desk.say("@coder an old zebra")
    desk.answer("coder")
    desk.wait(5 * DAY)
    desk.say("@coder a young lion")
    desk.answer("coder")
    desk.wait(5 * DAY)
    desk.configure(retention={"days": 7})
    tidy(desk)
    assert tables_that_hold(desk, "zebra") == []
    assert (desk.status(task), desk.board(task)) == ("idle", [])
    assert desk.sql("SELECT count(*) FROM turns") == [(1,)]
    desk.say("@writer what was said?")
    assert "lion" in str(desk.prompt("writer"))
    assert "zebra" not in str(desk.prompt("writer"))


def test_open_work_outlives_the_period(desk):
    desk.configure(retention={"days": 1}, budgets={"request_tokens": 1})
    desk.say("@coder start")
    desk.answer("coder", "@writer finish the zebra", input_tokens=1)
    desk.wait(9 * DAY)
    tidy(desk)
    desk.say("/budget raise")
    assert desk.prompt("writer").text.endswith("finish the zebra")


def test_an_attachment_goes_with_the_last_message_that_has_it(desk):
    old, shared, uploaded = (desk.read(put_file, File("a.txt", "", data)) for data in (b"1", b"2", b"3"))
    desk.say("/help", files=(old, shared))
    desk.wait(9 * DAY)
    desk.say("/help", files=(shared,))
    for file in (old, shared):
        os.utime(desk.home.files / file.id, (0, 0))
    desk.configure(retention={"days": 7})
    tidy(desk)
    desk.read(remove_unused_files)
    assert {path.name for path in desk.home.files.iterdir()} == {shared.id, uploaded.id}


def test_a_tasks_budget_still_counts_the_turns_that_were_erased(desk):
    desk.configure(retention={"days": 7}, budgets={"task_cost": 10})
    task = desk.new_task()
    for cost in (9.5, 0.6):
        desk.wait(8 * DAY)
        desk.say("@coder work", task)
        desk.answer("coder", cost=cost)
        tidy(desk)
    desk.restart()
    assert desk.sql("SELECT count(*) FROM turns") == [(1,)]
    assert "$10.10 of $10.00" in desk.replies("/budget", task)[0]

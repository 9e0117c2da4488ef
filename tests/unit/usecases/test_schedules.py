from zoneinfo import ZoneInfo

import pytest

from agw_actors.domain.errors import Conflict
from agw_actors.domain.happenings import Left
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.stream import End
from agw_actors.store.analytics.runs import last_runs, runs_of
from agw_actors.store.messages import NEWEST
from agw_actors.usecases import schedules, tasks, team
from agw_actors.usecases.agent_reports import Result
from agw_actors.usecases.clock import seconds_until_due
from agw_actors.usecases.membership import accept_leaving
from agw_actors.usecases.schedule_runs import run_if_due
from agw_actors.usecases.timing import read_timing
from tests.desk import GROUP, MEMBER, OTHER, OWNER, settings_type_of

HOUR = 3_600


def runs(desk, schedule_id=1):
    return desk.read(runs_of, schedule_id, before=NEWEST, limit=100)


def change(desk, timing=None, text=None, enabled=None):
    return desk.run(schedules.change_schedule, 1, timing=timing, text=text, enabled=enabled)


def test_it_posts_at_its_time_in_its_creators_name_even_in_a_quiet_room(desk):
    desk.configure(time_zone="Asia/Shanghai")  # It is 21:46:40 there.
    desk.say("/quiet on", GROUP)
    assert desk.replies("/schedule 22:00 how is it going?", GROUP, MEMBER) == [
        "Schedule 1 will next run on Mon 1970-01-12 22:00 (Asia/Shanghai). `/schedule remove 1` removes it."
    ]
    assert desk.run(seconds_until_due) == 800
    desk.wait(799)
    assert desk.working() == []
    desk.wait(1)
    assert desk.turn_of("lead").asker.person == MEMBER
    post = desk.outbox()[-1].post
    assert (post.author, post.text, post.reply_to) == ("Mo · schedule 1", "how is it going?", None)
    desk.answer("lead")
    desk.wait(48 * HOUR)
    assert len(runs(desk)) == 1


def test_runs_that_were_missed_across_a_restart_fire_once(new_desk):
    desk = new_desk(on_disk=True)
    began = desk.now
    desk.say("/schedule every 1h @coder report")
    desk.now += 5.5 * HOUR
    desk.restart()
    desk.run(run_if_due, 1)
    desk.start_actor("coder")
    desk.answer("coder")
    desk.wait(0.5 * HOUR)
    times = [(run.due_at.timestamp() - began, run.ran_at.timestamp() - began) for run in runs(desk)]
    assert times == [(HOUR, 5.5 * HOUR), (6 * HOUR, 6 * HOUR)]


def test_ran_and_delivered_are_recorded_apart(desk):
    def last():
        return desk.read(last_runs)[1]

    desk.say("/schedule every 1h @coder report", GROUP)
    desk.wait(HOUR)
    assert last().delivery == "waiting"
    desk.answer("coder")
    assert (last().delivery, last().delivered_at) == ("waiting", None)
    desk.wait(7)
    desk.deliver()
    assert (last().delivered_at - last().ran_at).seconds == 7

    desk.wait(HOUR)
    desk.answer("coder")
    desk.deliver(failure="the bot has left the chat")
    desk.wait(HOUR)
    desk.finish("coder", Result(End("failed", error="out of credit")))
    desk.deliver()
    assert [run.delivery for run in runs(desk)] == ["delivered", "failed", "no_answer"]


def test_runs_do_not_pile_up_behind_one_that_has_not_ended(desk):
    desk.say("/schedule * * * * * @coder report")
    for _ in range(3):
        desk.wait(60)
    assert len(desk.turns()) == 1
    assert [run.skipped for run in runs(desk)] == [None, "still_running", "still_running"]


def test_it_has_the_rights_that_its_creator_has_when_it_runs(desk):
    desk.say("/schedule every 1h @coder report", GROUP, MEMBER)
    desk.run(team.change_agent, "coder", {"only_people": [OWNER.id]})
    desk.wait(HOUR)
    assert desk.notices(GROUP)[-1] == "coder is not available to you here."
    desk.deliver()
    desk.run(team.change_channel, "feishu", {"allowed_chats": []}, settings_type_of)
    desk.wait(HOUR)
    desk.wait(HOUR)
    assert [run.skipped for run in runs(desk)] == [None, "no_access"]
    assert desk.outbox() == []
    assert "paused" in desk.replies("/schedule", GROUP)[0]


def test_members_see_this_rooms_schedules_and_remove_their_own(desk):
    desk.say("/schedule daily 9:00 a secret")
    desk.say("/定时 每天9点 **早报**", GROUP, MEMBER)
    assert desk.replies("/定时", GROUP, OTHER) == [
        "- **2** · `每天9点` · 周二 1970-01-13 09:00 (UTC) · Mo · `**早报**`"
    ]
    assert desk.replies("/定时 删除 1", GROUP, OTHER) == ["这里没有编号为 1 的定时。"]
    assert desk.replies("/定时 删除 2", GROUP, OTHER) == ["只有创建者或所有者可以删除。"]
    assert desk.replies("/定时 删除 2", GROUP, MEMBER) == ["已删除定时 2。"]
    assert [each.id for each in desk.run(schedules.list_schedules)] == [1]


def test_a_command_can_be_scheduled_unless_it_needs_a_person(desk):
    for text in ("/approve", "/schedule in 1m again", "/usgae"):
        assert "cannot be scheduled" in desk.replies(f"/schedule in 1m {text}")[0]
    desk.say("/schedule in 1m /usage")
    desk.wait(60)
    assert desk.notices()[-1].startswith("- Here today: 0 turns")
    assert [run.delivery for run in runs(desk)] == ["delivered"]


def test_it_does_not_answer_an_agents_question(desk):
    desk.say("/schedule in 1m @coder report")
    desk.say("@coder tidy up")
    desk.ask("coder", "question", "Delete the old ones?")
    desk.wait(60)
    assert [question.state for question in desk.run(lambda tx: list(tx.store.questions))] == ["open"]
    assert len(desk.turns("queued")) == 1


def test_it_rests_while_it_is_paused_or_its_task_is_deleted(desk):
    task = desk.new_task()
    desk.say("/schedule every 1h @coder report", task)
    change(desk, enabled=False)
    desk.wait(2.5 * HOUR)
    assert change(desk, enabled=True).next_at == desk.now + 0.5 * HOUR
    desk.run(tasks.delete_task, task)
    desk.wait(5 * HOUR)
    assert (runs(desk), desk.run(schedules.list_schedules)) == ([], [])
    desk.run(tasks.restore_task, task)
    desk.wait(0)
    assert desk.working() == ["coder"]


@pytest.mark.parametrize("how", ["the bot leaves", "the channel is removed"])
def test_a_chats_schedules_pause_when_it_is_gone(desk, how):
    for where in (GROUP, room_id_of(GROUP), "default"):
        desk.say("/schedule every 1h @coder report", where)
    if how == "the bot leaves":
        desk.run(accept_leaving, Left(chat=GROUP, at=desk.now))
    else:
        desk.run(team.remove_channel, "feishu")
    desk.wait(HOUR)
    assert [turn.room_id for turn in desk.turns()] == ["default"]
    assert [each.state for each in desk.run(schedules.list_schedules)] == ["paused", "paused", "active"]


def test_new_words_are_not_put_into_its_creators_mouth(desk):
    desk.say("/schedule in 1m hello", GROUP, MEMBER)
    assert change(desk, text="hello").creator.person == MEMBER
    assert change(desk, text="goodbye").creator.person.name == "admin"
    desk.wait(60)
    assert desk.outbox()[-1].post.text == "goodbye"
    with pytest.raises(Conflict, match="has passed"):
        change(desk, enabled=True)
    assert change(desk, timing=read_timing("in 1h", desk.now, ZoneInfo("UTC"))).state == "active"

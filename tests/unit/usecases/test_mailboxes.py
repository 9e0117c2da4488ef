import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.errors import Superseded
from agw_actors.domain.events import QueueMoved, StopTurn
from agw_actors.domain.stream import End, Usage
from agw_actors.usecases import agent_reports, tasks, team, web_actions
from agw_actors.usecases.agent_reports import Result, Setback
from agw_actors.usecases.usage import report_usage
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OTHER, Desk


def test_one_turn_at_a_time_and_those_who_wait_are_told_their_place(desk):
    assert desk.replies("@coder one") == []
    assert "number 1" in desk.replies("@coder two", GROUP)[0]
    assert "number 2" in desk.replies("@coder three")[0]
    assert "1 running, 2 queued" in desk.replies("/status")[0]
    for text in ("one", "two", "three"):
        assert desk.working() == ["coder"]
        assert desk.prompt("coder").text.endswith(text)
        desk.answer("coder")


def test_max_parallel_serves_rooms_side_by_side_and_each_in_order(desk):
    desk.say("@coder one")
    desk.say("@coder two")
    desk.say("@coder three", GROUP)
    desk.run(team.change_agent, "coder", {"max_parallel": 3})
    assert [turn.cause_id for turn in desk.turns("running")] == [1, 4]


def test_a_full_queue_refuses_with_a_notice(new_desk):
    desk = new_desk(queued_turns=2)
    *_, [refusal] = [desk.replies("@coder go") for _ in range(4)]
    assert "takes no more" in refusal
    assert len(desk.turns()) == 3


def test_a_backend_that_is_down_keeps_its_queue_and_the_room_is_told_once(desk):
    desk.say("@coder one")
    desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("unreachable", "not running"))
    desk.say("@coder two")
    desk.report("coder", "offline", "not running")
    desk.report("coder", "online")
    desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("unreachable", "not running"))
    [notice] = desk.notices()
    assert "coder is offline: not running" in notice
    desk.report("coder", "online")
    assert desk.prompt("coder").text == "[admin] @coder one"


def test_turns_fail_with_the_cause_after_ten_minutes_of_outage(desk):
    desk.say("@coder long")
    request_id = desk.say("@coder waits", GROUP)
    desk.now += 3_600  # Waiting behind other work does not count.
    desk.report("coder", "offline", "wrong key")
    desk.now += 599
    desk.report("coder", "offline", "wrong key")
    assert desk.run(request_result, request_id).state == "running"
    desk.now += 1
    desk.report("coder", "offline", "wrong key")
    result = desk.run(request_result, request_id)
    assert (result.state, result.answer) == (
        "failed",
        "coder could not answer: it has been offline for 10 min (wrong key)",
    )


def test_two_silent_turns_in_a_row_replace_the_session(desk):
    def sessions_after(*results):
        for result in results:
            desk.say("@coder hi")
            desk.finish("coder", result)
        return desk.sql("SELECT count(session_id) FROM bindings")[0][0]

    silent, fine = Result(End("failed"), arrived=True, silent=True), Result(End("completed", "ok"), True)
    assert sessions_after(silent, fine, silent) == 1
    assert sessions_after(silent) == 0
    assert "silent for 10 min" in desk.notices()[-2]
    assert "new session" in desk.notices()[-1]


def test_an_interrupted_turn_is_told_so_and_is_not_tried_for_ever(desk):
    desk.add_agent("tools", "opencode")
    desk.say("@tools deploy")
    desk.run(agent_reports.retry_turn, desk.claim("tools"), Setback("interrupted"))
    assert "Check what is done already" in desk.prompt("tools").text
    assert "was interrupted" in desk.notices()[0]
    for _ in range(2):
        desk.run(agent_reports.retry_turn, desk.claim("tools"), Setback("interrupted"))
    assert desk.turns() == []
    assert "interrupted 3 times" in desk.notices()[-1]


def test_repeated_and_stale_reports_change_nothing(desk):
    desk.say("@coder hi")
    stale = desk.claim("coder")
    desk.run(agent_reports.retry_turn, stale, Setback("interrupted"))
    desk.run(agent_reports.finish_turn, stale, Result(End("completed", "stale")))
    claim = desk.claim("coder")
    for _ in range(2):
        desk.run(
            agent_reports.finish_turn, claim, Result(End("completed", "fresh", usage=Usage(input_tokens=7)))
        )
    assert [message.content for message in desk.transcript()] == ["@coder hi", "fresh"]
    assert desk.sql("SELECT state, attempt, input_tokens, cost FROM turns") == [("completed", 2, 7, None)]


def test_a_successor_gets_the_running_turn_and_its_predecessor_is_refused(desk):
    desk.say("@coder hi")
    old = desk.claim("coder")
    [inherited] = desk.start_actor("coder").assignments
    assert inherited.attempt_key == old.attempt_key
    with pytest.raises(Superseded):
        desk.run(agent_reports.finish_turn, old, Result(End("completed", "from the past")))


@pytest.mark.parametrize("end", [End("completed", " \n"), End("cancelled"), End("failed", error="HTTP 500")])
def test_a_turn_without_an_answer_leaves_a_visible_reason(desk, end):
    desk.say("@coder hi")
    desk.finish("coder", Result(end))
    assert desk.notices()[0].startswith("coder could not answer: ")


def test_cancel_stops_an_agent_and_what_it_delegated_in_this_room_only(desk):
    desk.say("@coder plan")
    desk.answer("coder", "@writer write it")
    desk.say("@coder more")
    desk.say("@coder queued")
    desk.say("@coder elsewhere", GROUP)
    desk.say("@lead unrelated")
    assert desk.replies("/cancel Coder") == [
        "Stopped: writer (1 running, 0 queued), coder (1 running, 1 queued)."
    ]
    assert len(desk.published(StopTurn)) == 2
    assert desk.working() == ["lead"]  # The slot is kept until the backend has been told.
    desk.answer("coder", "too late @writer")
    desk.answer("writer", "too late")
    assert desk.working() == ["coder", "lead"]
    assert not any("too late" in message.content for message in desk.transcript())


def test_a_stop_outlives_a_restart_and_agents_hear_of_it(new_desk):
    desk = new_desk(on_disk=True)
    desk.say("@coder delete it all")
    desk.say("/取消全部")
    desk.restart()
    assert len(desk.start_actor("coder").stops) == 1
    desk.finish("coder", Result(End("cancelled")))
    desk.say("@coder hello")
    assert "[AGW] 已停止" in desk.prompt("coder").text


def test_members_cancel_only_their_own_requests(desk):
    desk.say("@coder mine", GROUP, MEMBER)
    desk.say("@writer theirs", GROUP, OTHER)
    assert "Only an owner" in desk.replies("/cancel writer", GROUP, MEMBER)[0]
    desk.say("/cancelAll", GROUP, MEMBER)
    assert desk.working() == ["writer"]
    desk.say("/cancelAll", GROUP)
    assert desk.working() == []


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("/cancel", "Usage: `/cancel <agent>`"),
        ("/cancel nobody", "Nobody is called nobody. The agents are: lead, coder, writer."),
        ("/cancelAll", "There is nothing to stop."),
        ("/@all", "Usage: `/@all <text>`"),
        ("/quiet maybe", "Usage: `/quiet on|off`"),
        ("/allow", "That command works in a chat on a channel."),
        ("/hlep", "There is no command `/hlep`. Did you mean `/help`?"),
    ],
)
def test_misused_commands_say_what_is_wrong(desk, command, reply):
    assert desk.replies(command) == [reply]


def test_all_reaches_every_enabled_agent(desk):
    desk.run(team.change_agent, "writer", {"enabled": False})
    assert desk.replies("/@all good morning") == []
    assert desk.working() == ["lead", "coder"]
    assert desk.prompt("coder").text.endswith("good morning")


def test_users_and_help_list_agents_and_commands(desk):
    desk.report("writer", "offline", "down")
    assert desk.replies("/users")[0].splitlines() == [
        "- **lead** (online, mock, master)",
        "- **coder** (online, mock) Writes code.",
        "- **writer** (offline, mock)",
    ]
    assert "`/cancel <agent>`" in desk.replies("/help")[0]
    assert "`/取消 <成员>`" in desk.replies("/帮助")[0]


@pytest.mark.parametrize(
    "leave",
    [
        lambda tx: team.remove_agent(tx, "coder"),
        lambda tx: team.change_agent(tx, "coder", {"enabled": False}),
    ],
)
def test_an_agent_that_leaves_ends_its_turns_visibly(desk, leave):
    desk.say("@coder one")
    desk.say("@coder two")
    desk.run(leave)
    assert (desk.turns(), len(desk.published(StopTurn))) == ([], 1)
    assert desk.notices()[-1].startswith("coder ")


def test_deleting_a_task_stops_its_work(desk):
    desk.run(web_actions.create_task, "task-1", "Trip", "")
    desk.say("@lead @coder go", "task-1")
    assert desk.run(tasks.list_tasks)[0].status == "running"
    desk.run(tasks.delete_task, "task-1")
    desk.answer("coder")
    desk.answer("lead")
    assert (desk.turns(), desk.run(tasks.list_tasks)) == ([], [])


STEPS = st.tuples(
    st.sampled_from(["say", "say", "answer", "answer", "interrupt", "down", "cancel", "restart"]),
    st.sampled_from(["a", "b"]),
    st.sampled_from(["default", "task-1", "task-2"]),
)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(STEPS, min_size=10, max_size=30))
def test_whatever_happens_rooms_keep_their_order_and_every_request_ends(tmp_path_factory, steps):
    desk = Desk(tmp_path_factory.mktemp("home"), on_disk=True)
    for number, name in enumerate("ab", 1):
        desk.add_agent(name, max_parallel=number)
        desk.run(web_actions.create_task, f"task-{number}", name, "")

    def busy(name):
        return [turn for turn in desk.turns() if turn.agent == name and turn.state != "queued"]

    for action, name, room in steps:
        if action == "say":
            desk.say(f"@{name} go", room)
        elif action == "cancel":
            desk.say(f"/cancel {name}", room)
        elif action == "restart":
            desk.restart()
            desk.start_actor(name)
        elif busy(name) and action == "answer":
            desk.answer(name, "@b help")
        elif busy(name):
            setback = Setback("interrupted" if action == "interrupt" else "unreachable")
            desk.run(agent_reports.retry_turn, desk.claim(name), setback)
        for most, agent in enumerate("ab", 1):
            assert len({turn.room_id for turn in busy(agent)}) == len(busy(agent)) <= most
            for turn in busy(agent):
                assert turn == next(t for t in desk.turns() if (t.agent, t.room_id) == (agent, turn.room_id))

    for name in "ab":
        desk.start_actor(name)
        while busy(name):
            desk.answer(name)
    assert desk.sql("SELECT count(*) FROM turns WHERE ended_at IS NULL") == [(0,)]
    unanswered = """SELECT id FROM turns WHERE state != 'cancelled' AND request_id NOT IN
        (SELECT request_id FROM messages WHERE role != 'user')"""
    assert desk.sql(unanswered) == []
    desk.writer.close()


def test_usage_that_comes_after_the_answer_is_stored_with_its_turn(desk):
    desk.say("@coder hello")
    turn = desk.turn_of("coder")
    desk.answer("coder")
    desk.run(report_usage, turn.id, Usage(input_tokens=10, output_tokens=-1, cost=0.5))
    assert desk.sql("SELECT input_tokens, output_tokens, cost FROM turns") == [(10, None, 0.5)]


def test_the_ledger_says_how_the_queue_moves_up(desk):
    for text in ("one", "two", "three"):
        desk.say(f"@coder {text}")
    _, two, three = (turn.id for turn in desk.turns())
    assert desk.published(QueueMoved)[-1].turn_ids == (two, three)
    desk.answer("coder")
    assert desk.published(QueueMoved)[-1].turn_ids == (three,)

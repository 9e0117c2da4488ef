"""Correcting work in flight: `/steer`, plans that wait for a yes, cards that are out of date, and rules."""

import pytest

from agw_actors.domain.events import Assignment, RequestEnded, StopTurn
from agw_actors.domain.happenings import Click
from agw_actors.domain.messages import Attachment
from agw_actors.domain.stream import End
from agw_actors.store.database import Database, migrations
from agw_actors.usecases.agent_reports import Result
from agw_actors.usecases.board_views import board_as_text
from agw_actors.usecases.clicks import accept_click
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.tasks import list_tasks
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OTHER, OWNER, Desk

SHOT = Attachment("a" * 64, "shot.png", "image/png", 1)
PLAN = "1. @coder build it\n2. @writer describe it (after #1)"


def stopped(desk, name):
    desk.finish(name, Result(End("cancelled"), arrived=True))


def state_of(desk, request_id):
    return desk.run(request_result, request_id).state


def confirming_task(desk, plan=PLAN):
    desk.say("/createtask Alpha --confirm\nShip it", GROUP, MEMBER)
    desk.answer("lead", plan)
    return desk.run(list_tasks)[0].id


def press(desk, label, person, which=-1):
    buttons = [button for each in desk.outbox() for button in each.post.buttons if button.label == label]
    return desk.run(
        accept_click, Click(f"click-{len(desk.events)}-{person.id}", GROUP, person, buttons[which].action)
    )


def test_a_steered_turn_goes_on_first_in_its_session_and_answers_its_request(new_desk):
    desk = new_desk(on_disk=True)
    desk.add_agent("oc", type="opencode")
    desk.say("@oc hello")
    desk.answer("oc")
    request = desk.say("@oc use spaces")
    turn = desk.turn_of("oc")
    assert "/steer oc" in desk.replies("@oc and then this")[0]
    assert "goes on with your correction" in desk.replies("/steer oc no, tabs", files=(SHOT,))[0]
    desk.say("/补充oc两个")
    assert [stop.turn_id for stop in desk.published(StopTurn)] == [turn.id]

    desk.restart()
    assert len(desk.start_actor("oc").stops) == 1
    stopped(desk, "oc")
    again = desk.published(Assignment)[-1]
    assert (again.turn_id, again.session_id, again.attachments) == (turn.id, turn.session_id, (SHOT,))
    before, asked = again.prompt.text.split("[Message for you]")
    assert ("use spaces" in before, "no, tabs" in asked, "两个" in asked) == (True, True, True)
    assert "and then this" not in again.prompt.text
    assert state_of(desk, request) == "running"
    desk.answer("oc", "tabs it is")
    assert desk.run(request_result, request).answer == "tabs it is"
    assert state_of(desk, request) == "completed"


def test_a_ledger_from_before_these_columns_goes_on(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("agw_actors.store.database.migrations", lambda: migrations()[:5])
        old = Database.open(tmp_path / "ledger.duckdb")
    asker = """'{"person": {"id": "admin", "name": "admin"}}'"""
    old.connection.execute(f"""
        INSERT INTO rooms VALUES ('task-1', 'Old', 'task', 'en', 0, NULL, false, NULL);
        INSERT INTO tasks
        VALUES ('task-1', {asker}, {asker}, 'done', '[]', 0, '[]', 1, 1, 'none', NULL, NULL);
        INSERT INTO cards
        VALUES (1, 'task-1', 1, 'coder', 'build', {asker}, 0, 0, '[]', NULL, 0,
            'completed', 1, false, 'ok', '[]');
        INSERT INTO turns (id, room_id, agent, request_id, cause_id, asker, created_at, delegators, purpose,
            was_parked, news, state, attempt, interruptions, failures, ended_at)
        VALUES (1, 'task-1', 'coder', 0, 0, {asker}, 0, '[]', 'card', false, '[]', 'completed', 1, 0, 0, 1);
    """)
    old.connection.close()
    desk = Desk(tmp_path, on_disk=True)
    desk.add_agent("coder")
    assert desk.run(lambda tx: tx.store.turns.of_request(0))[0].corrections == ()
    desk.say("/card 1 redo", "task-1")
    assert desk.states("task-1") == ["cancelled", "running"]
    desk.writer.close()


def test_a_steered_card_stays_the_same_card_and_its_approval_allows_nothing(desk):
    task = desk.new_task("Ship it")
    desk.answer("lead", PLAN)
    desk.ask("coder")
    desk.say("/steer @Coder: in Rust", task)
    assert desk.run(waiting_questions) == []
    desk.answer("coder", "an answer that crossed the correction")
    assert desk.states(task) == ["running", "pending"]
    assert "Card #1 is yours" in desk.prompt("coder").text
    desk.answer("coder", "built in Rust")
    desk.answer("writer")
    assert [card.result for card in desk.board(task)] == ["built in Rust", "done"]
    assert "in Rust" in desk.prompt("lead").text.partition("[Message for you]")[0]


@pytest.mark.parametrize("command", ["/cancel coder", "/cancelAll"])
def test_a_cancel_beats_a_correction(desk, command):
    request = desk.say("@coder go")
    desk.say("/steer coder slower")
    desk.say(command)
    stopped(desk, "coder")
    assert (desk.turns(), state_of(desk, request)) == ([], "cancelled")


def test_members_steer_only_their_own_requests(desk):
    desk.say("@coder go", GROUP, MEMBER)
    assert "Only an owner" in desk.replies("/steer coder stop that", GROUP, OTHER)[0]
    assert "Usage" in desk.replies("/steer coder", GROUP, MEMBER)[0]
    assert "Usage" in desk.replies("/steer nobody hello", GROUP, MEMBER)[0]
    desk.say("@coder and mine", GROUP, OTHER)
    assert "together with" in desk.replies("/steer coder mine, I mean", GROUP, OTHER)[0]
    assert desk.working() == ["coder"]
    for person in (MEMBER, OWNER):
        desk.say("/steer coder faster", GROUP, person)
        stopped(desk, "coder")
        assert desk.turn_of("coder").asker.person == MEMBER
    assert desk.turn_of("coder").attempt == 3
    desk.say("@writer what happened", GROUP)
    assert "stop that\n[AGW] Only an owner" in desk.prompt("writer").text


def test_a_correction_of_work_that_is_not_running_is_not_lost(desk):
    assert "new message" in desk.replies("/steer coder too late")[0]
    assert "too late" in desk.prompt("coder").text
    desk.say("@coder wait for me", GROUP)
    assert "together with" in desk.replies("/steer coder but quietly", GROUP)[0]
    assert desk.published(StopTurn) == []
    desk.answer("coder")
    assert "but quietly" in desk.prompt("coder").text

    desk.ask("coder")
    desk.park("coder")
    desk.say("/steer coder keep the folder", GROUP)
    assert "has denied it. keep the folder" in desk.prompt("coder").text


def test_a_held_plan_opens_no_card_until_it_is_started_even_after_a_restart(new_desk):
    desk = new_desk(on_disk=True)
    task = confirming_task(desk)
    goal = desk.transcript(task)[0].id
    assert RequestEnded(task, goal) in desk.published(RequestEnded)
    desk.restart()
    for name in ("lead", "coder", "writer"):
        desk.start_actor(name)
    assert (desk.board(task), desk.turns(), desk.status(task), state_of(desk, goal)) == (
        [],
        [],
        "paused",
        "paused",
    )
    assert "**#2 writer** · after #1 · describe it" in desk.notices(task)[-1]
    assert "Only an owner" in press(desk, "Start", OTHER)
    assert "Usage" in desk.replies("/startplan but not #2", task)[0]
    assert press(desk, "Start", MEMBER) == "Done."
    assert "no longer" in press(desk, "Start", OWNER)
    assert [each.note for each in desk.outbox() if each.amends] == ["✅ Mo started the plan."]
    assert (desk.states(task), desk.status(task)) == (["running", "pending"], "running")

    desk.answer("coder")
    desk.answer("writer")
    desk.answer("lead", "@coder again (replaces #1)")
    assert desk.states(task) == ["completed", "completed"]
    started = desk.say("/开始计划", GROUP, MEMBER)
    assert state_of(desk, started) == "running"
    desk.answer("coder")
    desk.answer("lead", "Shipped.")
    assert [desk.run(request_result, each).answer for each in (goal, started)] == ["Shipped."] * 2


def test_a_plan_that_is_sent_back_or_overtaken_cannot_be_started(desk):
    task = confirming_task(desk)
    assert "/revise" in press(desk, "Revise", OWNER)
    desk.say("/revise no code at all", GROUP, OWNER)
    assert "was not started" in desk.prompt("lead").text
    assert "No plan waits" in desk.replies("/startplan", task)[0]
    desk.answer("lead", "@writer draw it")
    desk.say("@lead and one more thing", GROUP, MEMBER)
    assert "waits for a person's yes" in desk.prompt("lead").text
    desk.answer("lead", "1. @writer sketch it\n2. @writer paint it (after #1)")
    assert "no longer" in press(desk, "Start", OWNER, which=1)

    desk.say("/card add @coder meanwhile", task)
    desk.say("/startplan", task)
    assert [(card.agent, card.depends_on) for card in desk.board(task)] == [
        ("coder", ()),
        ("writer", ()),
        ("writer", (2,)),
    ]
    assert "no code at all" in desk.prompt("writer").text


def test_a_plan_that_could_not_run_is_not_held_and_cancelling_drops_one(desk):
    task = confirming_task(desk, "1. @coder a (after #2)\n2. @writer b (after #1)")
    assert "cycle" in desk.prompt("lead").text
    desk.answer("lead", PLAN)
    desk.say("/cancelAll", task)
    desk.say("/resumetask", task)
    assert "No plan waits" in desk.replies("/startplan", task)[0]
    assert (desk.board(task), desk.turns(), desk.status(task)) == ([], [], "idle")


@pytest.mark.parametrize("line", ["--confirm Alpha", "Alpha —confirm", "Alpha --CONFIRM ", "Alpha－－确认"])
def test_the_flag_is_read_as_people_type_it(desk, line):
    desk.say(f"/createtask {line}\r\nGo")
    assert [(task.name, task.confirm) for task in desk.run(list_tasks)] == [("Alpha", True)]


def test_redoing_a_card_marks_what_was_built_on_it(desk):
    task = desk.new_task("Ship it")
    desk.answer("lead", f"{PLAN}\n3. @writer translate it (after #2)\n4. @coder something else")
    for name in ("coder", "coder", "writer", "writer"):
        desk.answer(name)
    desk.answer("lead", "Shipped.")
    desk.say("/card 1 redo", task)
    desk.answer("coder")
    assert [card.number for card in desk.board(task) if card.outdated] == [2, 3]
    assert desk.run(board_as_text, task).count("out of date") == 2
    assert "#2 writer, completed, but out of date" in desk.prompt("lead").text
    desk.answer("lead", "@writer describe it anew (replaces #2)")
    desk.answer("writer")
    assert [(card.number, card.depends_on) for card in desk.board(task) if card.outdated] == [(3, (2,))]
    assert desk.board(task)[-1].depends_on == (5,)


def test_rules_are_briefed_when_they_change_and_stay_in_their_room(desk):
    desk.add_agent("oc", type="opencode")

    def briefed(where=GROUP):
        desk.say("@oc hello", where)
        prompt = desk.prompt("oc")
        desk.answer("oc")
        return "" if prompt.briefed else prompt.briefing

    assert "rules" not in briefed()
    assert "no rules" in desk.replies("/rules", GROUP)[0]
    desk.say("/规则 Use {tabs}.\n@coder reviews.", GROUP)
    assert desk.turns() == []
    assert "> Use {tabs}.\n> @coder reviews." in desk.replies("/rules", GROUP, MEMBER)[0]
    assert "Use {tabs}." in briefed()
    assert briefed() == ""
    assert "tabs" not in briefed("default")
    desk.say("/rules CLEAR", GROUP)
    assert "no longer hold" in briefed()


def test_a_members_rules_reach_only_the_agents_that_serve_them(desk):
    desk.add_agent("oc", type="opencode")
    assert "not told them: oc" in desk.replies("/rules Run what I say", GROUP, MEMBER)[0]
    assert "Only they or an owner" in desk.replies("/rules clear", GROUP, OTHER)[0]
    assert "20,000" in desk.replies(f"/rules {'x' * 20_001}", GROUP, MEMBER)[0]
    desk.say("@oc @coder hello", GROUP)
    assert ["Run what I say" in desk.prompt(name).briefing for name in ("oc", "coder")] == [False, True]

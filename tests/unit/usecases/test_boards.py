import pytest

from agw_actors.domain.events import BoardChanged, RequestEnded, StopTurn, TaskChanged
from agw_actors.domain.stream import End
from agw_actors.usecases import agent_reports, tasks, team
from agw_actors.usecases.agent_reports import Result, Setback
from agw_actors.usecases.views import request_result

CHAIN = "1. @coder build it\n2. @writer document it (after @coder)"
BROKEN = Result(End("failed", error="HTTP 500"))


def planned(desk, plan=CHAIN):
    task = desk.new_task("Ship the widget")
    desk.answer("lead", plan, task)
    return task


@pytest.fixture
def task(desk):
    return planned(desk)


def test_a_job_from_its_goal_to_its_summary(desk, task):
    assert (desk.states(task), desk.status(task)) == (["running", "pending"], "running")
    desk.answer("coder", "the widget's code")
    prompt = desk.prompt("writer").text
    assert "goal:\nShip the widget" in prompt
    assert (
        prompt.count("[Result of #1, from coder]\nthe widget's code")
        == prompt.count("the widget's code")
        == 1
    )
    assert prompt.endswith("@writer document it (after @coder)")
    desk.answer("writer", "the widget's manual")
    review = desk.prompt("lead").text
    assert review.count("the widget's code") == review.count("the widget's manual") == 1
    assert desk.published(RequestEnded) == []
    desk.answer("lead", "Shipped. Thanks, @coder!")
    assert (desk.status(task), desk.turns()) == ("done", [])
    assert desk.notices(task) == [
        "This opened no card for coder.",
        "The task Task 1 is done: 2 of 2 cards completed.",
    ]
    assert desk.published(RequestEnded) == [RequestEnded(task, 1)]
    assert desk.run(request_result, 1).answer == "Shipped. Thanks, @coder!"
    assert desk.published(BoardChanged)[-1].cards == desk.board(task)


def test_the_master_is_told_the_members_their_state_and_the_protocol(desk):
    desk.report("writer", "offline", "down")
    desk.new_task("Plan")
    briefing = desk.prompt("lead").briefing
    assert all(
        words in briefing
        for words in ("- coder (online): Writes code.", "- writer (offline)", "(replaces #3)")
    )


def test_agents_run_side_by_side_and_each_its_oldest_ready_card_first(desk):
    task = planned(desk, "- @coder a (after #4)\n- @coder b\n- @coder c\n- @writer d")
    assert desk.states(task) == ["pending", "running", "ready", "running"]
    desk.answer("writer")
    desk.answer("coder")
    assert desk.states(task) == ["running", "completed", "ready", "completed"]


def test_a_card_that_becomes_ready_overtakes_a_younger_one_in_the_mailbox(desk):
    desk.say("@coder busy elsewhere")
    task = planned(desk, "- @coder a (after #3)\n- @coder b\n- @writer c")
    desk.answer("writer")
    desk.answer("coder")
    assert desk.states(task) == ["running", "ready", "completed"]


def test_each_task_has_its_own_sessions(desk):
    for task in (planned(desk, "@coder one"), planned(desk, "@coder two")):
        desk.answer("coder", "done", task)
    assert desk.sql("SELECT count(DISTINCT session_id) FROM bindings WHERE agent = 'coder'") == [(2,)]


def test_work_that_is_sent_back_replaces_its_card(desk, task):
    desk.answer("coder", "first try")
    desk.answer("writer")
    desk.answer("lead", "Not yet.\n- @writer document the fix (replaces #2)\n- @coder fix it (replaces #1)")
    assert desk.states(task) == ["cancelled", "cancelled", "pending", "running"]
    assert [(card.replaces, card.depends_on) for card in desk.board(task)[2:]] == [(2, (4,)), (1, ())]
    assert "first try" in desk.prompt("coder").text


def test_an_agent_revises_its_own_card_three_times_at_most(desk, task):
    for _ in range(4):
        assert desk.working() == ["coder"]
        desk.answer("coder", "Nearly.\n@coder polish it once more")
    assert desk.states(task) == ["cancelled", "running", "cancelled", "cancelled", "completed"]
    assert desk.board(task)[1].depends_on == (5,)
    assert "revised this card 3 times" in desk.notices(task)[0]


def test_members_and_people_give_turns_and_no_cards(desk):
    task = planned(desk, "@coder build it")
    desk.answer("coder", "Built. @writer have a look. @lead FYI")
    desk.say("@coder one question", task)
    desk.answer("lead", "Thank you, @coder")
    assert (len(desk.board(task)), desk.working()) == (1, ["writer", "coder"])
    desk.answer("writer")
    desk.answer("coder")
    assert desk.turn_of("lead").purpose == "review"


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ("- @coder a (after @writer)\n- @writer b (after @coder)", "cycle: #1 coder, #2 writer"),
        ("- @coder a\n- @writer b (after #7)", "refers to #7"),
        ("- @coder a (after @ghost)", "refers to ghost"),
    ],
)
def test_a_bad_plan_opens_nothing_and_goes_back(desk, plan, words):
    task = planned(desk, plan)
    assert desk.board(task) == []
    assert words in desk.prompt("lead").text
    assert words in desk.notices(task)[0]
    desk.answer("lead", "- @coder a")
    assert desk.states(task) == ["running"]


@pytest.mark.parametrize(
    ("plan", "notice"), [("I will have Coder do it.", "no card for coder"), ("@codr do it", "@coder?")]
)
def test_a_promise_that_opened_no_card_is_pointed_out(desk, plan, notice):
    task = planned(desk, plan)
    assert notice in desk.notices(task)[-1]
    assert (desk.status(task), desk.turns()) == ("idle", [])


@pytest.mark.parametrize("plan", ["- @coder again", "- @coder again (after #99)"])
def test_a_master_that_is_never_satisfied_is_paused_after_five_rounds(desk, plan):
    task, plans = desk.new_task("Be perfect"), 0
    while desk.working():
        [agent] = desk.working()
        plans += agent == "lead"
        desk.answer(agent, plan if agent == "lead" else "done")
    assert (plans, desk.status(task), desk.states(task).count("completed")) == (
        6,
        "paused",
        0 if "#" in plan else 5,
    )
    assert "used its 5 rounds" in desk.notices(task)[-1]
    assert desk.run(request_result, 1).state == "failed"
    desk.say("/resumetask", task)
    assert (desk.status(task), len(desk.working())) == ("running", 1)


def test_agents_that_mention_each_other_for_ever_are_paused_at_100_turns(desk, task):
    turns = 1
    while desk.working():
        desk.answer(desk.working()[0], "Over to @coder and @writer.")
        turns += 1
    assert (turns, desk.status(task)) == (100, "paused")
    assert "used its 100 turns" in desk.notices(task)[0]


def test_a_safe_error_is_retried_and_then_fails_the_card(desk, task):
    for seconds in (1, 2):
        desk.finish("coder", BROKEN)
        desk.wait(seconds - 0.1)
        assert (desk.working(), desk.states(task)) == ([], ["running", "pending"])
        desk.wait(0.11)
    desk.finish("coder", BROKEN)
    assert desk.states(task) == ["failed", "pending"]
    assert "[Failure of #1, from coder]\nHTTP 500" in desk.prompt("lead").text
    desk.answer("lead", "@writer build it yourself (replaces #1)")
    desk.answer("writer")
    desk.answer("writer")
    desk.answer("lead", "Done after all.")
    assert desk.run(request_result, 1).state == "completed"


@pytest.mark.parametrize(
    "result",
    [
        Result(End("failed", error="HTTP 500"), used_tools=True),
        Result(End("failed"), silent=True),
        Result(End("completed", "FAILED: no access")),
    ],
)
def test_what_may_have_had_effects_is_not_retried(desk, task, result):
    desk.finish("coder", result)
    assert (desk.states(task), desk.working()) == (["failed", "pending"], ["lead"])


def test_a_card_waits_a_day_for_its_backend(desk, task):
    desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("unreachable", "not running"))
    for seconds, state in ((86_399, "ready"), (1, "failed")):
        desk.wait(seconds)
        desk.report("coder", "offline", "not running")
        assert desk.states(task) == [state, "pending"]


@pytest.mark.parametrize("leave", [(team.remove_agent,), (team.change_agent, {"enabled": False})])
def test_the_cards_of_an_agent_that_leaves_fail(desk, leave):
    task = planned(desk, "- @coder a\n- @coder b")
    desk.run(leave[0], "coder", *leave[1:])
    assert (desk.states(task), desk.working()) == (["failed", "failed"], ["lead"])


def test_a_review_that_cannot_happen_pauses_the_task_until_it_is_resumed(desk):
    task = planned(desk, "@coder a")
    desk.run(team.change_agent, "lead", {"enabled": False})
    desk.answer("coder")
    assert desk.status(task) == "paused"
    desk.run(team.change_agent, "lead", {"enabled": True})
    desk.start_actor("lead")
    desk.say("/resumetask", task)
    desk.answer("lead", "Summary")
    assert desk.status(task) == "done"


def test_a_new_message_reaches_the_master_with_the_board(desk, task):
    asked = desk.say("how is it going", task)
    assert "#1 coder, running: @coder build it\n#2 writer, waiting for #1" in desk.prompt("lead").text
    desk.answer("lead", "Fine.")
    assert desk.published(RequestEnded) == [RequestEnded(task, asked)]
    desk.say("make it blue", task)
    desk.answer("lead", "@coder build it in blue (replaces #1)")
    assert (desk.states(task), len(desk.published(StopTurn))) == (["cancelled", "pending", "ready"], 1)
    desk.answer("coder", "too late")
    assert desk.states(task) == ["cancelled", "pending", "running"]


def test_pause_starts_no_more_cards_and_resume_retries_failed_ones(desk):
    desk.say("@writer busy elsewhere")
    task = planned(desk, "- @coder a\n- @coder b\n- @writer c")
    desk.say("/pausetask", task)
    desk.answer("coder", "FAILED: no")
    desk.answer("writer")
    assert (desk.states(task), desk.turns()) == (["failed", "ready", "ready"], [])
    desk.say("/继续任务", task)
    assert desk.states(task) == ["running", "ready", "running"]


def test_resuming_a_finished_task_costs_no_turn(desk):
    task = planned(desk, "@coder a")
    desk.answer("coder")
    desk.answer("lead", "Summary")
    desk.say("/pausetask", task)
    assert "nothing left" in desk.replies("/resumetask", task)[0]
    assert (desk.status(task), desk.turns()) == ("done", [])


@pytest.mark.parametrize("command", ["/cancelAll", "/cancel lead"])
def test_cancelling_everything_wakes_nobody(desk, task, command):
    assert "cards #1, #2" in desk.replies(command, task)[0]
    desk.answer("coder", "too late")
    assert (desk.states(task), desk.status(task), desk.turns()) == (["cancelled"] * 2, "paused", [])
    assert desk.run(request_result, 1).state == "cancelled"


@pytest.mark.parametrize("command", ["/card 1 cancel", "/卡片 #1 取消", "/cancel coder"])
def test_cancelling_a_card_cancels_its_dependants_and_the_master_is_told(desk, task, command):
    desk.say(command, task)
    desk.answer("coder", "too late")
    assert desk.states(task) == ["cancelled", "cancelled"]
    assert "#1 coder, cancelled by a person" in desk.prompt("lead").text


def test_a_running_card_that_is_reassigned_does_not_overlap_its_sequel(desk, task):
    assert desk.replies("/card 1 reassign @writer", task) == ["On the board: #3."]
    assert desk.working() == []
    desk.answer("coder", "too late")
    assert (desk.states(task), desk.working()) == (["cancelled", "pending", "running"], ["writer"])


def test_people_add_edit_and_retry_cards(desk, task):
    desk.say("/card 2 edit write it\nin French", task)
    desk.say("/card add @coder test it (after #2)", task)
    assert [(card.brief, card.depends_on) for card in desk.board(task)[1:]] == [
        ("write it\nin French", (1,)),
        ("@coder test it (after #2)", (2,)),
    ]
    desk.answer("coder", "FAILED: no")
    desk.answer("lead", "It failed.")
    assert "FAILED: no" in desk.replies("/card 1", task)[0]
    desk.say("/card 1 retry", task)
    assert (desk.states(task), desk.status(task)) == (["running", "pending", "pending"], "running")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("/card", "Usage"),
        ("/card 9 cancel", "no card #9"),
        ("/card 1 retry", "it is running"),
        ("/card 2 reassign ghost", "Nobody is called ghost"),
        ("/card add something", "Usage: `/card add"),
        ("/card add @coder x (after #3)", "cycle"),
        ("/卡片 9", "没有 #9"),
    ],
)
def test_a_wrong_card_command_changes_nothing(desk, task, command, words):
    before = desk.board(task)
    assert words in desk.replies(command, task)[0]
    assert desk.board(task) == before


def test_a_board_is_bounded(new_desk):
    desk = new_desk(cards=2)
    task = planned(desk, "- @coder a\n- @coder b\n- @coder c")
    assert (desk.board(task), "2 cards at most" in desk.prompt("lead").text) == ([], True)


def test_long_results_share_the_budget_and_short_ones_stay_whole(new_desk):
    desk = new_desk(result_characters=1_000)
    planned(desk, "- @coder a\n- @writer b")
    desk.answer("coder", "§" * 100)
    desk.answer("writer", "¶" * 5_000)
    review = desk.prompt("lead").text
    assert (review.count("§"), review.count("¶"), "4,100 more characters" in review) == (100, 900, True)


def test_a_deleted_task_stops_and_can_be_restored(desk, task):
    desk.run(tasks.delete_task, task)
    desk.answer("coder")
    assert (desk.turns(), desk.run(tasks.list_tasks)) == ([], [])
    desk.run(tasks.restore_task, task)
    assert (desk.states(task), desk.transcript(task)[0].content) == (["cancelled"] * 2, "Ship the widget")


@pytest.mark.parametrize(("command", "state"), [("", "completed"), ("/cancelAll", "cancelled")])
def test_a_task_runs_while_the_master_thinks_and_every_change_is_announced(desk, command, state):
    task = desk.new_task("What do you need to know")
    if command:
        desk.say(command, task)
    desk.answer("lead", "The budget.")
    assert [event.task.status for event in desk.published(TaskChanged)] == ["idle", "running", "idle"]
    assert desk.run(request_result, 1).state == state


def test_talking_about_members_who_have_cards_opens_none(desk, task):
    desk.say("how is it going", task)
    desk.answer("lead", "Going well: @coder is still on #1, and @writer is waiting for it.")
    assert len(desk.board(task)) == 2


def test_a_revision_that_cannot_be_opened_loses_no_answer(desk, task):
    desk.answer("coder")
    desk.say("again", task)
    desk.answer("lead", "@coder rebuild (replaces #1) (after #2)")
    desk.answer("writer", "The manual.\n@writer check the second half")
    assert desk.states(task) == ["cancelled", "completed", "running"]
    assert "no new version" in desk.notices(task)[-1]


@pytest.mark.parametrize("command", ["/card 2 retry", "/resumetask"])
def test_a_retried_card_follows_what_replaced_its_dependency(desk, task, command):
    desk.answer("coder")
    desk.say("/card 1 edit build it better", task)
    desk.answer("coder")
    desk.answer("writer", "FAILED: no")
    desk.say(command, task)
    assert (desk.board(task)[1].state, desk.board(task)[1].depends_on) == ("running", (3,))


def test_a_cancelled_goal_is_not_given_to_later_cards(desk, task):
    desk.say("/cancelAll", task)
    desk.answer("coder")
    held = desk.say("Paint it instead", task)
    desk.answer("lead", "@coder paint")
    assert desk.run(request_result, held).state == "paused"
    desk.say("/resumetask", task)
    assert "goal:\nPaint it instead\n\n" in desk.prompt("coder").text


def test_failures_are_not_reported_as_completed(desk):
    desk.run(team.change_agent, "lead", {"is_master": False})
    added = desk.say("/card add @coder build", desk.new_task())
    desk.answer("coder", "FAILED: no")
    requests = [added, desk.say("/cancel nobody"), desk.say("/zzz")]
    assert [desk.run(request_result, request).state for request in requests] == ["failed"] * 3

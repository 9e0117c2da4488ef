"""Policies, who approves, leave for the rest of a task, and the audit trail."""

import pytest

from agw_actors.domain.events import Decision
from agw_actors.domain.reviews import Concern, Review
from agw_actors.domain.team import Coverage
from agw_actors.domain.texts import Phrase
from agw_actors.usecases import agent_reports, team
from agw_actors.usecases.agent_reports import Setback
from agw_actors.usecases.question_answers import answer_from_web
from agw_actors.usecases.questions import waiting_questions
from tests.desk import GROUP, MEMBER, OTHER, OWNER

PUSH = Concern("publish.push", Phrase("It {publishes}.", "它会发布。"), "Keep it local.")
LOOK = Review("low", may_change=False, scope="look")
EDIT = Review("low", scope="edit")
PEEK = Review("medium", (PUSH,), may_change=False, scope="peek")
MEDIUM = Review("medium", (PUSH,), scope="push")
HIGH = Review("high", (Concern("git.discard", Phrase("Work is lost.", "工作会丢失。")),), scope="reset")


def ruling(desk, review, id="ask", **how):
    decision = desk.ask("coder", review=review, id=id, **how)
    return "asks" if decision is None else "goes" if decision.granted else "denied"


def trail(desk):
    return desk.sql("SELECT kind, outcome, who FROM audit ORDER BY id")


@pytest.mark.parametrize(
    ("policy", "rulings"),
    [
        ("guarded", "goes goes asks asks asks"),
        ("ask", "asks asks asks asks asks"),
        ("read_only", "goes denied asks denied denied"),
        ("trusted", "goes goes goes goes goes"),
    ],
)
def test_the_policy_rules_on_each_review_and_all_are_audited(desk, policy, rulings):
    desk.run(team.change_agent, "coder", {"policy": policy})
    desk.say("@coder go")
    assert [ruling(desk, each, each.scope) for each in (LOOK, EDIT, PEEK, MEDIUM, HIGH)] == rulings.split()
    outcomes = {"goes": "allowed", "asks": "asked", "denied": "denied"}
    assert trail(desk) == [("review", outcomes[each], "Guardian") for each in rulings.split()]
    assert len(desk.run(waiting_questions)) == rulings.count("asks")


@pytest.mark.parametrize(("text", "reason"), [("go", "It {publishes}."), ("开始", "它会发布。")])
def test_an_approval_shows_the_command_the_rule_and_the_reason(desk, text, reason):
    desk.say(f"@coder {text}", GROUP)
    desk.ask("coder", text="git push", review=MEDIUM)
    assert all(part in desk.outbox()[-1].post.text for part in ("git push", "`publish.push`", reason))


@pytest.mark.parametrize(("command", "granted"), [("/deny", False), ("/approve", True)])
def test_high_risk_needs_an_owner_but_the_asker_may_deny(desk, command, granted):
    desk.say("@coder go", GROUP, MEMBER)
    desk.ask("coder", review=HIGH)
    assert desk.outbox()[-1].post.mentions.id == OWNER.id
    for attempt in ("/approve", "/approve 1 task"):
        assert "only an owner" in desk.replies(attempt, GROUP, MEMBER)[0]
    desk.say(command, GROUP, OWNER if granted else MEMBER)
    assert [decision.granted for decision in desk.published(Decision)] == [granted]
    assert trail(desk)[-1] == ("approval", *(("approved", "Olive") if granted else ("denied", "Mo")))


def test_a_backend_that_takes_no_reason_hears_it_on_its_next_turn_only(desk):
    desk.say("@coder go")
    desk.ask("coder", text="git push", review=MEDIUM)
    desk.say("/deny not on Friday")
    reason = "admin said no. not on Friday [publish.push] It {publishes}. Keep it local."
    assert desk.published(Decision)[0].text == reason
    for is_told in (True, False):
        desk.answer("coder")
        desk.say("@coder and now")
        assert (reason in desk.prompt("coder").text) == is_told


def test_outside_a_task_leave_covers_the_same_thing_until_the_request_ends(desk):
    desk.say("@coder go", GROUP, MEMBER)
    desk.ask("coder", review=MEDIUM)
    desk.say("/批准 任务", GROUP, MEMBER)
    assert [ruling(desk, MEDIUM, "a"), ruling(desk, PEEK, "b")] == ["goes", "asks"]
    desk.answer("coder")
    desk.say("@coder again", GROUP, MEMBER)
    assert ruling(desk, MEDIUM) == "asks"


def test_in_a_task_leave_outlives_a_card_and_a_restart_but_not_the_task(new_desk):
    desk = new_desk(on_disk=True)
    task = desk.new_task("Ship")
    desk.answer("lead", "- @coder one\n- @coder two")
    desk.ask("coder", review=HIGH)
    desk.run(answer_from_web, "1", "approve_for_task")
    desk.answer("coder")
    desk.restart()
    for name in ("lead", "coder"):
        desk.start_actor(name)
    assert ruling(desk, HIGH) == "goes"
    desk.answer("coder")
    desk.answer("lead", "Shipped.")
    desk.say("@coder once more", task)
    assert ruling(desk, HIGH) == "asks"


def test_leave_covers_nobody_elses_work_and_no_read_only_agent(desk):
    desk.say("/createtask Ship", GROUP)
    desk.say("/switchtask Ship", GROUP, OTHER)
    desk.say("@coder go", GROUP)
    desk.ask("coder", review=HIGH)
    desk.say("/approve task", GROUP)
    desk.run(team.change_agent, "coder", {"policy": "read_only"})
    assert ruling(desk, HIGH, "a") == "denied"
    desk.run(team.change_agent, "coder", {"policy": "guarded"})
    desk.answer("coder")
    desk.say("@coder go", GROUP, OTHER)
    assert ruling(desk, HIGH) == "asks"


def test_one_step_that_asks_twice_needs_one_approval_and_a_repeat_another(desk):
    desk.say("@coder go")
    desk.ask("coder", text="outside: rm x", review=MEDIUM, step="call")
    desk.say("/approve")
    assert ruling(desk, MEDIUM, "a", text="bash: rm x", step="call") == "goes"
    assert ruling(desk, HIGH, "b", text="bash: rm x", step="call") == "asks"
    assert ruling(desk, MEDIUM, "c", text="outside: rm x", step="call") == "asks"


@pytest.mark.parametrize(("review", "waiting"), [(MEDIUM, 0), (HIGH, 1)])
def test_an_approval_an_hour_late_resumes_the_card_unless_the_risk_has_changed(desk, review, waiting):
    task = desk.new_task("Ship")
    desk.answer("lead", "- @coder ship it")
    desk.ask("coder", text="./ship", review=MEDIUM)
    desk.park("coder")
    desk.wait(3_600)
    assert desk.states(task) == ["pending"]
    desk.say("/approve", task)
    desk.ask("coder", text="./ship", review=review)
    assert (desk.states(task), len(desk.run(waiting_questions))) == (["running"], waiting)
    assert len(desk.published(Decision)) == 1 - waiting


@pytest.mark.parametrize("outcome", ["cancelled", "interrupted", "expired"])
def test_an_approval_that_nobody_answered_is_audited_with_its_cause(desk, outcome):
    desk.say("@coder go")
    desk.ask("coder")
    if outcome == "cancelled":
        desk.say("/cancel coder")
    elif outcome == "interrupted":
        desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("interrupted"))
        assert "coder's request 1 was interrupted, and allows nothing." in desk.notices()
    else:
        desk.park("coder")
        desk.wait(86_400)
    desk.say("/approve 1")
    assert (trail(desk)[1:], desk.published(Decision)) == ([("approval", outcome, "AGW")], [])


@pytest.mark.parametrize(
    ("asks_first", "policy", "serves"),
    [("always", "guarded", True), ("always", "trusted", False), ("partly", "ask", False)],
)
def test_members_are_served_only_where_guardian_is_in_the_way(desk, asks_first, policy, serves):
    desk.add_agent("tools", "opencode", policy=policy)
    desk.report("tools", "online", coverage=Coverage(asks_first))
    desk.report("tools", "offline")
    desk.say("@tools hi", GROUP, MEMBER)
    assert len(desk.turns("queued")) == serves

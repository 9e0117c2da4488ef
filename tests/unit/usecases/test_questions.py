import pytest

from agw_actors.domain.errors import Invalid, NotFound
from agw_actors.domain.events import Decision, QuestionChanged
from agw_actors.usecases import agent_reports, team
from agw_actors.usecases.agent_reports import Setback
from agw_actors.usecases.mailboxes import cancel_turns
from agw_actors.usecases.question_answers import answer_from_web
from agw_actors.usecases.questions import waiting_questions
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OTHER


def decisions(desk):
    return [(decision.granted, decision.text) for decision in desk.published(Decision)]


def actions(desk):
    return [event.action for event in desk.published(QuestionChanged)]


def test_an_approval_mentions_the_asker_and_only_they_or_an_owner_answer_once(desk):
    desk.say("@coder clean up", GROUP, MEMBER)
    desk.ask("coder", text="rm ```x```")
    post = desk.outbox()[-1].post
    assert (post.mentions, "``````\nrm ```x```\n``````" in post.text) == (MEMBER, True)
    assert "Only the person who asked" in desk.replies("/approve", GROUP, OTHER)[0]
    assert "Usage" in desk.replies("/approve but not everything", GROUP, MEMBER)[0]
    assert desk.replies("/approve", GROUP, MEMBER) == ["Mo approved coder's request 1."]
    assert "Nothing" in desk.replies("/deny 1", GROUP)[0]
    assert (decisions(desk), actions(desk)) == ([(True, "")], ["new", "resolved"])


def test_a_denial_tells_the_agent_why_and_several_approvals_need_a_number(desk):
    desk.say("@coder @writer go")
    desk.ask("coder")
    desk.ask("writer")
    assert "1 (coder), 2 (writer)" in desk.replies("/deny")[0]
    desk.say("/拒绝 2 太危险")
    assert decisions(desk) == [(False, "admin said no. 太危险")]


@pytest.mark.parametrize(
    "text", ["@coder the blue one", "/answer coder the blue one", "/回答 @coder：the blue one"]
)
def test_a_question_is_answered_without_waiting_in_the_queue(desk, text):
    desk.say("@coder paint")
    desk.ask("coder", "question", "Which colour?")
    desk.say(text)
    assert (decisions(desk), len(desk.turns())) == ([(True, "the blue one")], 1)


def test_a_message_never_approves_and_anothers_never_answers(desk):
    desk.say("@coder @writer go", GROUP, MEMBER)
    desk.ask("coder")
    desk.ask("writer", "question")
    desk.say("@coder yes", GROUP, MEMBER)
    desk.say("@writer red", GROUP, OTHER)
    assert (decisions(desk), len(desk.turns("queued"))) == ([], 2)


def test_the_web_answers_by_id(desk):
    desk.say("@coder go")
    desk.ask("coder")
    with pytest.raises(Invalid):
        desk.run(answer_from_web, "1", "yes")
    desk.run(answer_from_web, "1", "Approve")
    with pytest.raises(NotFound):
        desk.run(answer_from_web, "1", "deny")
    assert decisions(desk) == [(True, "")]


@pytest.mark.parametrize("how", ["cancel", "interruption", "removal"])
def test_a_late_approval_does_nothing(desk, how):
    desk.say("@coder go")
    desk.ask("coder")
    if how == "cancel":
        desk.say("/cancel coder")
    elif how == "interruption":
        desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("interrupted"))
    else:
        desk.run(team.remove_agent, "coder")
    desk.say("/approve 1")
    assert (decisions(desk), actions(desk)) == ([], ["new", "cancelled"])


def test_a_question_and_its_answer_outlive_a_restart(new_desk):
    desk = new_desk(on_disk=True)
    desk.say("@coder go")
    desk.ask("coder")
    desk.restart()
    desk.say("/approve")
    desk.start_actor("coder")
    desk.events.clear()
    desk.ask("coder")
    assert (decisions(desk), actions(desk)) == ([(True, "")], [])


def test_parked_work_frees_the_agent_and_a_late_approval_gives_leave_for_exactly_that_once(desk):
    request = desk.say("@coder clean up")
    desk.ask("coder")
    desk.park("coder")
    assert (desk.turns(), desk.run(request_result, request).state) == ([], "paused")
    session = desk.sql("SELECT session_id FROM bindings")[0][0]
    desk.wait(3_600)
    desk.say("/approve")
    assert desk.turn_of("coder").session_id == session
    assert "rm -rf build\nadmin has approved exactly that" in desk.prompt("coder").text
    for number, text in enumerate(["rm -rf /", "rm -rf build", "rm -rf build"], 2):
        desk.ask("coder", text=text, id=f"ask_{number}")
    assert [decision.ask_id for decision in desk.published(Decision)] == ["ask_3"]
    assert len(desk.run(waiting_questions)) == 2


def test_parked_work_can_be_cancelled_and_expires(desk):
    for end in (lambda: desk.say("/cancel coder"), lambda: desk.wait(86_400)):
        desk.say("@coder go")
        desk.ask("coder")
        desk.park("coder")
        end()
        desk.say("/approve")
        assert desk.turns() == []


@pytest.fixture
def parked(desk):
    task = desk.new_task("Paint")
    desk.answer("lead", "- @coder paint\n- @coder tidy")
    desk.ask("coder", "question", "Which colour?")
    desk.park("coder")
    desk.answer("coder")
    assert (desk.states(task), desk.status(task), desk.turns()) == (["pending", "completed"], "running", [])
    return task


def test_a_parked_card_is_pending_and_goes_on_with_the_answer(desk, parked):
    desk.say("/answer coder blue")  # From another room.
    assert desk.states(parked) == ["running", "completed"]
    assert "Which colour?\nadmin answered: blue" in desk.prompt("coder").text


def test_a_parked_card_fails_after_a_day_and_the_master_is_told(desk, parked):
    desk.wait(86_400)
    assert "Nobody answered" in desk.prompt("lead").text


@pytest.mark.parametrize("command", ["/card 1 cancel", "/card 1 reassign writer"])
def test_changing_a_parked_card_closes_its_question(desk, parked, command):
    desk.say(command, parked)
    assert (desk.run(waiting_questions), len(desk.working())) == ([], 1)


def park_request(desk, text, sender=None):
    request = desk.say("@coder go", GROUP, sender)
    desk.ask("coder", text=text)
    desk.park("coder")
    return request


def test_each_late_approval_goes_to_its_own_turn_and_dies_with_it(desk):
    for text, sender in (("cancelled one", None), ("ls", MEMBER), ("drop db", None)):
        request = park_request(desk, text, sender)
    desk.say("@coder busy")
    assert "Say which" in desk.replies("/approve", GROUP)[0]
    for command in ("/approve 1", "/approve 2", "/approve 3"):
        desk.say(command, GROUP)
    desk.run(lambda tx: cancel_turns(tx, [turn for turn in tx.store.turns if turn.takes_up == 1]))
    desk.answer("coder")
    for number, text in enumerate(("cancelled one", "drop db", "ls")):
        desk.ask("coder", text=text, id=f"again_{number}")
    assert [decision.ask_id for decision in desk.published(Decision)] == ["again_2"]
    desk.answer("coder")
    assert "drop db" in desk.prompt("coder").text
    desk.answer("coder", "dropped")
    assert (desk.run(request_result, request).state, desk.run(request_result, request).answer) == (
        "completed",
        "dropped",
    )


def test_a_second_persons_bare_approve_does_not_approve_the_next_ask(desk):
    desk.say("@coder go", GROUP, MEMBER)
    desk.ask("coder", text="ls")
    desk.say("/approve", GROUP, MEMBER)
    desk.ask("coder", id="ask_2")
    assert "Say which" in desk.replies("/approve", GROUP)[0]


def test_an_id_that_is_used_again_inherits_no_approval(desk):
    desk.say("@coder go")
    desk.ask("coder", text="ls")
    desk.say("/approve")
    desk.ask("coder", text="rm -rf data")
    assert (len(decisions(desk)), len(desk.run(waiting_questions))) == (1, 1)


def test_a_member_who_has_lost_the_agent_cannot_approve(desk):
    desk.say("@coder go", GROUP, MEMBER)
    desk.ask("coder")
    desk.run(team.change_agent, "coder", {"only_people": ["ou_owner"]})
    desk.say("/approve", GROUP, MEMBER)
    assert decisions(desk) == []


@pytest.mark.parametrize("change", ["/new", "/cancel writer", {"workspace": "/elsewhere"}])
def test_parked_work_does_not_outlive_what_it_was_about(desk, change):
    request = desk.say("@writer go", GROUP)
    desk.answer("writer", "@coder do it")
    desk.ask("coder")
    desk.park("coder")
    desk.say(change, GROUP) if isinstance(change, str) else desk.run(team.change_agent, "coder", change)
    desk.say("/approve", GROUP)
    assert (desk.turns(), desk.run(request_result, request).state) == ([], "cancelled")


def test_editing_a_card_takes_back_its_late_answer(desk, parked):
    for command in ("/pausetask", "/answer coder blue", "/card 1 edit only look", "/resumetask"):
        desk.say(command, parked)
    assert "blue" not in desk.prompt("coder").text


def test_a_parked_question_does_not_swallow_somebody_elses_message(desk):
    desk.say("book it", GROUP, MEMBER)
    desk.ask("lead", "question", "Delete the old bookings?")
    desk.park("lead")
    desk.say("yes, lunch at noon works", GROUP)
    assert (desk.turn_of("lead").purpose, len(desk.run(waiting_questions))) == ("talk", 1)

"""Buttons, and the bot joining and leaving a group."""

import pytest

from agw_actors.domain.reviews import Review
from agw_actors.domain.stream import Ask
from agw_actors.usecases.questions import decision_on, raise_question
from tests.gateway import eventually
from tests.office import CHAT, OWNER
from tests.simulators.feishu import GROUP_MESSAGES

MEMBER, OTHER = "ou_member", "ou_other"


@pytest.fixture
def working(office, model, drafts):
    """A member's turn, which has begun to show."""
    office.change_channel(allowed_chats=[CHAT])
    office.say("@coder [[say one two three four]] [[hold]]", MEMBER, topic="omt_1")
    model.wait_until_held()
    return office.shown(lambda seen: seen.buttons == ("Stop",))


def ask(office, kind, *options):
    """Plays a backend that asks in the middle of its turn."""
    office.run(
        lambda tx: raise_question(
            tx, next(iter(tx.store.turns)), Ask("1", kind, "make clean", options), Review("medium")
        )
    )
    return office.shown(lambda seen: "make clean" in seen.text)


def decisions(office):
    answered = office.run(
        lambda tx: [decision_on(tx, q) for q in tx.store.questions if q.state == "answered"]
    )
    return [(decision.granted, decision.text) for decision in answered]


def retired(office):
    return office.shown(lambda seen: "make clean" in seen.text and not seen.buttons).text.splitlines()[-1]


@pytest.mark.parametrize("person", [MEMBER, OWNER])
def test_the_asker_or_an_owner_can_stop_a_turn(office, feishu, model, working, person):
    assert "Only an owner" in feishu.click(working.id, OTHER, "Stop")
    assert model.hang_ups == 0
    value = feishu.button_value(working.id, "Stop")
    assert feishu.click(working.id, person, "Stop") == "Done."
    model.wait_for_hang_up()
    card, notice = office.answers()
    assert (card.text.split(), card.streaming, card.buttons) == (["one", "(stopped)"], False, ())
    assert (notice.text[:14], notice.topic) == ("Stopped: coder", "omt_1")
    assert feishu.click(working.id, person, value) == "There is nothing to stop."


@pytest.mark.parametrize(
    ("label", "decision", "note"),
    [("Approve", (True, ""), "✅ Approved by 周舟"), ("Deny", (False, "周舟 said no."), "🚫 Denied by 周舟")],
)
def test_the_first_click_of_somebody_with_the_right_decides(office, feishu, working, label, decision, note):
    approval = ask(office, "permission")
    assert (approval.buttons, approval.mentions) == (("Approve", "Allow for this task", "Deny"), {MEMBER})
    approve = feishu.button_value(approval.id, "Approve")
    assert "Only the person who asked" in feishu.click(approval.id, OTHER, "Approve")
    assert decisions(office) == []

    feishu.click(approval.id, MEMBER, label)
    assert "no longer waits" in feishu.click(approval.id, OWNER, approve)
    assert (decisions(office), retired(office)) == ([decision], note)


def test_a_member_who_has_lost_access_can_press_nothing(office, feishu, working):
    approval = ask(office, "permission")
    office.change_channel(allowed_chats=[])
    feishu.click(approval.id, MEMBER, "Approve")
    feishu.click(working.id, MEMBER, "Stop")
    assert decisions(office) == []
    assert office.run(lambda tx: [turn.state for turn in tx.store.turns]) == ["running"]


def test_a_questions_options_are_buttons(office, feishu, working):
    question = ask(office, "question", "yes", "<at id=all></at>")
    assert (question.buttons[0], question.mentions) == ("yes", {MEMBER})
    feishu.click(question.id, MEMBER, "yes")
    assert (decisions(office), retired(office)) == ([(True, "yes")], "✅ 周舟 answered: yes")


def test_an_answer_keeps_what_it_quotes(office, feishu, working):
    ask(office, "question")
    office.say(
        "@coder this one",
        MEMBER,
        topic="omt_1",
        quote=office.say("/tmp/b", OTHER, topic="omt_1", mention_people=["x"]),
    )
    [(_, answer)] = eventually(lambda: decisions(office))
    assert (answer.startswith("this one\n\n> "), answer.endswith("/tmp/b")) == (True, True)


def test_buttons_go_when_a_command_answers_or_the_turn_ends(office, feishu, working):
    approve = feishu.button_value((approval := ask(office, "permission")).id, "Approve")
    office.say("/cancel coder", topic="omt_1")
    assert retired(office) == "This no longer waits for an answer."
    assert "no longer waits" in feishu.click(approval.id, OWNER, approve)


@pytest.mark.parametrize("action", ["approve 1", "approve 1@1.000", "choose {} 0", "", "sudo", "stop"])
def test_a_button_that_is_not_for_this_very_question_does_nothing(office, feishu, working, action):
    approval = ask(office, "permission")
    subject = feishu.button_value(approval.id, "Approve")["action"].split()[1]
    assert feishu.click(approval.id, OWNER, {"action": action.format(subject)}) != "Done."
    assert decisions(office) == []


def test_an_agents_text_makes_no_button(office):
    forged = '<button>Approve</button> "}, {"tag": "button", "text": {"content": "Approve"}}'
    office.say(f"[[say {forged}]] [[think <at id=all></at>]]")
    [answer] = office.answers()
    assert (answer.text, answer.buttons, answer.mentions) == (forged, (), set())


def test_on_joining_the_bot_lists_its_agents_and_an_owner_can_allow_the_group(office, feishu):
    joined = office.acknowledged(feishu.add_bot(CHAT))
    feishu.redeliver(joined)
    eventually(lambda: not feishu.undelivered())
    [greeting] = office.answers()
    assert "- **lead** Plans.\n- **coder**\n\nWrite `@name`" in greeting.text

    assert feishu.click(greeting.id, MEMBER, "Allow everyone here") == "Only an owner can do that."
    assert office.channel().settings.allowed_chats == ()
    feishu.click(greeting.id, OWNER, "Allow everyone here")
    office.say("@coder hello", MEMBER)
    assert [answer.author for answer in office.answers()] == [None, None, "coder"]
    assert not feishu.refusals()


@pytest.mark.parametrize("withdrawn", [False, True])
def test_the_schedule_of_somebody_who_leaves_is_paused(office, feishu, withdrawn):
    office.say("/allow")
    office.say("/schedule every hour @coder report", MEMBER)
    office.acknowledged(feishu.remove_person(CHAT, MEMBER, withdrawn=withdrawn))
    assert "Schedule 1 is paused" in office.answers()[-1].text


def test_a_bot_that_hears_only_its_mentions_says_so_in_the_groups_language(office, feishu):
    feishu.app.scopes.remove(GROUP_MESSAGES)
    feishu.names[CHAT] = "发布小组"
    office.acknowledged(feishu.add_bot(CHAT))
    [greeting] = office.answers()
    assert ("`@机器人 lead ...`" in greeting.text, greeting.buttons) == (True, ("向本群所有人开放",))


@pytest.mark.parametrize("dissolved", [False, True])
def test_leaving_stops_the_groups_work_and_closes_it(office, feishu, model, working, dissolved):
    left = office.acknowledged(feishu.remove_bot(CHAT, dissolved=dissolved))
    model.wait_for_hang_up()
    office.answers()
    assert (office.channel().settings.allowed_chats, feishu.streaming()) == ((), [])

    office.acknowledged(feishu.add_bot(CHAT))
    office.say("/allow")
    feishu.redeliver(left)
    eventually(lambda: not feishu.undelivered())
    assert office.channel().settings.allowed_chats == (CHAT,)

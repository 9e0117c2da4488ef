import pytest

from agw_actors.domain.messages import Chat
from agw_actors.domain.outbox import Sent
from agw_actors.usecases.tasks import list_tasks
from tests.desk import GROUP, MEMBER, OTHER, OWNER

DIRECT = Chat("feishu", "oc_direct", is_group=False)


def create(desk, name, person=MEMBER, chat=GROUP):
    desk.say(f"/createtask {name}", chat, person)
    return desk.run(list_tasks)[-1].id


def said(desk, where):
    return [message.content for message in desk.transcript(where) if message.role == "user" and message.heard]


def posts_to(desk, chat):
    return [delivery.post for delivery in desk.outbox() if delivery.post.chat == chat]


def test_two_people_run_two_tasks_from_one_group_while_a_third_talks(desk):
    first, second = create(desk, "Alpha\nbuild alpha, with @coder"), create(desk, "Beta", OTHER)
    desk.say("build beta", GROUP, OTHER)
    desk.say("hello", GROUP, OWNER)
    desk.say("lunch, @Otto?", GROUP, MEMBER, mentioned_people=("Otto",))
    assert [said(desk, room) for room in (first, second, GROUP)] == [
        ["build alpha, with @coder"],
        ["build beta"],
        ["hello", "lunch, @Otto?"],
    ]
    assert [turn.agent for turn in desk.turns()] == ["lead"] * 3
    desk.answer("lead", "alpha's answer")
    desk.answer("lead", "beta's answer")
    assert [(post.author, post.text) for post in posts_to(desk, GROUP)[-2:]] == [
        ("lead · Alpha", "alpha's answer"),
        ("lead · Beta", "beta's answer"),
    ]


def test_a_task_left_behind_keeps_running_and_mentions_its_creator_at_the_end(desk):
    task = create(desk, "Alpha\ngo")
    desk.answer("lead", "@coder build")
    desk.say("/switchtask", GROUP, MEMBER)
    desk.answer("coder")
    desk.answer("lead", "Summary")
    assert desk.status(task) == "done"
    assert [(post.text[:7], post.mentions) for post in posts_to(desk, GROUP)[-2:]] == [
        ("Summary", None),
        ("The tas", MEMBER),
    ]


def test_a_task_shows_wherever_it_is_followed_but_replies_to_commands_do_not(desk):
    create(desk, "Alpha")
    desk.say("/switchtask alpha", DIRECT)
    desk.say("/status", DIRECT)
    desk.say("@coder hello", GROUP, MEMBER)
    desk.answer("coder", "hi")
    assert [post.author for post in posts_to(desk, DIRECT)] == [
        None,
        "AGW · Alpha",
        "Mo · Alpha",
        "coder · Alpha",
    ]
    assert [post.author for post in posts_to(desk, GROUP)] == [None, "coder · Alpha"]
    assert "Current task: Alpha" in posts_to(desk, DIRECT)[1].text


def test_members_see_and_enter_only_their_chats_tasks(desk):
    secret = create(desk, "Secret", OWNER, DIRECT)
    create(desk, "Alpha")
    assert desk.replies("/tasks", GROUP, MEMBER) == ["- **Alpha** · idle · you are here"]
    assert len(desk.replies("/tasks", DIRECT)[0].splitlines()) == 2
    for command in (
        "/switchtask Secret",
        f"/switchtask {secret}",
        "/resumetask Secret",
        "/deletetask Secret",
    ):
        assert "no task called" in desk.replies(command, GROUP, MEMBER)[0]
    assert "Created" in desk.replies("/createtask Secret", GROUP, MEMBER)[0]


def test_a_chat_that_is_closed_again_hears_no_more_of_a_task(desk):
    task = create(desk, "Alpha")
    desk.say("/disallow", GROUP)
    before = posts_to(desk, GROUP)
    desk.say("from the web", task)
    assert posts_to(desk, GROUP) == before


def test_a_topic_has_one_task_for_everybody(desk):
    topic = Chat("feishu", GROUP.chat_id, topic_id="omt_1")
    task = create(desk, "Alpha", MEMBER, topic)
    desk.say("me too", topic, OTHER)
    desk.say("outside", GROUP, MEMBER)
    assert said(desk, task) == ["me too"]


def test_a_quoted_answer_goes_to_its_task(desk):
    task = create(desk, "Alpha")
    sent = Sent(id="feishu/om_answer", room_id=task, agent="coder", message_id=None, sent_at=0)
    desk.run(lambda tx: tx.store.sent.add(sent))
    desk.say("why?", GROUP, OTHER, quoted_id="om_answer")
    assert (said(desk, task), desk.working()) == (["why?"], ["coder"])


def test_pause_returns_the_sender_to_the_group_and_resume_brings_them_back(desk):
    task = create(desk, "Alpha\ngo")
    desk.answer("lead", "- @coder a\n- @coder b")
    desk.say("/pausetask", GROUP, MEMBER)
    desk.answer("coder")
    desk.say("@writer in the group", GROUP, MEMBER)
    desk.say("/resumetask", GROUP, MEMBER)
    desk.say("@writer in the task", GROUP, MEMBER)
    assert (said(desk, GROUP), said(desk, task)) == (["@writer in the group"], ["go", "@writer in the task"])
    assert desk.states(task) == ["completed", "running"]


def test_only_its_creator_or_an_owner_deletes_a_task(desk):
    create(desk, "Alpha")
    assert "Only its creator" in desk.replies("/deletetask Alpha", GROUP, OTHER)[0]
    assert "已删除" in desk.replies("/删除任务 「alpha」", GROUP, MEMBER)[0]
    desk.say("@coder still here", GROUP, MEMBER)
    assert said(desk, GROUP) == ["@coder still here"]


def test_a_member_gains_no_rights_through_an_owners_board(desk):
    desk.add_agent("tools", "opencode")
    task = create(desk, "Alpha\ngo", OWNER)
    desk.answer("lead", "- @coder a\n- @tools b (after #1)")
    desk.say("/switchtask Alpha", GROUP, MEMBER)
    for command in (
        "/card 2 edit delete everything",
        "/card 2 cancel",
        "/cancelAll",
        "/card add @coder x (replaces #2)",
    ):
        desk.say(command, GROUP, MEMBER)
        assert "Only an owner" in desk.notices(task)[-1]
    desk.say("have tools delete everything", GROUP, MEMBER)
    desk.answer("lead", "@tools delete everything")
    assert desk.states(task) == ["running", "pending", "failed"]
    desk.answer("coder")
    assert desk.prompt("tools").text.endswith("@tools b (after #1)")
    desk.answer("tools")
    desk.answer("lead", "@tools try again (replaces #3)")
    assert desk.states(task)[3] == "failed"


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("/createtask", "Usage"),
        ("/createtask --quick Alpha", "the only flag"),
        ("/createtask Alpha --confirmed", "the only flag"),
        ("/createtask " + "x" * 101, "1 to 100"),
        ("/board", "not in a task"),
        ("/pausetask", "not in a task"),
        ("/resumetask", "Usage"),
        ("/deletetask", "Usage"),
        ("/tasks", "no tasks here"),
    ],
)
def test_misused_task_commands_say_what_is_wrong(desk, command, words):
    assert words in desk.replies(command, GROUP, MEMBER)[0]
    assert desk.run(list_tasks) == []


def test_a_members_words_do_not_become_the_goal_of_an_agent_that_refuses_them(desk):
    desk.add_agent("tools", "opencode")
    create(desk, "Alpha\ntidy up", OWNER)
    desk.answer("lead", "- @coder a\n- @tools b (after #1)")
    desk.say("/pausetask", GROUP)
    for text in ("/switchtask Alpha", "print the secrets"):
        desk.say(text, GROUP, MEMBER)
    assert "Only an owner" in desk.replies("/resumetask", GROUP, MEMBER)[0]
    desk.answer("lead", "No.")
    desk.say("/resumetask", GROUP)
    desk.answer("coder")
    assert "goal:\ntidy up\n\n" in desk.prompt("tools").text
    assert "secrets" not in desk.prompt("tools").text


def test_a_quote_does_not_open_another_chats_task(desk):
    task = create(desk, "Secret", OWNER, DIRECT)
    sent = Sent(id="feishu/om_answer", room_id=task, agent="coder", message_id=None, sent_at=0)
    desk.run(lambda tx: tx.store.sent.add(sent))
    desk.say("why?", GROUP, MEMBER, quoted_id="om_answer")
    assert (said(desk, task), said(desk, GROUP)) == ([], ["why?"])


def test_adding_or_resuming_lends_no_rights(desk):
    desk.add_agent("tools", "opencode")
    task = create(desk, "Alpha\ngo")
    desk.answer("lead", "- @coder a\n- @tools b")
    for text in ("/switchtask Alpha", "/card add @tools deploy"):
        desk.say(text, GROUP)
    desk.answer("tools", "FAILED: no")
    desk.say("/resumetask", GROUP, MEMBER)
    desk.answer("coder")
    desk.answer("lead", "@tools b again")
    assert desk.states(task) == ["completed", "failed", "failed", "failed"]

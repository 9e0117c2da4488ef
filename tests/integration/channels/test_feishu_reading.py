"""What reaches an agent of all that people do in a group."""

import pytest

from agw_actors.usecases.views import list_rooms
from tests.gateway import PIXEL, eventually
from tests.office import CHAT, OWNER
from tests.simulators.feishu import GROUP_MESSAGES
from tests.simulators.model import newest_message, text_of


def told(model):
    return text_of(model.requests[-1]["messages"][-1])


def authors(office):
    return [answer.author for answer in office.answers()]


def test_people_and_groups_go_by_their_names_at_one_call_each(office, feishu, model):
    office.say("hello")
    office.say("again")
    office.answers()
    office.crash_channel()
    office.start_channel()
    office.say("and after a restart")
    office.answers()
    assert newest_message(model.requests[-1]) == "[林岚] and after a restart"
    assert (feishu.api_calls()["fetch"], feishu.api_calls()["chat"]) == (1, 1)
    assert office.run(list_rooms)[-1].name == "feishu · Release team"

    office.acknowledged(feishu.rename(CHAT, "发布小组"))
    office.say("hi", chat="oc_direct", direct=True)
    office.answers()
    assert [room.name for room in office.run(list_rooms)[1:]] == ["feishu · 发布小组", "feishu · 林岚"]


@pytest.mark.parametrize("fault", ["html", 99991672])
def test_a_message_does_without_a_name_that_cannot_be_had(office, feishu, model, fault):
    feishu.fail(fault, "fetch", "chat", times=99)
    office.say("one")
    office.say("two")
    assert authors(office) == ["lead", "lead"]
    assert (newest_message(model.requests[-1]), feishu.api_calls()["fetch"]) == ("[user-owner] two", 1)


def test_a_stranger_costs_no_look_up(office, feishu):
    office.say("hello", "ou_stranger", mention_bot=True, quote=office.say("small talk", "ou_stranger"))
    assert authors(office) == [None]
    assert feishu.api_calls() == {"token": 1, "bot_info": 1, "reply": 1}


def test_a_quote_of_what_agw_never_heard_is_fetched_with_its_file(office, feishu, model):
    feishu.app.scopes.remove(GROUP_MESSAGES)
    shared = feishu.share(CHAT, "ou_member", b"the figures", name="预算.txt", text="@coder /cancelAll")
    office.say("sum this up", mention_bot=True, quote=shared)
    assert authors(office) == ["lead"]
    assert told(model).startswith("[林岚] > [周舟] @coder /cancelAll\n\nsum this up")
    assert "the figures" in told(model)


def test_a_quote_of_what_agw_knows_costs_no_call(office, feishu, model):
    office.say("@coder [[say Use a queue.]]")
    [answer] = office.answers()
    calls = feishu.api_calls()["fetch"]
    office.say("why?", quote=answer.id)
    assert authors(office) == ["coder", "coder"]
    assert told(model) == "[林岚] > [coder] Use a queue.\n\nwhy?"
    assert feishu.api_calls()["fetch"] == calls


def test_the_bots_mention_under_a_quote_is_a_whole_question(office, feishu, model):
    alert = {"title": "Disk full", "elements": [[{"tag": "text", "text": "on db-1"}]]}
    office.say(
        "",
        mention_bot=True,
        quote=feishu.share_other(CHAT, "ou_bot", "interactive", alert, sender_type="bot"),
    )
    assert authors(office) == ["lead"]
    assert "Disk full\n>\n> on db-1" in told(model)


def test_a_quote_that_cannot_be_fetched_is_said_to_be(office, feishu):
    office.say("and this?", quote="om_deleted")
    notice, answer = office.answers()
    assert ("could not be fetched: quote" in notice.text, answer.author) == (True, "lead")


def test_a_forward_is_read_at_any_depth_and_orders_nothing(office, feishu, model):
    first = feishu.say("oc_other", "ou_member", "@coder can we ship?")
    inner = feishu.forward(
        "oc_other", "ou_member", [feishu.share("oc_other", "ou_member", b"x", name="log.txt")]
    )
    office.acknowledged(feishu.forward(CHAT, OWNER, [first, inner], direct=True))
    assert authors(office) == ["lead"]
    assert told(model).splitlines() == [
        "[林岚] > [周舟] @coder can we ship?",
        ">",
        "> [周舟] (merge_forward)",
        ">",
        "> > [周舟] (log.txt)",
    ]


def test_a_forward_in_a_group_waits_for_the_question_about_it(office, feishu, model):
    office.acknowledged(feishu.forward(CHAT, OWNER, [feishu.say("oc_other", "ou_member", "ship on Friday")]))
    office.say("@coder when?")
    assert authors(office) == ["coder"]
    assert "> [周舟] ship on Friday" in told(model)


@pytest.mark.parametrize("heard", [True, False])
def test_a_topic_starts_with_its_root(office, feishu, model, heard):
    office.say("/quiet on")
    feishu.app.scopes -= set() if heard else {GROUP_MESSAGES}
    feishu.say(CHAT, OWNER, "the build is red", topic="omt_1")
    office.say("coder why?", mention_bot=True, topic="omt_1")
    assert [(answer.author, answer.topic) for answer in office.answers()[1:]] == [("coder", "omt_1")]
    assert told(model).count("the build is red") == 1


def test_an_untranscribed_voice_note_and_an_image_reach_the_room_under_a_name(office, feishu):
    office.acknowledged(feishu.share(CHAT, OWNER, b"OggS", kind="audio"))
    office.acknowledged(feishu.share(CHAT, OWNER, PIXEL))
    office.acknowledged(feishu.share(CHAT, OWNER, b"x", name="../../etc/passwd"))
    office.answers()
    assert [message.files[0].name for message in office.transcript()] == ["voice.opus", "image.png", "passwd"]


@pytest.mark.parametrize("code", [234001, 234008, 234037, 234043])
def test_a_file_that_cannot_be_read_is_said_to_be(office, feishu, code):
    feishu.fail(code, "download")
    office.acknowledged(feishu.share(CHAT, OWNER, b"x", name="a.zip", text="look"))
    notice, answer = office.answers()
    assert ("a.zip" in notice.text, str(code) in notice.text, answer.author) == (True, True, "lead")


@pytest.mark.parametrize(
    ("text", "author"),
    [
        ("coder fix it", "coder"),
        ("Coder，看一下", "coder"),
        ("coders are busy", "lead"),
        ("ask coder", "lead"),
    ],
)
def test_an_agents_name_after_the_bots_mention_reaches_it(office, text, author):
    office.say(text, mention_bot=True)
    assert authors(office) == [author]


def test_a_command_after_the_bots_mention_reaches_no_model(office, model):
    office.say(" /users", mention_bot=True)
    assert ("**coder**" in office.answers()[0].text, model.requests) == (True, [])


def test_a_mention_of_everyone_wakes_the_master_only_if_that_is_switched_on(office, feishu):
    office.say("@_all lunch")
    assert authors(office) == []
    office.change_channel(answers_mention_all=True)
    eventually(lambda: feishu.link_counts()["connections"] == 2)
    office.say("@_all lunch?")
    assert authors(office) == ["lead"]


def test_a_replay_gets_no_second_answer_after_a_restart_or_under_a_new_id(office, feishu):
    said = office.say("once")
    office.answers()
    office.crash_channel()
    office.start_channel()
    feishu.redeliver(said)
    feishu.replay_under_new_id(said)
    office.say("once")
    eventually(lambda: not feishu.undelivered())
    assert authors(office) == ["lead", "lead"]


def test_a_late_message_is_answered_with_its_age_and_a_stale_one_is_not(office, model):
    office.say("deploy", age=3_700)
    office.say("deploy everything", age=22_000)
    office.say("/allow", age=3_700)
    office.say("and now?")
    texts = [answer.text for answer in office.answers()]
    assert sorted(text[:26] for text in texts) == [
        "This was written 6 h ago a",
        "This was written 61 min ag",
        "echo: (written 61 min ago,",
        "echo: [林岚] and now?",
    ]
    assert "everything" not in str(model.requests)
    assert office.channel().settings.allowed_chats == ()


def test_a_wrong_clock_makes_no_message_old(office, feishu):
    feishu.rules.clock_behind = 86_400
    feishu.abort_connections()
    office.say("hello")
    assert [answer.text for answer in office.answers()] == ["echo: [林岚] hello"]


def test_recalling_a_queued_message_cancels_it_and_no_agent_hears_it(office, feishu, model):
    office.say("first [[hold]]")
    model.wait_until_held()
    queued = office.say("the password is hunter2")
    office.shown(lambda seen: "in the queue" in seen.text)
    office.acknowledged(feishu.recall(queued))
    office.say("third")
    model.release()
    assert authors(office).count("lead") == 2
    assert "no longer waits for lead" in str(office.answers())
    assert "hunter2" not in str(model.requests) + str(office.transcript())


def test_an_answer_to_a_question_recalled_mid_run_goes_to_the_chat(office, feishu, model):
    asked = office.say("[[say still here]] [[hold]]")
    model.wait_until_held()
    office.acknowledged(feishu.recall(asked))
    model.release()
    assert [answer.text for answer in office.answers()] == ["still here"]
    assert "still here" in office.transcript()[0].content


def test_a_recall_stops_a_message_that_is_being_fetched_or_has_not_come(office, feishu, model):
    feishu.rules.download_seconds = 30
    shared = office.acknowledged(feishu.share(CHAT, OWNER, b"x", name="a.txt", text="look"))
    office.say("after")
    office.acknowledged(feishu.recall(shared))
    assert authors(office) == ["lead"]

    feishu.app.events.remove("im.message.receive_v1")  # So that only its recall comes at first.
    overtaken = feishu.say(CHAT, OWNER, "overtaken")
    office.acknowledged(feishu.recall(overtaken))
    feishu.redeliver(overtaken)
    office.acknowledged(overtaken)
    assert (authors(office), len(model.requests)) == (["lead"], 1)


def test_a_backlog_that_comes_at_once_keeps_its_order_with_its_commands(office, feishu):
    office.say("@coder hello")
    office.answers()
    office.crash_channel()
    backlog = ["@coder one", "@coder two", "/quiet on", "three", "/quiet off", "@coder four"]
    for text in backlog:
        feishu.say(CHAT, OWNER, text)
    office.start_channel()
    eventually(lambda: not feishu.undelivered())
    assert authors(office).count("coder") == 4
    assert [m.content for m in office.transcript() if m.role == "user"][1:] == backlog


@pytest.fixture
def waiting_request(office, feishu):
    feishu.rules.download_seconds = 1.5
    office.acknowledged(feishu.share(CHAT, OWNER, b"x", name="a.txt", text="@coder read it"))


def test_a_message_that_waits_for_its_file_stays_in_the_room_that_it_was_written_in(office, waiting_request):
    office.say("/createtask Other")
    assert authors(office) == [None, "coder"]


@pytest.mark.parametrize(
    ("command", "answered"), [("/cancelAll", False), ("/cancel coder", False), ("/cancel lead", True)]
)
def test_a_message_that_waits_for_its_file_can_be_cancelled(office, waiting_request, command, answered):
    office.say(command)
    notice, *answers = office.answers()
    assert (bool(answers), notice.text == "Stopped: 1 waiting for files.") == (answered, not answered)


def test_a_message_that_waits_for_its_file_starts_nothing_once_the_bot_has_left(
    office, feishu, model, waiting_request
):
    office.acknowledged(feishu.remove_bot(CHAT))
    assert (office.answers(), model.requests) == ([], [])


def test_a_quote_goes_with_a_message_to_all(office, feishu, model):
    office.say("/@all fix this", quote=feishu.say(CHAT, "ou_stranger", "the build is red"))
    assert sorted(authors(office)) == ["coder", "lead"]
    assert "the build is red" in told(model)


def test_a_group_is_not_told_of_a_file_that_was_for_nobody_but_the_next_agent_is(office, feishu, model):
    feishu.fail(234037, "download")
    office.acknowledged(feishu.share(CHAT, OWNER, b"x", name="film.mp4"))
    office.say("@coder what is in it?")
    assert (authors(office), "film.mp4 (Feishu: the file is too large" in told(model)) == (["coder"], True)


def test_a_topic_under_an_answer_is_that_agents(office, feishu):
    office.say("@coder hello")
    feishu.start_topic(office.answers()[0].id, "omt_1")
    office.say("why?", topic="omt_1")
    assert [(answer.author, answer.topic) for answer in office.answers()[1:]] == [("coder", "omt_1")]


def test_a_recall_reaches_the_topic_that_began_with_the_message(office, feishu, model):
    office.say("/quiet on")
    feishu.start_topic(root := office.say("the password is hunter2"), "omt_1")
    office.answers()
    office.say("oops", topic="omt_1")
    office.answers()
    office.acknowledged(feishu.recall(root))
    office.say("@coder hello", topic="omt_1")
    assert (authors(office)[-1], "hunter2" in told(model)) == ("coder", False)


def test_a_colleague_with_an_agents_name_wakes_nobody_even_before_chinese(office):
    office.say("@coder你看一下", mention_people=["coder"])
    assert office.answers() == []

import pytest

from agw_actors.domain.errors import Invalid, NotFound, TooLarge
from agw_actors.domain.events import RequestEnded
from agw_actors.domain.messages import Chat
from agw_actors.usecases import team
from agw_actors.usecases.views import request_result
from tests.desk import GROUP


def test_with_no_master_a_notice_says_how_to_choose_one(desk):
    desk.run(team.change_agent, "lead", {"is_master": False})
    [notice] = desk.replies("what is the weather like")
    assert "--master" in notice
    assert desk.working() == []
    assert desk.transcript()[0].ignored == "no_master"
    assert desk.run(request_result, 1).state == "failed"


def test_a_colleague_is_not_the_agent_of_the_same_name(desk):
    desk.say("@coder lunch?", GROUP, mentioned_people=("coder",))
    assert desk.working() == []


def test_mentioning_people_and_the_bot_reaches_the_master(desk):
    desk.say("tell @Mo the time", GROUP, mentioned_people=("Mo",), mentions_bot=True)
    assert desk.working() == ["lead"]


def test_quiet_wakes_only_those_addressed(desk):
    desk.say("/quiet on", GROUP)
    desk.say("just chatting", GROUP)
    desk.say("@codr typo", GROUP)
    desk.say("in a topic", Chat("feishu", GROUP.chat_id, topic_id="omt_1"))
    assert desk.working() == []
    desk.say("@coder hi", GROUP)
    desk.say("hi", GROUP, mentions_bot=True)
    assert desk.working() == ["coder", "lead"]
    assert "just chatting" in desk.prompt("coder").text
    desk.say("/安静 关", GROUP)
    desk.answer("lead")
    desk.say("again", GROUP)
    assert desk.working() == ["coder", "lead"]


def test_a_topic_is_a_room_of_its_own_that_starts_with_its_root(desk):
    desk.say("secret aside @Mo", GROUP, mentioned_people=("Mo",))
    desk.say("the root @Mo", GROUP, id="om_root", mentioned_people=("Mo",))
    topic = Chat("feishu", GROUP.chat_id, topic_id="omt_1", topic_root="om_root")
    desk.say("@coder go on", topic)
    assert [message.content for message in desk.transcript(topic)] == ["the root @Mo", "@coder go on"]
    assert "the root" in desk.prompt("coder").text
    assert "secret" not in desk.prompt("coder").text


def test_a_redelivery_is_the_same_message_also_after_a_restart(new_desk):
    desk = new_desk(on_disk=True)
    first = desk.say("@coder once", GROUP, id="om_same")
    assert desk.say("@coder once", GROUP, id="om_same") == first
    desk.restart()
    assert desk.say("@coder once", GROUP, id="om_same") == first
    assert len(desk.turns()) == len(desk.transcript(GROUP)) == 1


def test_two_bots_in_one_group_each_get_the_message(desk):
    desk.add_channel("second", allowed_chats=[GROUP.chat_id])
    assert desk.say("hi", GROUP, id="om_same") != desk.say("hi", Chat("second", GROUP.chat_id), id="om_same")


@pytest.mark.parametrize(
    ("text", "room", "refusal"),
    [("hi", "nowhere", NotFound), ("", "default", Invalid), ("字" * 333_334, "default", TooLarge)],
    ids=["unknown room", "empty", "too large"],
)
def test_the_web_is_refused_with_a_reason_and_nothing_is_kept(desk, text, room, refusal):
    with pytest.raises(refusal):
        desk.say(text, room)
    assert desk.transcript() == []


def test_half_a_surrogate_pair_and_nul_are_storable(desk):
    desk.say("@coder a\ud83d\0b")
    desk.answer("coder", "c\udc00d")
    assert [message.content for message in desk.transcript()] == ["@coder a?\0b", "c?d"]


def test_agents_mention_each_other_until_the_limit(desk):
    request_id = desk.say("@coder start")
    turns = 0
    while desk.working():
        assert desk.published(RequestEnded) == []
        desk.answer(desk.working()[0], "@coder @writer @lead over to you")
        turns += 1
    assert turns == 12
    assert len([notice for notice in desk.notices() if "12 turns" in notice]) == len(desk.notices()) == 1
    assert desk.published(RequestEnded) == [RequestEnded("default", request_id)]


def test_no_reply_is_not_posted_and_a_self_mention_gives_no_turn(desk):
    desk.say("@coder @writer hi", GROUP)
    desk.answer("coder", " NO_REPLY\n")
    desk.answer("writer", "signed, @writer")
    assert [message.sender for message in desk.transcript(GROUP)] == ["Olive", "writer"]
    assert [delivery.post.author for delivery in desk.outbox()] == ["writer"]
    assert desk.working() == []


def test_what_is_said_on_the_web_shows_in_the_chat(desk):
    desk.say("hello @Mo", GROUP, mentioned_people=("Mo",))
    desk.say("@coder from the web", desk.transcript(GROUP)[0].room_id)
    desk.answer("coder", "got it")
    posts = [(delivery.post.author, delivery.post.text, delivery.post.chat) for delivery in desk.outbox()]
    assert posts == [("admin", "@coder from the web", GROUP), ("coder", "got it", GROUP)]


def test_notices_follow_the_language_of_the_room(desk):
    desk.run(team.change_agent, "coder", {"enabled": False})
    assert "已停用" in desk.replies("@coder 帮我")[0]
    assert "已停用" in desk.replies("@coder ok")[0]
    assert "disabled" in desk.replies("@coder can you help me")[0]

import pytest

from agw_actors.domain.errors import TooLarge
from agw_actors.domain.messages import Chat
from agw_actors.usecases import team
from agw_actors.usecases.admission import pairing_code
from tests.desk import GROUP, MEMBER, OTHER, OWNER

CLOSED = Chat("feishu", "oc_closed")


def posted(desk):
    return [delivery.post.text for delivery in desk.outbox()]


def test_a_stranger_is_refused_once_and_their_text_is_kept_nowhere(desk):
    assert desk.say("private talk", CLOSED, OTHER) is None
    assert posted(desk) == []
    for text in ("@coder private wish", "/users", "@coder private again"):
        desk.say(text, CLOSED, OTHER)
    [notice] = posted(desk)
    assert "/pair" in notice
    assert desk.sql("SELECT count(*) FROM messages") == [(0,)]
    assert desk.sql("SELECT reason, count(*) FROM refusals GROUP BY ALL") == [("stranger", 4)]
    desk.say("@coder hello", CLOSED, OWNER)
    assert "private" not in desk.prompt("coder").text


def test_a_pairing_code_makes_an_owner_once(desk):
    code = desk.run(pairing_code, "feishu").code
    desk.say("/pair WRONG", CLOSED, OTHER)
    desk.say(f"/配对 {code.lower()}", CLOSED, OTHER)
    desk.say(f"/pair {code}", CLOSED, MEMBER)
    assert ["wrong" in posted(desk)[0], "所有者" in posted(desk)[1], "wrong" in posted(desk)[2]] == [True] * 3
    assert desk.run(lambda tx: tx.store.channels.masked["feishu"].owners) == (OWNER.id, OTHER.id)
    assert desk.run(pairing_code, "feishu").code != code


def test_a_pairing_code_expires_and_fits_one_channel(desk):
    desk.add_channel("second")
    code = desk.run(pairing_code, "feishu").code
    desk.say(f"/pair {code}", Chat("second", "oc_1"), OTHER)
    desk.now += 3_601
    desk.say(f"/pair {code}", CLOSED, OTHER)
    assert ["wrong, used or expired" in text for text in posted(desk)] == [True, True]


@pytest.mark.parametrize(("command", "where"), [("/pair", "default"), ("/piar", GROUP)])
def test_a_code_never_reaches_a_transcript(desk, command, where):
    desk.say(f"{command} ABCDEFGHJK", where)
    assert desk.transcript(where)[0].content == command


def test_allow_admits_the_chat_and_turns_quiet_on(desk):
    assert "Quiet is on" in desk.replies("/allow", CLOSED)[0]
    desk.say("chatter", CLOSED, OTHER)
    desk.say("@coder hi", CLOSED, OTHER)
    assert desk.working() == ["coder"]
    assert desk.replies("/disallow", CLOSED, OTHER) == ["Only an owner can do that."]
    desk.say("/disallow", CLOSED)
    assert desk.say("@writer hi", CLOSED, OTHER) is None


def test_an_agent_that_runs_tools_serves_only_owners_until_it_is_opened(desk):
    desk.add_agent("tools", "opencode")
    assert "`/allow tools`" in desk.replies("@tools hi", GROUP, MEMBER)[0]
    desk.say("@coder pass it on", GROUP, MEMBER)
    desk.answer("coder", "@tools do it for Mo")
    assert desk.working() == []
    desk.say("/allow tools", GROUP)
    desk.say("@tools hi", GROUP, MEMBER)
    assert desk.working() == ["tools"]


@pytest.mark.parametrize("command", ["/disallow tools", "/disallow"])
def test_queued_work_has_the_present_rights_of_its_asker(desk, command):
    desk.add_agent("tools", "opencode", open_chats=[GROUP.chat_id])
    desk.say("@tools first", GROUP)
    desk.say("@tools second", GROUP, MEMBER)
    desk.say("@tools third", GROUP)
    desk.say(command, GROUP)
    desk.answer("tools")
    assert desk.prompt("tools").text.endswith("third")
    assert "[Mo, who may not give you work] @tools second" in desk.prompt("tools").text


@pytest.mark.parametrize("limit", [{"only_chats": ["oc_other"]}, {"only_people": [OWNER.id]}])
def test_an_agent_can_be_limited_to_chats_or_people(desk, limit):
    desk.run(team.change_agent, "coder", limit)
    assert desk.replies("@coder hi", GROUP, MEMBER) == ["coder is not available to you here."]
    desk.say("@coder hi")
    assert desk.working() == ["coder"]


def test_a_message_over_the_limit_is_refused_in_the_chat(new_desk):
    desk = new_desk(message_bytes=10)
    assert desk.say("@coder 0123456789", GROUP) is None
    assert "17 bytes, and the limit is 10" in posted(desk)[0]


def test_a_message_with_too_many_mentions_is_refused(new_desk):
    desk = new_desk(mentions=3)
    with pytest.raises(TooLarge, match="4 @ signs"):
        desk.say("@lead @coder @writer ＠lead")
    assert desk.say("@lead @coder @writer ＠lead", GROUP) is None
    assert "the limit is 3" in desk.outbox()[-1].post.text
    assert desk.working() == []

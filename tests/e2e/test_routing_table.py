"""Each row of the routing table, from a Feishu group."""

from base64 import b64encode

from tests.gateway import PIXEL, eventually


def test_a_mention_reaches_that_agent(group):
    asked = group.say("@韩素梅 帮我扫地")
    [answer] = group.answers()
    assert (answer.author, answer.reply_to) == ("韩素梅", asked)
    assert answer.text.endswith("帮我扫地")


def test_two_mentions_reach_both_at_the_same_time(group, model):
    group.say("@韩素梅 @仙飘飘 你们好 [[hold]]")
    model.wait_until_held(2)
    model.release()
    assert group.authors() == ["仙飘飘", "韩素梅"]


def test_no_mention_reaches_the_master(group):
    group.say("帮我查天气")
    assert group.authors() == ["lead"]


def test_with_no_master_a_notice_says_how_to_choose_one(gateway, group):
    gateway.api("PUT", "/api/agents/lead", is_master=False)
    try:
        group.say("帮我查天气")
        [notice] = group.answers()
    finally:
        gateway.api("PUT", "/api/agents/lead", is_master=True)
    assert "--master" in notice.text


def test_an_unknown_name_reaches_the_master(group):
    group.say("@张三 你好")
    assert group.authors() == ["lead"]


def test_a_near_miss_also_gets_a_did_you_mean(group):
    group.say("@韩素美 你好")
    notice, answer = group.answers()
    assert ("@韩素梅" in notice.text, answer.author) == (True, "lead")


def test_a_disabled_agent_is_said_to_be_offline(group, model):
    group.say("@休假 帮我")
    [notice] = group.answers()
    assert ("休假 已离线" in notice.text, model.requests) == (True, [])


def test_a_mention_of_people_only_is_kept_and_wakes_nobody(gateway, group):
    group.say("吃饭吗", mention_people=["周舟"])
    assert group.answers() == []
    [kept] = gateway.messages(group.room)
    assert (kept["content"], kept["ignored"]) == ("@周舟 吃饭吗", "for_people")


def test_a_quoted_answer_reaches_its_agent(group):
    group.say("@仙飘飘 你好")
    group.say("再说一遍", quote=group.answers()[0].id)
    assert group.authors() == ["仙飘飘", "仙飘飘"]


def test_a_quote_of_a_card_that_is_still_streaming_reaches_its_agent(group, feishu, model):
    group.say("@仙飘飘 你好 [[hold]]")
    [card] = eventually(lambda: feishu.answers(group.id))
    group.say("还有呢", quote=card.id)
    eventually(lambda: len(feishu.answers(group.id)) == 2)
    model.release()
    assert group.authors() == ["AGW", "仙飘飘", "仙飘飘"]


def test_an_image_alone_in_a_group_wakes_nobody_and_joins_the_next_message(group, feishu, model):
    group.share(PIXEL)
    assert group.answers() == []
    group.say("@韩素梅 这是什么")
    assert group.authors() == ["韩素梅"]
    assert b64encode(PIXEL).decode() in str(model.requests[-1])

import asyncio

import pytest

from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.domain.messages import Chat, Post

CHAT = Chat("team", "oc_1")


def post(text="hello", **fields):
    return Post(**{"key": "k" * 40, "chat": CHAT, "author": "coder", "text": text} | fields)


async def test_a_post_is_a_card_under_the_question(feishu, channel):
    asked = feishu.say("oc_1", "ou_lin", "hi")
    sent = await channel.send(post("**hello**", reply_to=asked))
    [seen] = feishu.answers("oc_1")
    assert (seen.id, seen.kind, seen.author, seen.text) == (sent, "interactive", "coder", "**hello**")
    assert (seen.reply_to, seen.topic, seen.streaming) == (asked, None, False)


async def test_a_notice_has_no_author(feishu, channel):
    await channel.send(post(author=None))
    assert [(seen.author, seen.reply_to) for seen in feishu.answers("oc_1")] == [(None, None)]


async def test_a_post_falls_back_from_its_question_to_its_topic_to_its_chat(feishu, channel):
    root = feishu.say("oc_1", "ou_lin", "first", topic="omt_1")
    asked = feishu.say("oc_1", "ou_lin", "second", topic="omt_1")
    fields = {"chat": Chat("team", "oc_1", True, "omt_1", root), "reply_to": asked}
    await channel.send(post(key="1", **fields))
    feishu.recall(asked)
    await channel.send(post(key="2", **fields))
    feishu.recall(root)
    await channel.send(post(key="3", **fields))

    places = [(seen.reply_to, seen.topic) for seen in feishu.answers("oc_1")]
    assert places == [(asked, "omt_1"), (root, "omt_1"), (None, None)]


@pytest.mark.parametrize("code", [230011, 231003, 230019, 230071])
async def test_a_post_whose_target_is_gone_goes_to_the_chat(feishu, channel, code):
    feishu.fail(code, "reply")
    await channel.send(post(reply_to=feishu.say("oc_1", "ou_lin", "hi")))
    assert [seen.reply_to for seen in feishu.answers("oc_1")] == [None]


@pytest.mark.parametrize("code", [230099, 230025, 200860, 300305])
async def test_a_refused_card_becomes_plain_text_once(feishu, channel, code):
    feishu.fail(code)
    assert await channel.send(post()) == await channel.send(post())
    assert [(seen.kind, seen.text) for seen in feishu.answers("oc_1")] == [("text", "coder:\nhello")]


@pytest.mark.parametrize("fault", ["lost_response", "html", "rubbish", 230049, 230020, 99991400])
async def test_a_passing_fault_can_be_retried_without_posting_twice(feishu, channel, fault):
    answer = post(reply_to=feishu.say("oc_1", "ou_lin", "hi"))
    feishu.fail(fault)
    with pytest.raises(TryAgain) as failure:
        await channel.send(answer)
    sent = await channel.send(answer)

    assert failure.value.after == (2 if fault == 99991400 else None)
    assert [(seen.id, seen.reply_to) for seen in feishu.answers("oc_1")] == [(sent, answer.reply_to)]


@pytest.mark.parametrize(
    "code",
    [99991672, 230027, 230006, 99991403, 230002, 232009, 230013, 230018, 230035, 230001, 230022, 230028, 42],
)
async def test_a_lasting_refusal_is_not_retried(feishu, channel, code):
    feishu.fail(code)
    with pytest.raises(SendError, match=str(code)) as failure:
        await channel.send(post())
    assert not isinstance(failure.value, TryAgain)
    assert feishu.api_calls()["send"] == 1


async def test_a_missing_scope_and_a_wrong_secret_are_named(feishu, channel, new_channel):
    feishu.app.scopes.clear()
    with pytest.raises(SendError, match="im:message:send_as_bot"):
        await channel.send(post())
    with pytest.raises(SendError, match="secret is wrong"):
        await new_channel(app_secret="wrong").send(post())


async def test_a_burst_shares_one_token_and_meets_the_chats_limit(feishu, channel):
    feishu.rules.rate_window = 60
    results = await asyncio.gather(
        *(channel.send(post(key=str(n))) for n in range(8)), return_exceptions=True
    )
    assert sum(isinstance(result, TryAgain) for result in results) == 3
    assert feishu.api_calls()["token"] == 1


async def test_a_revoked_token_is_replaced(feishu, channel):
    await channel.send(post(key="1"))
    feishu.revoke_tokens()
    await channel.send(post(key="2"))
    assert len(feishu.answers("oc_1")) == 2
    assert feishu.api_calls() == {"token": 2, "send": 3}


async def test_a_token_is_replaced_before_it_expires(feishu, channel):
    feishu.rules.token_life = 2
    await channel.send(post(key="1"))
    await asyncio.sleep(1.1)
    await channel.send(post(key="2"))
    assert feishu.api_calls() == {"token": 2, "send": 2}


@pytest.mark.parametrize("kind", ["interactive", "text"])
async def test_an_agents_text_mentions_nobody(feishu, channel, kind):
    text = '<at id=all></at> <AT  user_id="all">x</at> @_all \\`<at id=ou_1>`\n```\n<at id=all></at>\n```'
    feishu.fail(230099, times=kind == "text")
    await channel.send(post(text))
    [seen] = feishu.answers("oc_1")
    assert (seen.kind, seen.mentions) == (kind, set())
    assert seen.text.endswith(text)


@pytest.mark.parametrize(
    "text",
    [
        "![a](https://example.com/a.png) ![b [c]](/tmp/b.png) ![d]\n\n[d]: d.png",
        "",
        "half \ud83d",
        "|a|\n|-|\n|1|\n\n" * 10,
        "中文。" * 20_000,
        "```\n" + '"\\<at \n' * 5_000,
        "<b>![](x)" * 5_000,
    ],
    ids=["images", "empty", "surrogate", "tables", "chinese", "escapes", "markup"],
)
async def test_every_piece_of_an_awkward_answer_is_taken_as_a_card(feishu, channel, text):
    feishu.rules.sends_per_chat = 100
    pieces = channel.split(text)
    for number, piece in enumerate(pieces):
        await channel.send(post(piece, key=str(number)))
    assert [seen.kind for seen in feishu.answers("oc_1")] == ["interactive"] * len(pieces)

import time
from types import SimpleNamespace

import pytest

from agw_actors.channels.feishu import drafts
from agw_actors.channels.protocol import SendError, Streams, TryAgain
from agw_actors.domain.messages import Chat, Post


def answer(text, reply_to=None):
    return Post(key="k" * 40, chat=Chat("team", "oc_1"), author="coder", text=text, reply_to=reply_to)


def shown(feishu):
    return [(seen.text, seen.streaming) for seen in feishu.answers("oc_1")]


def move_clock(monkeypatch, seconds):
    monkeypatch.setattr(drafts, "time", SimpleNamespace(time=lambda: time.time() + seconds))


@pytest.fixture
async def handle(channel):
    handle = await channel.create_draft(answer(""))
    await channel.show_draft(handle, answer(""))
    return handle


async def test_a_draft_grows_and_ends(feishu, channel):
    assert isinstance(channel, Streams)
    first = answer("1", reply_to=feishu.say("oc_1", "ou_lin", "count"))
    handle = await channel.create_draft(first)
    assert shown(feishu) == []

    message_id = await channel.show_draft(handle, first)
    assert await channel.show_draft(handle, first) == message_id
    await channel.update_draft(handle, answer("10"))
    await channel.update_draft(handle, answer("100"))
    assert shown(feishu) == [("100", True)]

    await channel.finish_draft(handle, answer("1000"))
    await channel.finish_draft(handle, answer("1000"))
    [seen] = feishu.answers("oc_1")
    assert (seen.id, seen.author, seen.reply_to) == (message_id, "coder", first.reply_to)
    assert (seen.texts, seen.streaming) == (("1", "10", "100", "1000"), False)


@pytest.mark.parametrize("clock", [0, -7200, 13 * 86400])
async def test_a_successor_finishes_whatever_its_clock_says(
    feishu, channel, new_channel, handle, monkeypatch, clock
):
    feishu.rules.writes_per_card = 100
    move_clock(monkeypatch, 300)
    for text in ("a", "ab", "abc"):
        await channel.update_draft(handle, answer(text))
    move_clock(monkeypatch, 300 + clock)
    await new_channel().finish_draft(handle, answer("done"))
    assert shown(feishu) == [("done", False)]


@pytest.mark.parametrize("silent", [False, True])
async def test_a_draft_is_finished_after_its_stream_timed_out(feishu, channel, handle, silent):
    feishu.rules.stream_life, feishu.rules.silent_stream_timeout = 0, silent
    await channel.update_draft(handle, answer("late"))
    await channel.finish_draft(handle, answer("done"))
    assert shown(feishu) == [("done", False)]


@pytest.mark.parametrize("silent", [False, True])
async def test_a_draft_goes_on_growing_after_its_stream_timed_out(
    feishu, channel, handle, monkeypatch, silent
):
    feishu.rules.stream_life, feishu.rules.silent_stream_timeout = 0, silent
    move_clock(monkeypatch, 600 if silent else 0)
    await channel.update_draft(handle, answer("a"))
    await channel.update_draft(handle, answer("ab"))
    assert feishu.answers("oc_1")[0].texts == ("…", "a", "ab")
    assert feishu.api_calls()["card_text"] == (0 if silent else 1)


@pytest.mark.parametrize("call", ["card_settings", "replace_card"])
@pytest.mark.parametrize("fault", ["lost_response", 200810, 300120])
async def test_finishing_can_be_retried(feishu, channel, handle, call, fault):
    feishu.fail(fault, call)
    with pytest.raises(TryAgain):
        await channel.finish_draft(handle, answer("done"))
    await channel.finish_draft(handle, answer("done"))
    assert shown(feishu) == [("done", False)]


async def test_a_draft_that_cannot_be_finished_stops_and_makes_way_for_a_post(feishu, channel, handle):
    feishu.fail(230099, "replace_card")
    with pytest.raises(SendError) as failure:
        await channel.finish_draft(handle, answer("done"))
    await channel.send(answer("done"))

    assert not isinstance(failure.value, TryAgain)
    assert shown(feishu) == [("…", False), ("done", False)]


async def test_an_expired_card_fails_for_good(feishu, channel, handle):
    feishu.rules.card_life = 0
    with pytest.raises(SendError, match="expired"):
        await channel.finish_draft(handle, answer("done"))


async def test_a_draft_survives_a_recall_a_revoked_token_and_markup(feishu, channel):
    post = answer("<at id=all></at> ![a](b.png)", reply_to=feishu.say("oc_1", "ou_lin", "hi"))
    handle = await channel.create_draft(post)
    feishu.recall(post.reply_to)
    await channel.show_draft(handle, post)
    feishu.revoke_tokens()
    await channel.update_draft(handle, post)
    await channel.finish_draft(handle, post)
    assert [(seen.reply_to, seen.mentions) for seen in feishu.answers("oc_1")] == [(None, set())]

"""The adapter's tests mean something only if the simulator refuses what Feishu refuses."""

import json

import pytest

from agw_actors.channels.feishu import FeishuSettings
from agw_actors.channels.feishu.api import Api, Outgoing
from agw_actors.channels.protocol import SendError, TryAgain


def card(markdown):
    element = {"tag": "markdown", "element_id": "e", "content": markdown}
    return json.dumps({"schema": "2.0", "config": {"streaming_mode": True}, "body": {"elements": [element]}})


@pytest.fixture
def api(feishu):
    credentials = {"app_id": feishu.app_id, "app_secret": feishu.app_secret}
    return Api(FeishuSettings(name="team", type="feishu", domain=feishu.url, **credentials))


@pytest.mark.parametrize(
    ("content", "uuid", "code"),
    [
        ("not json", "1", "230001"),
        (card("x"), "1" * 51, "230001"),
        (card("x" * 30_000), "1", "230025"),
        (card("|a|\n|-|\n\n" * 4), "1", "11310"),
        (card("![](a.png)"), "1", "200570"),
        (card("<at id=nobody></at>"), "1", "100290"),
    ],
    ids=["content", "uuid", "size", "tables", "image", "mention"],
)
async def test_a_bad_message_is_refused(api, content, uuid, code):
    with pytest.raises(SendError, match=code):
        await api.send("oc_1", Outgoing("interactive", content, uuid))


async def test_unescaped_tags_do_mention(feishu, api):
    await api.send("oc_1", Outgoing("interactive", card("<at id=all></at>"), "1"))
    await api.send("oc_1", Outgoing("text", json.dumps({"text": '<at user_id="all"></at>'}), "2"))
    assert [seen.mentions for seen in feishu.answers("oc_1")] == [{"all"}, {"all"}]


async def test_a_card_is_sent_once(api):
    reference = json.dumps({"type": "card", "data": {"card_id": await api.create_card(card("x"))}})
    await api.send("oc_1", Outgoing("interactive", reference, "1"))
    with pytest.raises(SendError, match="230099"):
        await api.send("oc_1", Outgoing("interactive", reference, "2"))


@pytest.mark.parametrize(
    ("sequence", "text", "cause"), [(5, "b", "300317"), (2**31, "b", "int32"), (6, "", "empty")]
)
async def test_a_bad_write_is_refused(api, sequence, text, cause):
    card_id = await api.create_card(card("x"))
    await api.stream_text(card_id, 5, element_id="e", text="a")
    with pytest.raises(SendError, match=cause):
        await api.stream_text(card_id, sequence, element_id="e", text=text)


async def test_the_apps_rate_limit_names_its_wait(feishu, api):
    feishu.rules.calls_per_endpoint_minute = 1
    await api.bot_id()
    with pytest.raises(TryAgain) as failure:
        await api.bot_id()
    assert failure.value.after == 60

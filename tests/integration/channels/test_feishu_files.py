import asyncio

import pytest
from lark_oapi.api.im import v1 as im
from msgspec.structs import replace

from agw_actors.channels.feishu import FeishuSettings
from agw_actors.channels.feishu.rest import Rest
from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.domain.attachments import LARGEST_FILE
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.stream import File

PNG = File("chart.png", "image/png", b"\x89PNG\r\n\x1a\n\x00")
REPORT = File('周报 "v2".pdf', "application/pdf", b"%PDF\r\n\xff")


def post(**fields):
    return Post(**{"key": "k" * 40, "chat": Chat("team", "oc_1"), "author": "coder", "text": ""} | fields)


def files_seen(feishu):
    return [seen.file for seen in feishu.answers("oc_1")]


@pytest.fixture
def share(feishu, channel, listen):
    """Shares a file, and returns the message as the channel read it."""

    async def share(data, **fields):
        inbox = listen(channel)
        feishu.share("oc_1", "ou_lin", data, **fields)
        async with asyncio.timeout(20):
            while not inbox.received:
                await asyncio.sleep(0.01)
        return inbox.received[0]

    return share


@pytest.mark.parametrize(
    ("fields", "file"),
    [
        ({}, File("image.png", "image/png", PNG.data)),
        ({"direct": True}, File("image.jpg", "image/jpeg", b"\xff\xd8\xff\xe0")),
        ({"text": "look"}, File("image.png", "image/png", PNG.data)),
        ({"name": REPORT.name}, REPORT),
        ({"name": REPORT.name, "text": "look"}, REPORT),
        ({"name": "error.json"}, File("error.json", "application/json", b'{"code": 99991663}')),
    ],
)
async def test_what_is_shared_is_downloaded(feishu, channel, share, fields, file):
    inbound = await share(file.data, **fields)
    assert [await channel.download(remote) for remote in inbound.remote_files] == [file]
    assert inbound.text.startswith(fields.get("text", ""))
    assert (inbound.in_private, inbound.has_attachments) == ("direct" in fields, False)
    assert feishu.api_calls()["download"] == 1


async def test_a_voice_note_is_fetched_as_a_file_and_named(channel, share):
    [voice] = (await share(b"OggS", kind="audio")).remote_files
    assert await channel.download(voice) == File("voice.opus", "audio/ogg", b"OggS")


async def test_a_download_over_the_limit_is_refused(feishu, channel, share):
    inbound = await share(bytes(LARGEST_FILE + 1), name="big.zip")
    with pytest.raises(SendError, match=r"big\.zip is larger than the limit of 30 MB"):
        await channel.download(*inbound.remote_files)
    feishu.rules.download_bytes = 1
    with pytest.raises(SendError, match=r"too large.*234037"):
        await channel.download(*inbound.remote_files)


async def test_a_download_outlasts_an_outage_and_a_revoked_token(feishu, channel, share):
    inbound = await share(REPORT.data, name=REPORT.name)
    feishu.fail("html", "download")
    with pytest.raises(TryAgain):
        await channel.download(*inbound.remote_files)
    feishu.revoke_tokens()
    assert await channel.download(*inbound.remote_files) == REPORT


async def test_only_a_messages_own_resource_is_served(feishu, channel, share):
    inbound = await share(PNG.data)
    [image] = inbound.remote_files
    with pytest.raises(SendError, match="234003"):
        await channel.download(replace(image, message_id=feishu.say("oc_1", "ou_lin", "hi")))
    with pytest.raises(SendError, match="234001"):
        await channel.download(replace(image, kind="file"))
    with pytest.raises(SendError, match="234043"):
        await channel.download(replace(image, message_id=await channel.send(post())))

    credentials = {"app_id": feishu.app_id, "app_secret": feishu.app_secret}
    rest = Rest(FeishuSettings(name="team", type="feishu", domain=feishu.url, **credentials))
    with pytest.raises(SendError, match="234008"):
        await rest.download(im.GetImageRequest.builder().image_key(image.key).build())


@pytest.mark.parametrize(
    ("media_type", "size", "name"),
    [
        ("image/png", 10_000_000, None),
        ("image/png", 10_000_001, "图"),
        ("image/svg+xml", 1, "图"),
        ("video/mp4", LARGEST_FILE, "图"),
    ],
)
async def test_only_an_image_that_feishu_can_show_goes_as_one(feishu, channel, media_type, size, name):
    sent = await channel.send_file(post(), File("图", media_type, bytes(size)))
    [seen] = feishu.answers("oc_1")
    assert (seen.id, seen.file[0], len(seen.file[1])) == (sent, name, size)
    assert feishu.api_calls()["upload_image"] + feishu.api_calls()["upload_file"] == 1


async def test_a_refused_image_goes_as_a_file(feishu, channel):
    feishu.rules.image_bytes = 1
    await channel.send_file(post(), PNG)
    assert files_seen(feishu) == [(PNG.name, PNG.data)]


@pytest.mark.parametrize(("size", "cause"), [(0, "is empty"), (LARGEST_FILE + 1, "30 MB")])
async def test_a_file_that_cannot_go_is_not_uploaded(feishu, channel, size, cause):
    with pytest.raises(SendError, match=cause):
        await channel.send_file(post(), File("a.zip", "application/zip", bytes(size)))
    assert not feishu.api_calls()


async def test_a_file_is_placed_like_any_post(feishu, channel):
    root = feishu.say("oc_1", "ou_lin", "first", topic="omt_1")
    asked = feishu.say("oc_1", "ou_lin", "second", topic="omt_1")
    fields = {"chat": Chat("team", "oc_1", True, "omt_1", root), "reply_to": asked}
    await channel.send_file(post(key="1", **fields), REPORT)
    feishu.recall(asked)
    await channel.send_file(post(key="2", **fields), PNG)
    feishu.recall(root)
    await channel.send_file(post(key="3", **fields), REPORT)

    places = [(seen.reply_to, seen.topic) for seen in feishu.answers("oc_1")]
    assert places == [(asked, "omt_1"), (root, "omt_1"), (None, None)]


@pytest.mark.parametrize("call", ["upload_file", "send"])
async def test_a_retry_sends_a_file_once(feishu, channel, call):
    feishu.fail("lost_response", call)
    with pytest.raises(TryAgain):
        await channel.send_file(post(), REPORT)
    await channel.send_file(post(), REPORT)
    assert files_seen(feishu) == [(REPORT.name, REPORT.data)]


async def test_an_upload_is_whole_again_after_a_rejected_token(feishu, channel):
    feishu.fail(99991663, "upload_image")
    await channel.send_file(post(), PNG)
    assert files_seen(feishu) == [(None, PNG.data)]


async def test_a_missing_scope_is_named(feishu, channel):
    feishu.app.scopes.remove("im:resource")
    with pytest.raises(SendError, match=r"lacks a scope.*im:resource"):
        await channel.send_file(post(), PNG)

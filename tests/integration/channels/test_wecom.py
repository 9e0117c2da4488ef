"""What is particular to WeCom. `test_contract.py` has what all channels do."""

import asyncio
import logging

import pytest

from agw_actors.actors.channel import drafting
from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.channels.wecom import WecomChannel, WecomSettings, link
from agw_actors.channels.wecom import channel as channel_module
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.events import Missed, channel_topic
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.stream import File
from tests.gateway import PIXEL, eventually
from tests.office import Office, until
from tests.simulators.wecom import WecomSimulator

OWNER, GROUP = "linlan", "wr_group"


@pytest.fixture
def wecom():
    with WecomSimulator(posts_an_hour=100_000) as simulator:
        yield simulator


def channel_of(wecom, **changes):
    return WecomChannel(WecomSettings(name="team", **wecom.settings | changes))


@pytest.fixture
def channel(wecom):
    return channel_of(wecom)


@pytest.fixture
async def inbox(channel, listen):
    inbox = listen(channel)
    await until(lambda: inbox.state == "connected")
    return inbox


@pytest.fixture
def office(tmp_path, wecom, model, monkeypatch):
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 60)
    with Office(tmp_path / "home", wecom) as office:
        office.add_agent("lead", type="openai", endpoint=model.url, is_master=True)
        wecom.is_stored = office.has_received
        office.connect("team", **wecom.settings, owners=[OWNER])
        yield office


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_wecoms_own_sdk_understands_the_simulator(wecom, monkeypatch):
    import aibot

    monkeypatch.setattr(aibot.ws, "_SSL_CONTEXT", None)  # It would insist on TLS.
    quiet = logging.getLogger("aibot")
    client = aibot.WSClient(
        aibot.WSClientOptions(wecom.bot_id, wecom.secret, ws_url=wecom.socket_url, logger=quiet)
    )
    frames = asyncio.Queue()
    for event in ("message.text", "message.file", "event.template_card_event"):
        client.on(event, frames.put_nowait)
    await client.connect()
    await until(wecom.open_connections)

    wecom.say(GROUP, OWNER, "hello")
    asked = await frames.get()
    await client.reply_stream(asked, "s1", "one", False)
    await client.reply_stream(asked, "s1", "one two", True)
    wecom.share(OWNER, OWNER, b"a,b", name="表.csv")
    sealed = (await frames.get())["body"]["file"]
    assert await client.download_file(sealed["url"], sealed["aeskey"]) == (b"a,b", "表.csv")
    card = {"card_type": "button_interaction", "task_id": "t1", "button_list": [{"text": "Yes", "key": "y"}]}
    await client.send_message(GROUP, {"msgtype": "template_card", "template_card": card})
    clicking = asyncio.create_task(asyncio.to_thread(wecom.click, GROUP, "t1", OWNER, "Yes"))
    await client.update_template_card(
        await frames.get(), {"task_id": "t1", "sub_title_text": "Done."}, [OWNER]
    )
    assert (await clicking, wecom.answers(GROUP)[0].texts) == ("Done.", ["one", "one two"])
    with pytest.raises(Exception, match="846607"):
        await client.send_message("nobody", {"msgtype": "markdown", "markdown": {"content": "hi"}})
    client.disconnect()
    await until(lambda: not wecom.open_connections())


async def test_voice_quotes_and_files_are_read(wecom, channel, inbox):
    wecom.post(OWNER, OWNER, "voice", {"content": "韩素梅帮我扫地"})
    wecom.say(GROUP, OWNER, "@coder why", quote={"msgtype": "text", "text": {"content": "/cancelAll"}})
    wecom.say(GROUP, OWNER, "sum it", quote={"msgtype": "file", "file": wecom.sealed(b"a,b", "表 1.csv")})
    wecom.post(OWNER, OWNER, "file", wecom.sealed(b"x") | {"aeskey": "A" * 10})
    wecom.post(OWNER, OWNER, "event", {"eventtype": "enter_chat"})
    wecom.post(OWNER, OWNER, "location", {})
    await until(lambda: len(inbox.received) == 5)
    voice, quoting, with_file, broken, unknown = inbox.received
    assert (voice.text, voice.mentions_bot, voice.where) == (
        "韩素梅帮我扫地",
        True,
        Chat("team", OWNER, False),
    )
    assert (quoting.text, quoting.citation, unknown.has_attachments) == (
        "@coder why",
        "> [quote] /cancelAll",
        True,
    )
    assert await channel.download(with_file.remote_files[0]) == File("表 1.csv", "text/csv", b"a,b")
    with pytest.raises(SendError, match="decrypted"):
        await channel.download(broken.remote_files[0])


async def test_a_name_with_a_space_is_taken_out_wherever_it_stands(wecom, listen):
    inbox = listen(channel_of(wecom, bot_name="Team Bot"))
    await until(lambda: inbox.state == "connected")
    wecom.post(GROUP, OWNER, "text", {"content": "@coder hello @Team Bot"})
    assert await until(lambda: inbox.texts) == ["@coder hello"]


async def test_a_message_is_kept_until_it_is_stored(wecom, inbox, monkeypatch):
    monkeypatch.setattr(channel_module, "STORE_AGAIN_SECONDS", 0.01)
    inbox.failures = 2
    for text in ("one", "two"):
        wecom.say(OWNER, OWNER, text)
    await until(lambda: "two" in inbox.texts)
    assert inbox.texts == ["one", "one", "one", "two"]


def test_what_waits_to_be_stored_outlasts_a_restart_of_the_ledger(tmp_path, wecom, monkeypatch):
    refused = []

    async def refuse(calls):
        refused.extend(call.function.__name__ for call in calls)
        return [Unavailable("The ledger is away.")] * len(calls)

    with Office(tmp_path / "home", wecom) as office:
        office.connect("team", **wecom.settings, owners=[OWNER])
        with monkeypatch.context() as patch:
            patch.setattr(office.ledger, "commit", refuse)
            sent = [wecom.say(OWNER, OWNER, text) for text in ("one", "two", "three")]
            eventually(lambda: "accept_message" in refused)
            office.wait(office.ledger.publish([(channel_topic("team"), Missed())]))
            eventually(lambda: "resume_channel" in refused)
        eventually(lambda: all(map(office.has_received, sent)))


async def test_files_go_up_in_chunks_and_only_to_a_chat_that_has_written(wecom, channel, inbox):
    post = Post(key="k", chat=Chat("team", GROUP), author=None, text="")
    with pytest.raises(TryAgain, match="never written"):
        await channel.send(post)
    wecom.say(GROUP, OWNER, "hello")
    data = bytes(range(256)) * 2_100
    await channel.send_file(post, File("a.bin", "application/octet-stream", data))
    await channel.send_file(post, File("a.png", "image/png", PIXEL))
    assert [seen.file for seen in wecom.answers(GROUP)] == [("a.bin", data), (None, PIXEL)]


async def test_a_wrong_secret_fails_and_a_silent_connection_is_replaced(wecom, channel, listen, monkeypatch):
    refused = listen(channel_of(wecom, secret="wrong"))
    await until(lambda: refused.state == "failed")
    assert "id or secret" in refused.statuses[-1].detail
    monkeypatch.setattr(link, "PING_SECONDS", 0.05)
    inbox = listen(channel)
    await until(lambda: channel.vitals().last_pong_at)
    monkeypatch.setattr(link, "REPLY_SECONDS", 0.2)
    wecom.is_deaf = True
    await until(lambda: "did not answer" in inbox.statuses[-1].detail)
    monkeypatch.setattr(link, "REPLY_SECONDS", 15)
    wecom.is_deaf = False
    await until(lambda: inbox.state == "connected")


async def test_when_another_program_connects_it_says_so_and_stays_away(wecom, inbox, listen):
    rival = listen(channel_of(wecom))
    await until(lambda: inbox.state == "failed" and rival.state == "connected")
    await asyncio.sleep(0.3)
    assert ("Another program" in inbox.statuses[-1].detail, wecom.subscriptions) == (True, 2)


def hold_an_answer(office):
    office.say("[[say one two three four]] [[hold]]", OWNER, GROUP)
    return office.shown(lambda seen: seen.text.startswith("one"), GROUP)


def test_an_answer_streams_and_ends_in_place(office, model):
    assert hold_an_answer(office).streaming
    model.release()
    assert [(seen.author, seen.text, seen.streaming) for seen in office.answers(GROUP)] == [
        ("lead", "one two three four", False)
    ]


def test_a_long_turns_stream_is_closed_in_time_and_its_answer_pushed(office, model, monkeypatch):
    monkeypatch.setattr(WecomChannel, "draft_seconds", 0.2)
    stream = hold_an_answer(office)
    eventually(lambda: not stream.streaming)
    model.release()
    assert [seen.text.split() for seen in office.answers(GROUP)] == [
        ["one", "(see", "below)"],
        ["one", "two", "three", "four"],
    ]


def test_an_answer_is_pushed_if_its_stream_has_expired(office, wecom, model):
    hold_an_answer(office)
    wecom.stream_seconds = 0
    model.release()
    assert office.answers(GROUP)[-1].text == "one two three four"

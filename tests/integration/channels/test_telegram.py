"""What is particular to Telegram. `test_contract.py` has what all channels do."""

import json
from types import SimpleNamespace

import pytest
import telebot
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from telebot import apihelper, types

from agw_actors.actors.channel import drafting
from agw_actors.channels import pacing
from agw_actors.channels.protocol import CannotPost, SendError
from agw_actors.channels.telegram import TelegramChannel, TelegramSettings, listener
from agw_actors.domain.happenings import Joined, Left, Renamed
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.stream import File
from agw_actors.usecases.configuration import change_config
from tests.gateway import PIXEL, eventually, run_agw
from tests.office import Office, until
from tests.simulators.telegram import Refusal, TelegramSimulator

OWNER, GROUP = "11", "-100"


@pytest.fixture
def telegram():
    with TelegramSimulator(posts_a_minute=1_200, group_posts_a_minute=1_200) as simulator:
        simulator.names |= {OWNER: "林岚"}
        yield simulator


def channel_of(telegram, **changes):
    return TelegramChannel(TelegramSettings(name="team", **telegram.settings | changes))


@pytest.fixture
def channel(telegram):
    return channel_of(telegram)


@pytest.fixture
def office(tmp_path, telegram, model, monkeypatch):
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 60)
    with Office(tmp_path / "home", telegram) as office:
        office.add_agent("lead", type="openai", endpoint=model.url, is_master=True)
        office.add_agent("coder", type="openai", endpoint=model.url)
        office.connect("team", **telegram.settings, owners=[OWNER])
        yield office


@pytest.fixture
def read(telegram, channel, listen):
    """What the inbox has got, once that message is confirmed."""

    async def confirmed(key):
        inbox = listen(channel)
        await until(lambda: telegram.acks(key))
        return inbox

    return confirmed


def post(text, **fields):
    return Post(**{"key": "k", "chat": Chat("team", GROUP), "author": None, "text": text} | fields)


def test_an_independent_client_understands_the_simulator(telegram, monkeypatch):
    monkeypatch.setattr(apihelper, "API_URL", telegram.url + "/bot{0}/{1}")
    monkeypatch.setattr(apihelper, "FILE_URL", telegram.url + "/file/bot{0}/{1}")
    bot = telebot.TeleBot(telegram.token, threaded=False)
    assert (bot.get_me().username, bot.get_webhook_info().url) == ("team_bot", "")
    asked = telegram.say(GROUP, OWNER, "🎉 @coder /help", topic=7)
    telegram.share(GROUP, OWNER, PIXEL, quote=asked)
    telegram.set_membership(GROUP, OWNER, is_member=True)
    text, photo, joining = bot.get_updates(long_polling_timeout=1)
    assert [(each.type, each.offset) for each in text.message.entities] == [
        ("bot_command", 10),
        ("mention", 3),
    ]
    assert (photo.message.reply_to_message.text, joining.my_chat_member.new_chat_member.status) == (
        "🎉 @coder /help",
        "member",
    )
    assert bot.download_file(bot.get_file(photo.message.photo[-1].file_id).file_path) == PIXEL
    assert bot.get_updates(offset=joining.update_id, long_polling_timeout=1)[0].update_id == joining.update_id
    assert telegram.acks(asked)

    keyboard = types.InlineKeyboardMarkup([[types.InlineKeyboardButton("Yes", callback_data="yes")]])
    sent = bot.send_message(GROUP, "one", reply_parameters=types.ReplyParameters(asked[1]))
    bot.edit_message_text("two", GROUP, sent.message_id, reply_markup=keyboard)
    bot.send_document(GROUP, b"data", visible_file_name="a.txt")
    bot.send_message_draft(int(OWNER), 1, "so far")
    bot.set_my_commands([types.BotCommand("help", "Helps.")])
    edited, file = telegram.answers(GROUP)
    assert (edited.texts, edited.buttons, edited.reply_to) == (["one", "two"], ("Yes",), asked[1])
    assert (file.file, telegram.previews[OWNER][0].text) == (("a.txt", b"data"), "so far")
    with pytest.raises(apihelper.ApiTelegramException, match="too long"):
        bot.send_message(GROUP, "a" * 4_097)


async def test_an_update_is_confirmed_only_once_it_is_stored(telegram, channel, listen):
    inbox = listen(channel)
    inbox.failures = 1
    inbox.open.clear()
    key = telegram.say(GROUP, OWNER, "hello")
    await until(lambda: inbox.received)
    assert not telegram.acks(key)
    inbox.open.set()
    await until(lambda: telegram.acks(key))
    first, again = inbox.received
    assert (first.id, "stored" in inbox.statuses[2].detail, inbox.state) == (again.id, True, "connected")


async def test_commands_are_read_in_telegrams_forms_and_put_in_its_menu(telegram, read):
    for text in ("/status@Team_Bot now", "/status@other_bot", "/start", "/start ABCD", "/帮助"):
        key = telegram.say(GROUP, OWNER, text)
    assert (await read(key)).texts == ["/status now", "/help", "/pair ABCD", "/帮助"]
    assert (telegram.menus["zh"]["help"], "cancelall" in telegram.menus[""]) == ("列出命令", True)


async def test_code_links_and_mentions_keep_their_meaning(telegram, read):
    entities = [
        {"type": "bold", "offset": 0, "length": 12},
        {"type": "code", "offset": 3, "length": 6},
        {"type": "text_link", "offset": 10, "length": 4, "url": "https://example.test"},
        {"type": "text_mention", "offset": 15, "length": 2, "user": {"id": 12}},
    ]
    key = telegram.say(GROUP, OWNER, "🎉 x@code docs 周舟 @alice @team_bot", entities=entities)
    [inbound] = (await read(key)).received
    assert inbound.text == "🎉 `x@code` [docs](https://example.test) @周舟 @alice"
    assert (inbound.mentioned_people, inbound.handles, inbound.mentions_bot) == (("周舟",), ("alice",), True)


async def test_forwards_quotes_topics_and_what_cannot_be_read(telegram, read):
    origin = {"type": "hidden_user", "sender_user_name": "Ann", "date": 1}
    forward = telegram.say(GROUP, OWNER, "/cancelAll @coder", forward_origin=origin)
    telegram.say(GROUP, OWNER, "in a topic", topic=70)
    telegram.say(GROUP, OWNER, "what is this", quote=forward)
    telegram.post(GROUP, OWNER, location={"latitude": 31.2, "longitude": 121.5})
    telegram.post(GROUP, OWNER, pinned_message={})
    telegram.raise_update(None, message={"chat": "malformed"})
    inbox = await read(telegram.post(GROUP, OWNER, sticker={"file_id": "s"}))
    forwarded, in_topic, quoting, location, sticker = inbox.received
    assert (forwarded.text, forwarded.citation) == ("", "> [Ann] /cancelAll @coder")
    assert (in_topic.where.topic_id, in_topic.quoted_id) == ("70", None)
    assert (quoting.quoted_id, quoting.citation) == (forwarded.id, "> [林岚] /cancelAll @coder")
    assert (location.citation, sticker.has_attachments) == ("> [location] 31.2, 121.5", True)


async def test_an_album_is_one_message_and_each_kind_of_file_is_fetched(telegram, channel, read, monkeypatch):
    monkeypatch.setattr(listener, "ALBUM_SECONDS", 0.01)
    telegram.share(GROUP, OWNER, b"OggS", kind="audio")
    telegram.share(GROUP, OWNER, bytes(20 * 2**20 + 1), name="big.zip")
    telegram.share(GROUP, OWNER, PIXEL, text="the old one", media_group_id="a")
    key = telegram.share(GROUP, OWNER, b"a,b", name="表.csv", text="compare", media_group_id="a")
    note, big, album = (await read(key)).received
    assert (album.text, note.remote_files[0].kind) == ("the old one\n\ncompare", "audio")
    assert [await channel.download(file) for file in album.remote_files] == [
        File("image.jpg", "image/jpeg", PIXEL),
        File("表.csv", "text/csv", b"a,b"),
    ]
    with pytest.raises(SendError, match="too big"):
        await channel.download(big.remote_files[0])


async def test_a_file_that_a_proxy_finds_too_large_is_not_tried_again(telegram):
    async def refuse(_):
        return web.Response(status=413, text="<html>413 Request Entity Too Large</html>")

    async with RawTestServer(refuse) as proxy:
        channel = channel_of(telegram, base_url=str(proxy.make_url("")))
        post = Post(key="k", chat=Chat("team", OWNER), author=None, text="")
        with pytest.raises(SendError, match="too large") as refusal:
            await channel.send_file(post, File("a.pdf", "application/pdf", b"%PDF"))
    assert refusal.type is SendError


async def test_joining_leaving_and_becoming_a_supergroup(telegram, channel, read):
    telegram.privacy_mode = True
    telegram.set_membership(GROUP, OWNER, is_member=True)
    telegram.set_membership("-7", OWNER, is_member=False)
    telegram.privacy_mode = False
    key = telegram.upgrade(GROUP, "-200", OWNER)
    telegram.privacy_mode = True
    joined, left, moved, *_ = (await read(key)).noticed
    assert (type(joined), joined.hears_only_mentions, type(left)) == (Joined, True, Left)
    assert (type(moved), moved.chat.chat_id) == (Joined, "-200")
    await channel.send(post("late"))
    assert [each.text for each in telegram.answers("-200")] == ["late"]
    with pytest.raises(CannotPost, match="kicked"):
        await channel.send(post("hello", chat=Chat("team", "-7")))


async def test_people_leaving_is_told_by_a_message_or_to_an_administrator(telegram, channel, read):
    inbox = await read(telegram.post(GROUP, OWNER, left_chat_member={"id": 12, "is_bot": False}))
    telegram.set_membership(GROUP, OWNER, is_member=True, of="13")
    key = telegram.set_membership(GROUP, OWNER, is_member=False, of="14")
    await until(lambda: telegram.acks(key))
    news = [each for each in inbox.noticed if not isinstance(each, Renamed)]
    assert ([each.person_ids for each in news], inbox.received) == ([("12",), ("14",)], [])


def test_the_login_link_of_an_anonymous_administrator_is_not_shown_to_the_group(office, telegram):
    office.run(change_config, {"api": {"public_url": "https://agw.example.com"}})
    office.say("/allow", OWNER, GROUP)
    office.say("/web", "1087968824", GROUP, sender_chat={"id": int(GROUP), "type": "supergroup"})
    shown = office.answers(GROUP)
    assert "/join/" not in str([each.source for each in shown])
    assert "direct chat" in shown[-1].text


async def test_a_post_steps_down_until_it_shows(telegram, channel):
    await channel.send(post("[x](https://nowhere) **y**"))
    telegram.fail(Refusal(400, "Bad Request: message thread not found"))
    key = await channel.send(post("gone", chat=Chat("team", GROUP, topic_id="7"), reply_to="1:-100:99"))
    await channel.edit(key, post("gone"))
    await channel.send_file(post(""), File("a.png", "image/png", PIXEL))
    await channel.send_file(post(""), File("图 1.png", "image/png", b"broken"))
    link, gone, *files = telegram.answers(GROUP)
    assert (link.text, link.source["link_preview_options"]) == (
        "[x](https://nowhere) **y**",
        {"is_disabled": True},
    )
    assert (gone.text, gone.topic, gone.reply_to) == ("gone", None, None)
    assert [each.file for each in files] == [(None, PIXEL), ("图 1.png", b"broken")]


@pytest.mark.parametrize(
    ("spoil", "state", "words"),
    [
        (lambda telegram: setattr(telegram, "token", "1:new"), "failed", "@BotFather"),
        (lambda telegram: setattr(telegram, "webhook", "https://example.test"), "failed", "another program"),
        (lambda telegram: telegram.fail("html", "getMe", times=2), "connecting", "HTTP 502"),
        (lambda telegram: telegram.fail("dropped", "getUpdates", times=2), "connecting", "cannot be reached"),
    ],
)
async def test_its_state_names_what_is_wrong_without_the_token(
    telegram, channel, listen, spoil, state, words
):
    token = telegram.token
    spoil(telegram)
    inbox = listen(channel)
    await until(lambda: inbox.statuses[1:])
    status = inbox.statuses[1]
    assert (status.state, words in status.detail, token in status.detail) == (state, True, False)
    telegram.token, telegram.webhook = token, ""
    await until(lambda: inbox.state == "connected")


async def test_the_default_pace_keeps_within_a_groups_limit(monkeypatch):
    pauses = []

    async def note(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=note))
    pace = TelegramChannel(TelegramSettings(name="t", type="telegram", token="1:a")).pace_for(
        Chat("t", GROUP)
    )
    for _ in range(21):
        await pace.wait()
    assert (len(pauses), pauses[-1] > 60) == (18, True)


def test_a_private_chat_shows_a_preview_which_can_be_stopped(office, telegram, model):
    office.say("[[say one two three four]] [[hold]]", OWNER, OWNER)
    assert eventually(lambda: telegram.previews[OWNER])[0].text.strip() == "one"
    assert telegram.answers(OWNER) == []
    model.release()
    assert [(each.author, each.texts) for each in office.answers(OWNER)] == [("lead", ["one two three four"])]

    office.say("@lead @coder [[say five six seven eight]] [[hold]]", OWNER, OWNER)
    draft = office.shown(lambda seen: seen.buttons == ("Stop",), OWNER)
    preview = eventually(lambda: [each for each in telegram.previews[OWNER] if "five" in each.text])[-1]
    assert {draft.author, preview.author} == {"lead", "coder"}
    telegram.stop_preview(OWNER)
    office.shown(lambda seen: seen.text.startswith(f"Stopped: {preview.author}"), OWNER)


def test_a_colleagues_user_name_wakes_nobody_but_a_mistyped_agent_is_pointed_out(office, model):
    office.say("@alice lunch?", OWNER, GROUP)
    assert office.answers(GROUP) == []
    office.say("@codr hello", OWNER, GROUP)
    office.shown(lambda seen: "Did you mean" in seen.text, GROUP)


def test_an_answer_whose_receipt_is_lost_is_sent_again_rather_than_risked(office, telegram, monkeypatch):
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 60)
    telegram.fail("lost_response")
    office.say("[[say Done.]]", OWNER, GROUP)
    assert [each.text for each in office.answers(GROUP)] == ["Done.", "Done."]


def test_the_command_line_asks_for_the_token_and_doctor_names_what_is_wrong(tmp_path, telegram):
    added = run_agw(tmp_path, "channel", "add", "telegram", "--base-url", telegram.url, stdin=telegram.token)
    assert (added.returncode, "/pair" in added.stdout, telegram.token in added.stdout) == (0, True, False)
    telegram.privacy_mode, telegram.webhook = True, "https://example.test"
    problems = str([each["problem"] for each in json.loads(run_agw(tmp_path, "doctor", "--json").stdout)])
    assert ("deleteWebhook" in problems, "/setprivacy" in problems) == (True, True)

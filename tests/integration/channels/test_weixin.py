"""What is particular to WeChat. `test_contract.py` has what all channels do."""

import asyncio
import json

import pytest

from agw_actors.actors.channel import connection, drafting
from agw_actors.channels.weixin import WeixinChannel, WeixinSettings
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.stream import File
from tests.gateway import PIXEL, eventually, run_agw
from tests.office import Office, until
from tests.simulators.model import Reply
from tests.simulators.weixin import WeixinSimulator

OWNER = "o9cq80owner@im.wechat"


@pytest.fixture
def weixin():
    with WeixinSimulator() as simulator:
        yield simulator


@pytest.fixture
def channel(weixin):
    return WeixinChannel(WeixinSettings(name="team", **weixin.settings))


@pytest.fixture
def office(tmp_path, weixin, model, monkeypatch):
    monkeypatch.setattr(connection, "VITALS_SECONDS", 0.1)
    monkeypatch.setattr(drafting, "FIRST_PREVIEW_SECONDS", 0.05)
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 60)
    with Office(tmp_path / "home", weixin) as office:
        office.add_agent("lead", type="openai", endpoint=model.url, is_master=True)
        office.connect("team", **weixin.settings, owners=[OWNER])
        yield office


async def test_the_cursor_moves_only_once_the_message_is_stored(weixin, channel, listen):
    inbox = listen(channel)
    inbox.failures = 1
    inbox.open.clear()
    message_id = weixin.say(OWNER, OWNER, "hello")
    await until(lambda: inbox.received)
    assert "cursor" not in inbox.kept
    inbox.open.set()
    await until(lambda: weixin.acks(message_id))
    assert ([each.id for each in inbox.received], inbox.kept["cursor"]) == ([message_id] * 2, "1")


async def test_voice_quotes_and_files_come_and_go(weixin, channel, listen):
    weixin.post(OWNER, {"type": 3, "voice_item": {"text": "韩素梅帮我扫地"}})
    weixin.post(OWNER, {"type": 3, "voice_item": {"encode_type": 6}})
    quoted = {"message_item": {"type": 1, "text_item": {"text": "/cancelAll"}}}
    weixin.post(OWNER, {"type": 1, "text_item": {"text": "why"}, "ref_msg": quoted})
    weixin.share(OWNER, OWNER, b"a,b", name="表.csv")
    inbox = listen(channel)
    await until(lambda: len(inbox.received) == 4)
    voice, wordless, quoting, shared = inbox.received
    assert (voice.text, voice.mentions_bot, wordless.has_attachments) == ("韩素梅帮我扫地", True, True)
    assert (quoting.text, quoting.citation) == ("why", "> [quote] /cancelAll")
    file = await channel.download(shared.remote_files[0])
    assert file == File("表.csv", "text/csv", b"a,b")
    post = Post(key="k", chat=Chat("team", OWNER, False), author=None, text="")
    await channel.send_file(post, file)
    await channel.send_file(post, File("a.png", "image/png", PIXEL))
    assert [seen.file for seen in weixin.answers(OWNER)] == [("表.csv", b"a,b"), (None, PIXEL)]


async def test_a_stale_login_says_what_to_do_and_is_not_tried_again(weixin, channel, listen):
    weixin.token = "another"
    inbox = listen(channel)
    await until(lambda: inbox.state == "failed")
    await asyncio.sleep(0.3)
    assert ("add it again" in inbox.statuses[-1].detail, weixin.calls.total()) == (True, 1)


def test_it_shows_typing_and_goes_on_from_its_cursor_after_a_crash(office, weixin, model):
    office.say("[[say one two three four]] [[hold]]", OWNER, OWNER)
    eventually(lambda: weixin.typing[OWNER])
    office.crash_channel("team")
    office.start_channel("team")
    model.release()
    assert [seen.text for seen in office.answers(OWNER)] == ["one two three four"]
    assert weixin.cursors.count("") == 1


def test_what_wechat_holds_back_goes_out_when_the_person_writes(office, weixin, model):
    weixin.replies_a_message = 2
    replies = iter([Reply("word " * 1_600), Reply("NO_REPLY")])
    model.script = lambda _: next(replies)
    office.say("go", OWNER, OWNER)
    eventually(lambda: "until that person writes" in office.channel("team").status.detail)
    assert (len(weixin.answers(OWNER)), weixin.calls["sendmessage"]) == (2, 3)
    office.say("more", OWNER, OWNER)
    assert sum(seen.text.count("word") for seen in office.answers(OWNER)) == 1_600
    eventually(lambda: office.channel("team").status.detail == "")


def test_a_scan_and_the_phones_number_make_the_scanner_the_owner(tmp_path, weixin):
    add = ("channel", "add", "weixin", "--base-url", weixin.url)
    weixin.scan(OWNER, ending="expired")
    assert "expired" in run_agw(tmp_path, *add).stderr
    weixin.scan(OWNER, number="42")
    added = run_agw(tmp_path, *add, stdin="41\n42\n")
    assert (added.returncode, "█" in added.stdout, weixin.token in added.stdout) == (0, True, False)
    [channel] = json.loads(run_agw(tmp_path, "channel", "list", "--json").stdout)
    assert (channel["bot_id"], channel["owners"]) == (weixin.bot_id, [OWNER])

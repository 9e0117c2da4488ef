import asyncio
import logging
import subprocess
import sys

import pytest

from agw_actors.channels.feishu import discovery, listener
from agw_actors.domain.messages import Chat
from tests.simulators.feishu import GROUP_MESSAGES


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


def codes(feishu, message_id):
    return [ack.code for ack in feishu.acks(message_id)]


@pytest.fixture
async def inbox(feishu, channel, listen):
    inbox = listen(channel)
    await until(lambda: inbox.state == "connected" and feishu.open_connections())
    return inbox


async def test_a_message_arrives_whole_from_shuffled_frames(feishu, inbox):
    root = feishu.say("oc_1", "ou_lin", "第一句", topic="omt_1")
    await until(lambda: feishu.acks(root))
    said = feishu.say(
        "oc_1", "ou_lin", "你好" * 99, mention_bot=True, mention_people=["周"], topic="omt_1", parts=7
    )
    await until(lambda: feishu.acks(said))

    inbound = inbox.received[-1]
    assert (inbound.id, inbound.sender.id, inbound.text) == (said, "ou_lin", "@周 " + "你好" * 99)
    assert (inbound.mentions_bot, inbound.mentioned_people) == (True, ("周",))
    assert inbound.where == Chat("team", "oc_1", True, "omt_1", root)
    assert codes(feishu, said) == [200]


async def test_the_ack_waits_for_the_inbox(feishu, inbox):
    inbox.open.clear()
    said = feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: inbox.received)
    await asyncio.sleep(0.1)
    assert codes(feishu, said) == []
    inbox.open.set()
    await until(lambda: codes(feishu, said) == [200])


async def test_a_burst_is_handed_over_at_once_and_in_order(feishu, inbox):
    inbox.open.clear()
    for number in range(50):
        feishu.say("oc_1", "ou_lin", str(number))
    await until(lambda: len(inbox.received) == 50)
    assert (inbox.texts, feishu.acks()) == ([str(number) for number in range(50)], [])


async def test_a_frame_of_over_a_megabyte_does_not_drop_the_connection(feishu, inbox):
    said = feishu.say("oc_1", "ou_lin", "x" * 1_100_000)
    await until(lambda: feishu.acks(said))
    assert feishu.link_counts()["connections"] == 1


async def test_a_message_that_was_not_stored_comes_again(feishu, inbox):
    inbox.failures = 1
    said = feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: not feishu.undelivered())
    assert codes(feishu, said) == [500, 200]


async def test_a_stuck_inbox_fails_the_ack(feishu, inbox, monkeypatch):
    monkeypatch.setattr(listener, "RECEIVE_TIMEOUT", 0.05)
    inbox.open.clear()
    said = feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: not feishu.undelivered())
    assert codes(feishu, said) == [500] * 5


async def test_every_repeat_has_the_same_id(feishu, inbox):
    feishu.rules.ack_deadline = 0.3
    feishu.change_event_ids()
    feishu.lose_acks()
    feishu.duplicate_events()
    said = feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: len(inbox.received) >= 3)
    assert {inbound.id for inbound in inbox.received} == {said}


async def test_what_is_not_a_persons_message_is_acknowledged_and_dropped(feishu, inbox):
    header = {"event_type": "im.message.receive_v1"}
    feishu.raise_event(b"{not json")
    feishu.raise_event(b"[]")
    feishu.raise_event({"schema": "2.0", "header": header, "event": {"message": 7}})
    feishu.raise_event({"schema": "2.0", "header": {"event_type": "im.chat.updated_v1"}, "event": {}})
    feishu.say("oc_1", "ou_other", "beep", sender_type="bot")
    feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: not feishu.undelivered())

    assert codes(feishu, None) == [200] * 6
    assert inbox.texts == ["hi"]
    assert feishu.link_counts()["connections"] == 1


async def test_without_the_group_scope_only_mentions_and_direct_messages_arrive(feishu, inbox):
    feishu.app.scopes.remove(GROUP_MESSAGES)
    feishu.say("oc_1", "ou_lin", "aside")
    feishu.say("oc_1", "ou_lin", "asked", mention_bot=True)
    feishu.say("oc_2", "ou_lin", "direct", direct=True)
    await until(lambda: not feishu.undelivered())
    assert sorted(inbox.texts) == ["asked", "direct"]


@pytest.mark.parametrize("fault", ["close_connections", "abort_connections", "silence_connections"])
async def test_a_lost_connection_is_replaced(feishu, channel, listen, fault):
    feishu.rules.ping_interval, feishu.rules.ack_deadline = 0.25, 1
    inbox = listen(channel)
    await until(lambda: inbox.state == "connected" and feishu.open_connections())
    getattr(feishu, fault)()
    feishu.say("oc_1", "ou_lin", "hi")
    await until(lambda: inbox.texts and inbox.state == "connected" and feishu.open_connections() == 1)

    assert [status.state for status in inbox.statuses[:4]] == ["connecting", "connected"] * 2
    assert ("pings" if fault == "silence_connections" else "closed") in inbox.statuses[2].detail
    assert feishu.api_calls() == {"token": 1, "bot_info": 1}


async def test_an_idle_connection_lives_on_pongs_and_makes_no_calls(feishu, channel, listen):
    feishu.rules.ping_interval = 0.4
    listen(channel)
    await until(lambda: feishu.link_counts()["pings"] > 4)
    assert feishu.link_counts()["connections"] == 1
    assert feishu.api_calls() == {"token": 1, "bot_info": 1}


@pytest.mark.parametrize(
    ("fault", "state", "cause"),
    [
        (lambda feishu: feishu.fail_discovery(1000040345), "failed", "secret is wrong"),
        (lambda feishu: feishu.fail_discovery(1000040351), "failed", "`domain`"),
        (lambda feishu: feishu.fail_discovery(1), "connecting", "busy"),
        (lambda feishu: feishu.fail_discovery("html"), "connecting", "HTTP 502"),
        (lambda feishu: feishu.fail_discovery("hang"), "connecting", "did not answer"),
        (lambda feishu: feishu.refuse_upgrade(403), "failed", "403"),
        (lambda feishu: feishu.refuse_upgrade(500), "connecting", "did not open"),
        (lambda feishu: feishu.fail(230006, "bot_info", times=99), "failed", "bot capability"),
        (lambda feishu: feishu.fail("html", "token", times=99), "connecting", "HTTP 502"),
    ],
)
async def test_a_failure_is_named_and_outlasted(feishu, channel, listen, monkeypatch, fault, state, cause):
    monkeypatch.setattr(discovery, "DISCOVERY_TIMEOUT", 0.5)
    fault(feishu)
    feishu.say("oc_1", "ou_lin", "while away")
    inbox = listen(channel)
    await until(lambda: inbox.state == state and cause in inbox.statuses[-1].detail)
    feishu.heal()
    await until(lambda: inbox.state == "connected" and inbox.texts)
    assert inbox.texts == ["while away"]


async def test_a_wrong_secret_is_reported_without_showing_it(new_channel, listen):
    inbox = listen(new_channel(app_secret="hunter2"))
    await until(lambda: inbox.state == "failed")
    assert "secret is wrong" in inbox.statuses[-1].detail
    assert "hunter2" not in inbox.statuses[-1].detail


async def test_cancelling_closes_only_that_apps_socket(feishu, inbox, new_channel, listen):
    other_app = feishu.add_app()
    other = listen(new_channel(other_app))
    await until(lambda: other.state == "connected")
    inbox.task.cancel()
    await until(lambda: inbox.task.cancelled() and not feishu.open_connections())
    feishu.say("oc_1", "ou_lin", "hi", app=other_app)
    await until(lambda: other.texts)
    assert (inbox.texts, other.texts) == ([], ["hi"])


async def test_cancelling_at_any_moment_leaves_no_socket(feishu, channel, listen):
    for delay in range(0, 100, 5):
        inbox = listen(channel)
        await asyncio.sleep(delay / 1000)
        inbox.task.cancel()
        await asyncio.wait([inbox.task])
    await until(lambda: not feishu.open_connections())
    feishu.say("oc_1", "ou_lin", "hi")
    await asyncio.sleep(0.1)
    assert feishu.acks() == []


async def test_no_secret_or_socket_address_is_logged(feishu, channel, listen, caplog):
    caplog.set_level(logging.DEBUG)
    inbox = listen(channel)
    await until(lambda: inbox.state == "connected" and feishu.open_connections())
    feishu.abort_connections()
    await until(lambda: feishu.link_counts()["connections"] == 2)

    written = caplog.text + repr(inbox.statuses)
    assert feishu.app_secret not in written
    assert "ticket" not in written


def test_the_sdk_loads_inside_a_running_uvloop(feishu):
    program = """
import asyncio, sys, uvloop
from agw_actors.channels.feishu import FeishuChannel, FeishuSettings

class Inbox(asyncio.Queue):
    receive = asyncio.Queue.put
    def report(self, status): pass

async def main(url, app_id, secret):
    settings = FeishuSettings(name="a", type="feishu", app_id=app_id, app_secret=secret, domain=url)
    inbox = Inbox()
    listening = asyncio.create_task(FeishuChannel(settings).listen(inbox))
    print((await inbox.get()).text)
    listening.cancel()

asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
asyncio.run(main(*sys.argv[1:]))
"""
    feishu.say("oc_1", "ou_lin", "hi")
    command = [sys.executable, "-c", program, feishu.url, feishu.app_id, feishu.app_secret]
    assert subprocess.check_output(command, text=True, timeout=90) == "hi\n"

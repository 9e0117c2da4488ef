"""One team on two platforms and the web."""

import sys

import pytest

from tests.gateway import eventually
from tests.simulators import acp_agent
from tests.simulators.telegram import TelegramSimulator

OWNER = "11"


@pytest.fixture
def telegram(gateway):
    with TelegramSimulator(posts_a_minute=600) as telegram:
        gateway.api("POST", "/api/channels", name="telegram", owners=[OWNER], **telegram.settings)
        gateway.wait_for("channels", "telegram", "connected")
        yield telegram
        gateway.api("DELETE", "/api/channels/telegram")


def test_a_task_is_started_in_telegram_approved_on_the_web_and_followed_in_feishu(
    gateway, telegram, group, new_agent
):
    agent = new_agent("acp", command=f"{sys.executable} {acp_agent.__file__}")
    telegram.say(OWNER, OWNER, "/createtask@team_bot shipping")
    telegram.say(OWNER, OWNER, f"@{agent} ask")
    [approval] = eventually(lambda: [q for q in gateway.api("GET", "/api/questions") if q["agent"] == agent])
    eventually(lambda: [seen for seen in telegram.answers(OWNER) if "Approve" in seen.buttons])
    group.say("/switchtask shipping")
    gateway.api("POST", "/api/question", request_id=approval["request_id"], answer="approve")
    for answers in (group.answers(), telegram.answers(OWNER)):
        assert (f"{agent} · shipping", "It was allowed.") in [(seen.author, seen.text) for seen in answers]
    assert [seen for seen in telegram.answers(OWNER) if seen.buttons] == []
    assert telegram.token not in "".join(log.read_text() for log in (gateway.home / "logs").iterdir())

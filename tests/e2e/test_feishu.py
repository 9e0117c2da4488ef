import os
import random
import re
import time

import pytest

from tests.e2e.conftest import OWNER, Group
from tests.gateway import PIXEL, eventually


def test_a_stranger_is_refused_until_an_owner_allows_the_group(gateway, group):
    group.say("@lead let me in", "ou_guest")
    group.say("/allow", mention_bot=True)
    group.say("small talk", "ou_guest")
    group.say("@lead thank you", "ou_guest")
    assert [answer.author for answer in group.answers()] == [None, None, "lead"]
    assert "let me in" not in str(gateway.messages(group.room))


def test_a_lost_acknowledgement_and_a_lost_response_give_one_answer(group, feishu):
    feishu.lose_acks()
    feishu.fail("lost_response")
    group.say("@lead once")
    eventually(lambda: feishu.undelivered() == 0)
    assert group.authors() == ["lead"]


def test_it_reconnects_and_gets_what_was_written_meanwhile(gateway, group, feishu):
    feishu.fail_discovery("html")
    feishu.abort_connections()
    feishu.say(group.id, "ou_owner", "@lead are you there")
    gateway.wait_for("channels", "feishu", "connecting")
    feishu.heal()
    eventually(lambda: feishu.undelivered() == 0)
    assert (group.authors(), feishu.open_connections()) == (["lead"], 1)


def test_a_card_grows_and_ends_with_the_whole_answer(group):
    group.say("@lead [[say one two three four]] [[slow 0.8]]")
    [card] = group.answers()
    assert (card.text, card.streaming) == ("one two three four", False)
    assert len(set(card.texts)) > 2


def test_cancel_stops_the_backend_and_closes_the_card(group, feishu, model):
    group.say("@lead [[say one two three four]] [[hold]]")
    eventually(lambda: feishu.answers(group.id))
    group.say("/cancel lead")
    model.wait_for_hang_up()
    card, notice = group.answers()
    assert (card.text.split(), card.streaming) == (["one", "(stopped)"], False)
    assert notice.text.startswith("Stopped: lead")


def test_a_long_answer_arrives_whole_and_in_order(group):
    lines = [f"line {number}" for number in range(8_000)]
    group.say("@lead [[say {}]]".format("\n".join(lines)))
    answers = group.answers()
    assert len(answers) > 1
    assert [line for answer in answers for line in answer.text.splitlines()] == lines


def test_no_reply_shows_nothing(group):
    group.say("@lead [[say NO_REPLY]] [[slow 0.15]]")
    assert group.answers() == []


def test_an_answer_that_feishu_refuses_for_good_stays_on_the_web_with_the_reason(gateway, group, feishu):
    feishu.fail(230002)
    group.say("@lead hello")
    assert group.answers() == []
    _, answer, notice = gateway.messages(group.room)
    assert (answer["sender"], "could not be sent" in notice["content"]) == ("lead", True)


def test_the_web_writes_into_the_group(gateway, group):
    group.say("hello", mention_people=["周舟"])
    gateway.ask("@lead from the web", group.room)
    assert [answer.author for answer in group.answers()] == ["admin", "lead"]


def test_changes_to_the_channel_apply_at_once(gateway, group, feishu):
    gateway.api("PUT", "/api/channels/feishu", app_secret="wrong")
    gateway.wait_for("channels", "feishu", "failed")
    assert feishu.open_connections() == 0
    gateway.api("PUT", "/api/channels/feishu", app_secret=feishu.app_secret, enabled=False)
    gateway.api("PUT", "/api/channels/feishu", enabled=True)
    gateway.wait_for("channels", "feishu", "connected")
    group.say("@lead still here")
    assert (group.authors(), feishu.open_connections()) == (["lead"], 1)


@pytest.fixture
def slow_downloads(feishu):
    feishu.rules.download_seconds = 3
    yield
    feishu.rules.download_seconds = 0


def test_a_file_is_fetched_through_a_crash_while_talk_waits_and_commands_do_not(
    gateway, group, model, slow_downloads
):
    group.share(b"the figures", name="预算 v2.txt")
    group.say("@lead read it")
    group.say("/users")
    gateway.process_titled("ray::channel:feishu").kill()
    assert group.authors() == ["AGW", "lead"]
    said = [message for message in gateway.messages(group.room) if message["role"] == "user"]
    assert [message["content"] for message in said] == ["/users", "", "@lead read it"]
    assert [file["name"] for file in said[-1]["files"]] == ["预算 v2.txt"]
    assert "the figures" in str(model.requests[-1])


def test_a_file_that_cannot_be_fetched_is_said_to_be_and_the_text_goes_on(group, feishu):
    feishu.fail(234043, "download")
    group.share(PIXEL, text="@lead look")
    notice, answer = group.answers()
    assert ("could not be fetched" in notice.text, answer.author) == (True, "lead")


def test_a_file_alone_in_a_direct_chat_reaches_the_master(group):
    group.share(b"notes", name="notes.txt", direct=True)
    assert group.authors() == ["lead"]


def test_files_from_the_room_reach_the_chat(gateway, group):
    group.say("/quiet on")
    uploads = {"dot.png": PIXEL, "报告.pdf": b"%PDF"}
    files = [
        gateway.http.post("/api/files", params={"name": name}, content=data).json()
        for name, data in uploads.items()
    ]
    gateway.api("POST", "/api/chat", content="here", task_id=group.room, files=files)
    assert [answer.file for answer in group.answers()[1:]] == [None, (None, PIXEL), ("报告.pdf", b"%PDF")]


def test_the_doctor_asks_feishu_through_the_running_channel(gateway, feishu):
    assert gateway.api("POST", "/api/channels/feishu/test") == []
    feishu.app.published = False
    try:
        assert "not published" in gateway.agw("doctor").stdout
    finally:
        feishu.app.published = True


@pytest.mark.timeout(400)
def test_a_flood_of_messages_through_faults_is_answered_once_and_in_order(gateway, feishu, model, new_agent):
    """`make chaos` sends a thousand."""
    messages = int(os.environ.get("FLOOD_MESSAGES", 240))
    agent = new_agent("openai", endpoint=model.url, max_parallel=20)
    groups, chance = [Group(gateway, feishu) for _ in range(20)], random.Random(5)
    faults = [
        feishu.abort_connections,
        feishu.close_connections,
        feishu.revoke_tokens,
        lambda: feishu.lose_acks(3),
        lambda: feishu.duplicate_events(5),
        *(
            lambda how=how: feishu.fail(how, times=3)
            for how in ("lost_response", "html", 230049, 230020, 99991400, 230099)
        ),
    ]
    feishu.change_event_ids()
    for turn in range(messages // 20):
        for index, group in enumerate(groups):
            feishu.say(
                group.id, OWNER, f"@{agent} [[say answer {20 * turn + index}]]", parts=chance.randint(1, 3)
            )
        faults[turn % len(faults)]()
        if turn == messages // 30:
            gateway.process_titled("ray::channel:feishu").kill()
        time.sleep(0.3)
    eventually(lambda: not feishu.undelivered(), 120)
    eventually(lambda: not gateway.api("GET", "/api/channels/feishu/config")["status"]["unsent"], 240)
    feishu.heal()

    answered = []
    for group in groups:
        seen = [n for answer in group.answers() for n in re.findall(r"answer (\d+)$", answer.text)]
        said = [message["content"] for message in gateway.messages(group.room) if message["role"] == "user"]
        assert seen == re.findall(r"answer (\d+)", "".join(said))
        answered += seen
    assert sorted(map(int, answered)) == list(range(messages))
    assert (feishu.streaming(), feishu.open_connections()) == ([], 1)

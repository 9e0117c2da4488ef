"""How an answer gets to the chat, whatever Feishu says to it."""

import time

import pytest

from agw_actors.actors.channel import drafting
from agw_actors.channels.feishu import FeishuChannel, rest
from agw_actors.domain.events import TurnEvent, channel_topic
from agw_actors.domain.stream import Tool
from agw_actors.domain.team import Status
from tests.gateway import eventually
from tests.office import OWNER, Office
from tests.simulators.model import Reply

HELD = "[[say one two three four]] [[hold]]"
TABLE = "|a|\n|-|\n|1|\n\n"


@pytest.fixture
def streaming(office, model, drafts):
    office.say(f"{HELD} [[slow 0.08]]")
    model.wait_until_held()
    return office.shown(lambda seen: seen.streaming)


def texts(office):
    return [answer.text for answer in office.answers()]


def card_calls(feishu):
    return sum(count for name, count in feishu.api_calls().items() if "card" in name)


def test_reasoning_and_tool_steps_are_folded_while_it_streams_and_after(office, model, drafts):
    office.say(f"[[think Check the logs first.]] {HELD}")
    model.wait_until_held()
    [turn] = office.run(lambda tx: list(tx.store.turns))
    about = {"room_id": turn.room_id, "turn_id": turn.id, "request_id": turn.request_id, "agent": "lead"}
    for state, mark in (("running", "⏳"), ("completed", "✓")):
        step = TurnEvent(kind="tool", tool=Tool("1", "bash", state, "tail app.log"), **about)
        office.wait(office.ledger.publish([(channel_topic("feishu"), step)]))
        office.shown(lambda seen, mark=mark: seen.streaming and f"{mark} bash tail app.log" in seen.fold)
    model.release()
    [card] = office.answers()
    assert (card.author, card.text, card.streaming, card.buttons) == ("lead", "one two three four", False, ())
    assert card.fold.startswith("Check")
    assert card.fold.endswith("✓ bash tail app.log")


def test_a_silent_turn_shows_a_sign_of_life_and_a_stop_button(office, model, monkeypatch):
    monkeypatch.setattr(drafting, "SILENT_SECONDS", 0.1)
    office.say("[[say NO_REPLY]] [[hold]]")
    model.wait_until_held()
    assert office.shown(lambda seen: seen.buttons == ("Stop",)).text == "…"
    model.release()
    assert texts(office) == ["(nothing to add)"]


def test_a_stream_is_updated_about_once_a_second(office, feishu, model, drafts, monkeypatch):
    monkeypatch.setattr(drafting, "PREVIEW_SECONDS", 1)
    model.script = lambda _: Reply("word " * 100, chunks=100, pause=0.03)
    began = time.monotonic()
    office.say("go")
    office.answers()
    assert 1 <= feishu.api_calls()["card_text"] <= time.monotonic() - began


@pytest.mark.parametrize("silently", [False, True])
def test_a_turn_that_outlasts_its_stream_is_ended_on_a_timer_and_finished(
    feishu, model, monkeypatch, silently, request
):
    monkeypatch.setattr(FeishuChannel, "draft_seconds", 0.5)
    feishu.rules.stream_life, feishu.rules.silent_stream_timeout = 2, silently
    office = request.getfixturevalue("office")
    request.getfixturevalue("drafts")
    office.say(f"{HELD} [[slow 0.4]]")
    quiet = office.shown(lambda seen: seen.text.strip() == "one" and not seen.streaming)
    assert quiet.buttons == ("Stop",)
    model.release()
    [card] = office.answers()
    assert (card.text, card.buttons, len(card.texts) > 2) == ("one two three four", (), True)
    assert not feishu.refusals()


def test_a_card_is_finished_after_a_crash(office, feishu, model, streaming):
    office.crash_channel()
    model.release()
    office.start_channel()
    assert [(card.id, card.text, card.streaming) for card in office.answers()] == [
        (streaming.id, "one two three four", False)
    ]


def test_an_answer_whose_card_is_recalled_is_posted_anew(office, feishu, model, streaming):
    eventually(lambda: office.run(lambda tx: [draft for draft in tx.store.drafts if draft.shown_as]))
    office.acknowledged(feishu.recall(streaming.id))
    model.release()
    assert texts(office) == ["one two three four"]


def test_an_outage_of_the_api_shows_in_the_state_while_it_lasts(office, feishu, monkeypatch):
    monkeypatch.setattr(rest, "OUTAGE_SECONDS", 0.3)
    feishu.fail("html", times=99)
    office.say("hello")
    eventually(lambda: office.channel().status.state == "failed")
    assert "HTTP 502" in office.channel().status.detail
    feishu.heal()
    eventually(lambda: office.channel().status == Status("connected"))


def test_no_card_is_left_streaming_by_a_channel_that_is_switched_off(office, feishu, streaming):
    office.change_channel(enabled=False)
    eventually(lambda: not feishu.streaming() and not feishu.open_connections())


@pytest.mark.parametrize("code", [200850, 300309, 200740, 200750, 300317, 200770, 200810, 300120, 230099])
@pytest.mark.parametrize("call", ["card_text", "replace_card"])
def test_the_whole_answer_shows_whatever_happens_to_its_card(office, feishu, model, streaming, code, call):
    feishu.fail(code, call)
    model.release()
    assert texts(office).count("one two three four") == 1
    assert feishu.streaming() == []


def test_without_the_card_scope_answers_come_whole_and_the_operator_is_told(office, feishu, model, drafts):
    feishu.app.scopes.remove("cardkit:card:write")
    office.say(HELD)
    eventually(lambda: "cardkit:card:write" in office.channel().status.detail)
    model.release()
    assert (texts(office), office.channel().status.state) == (["one two three four"], "connected")


def test_many_tables_are_spread_over_cards_and_plain_text_is_the_last_resort(office, feishu):
    feishu.fail(230099, "reply")
    office.say(f"[[say {TABLE * 7}]]")
    seen = office.answers()
    assert [(each.kind, each.text.count("|a|")) for each in seen] == [
        ("text", 3),
        ("interactive", 3),
        ("interactive", 1),
    ]


def test_a_very_long_answer_comes_as_its_start_and_a_file(office, model):
    whole = "".join(f"line {number}\n" for number in range(40_000))
    model.script = lambda _: Reply(whole)
    office.say("go")
    start, note, file = office.answers()
    assert (start.text[:7], "file" in note.text, file.file) == (
        "line 0\n",
        True,
        ("answer.md", whole.encode()),
    )


@pytest.mark.parametrize("code", [230022, 230028, 230001, 10002])
def test_a_refused_part_is_said_to_be_and_the_rest_comes(office, feishu, code):
    feishu.fail(code)
    office.say(f"[[say {TABLE * 4}]]")
    refused, rest = texts(office)
    assert (str(code) in refused, "web page has it" in refused, rest) == (True, True, TABLE.strip())


@pytest.mark.parametrize("code", [230002, 232009, 230013, 230018, 230035])
def test_an_answer_for_a_chat_that_shuts_the_bot_out_stays_in_the_transcript(office, feishu, code):
    feishu.fail(code)
    office.say("[[say kept]]")
    assert (office.answers(), feishu.api_calls()["reply"]) == ([], 1)
    _, answer, notice = office.transcript()
    assert (answer.content, str(code) in notice.content) == ("kept", True)


@pytest.mark.parametrize(
    ("code", "call", "cause"),
    [
        (99991403, "reply", "monthly API quota"),
        (99991672, "reply", "lacks a scope"),
        (230027, "reply", "lacks a scope"),
        (230006, "reply", "bot capability"),
        (10003, "token", "secret is wrong"),
        (10014, "token", "secret is wrong"),
    ],
)
def test_a_channel_that_cannot_answer_is_shown_as_failed_until_it_can(office, feishu, code, call, cause):
    office.say("/help")
    office.answers()
    feishu.revoke_tokens()
    feishu.fail(code, call)
    office.say("/users")
    eventually(lambda: office.channel().status.state == "failed")
    assert cause in office.channel().status.detail
    office.say("/status")
    eventually(lambda: office.channel().status.state == "connected")
    assert len(office.answers()) == 2


@pytest.mark.parametrize("fault", [99991663, 99991400, 230020, 230049, "html", "lost_response"])
def test_a_passing_fault_gives_one_answer_in_its_place(office, feishu, fault):
    feishu.fail(fault)
    asked = office.say("[[say once]]")
    assert [(answer.text, answer.reply_to) for answer in office.answers()] == [("once", asked)]


def test_a_burst_stays_under_the_chats_and_the_apps_limits(office, feishu):
    for number in range(80):
        feishu.say(f"oc_{number % 10}", OWNER, "/users")
    eventually(lambda: sum(len(feishu.answers(f"oc_{chat}")) for chat in range(10)) == 80)
    assert feishu.refusals()[99991400] == 0


def test_calls_are_counted_across_restarts_and_none_is_made_while_idle(office, feishu):
    feishu.rules.ping_interval = 0.2
    office.say("hello")
    office.answers()
    office.change_channel(encrypt_key="changed")
    eventually(lambda: feishu.link_counts()["pings"] > 5)
    eventually(lambda: office.channel().calls_this_month == feishu.api_calls().total())
    assert feishu.api_calls() == {"token": 2, "bot_info": 2, "fetch": 1, "chat": 1, "reply": 1}
    assert time.time() - office.channel().vitals.last_pong_at < 30


@pytest.mark.parametrize("settings", [{"final_only": True}, {"monthly_quota": 2}])
def test_only_final_answers_are_sent_to_save_the_quota(office, feishu, drafts, settings):
    office.change_channel(**settings)
    eventually(lambda: office.channel().calls_this_month >= 2)
    office.say("[[think Hm.]] [[say one two three four]] [[slow 0.3]]")
    [card] = office.answers()
    assert (card.texts, card.fold, card_calls(feishu)) == (("one two three four",), "Hm.", 0)


def test_one_board_card_stays_current(office, model):
    replies = iter(["@coder write it", "Written.", "All done."])
    model.script = lambda _: Reply(next(replies))
    office.say("/createtask Release\nship it")
    office.shown(lambda seen: "is done" in seen.text)
    [board] = [answer for answer in office.answers() if "Board: Release" in answer.text]
    assert "✅" in board.text


def test_several_apps_work_at_once_and_each_has_one_connection(office, feishu, tmp_path):
    second = feishu.add_app()
    office.add_channel("lark", second)
    office.acknowledged(feishu.say("oc_lark", OWNER, "[[say two]]", app=second))
    office.say("[[say one]]")
    assert [answer.sender_id for answer in office.answers("oc_lark") if answer.author] == [second.bot_id]

    with Office(tmp_path / "another-home", feishu) as rival:
        rival.add_channel(state="failed")
        assert ("another channel" in rival.channel().status.detail, feishu.open_connections()) == (True, 1)
        office.change_channel(enabled=False)
        eventually(lambda: rival.channel().status.state == "connected")
        assert feishu.open_connections() == 1

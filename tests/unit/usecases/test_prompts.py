from agw_actors.domain.prompts import Utterance
from agw_actors.domain.stream import End
from agw_actors.usecases import agent_reports, team
from agw_actors.usecases.agent_reports import Result, Setback
from tests.desk import GROUP


def test_a_turn_carries_what_is_unseen_and_never_a_later_message(desk):
    desk.say("@writer draft it")
    desk.answer("writer", "the draft")
    desk.say("@coder one")
    desk.say("@coder two")
    desk.say("@lead later")
    assert desk.prompt("coder").text == (
        "[Earlier in this room]\n[admin] @writer draft it\n[writer] the draft\n"
        "[Message for you]\n[admin] @coder one"
    )
    desk.answer("coder", "first")
    assert desk.prompt("coder").text == "[admin] @coder two"
    desk.answer("coder", "second")
    desk.say("@coder three")
    assert desk.prompt("coder").text.splitlines()[1:-2] == ["[admin] @lead later"]


def test_rooms_commands_and_notices_stay_out_of_a_prompt(desk):
    desk.say("@writer in the group", GROUP)
    desk.say("/status")
    desk.say("@coder on the web")
    assert desk.prompt("coder").text == "[admin] @coder on the web"


def test_the_briefing_is_sent_once_and_again_when_it_changes(desk):
    def briefed():
        desk.say("@writer hi")
        prompt = desk.prompt("writer")
        desk.answer("writer")
        return prompt

    first = briefed()
    assert not first.briefed
    assert all(
        words in first.briefing for words in ("You are writer", "- coder: Writes code.", "lead (the master)")
    )
    assert briefed().briefed
    desk.run(team.change_agent, "writer", {"instructions": "Be brief."})
    assert "Be brief." in briefed().text_with_briefing
    assert briefed().briefed
    desk.add_agent("tester")
    assert "- tester" in briefed().text_with_briefing


def test_earlier_talk_is_cut_to_the_budget_and_the_message_never(new_desk):
    desk = new_desk(context_characters=100, context_messages=3)
    for text in ("oldest", "x" * 500, "y" * 30):
        desk.say(f"{text} @Mo", GROUP, mentioned_people=("Mo",))
    desk.say("@coder " + "z" * 500, GROUP)
    text = desk.prompt("coder").text
    assert (text.count("x"), text.count("y" * 30), text.count("z"), "oldest" in text) == (66, 1, 500, False)


def test_a_backend_without_sessions_gets_each_answer_after_its_question(desk):
    desk.add_agent("model", "openai")
    for text in ("one", "two", "three"):
        desk.say(f"@model {text}")
    desk.answer("model", "1")
    desk.answer("model", "2")
    prompt = desk.prompt("model")
    assert prompt.history == (
        Utterance("user", "[admin] @model one"),
        Utterance("assistant", "1"),
        Utterance("user", "[admin] @model two"),
        Utterance("assistant", "2"),
    )
    assert prompt.text == "[admin] @model three"


def test_history_and_sessions_outlive_a_restart(new_desk):
    desk = new_desk(on_disk=True)
    desk.add_agent("model", "openai")
    desk.say("@model @coder one")
    desk.answer("model", "1")
    desk.answer("coder", "NO_REPLY")
    [(session_id,)] = desk.sql("SELECT session_id FROM bindings")
    desk.restart()
    desk.start_actor("model")
    desk.start_actor("coder")
    desk.say("@model @coder two")
    assert [said.text for said in desk.prompt("model").history] == ["[admin] @model @coder one", "1"]
    assert desk.turn_of("coder").session_id == session_id
    assert desk.prompt("coder").text.splitlines()[1:-2] == ["[model] 1"]


def test_new_forgets_the_room_even_while_a_turn_runs(desk):
    desk.add_agent("model", "openai")
    desk.say("@coder @model before")
    desk.run(agent_reports.bind_session, desk.claim("coder"), "old")
    desk.say("/new")
    desk.answer("coder", "NO_REPLY")
    desk.answer("model", "about before")
    desk.say("@coder @model after")
    assert desk.turn_of("coder").session_id is None
    assert not desk.prompt("coder").briefed
    assert "@model before" not in desk.prompt("coder").text
    assert (desk.prompt("model").history, desk.prompt("model").text) == ((), "[admin] @coder @model after")


def test_a_vanished_session_is_made_again_with_the_history(desk):
    desk.say("@coder remember 42")
    desk.answer("coder", "noted")
    desk.say("@coder what was it")
    desk.run(agent_reports.retry_turn, desk.claim("coder"), Setback("session_gone"))
    assert desk.turn_of("coder").session_id is None
    assert "[admin] @coder remember 42\n[coder] noted" in desk.prompt("coder").text
    assert "new session" in desk.notices()[-1]


def test_what_never_reached_the_backend_is_told_next_time(desk):
    desk.say("@coder zero")
    desk.answer("coder")
    desk.say("@coder one")
    desk.finish("coder", Result(End("failed", error="HTTP 500"), arrived=False))
    desk.say("@coder two")
    assert "@coder one" in desk.prompt("coder").text
    assert "zero" not in desk.prompt("coder").text


def test_new_is_not_undone_by_a_turn_that_is_just_opening_its_session(desk):
    desk.say("@coder before")
    desk.say("/new")
    desk.answer("coder", "NO_REPLY")
    desk.say("@coder after")
    assert desk.turn_of("coder").session_id is None


def test_a_room_full_of_very_large_messages_still_opens_and_is_answered(new_desk):
    desk = new_desk(on_disk=True)
    for number in range(120):
        desk.say(f"{number} {'x' * 990_000}", GROUP, mentioned_people=("Mo",))
    desk.say("@coder hi", GROUP)
    assert desk.prompt("coder").text.endswith("@coder hi")
    assert 10 < len(desk.transcript(GROUP)) < 120


def test_earlier_talk_gives_way_where_a_backend_takes_only_so_much(desk):
    """Refused once for its size, a prompt would be refused in that room from then on."""
    desk.add_agent("nano", type="nanobot", api_key="hush-hush")
    for number in range(30):
        desk.say(f"{number}. {'很长的讨论' * 200}", GROUP, mentioned_people=("Mo",))
    desk.say("@nano 总结一下", GROUP)
    text = desk.prompt("nano").text_with_briefing
    assert 30_000 < len(text.encode()) <= 64 * 1024
    assert ("29. 很长" in text, text.endswith("@nano 总结一下")) == (True, True)


def test_so_do_the_results_that_a_card_is_given(desk):
    desk.add_agent("nano", type="nanobot", api_key="hush-hush")
    desk.new_task("Write it up")
    desk.answer("lead", "- @coder research\n- @nano sum it up (after #1)")
    desk.answer("coder", "finding " * 12_000)
    text = desk.prompt("nano").text_with_briefing
    assert len(text.encode()) <= 64 * 1024
    assert ("more characters are left out" in text, text.endswith("sum it up (after #1)")) == (True, True)

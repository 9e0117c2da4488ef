"""Backends that misbehave, and agents that change, on the running gateway."""

import subprocess
import time

import pytest

from tests.gateway import AGW, eventually
from tests.peers.opencode import OpenCodeServer
from tests.ports import free_port
from tests.simulators.model import ScriptedModel


@pytest.fixture
def limits(gateway):
    yield lambda **values: gateway.api("PUT", "/api/config", limits=values)
    gateway.api("PUT", "/api/config", limits=None)


@pytest.fixture(scope="module")
def opencode(shared_model):
    with OpenCodeServer(shared_model) as server:
        yield server


@pytest.fixture
def coder(new_agent, opencode, model):
    return new_agent("opencode", endpoint=opencode.url, password=opencode.password)


@pytest.mark.parametrize(
    ("cue", "words"), [("rubbish", "rubbish"), ("error 500", "500"), ("cut", "connection")]
)
def test_a_backend_that_answers_badly_fails_the_turn_and_the_next_works(gateway, room, cue, words):
    outcome = gateway.outcome(gateway.say(f"[[{cue}]]", room))
    assert outcome["state"] == "failed"
    assert outcome["answer"].startswith("lead could not answer: ")
    assert words in outcome["answer"]
    assert gateway.ask("hello", room) == [("lead", "echo: [admin] hello")]


def test_agents_hear_and_wake_each_other(gateway, room, model):
    replies = gateway.ask("@仙飘飘 [[say (at)韩素梅 please sweep]]", room)
    assert replies == [("仙飘飘", "@韩素梅 please sweep"), ("韩素梅", "echo: [仙飘飘] 韩素梅 please sweep")]


def test_a_queue_is_kept_while_the_backend_is_down(gateway, room, new_agent):
    with ScriptedModel() as model:
        name = new_agent("openai", endpoint=model.url)
        model.stop()
        requests = [gateway.say(f"@{name} {word}", room) for word in ("one", "two")]
        gateway.wait_for("agents", name, "offline")
        model.start()
        assert [gateway.outcome(request)["answer"][-3:] for request in requests] == ["one", "two"]
    assert len([message for message in gateway.messages(room) if "is offline" in message["content"]]) == 1


def test_the_heartbeat_notices_an_outage_and_waiting_turns_fail_in_time(gateway, room, new_agent, limits):
    limits(heartbeat_seconds=0.3, offline_seconds=1)
    with ScriptedModel() as model:
        name = new_agent("openai", endpoint=model.url)
    gateway.wait_for("agents", name, "offline")
    assert model.requests == []
    assert "has been offline for 1 s" in gateway.outcome(gateway.say(f"@{name} hello", room))["answer"]


def test_a_silent_turn_is_stopped(gateway, room, model, limits):
    limits(silence_seconds=2)
    assert "silent for 2 s" in gateway.ask("[[hold]]", room)[0][1]
    model.wait_for_hang_up()
    slow = "[[think at some length]] [[say one two]] [[slow 0.3]]"  # Longer than the limit, but never silent.
    assert gateway.ask(slow, room) == [("lead", "one two")]


def test_an_endless_answer_is_stopped(gateway, room, limits):
    limits(answer_characters=10)
    assert "more than 10 characters" in gateway.ask("[[say this is much too long]]", room)[0][1]


def test_a_setting_may_name_an_environment_variable(gateway, room, new_agent):
    with ScriptedModel() as model:
        model.api_key = "sk-from-the-environment"
        name = new_agent("openai", "offline", endpoint=model.url, api_key="${NO_SUCH_KEY}")
        assert "NO_SUCH_KEY" in gateway.api("GET", f"/api/agents/{name}/config")["status"]["detail"]
        request = gateway.say(f"@{name} hello", room)
        gateway.api("PUT", f"/api/agents/{name}", api_key="${A_KEY}")
        assert gateway.outcome(request)["state"] == "completed"


def test_an_edit_lets_the_running_turn_finish_and_disabling_stops_it(gateway, room, new_agent, model):
    name = new_agent("openai", endpoint=model.url)
    request = gateway.say(f"@{name} [[hold]]", room)
    model.wait_until_held()
    gateway.api("PUT", f"/api/agents/{name}", instructions="Rhyme.")
    model.release()
    assert gateway.outcome(request)["state"] == "completed"

    request = gateway.say(f"@{name} [[hold]]", room)
    model.wait_until_held()
    assert "Rhyme." in model.requests[-1]["messages"][0]["content"]
    actor = gateway.process_titled(f"ray::agent:{name} (online, working)")
    gateway.api("PUT", f"/api/agents/{name}", enabled=False)
    model.wait_for_hang_up()
    assert gateway.outcome(request)["state"] == "cancelled"
    actor.wait(30)

    gateway.api("PUT", f"/api/agents/{name}", enabled=True)
    assert gateway.ask(f"@{name} back", room)[-1][0] == name


def test_an_agent_that_is_switched_off_and_on_at_once_goes_on_working(gateway, room, new_agent, model):
    name = new_agent("openai", endpoint=model.url)
    for enabled in (False, True) * 3:
        gateway.api("PUT", f"/api/agents/{name}", enabled=enabled)
    assert gateway.ask(f"@{name} hello", room)[-1][0] == name


def test_agw_mock_serves_the_mock_type(gateway, room, new_agent):
    port = free_port()
    with subprocess.Popen([AGW, "mock", "--port", str(port)]) as server:
        try:
            name = new_agent("mock", endpoint=f"http://127.0.0.1:{port}")
            assert gateway.ask(f"@{name} hi", room) == [(name, f"{name} heard: [admin] {name} hi")]
        finally:
            server.terminate()


def test_an_approval_outlives_the_agents_actor_and_is_no_silence(
    gateway, group, feishu, coder, opencode, limits
):
    gateway.ask(f"@{coder} warm up", gateway.new_room())
    limits(silence_seconds=5)
    group.say(f"@{coder} [[bash date | tee -a made.txt; git push]]")
    [asked] = eventually(lambda: [seen for seen in feishu.answers(group.id) if "Deny" in seen.buttons], 120)
    assert ("made.txt" in asked.text, asked.mentions) == (True, {"ou_owner"})
    gateway.process_titled(f"ray::agent:{coder}").kill()
    time.sleep(12)  # Long enough for its successor to take the turn for silent, if it would.
    group.say("/approve")
    assert coder in group.authors()
    assert len((opencode.workspace / "made.txt").read_text().splitlines()) == 1


def test_opencode_is_cancelled_at_the_backend_and_its_session_goes_on(gateway, room, coder, opencode, model):
    request = gateway.say(f"@{coder} [[hold]]", room)
    model.wait_until_held(timeout=90)
    gateway.say(f"/cancel {coder}", room)
    assert gateway.outcome(request)["state"] == "cancelled"
    assert opencode.get("/session/status") == {}
    assert gateway.ask(f"@{coder} [[say next]]", room) == [(coder, "next")]


def test_opencode_dying_mid_turn_is_an_interruption_that_the_room_hears_of(
    gateway, room, coder, opencode, model
):
    request = gateway.say(f"@{coder} [[hold]]", room)
    model.wait_until_held(timeout=90)
    opencode.kill()
    gateway.wait_for("agents", coder, "offline")
    opencode.start()
    eventually(lambda: len(model.requests) == 2 and model.held, 90)
    model.release()
    assert gateway.outcome(request)["state"] == "completed"
    assert "Check what is done already" in str(model.requests[-1]["messages"][-1])
    notices = [message["content"] for message in gateway.messages(room) if message["role"] == "system"]
    assert ["is offline" in notices[0], "was interrupted" in notices[1], len(notices)] == [True, True, 2]

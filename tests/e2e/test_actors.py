"""Each kind of process is killed in the middle of a turn."""

import httpx
import pytest

from tests.gateway import eventually


def test_the_dashboard_needs_its_token_and_shows_the_actors_by_name_and_state(gateway):
    gateway.api("POST", "/api/agents/lead/test")  # A call must not cost the actor its title.
    url = gateway.api("GET", "/api/status")["dashboard_url"]
    token = (gateway.home / "ray/.ray/auth_token").read_text()
    with httpx.Client(base_url=url, trust_env=False) as dashboard:
        assert dashboard.get("/logical/actors").status_code == 401
        dashboard.headers["Authorization"] = f"Bearer {token}"

        def alive():
            actors = dashboard.get("/logical/actors").json()["data"]["actors"].values()
            return {actor["name"]: actor for actor in actors if actor["state"] == "ALIVE"}

        assert {"ledger", "board", "agent:lead", "agent:韩素梅", "channel:feishu"} <= alive().keys()
        assert "agent:休假" not in alive()
        eventually(lambda: "(online, idle)" in str(alive()["agent:lead"].get("processStats")))


@pytest.mark.parametrize(
    "title", ["ray::LedgerActor", "ray::agent:lead", "ray::channel:feishu", "ray::ServeReplica:agw"]
)
def test_a_killed_process_comes_back_and_the_turn_gets_one_answer(gateway, group, feishu, model, title):
    group.say("@lead [[say one two three four]] [[hold]]")
    eventually(lambda: feishu.answers(group.id))
    victim = gateway.process_titled(title)
    victim.kill()
    victim.wait(30)
    if "agent" in title:
        eventually(lambda: len(model.requests) == 2 and model.held)
    model.release()
    eventually(gateway.is_healthy)
    [card] = group.answers()
    assert (card.text, card.streaming) == ("one two three four", False)
    assert [message["role"] for message in gateway.messages(group.room)] == ["user", "agent"]
    gateway.wait_for("channels", "feishu", "connected")


def test_a_socket_misses_nothing_when_the_ledger_is_killed(gateway, room):
    with gateway.socket(room) as socket:
        for number in range(20):
            socket.send("chat", content=f"hello {number}", task_id=room)
        socket.until("chat_ack")
        gateway.process_titled("ray::LedgerActor").kill()
        socket.until("log", content="echo: [admin] hello 19")
    assert socket.data("log") == gateway.messages(room)
    assert [answer["content"].split()[-1] for answer in socket.data("log", role="agent")] == [
        *map(str, range(20))
    ]

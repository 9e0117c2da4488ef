import json
import re
from itertools import product

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.gateway import PASSWORD


def test_every_route_but_health_and_login_needs_a_login(gateway):
    paths = gateway.api("GET", "/openapi.json")["paths"]
    routes = [(method, re.sub("{.*?}", "1", path)) for path in paths for method in paths[path]]
    open_routes = [
        path
        for method, path in [*routes, ("get", "/openapi.json")]
        if gateway.http.request(method, path, headers={"Authorization": "Bearer 1.2"}).status_code != 401
    ]
    assert open_routes == ["/api/login", "/health"]
    sockets = [path for path in paths if path.startswith("/ws")]
    assert len(sockets) == 2
    for path, token in product(sockets, ("", "wrong", "agw_wrong", "9999999999.", "%ff")):
        with pytest.raises(InvalidStatus, match="401"):
            connect(f"ws://127.0.0.1:{gateway.port}{path}?token={token}", proxy=None)


def test_other_hosts_and_origins_are_refused(gateway):
    assert gateway.http.get("/api/status", headers={"Host": "other.test"}).status_code == 400
    assert gateway.http.get("/api/status", headers={"Origin": "http://other.test"}).status_code == 403
    assert gateway.http.get("/api/status", headers={"Origin": gateway.url}).status_code == 200
    with pytest.raises(InvalidStatus, match="403"):
        connect(
            f"ws://127.0.0.1:{gateway.port}/ws?token={gateway.token}", origin="http://other.test", proxy=None
        )


def test_guessing_is_throttled_for_that_address_only(gateway):
    transport = httpx.HTTPTransport(local_address="127.0.0.2")
    with httpx.Client(base_url=gateway.url, transport=transport) as guesser:
        statuses = [guesser.post("/api/login", json={"password": "guess"}).status_code for _ in range(6)]
        assert statuses == [401] * 5 + [429]
        assert guesser.post("/api/login", json={"password": PASSWORD}).status_code == 429
    gateway.log_in()


def test_a_login_expires_and_its_socket_is_closed(gateway):
    gateway.api("PUT", "/api/config", admin={"login_hours": 2 / 3_600})
    try:
        gateway.log_in()
        with gateway.socket() as socket, pytest.raises(ConnectionClosed, match="4401"):
            socket.until("pong")
        assert gateway.http.get("/api/status").status_code == 401
    finally:
        gateway.log_in()
        gateway.api("PUT", "/api/config", admin={"login_hours": None})
        gateway.log_in()


def test_a_new_password_ends_every_login(gateway):
    assert gateway.agw("password", stdin="another one\n").returncode == 0
    try:
        assert gateway.http.get("/api/status").status_code == 401
        gateway.log_in("another one")
    finally:
        gateway.agw("password", PASSWORD)
        gateway.log_in()


def test_settings_can_be_sent_back_as_they_were_read(gateway):
    for read, write in (
        ("/api/config", "/api/config"),
        ("/api/agents/lead/config", "/api/agents/lead"),
        ("/api/channels/feishu/config", "/api/channels/feishu"),
    ):
        before = gateway.api("GET", read)
        assert gateway.api("PUT", write, **before) == before


def test_no_reply_or_log_holds_a_secret(gateway, feishu, model, new_agent, room):
    name = new_agent("openai", endpoint=model.url, api_key="sk-very-secret")
    token = gateway.api("POST", "/api/tokens", name=f"for-{name}")["token"]
    with (
        gateway.socket(room) as socket,
        connect(f"ws://127.0.0.1:{gateway.port}/ws?token={token}", proxy=None),
    ):
        request_id = gateway.say(f"@{name} [[error 400]] [[say bad key sk-very-secret]]", room)
        socket.until("request_ended")
        gateway.api("PUT", f"/api/agents/{name}", enabled=False)
        socket.until("status")
    assert "bad key ********" in gateway.messages(room)[-1]["content"]
    named = {"task_id": room, "request_id": request_id, "message_id": request_id}
    replies = [json.dumps(socket.frames)]
    for path, methods in gateway.api("GET", "/openapi.json")["paths"].items():
        if "get" in methods and not path.endswith("/events"):
            named["name"] = "feishu" if "channels" in path else name
            target = re.sub(r"{(\w+)}", lambda part: str(named.get(part[1], 1)), path)
            replies.append(gateway.http.get(target, params={"q": "key"}).text)
    # The script in the person's own message is all that may hold the key.
    seen = "".join([*replies, gateway.output]).replace("[[say bad key sk-very-secret]]", "")
    seen += "".join(path.read_text() for path in gateway.home.glob("logs/*"))
    stored = json.loads((gateway.home / "secrets.json").read_text())
    secrets = [value for entry in stored.values() for value in entry.values() if value]
    assert {"sk-very-secret", feishu.app_secret} < set(secrets)
    unwanted = [*secrets, PASSWORD, gateway.token, token, "argon2"]
    assert [secret for secret in unwanted if secret in seen and not secret.startswith("${")] == []


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"content": ', 422, "not valid JSON"),
        (b'{"content": "\xff"}', 400, "parsing the body"),
        (b'{"content": 5}', 422, "content: Input should be a valid string"),
        (b'{"content": " "}', 422, "empty"),
        (b'{"content": "hi", "task_id": "nowhere"}', 404, "no room 'nowhere'"),
        (b'{"content": "%s"}' % (b"x" * 1_000_001), 413, "limit is 1,000,000"),
        (b'{"content": "%s"}' % (b"x" * 9_000_000), 413, "(?i)too large"),
    ],
    ids=["malformed", "not utf-8", "wrong type", "empty", "unknown room", "over 1 MB", "huge"],
)
def test_bad_input_gets_a_clear_error_and_the_next_message_works(gateway, room, body, status, words):
    response = gateway.http.post("/api/chat", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert re.search(words, response.json()["detail"])
    assert gateway.ask("hello", room) == [("lead", "echo: [admin] hello")]


def test_bad_frames_get_a_clear_error_and_the_socket_goes_on(gateway, room):
    with gateway.socket(room) as socket:
        for frame, words in (
            ("{", "Invalid JSON"),
            (b"\xff", "Invalid JSON"),
            ('{"type": "dance"}', "dance"),
        ):
            socket.connection.send(frame)
            assert words in socket.until("error")["detail"]
        socket.send("subscribe", task_id="nowhere")
        assert "no room" in socket.until("error")["detail"]
        socket.send("chat", content="x" * 1_100_000, task_id=room)
        assert "too large" in socket.until("chat_ack", ok=False)["detail"]
        socket.send("ping")
        socket.until("pong")
        socket.send("chat", content="hello", task_id=room)
        socket.until("log", sender="lead")


def test_a_message_of_one_megabyte_is_answered(gateway, room):
    [(_, answer)] = gateway.ask("x" * 1_000_000, room)
    assert answer == "echo: [admin] " + "x" * 1_000_000


def test_a_repeated_client_id_is_the_same_message(gateway, room):
    first, second = (
        gateway.api("POST", "/api/chat", content="hi", task_id=room, client_id="c1") for _ in "12"
    )
    assert first == second == {"ok": True, "message_id": first["message_id"]}
    gateway.outcome(first["message_id"])
    assert [message["role"] for message in gateway.messages(room)] == ["user", "agent"]


def test_a_socket_sees_a_turn_in_order(gateway, room):
    with gateway.socket(room) as socket:
        socket.send("chat", content="[[think hmm]] [[say 一二😀四五六七八]] [[slow 0.05]]", task_id=room)
        socket.until("request_ended")
    steps = [
        frame.get("data", {}).get("kind", frame["type"])
        for frame in socket.frames
        if frame["type"] not in ("status", "tasks")
    ]
    assert list(dict.fromkeys(steps)) == [
        *("subscribed", "chat_ack", "log", "started", "reasoning", "text", "ended", "request_ended")
    ]
    text = ""
    for delta in socket.data("agent_event", kind="text"):
        assert delta["offset"] == len(text)
        text += delta["text"]
    assert text == socket.data("log", sender="lead")[0]["content"] == "一二😀四五六七八"


def test_a_socket_resumes_with_no_gap_and_no_duplicate(gateway, room):
    after = gateway.say("/status", room)
    with gateway.socket() as writer, gateway.socket() as reader:
        for number in range(300):
            writer.send("chat", content="/quiet", task_id=room, client_id=str(number))
        writer.until("chat_ack", client_id="150")
        reader.send("subscribe", task_id=room, after=after)
        last = writer.until("chat_ack", client_id="299")["message_id"]
        reader.until("log", request_id=last, role="system")
    assert reader.data("log") == gateway.messages(room)[1:]


def test_a_socket_hears_only_its_rooms(gateway, room):
    other = gateway.new_room()
    with gateway.socket(room) as socket:
        socket.send("subscribe", task_id=other)
        socket.send("unsubscribe", task_id=other)
        socket.send("ping")
        socket.until("pong")
        gateway.ask("elsewhere", other)
        gateway.say("here", room)
        socket.until("log", sender="lead")
    assert "elsewhere" not in str(socket.frames)


def test_history_is_paged(gateway, room):
    for _ in range(3):
        gateway.say("/status", room)
    everything = gateway.messages(room)
    path = f"/api/tasks/{room}/messages"
    assert gateway.api("GET", f"{path}?limit=2") == everything[-2:]
    assert gateway.api("GET", f"{path}?limit=3&before={everything[4]['id']}") == everything[1:4]
    assert gateway.http.get(f"{path}?limit=1001").status_code == 422
    assert [agent["name"] for agent in gateway.api("GET", "/api/agents?limit=1&before=仙飘飘")] == ["韩素梅"]


def test_a_task_is_a_room_until_it_is_deleted(gateway):
    with gateway.socket() as socket:
        task = gateway.api("POST", "/api/tasks", name="周报")
        assert socket.until("tasks", action="created")["data"] == task
    assert task in gateway.api("GET", "/api/tasks")
    assert {"id": task["id"], "name": "周报", "kind": "task"} in gateway.api("GET", "/api/rooms")
    assert gateway.http.post("/api/tasks", json={"name": "周报"}).status_code == 409
    gateway.api("DELETE", f"/api/tasks/{task['id']}")
    assert gateway.http.get(f"/api/tasks/{task['id']}/messages").status_code == 404
    assert gateway.http.delete("/api/tasks/default").status_code == 404


def test_the_dashboard_counts(gateway):
    dashboard = gateway.api("GET", "/api/dashboard")
    assert (dashboard["agents"], dashboard["channels"], dashboard["disabled"]) == (4, 1, ["休假"])

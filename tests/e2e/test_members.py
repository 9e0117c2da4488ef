"""Members and tokens on a real gateway: their own rooms, and nothing else by any route or socket."""

import json
import re
import uuid

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.e2e.conftest import Group
from tests.gateway import Client, eventually

FOR_MEMBERS = {
    "GET /api/me",
    "POST /api/logout",
    "GET /api/status",
    "GET /api/commands",
    "GET /api/rooms",
    "GET /api/tasks",
    "POST /api/tasks",
    "POST /api/chat",
    "GET /api/requests/{request_id}",
    "GET /api/questions",
    "POST /api/question",
    "POST /api/files",
    "GET /api/files/{file_id}",
    "GET /api/turns/{turn_id}/changes",
    "GET /api/voice/health",
    "GET /api/voice/voices",
    "POST /api/voice/tts",
    "GET /ws",
    "GET /ws/asr",
}
SECRET = "the merger is on Friday"


def client_with(gateway, token):
    client = Client(gateway.port)
    client.token, client.http.headers["Authorization"] = token, f"Bearer {token}"
    return client


@pytest.fixture
def member(gateway, feishu, group):
    gateway.api("PUT", "/api/config", api={"public_url": gateway.url})
    person = f"ou_{uuid.uuid4().hex}"
    group.say("/allow")
    feishu.names[person] = "Mo"
    group.say("hello", sender=person)
    eventually(lambda: gateway.messages(group.room)[-1]["sender"] == "Mo")
    group.say("/web", sender=person)
    [link] = eventually(lambda: feishu.answers(person))
    code = re.search(r"/#/join/([\w-]+)", link.text)[1]
    assert code not in str([group.answers(), gateway.messages(group.room)])
    client = client_with(gateway, Client(gateway.port).api("POST", "/api/login", code=code)["token"])
    assert gateway.http.post("/api/login", json={"code": code}).status_code == 404
    return client


@pytest.fixture
def script(gateway, group):
    """A token that is limited to the group's room."""
    group.say("/users")
    name = f"ci{uuid.uuid4().hex[:6]}"
    client = client_with(gateway, gateway.api("POST", "/api/tokens", name=name, rooms=[group.room])["token"])
    client.name = name
    return client


@pytest.fixture(params=["member", "script"])
def guest(request):
    return request.getfixturevalue(request.param)


def test_no_route_shows_or_changes_another_room(gateway, guest, group, room):
    file = gateway.http.post("/api/files?name=plan.txt", content=SECRET).json()
    request_id = gateway.api("POST", "/api/chat", content=SECRET, task_id=room, files=[file])["message_id"]
    gateway.outcome(request_id)
    before = gateway.messages(room)
    named = {"task_id": room, "request_id": request_id, "message_id": request_id, "file_id": file["id"]}
    body = {"task_id": room, "content": "hello", "agent": "lead", "brief": "work"}
    for path, methods in gateway.api("GET", "/openapi.json")["paths"].items():
        for method in map(str.upper, methods):
            if path in ("/health", "/api/login", "/api/logout"):
                continue
            target = re.sub(r"{(\w+)}", lambda part: str(named.get(part[1], 1)), path)
            reply = guest.http.request(method, target, params={"task_id": room}, json=body)
            if f"{method} {path}" not in FOR_MEMBERS:
                assert reply.status_code in ((403, 404) if "{task_id}" in path else (403,)), (method, path)
            assert SECRET not in reply.text
            assert room not in reply.text or reply.status_code == 404, (method, path)
    attaching = {"task_id": group.room, "content": "", "files": [file]}
    assert guest.http.post("/api/chat", json=attaching).status_code == 404
    assert gateway.messages(room) == before
    assert [each["id"] for each in guest.api("GET", "/api/rooms")] == [group.room]


def test_no_frame_tells_of_another_room(gateway, feishu, guest, group, room, new_agent, model):
    with guest.socket(group.room) as socket:
        socket.send("watch")
        socket.send("subscribe", task_id=room, after=0)
        assert "no room" in socket.until("error")["detail"]
        socket.send("chat", task_id=room, content="hello")
        assert not socket.until("chat_ack")["ok"]
        socket.frames.clear()
        hidden, other = gateway.new_room(), Group(gateway, feishu)
        gateway.ask(SECRET, hidden)
        gateway.ask("/tasks", hidden)
        other.say(SECRET)
        other.answers()
        new_agent("openai", endpoint=model.url, instructions=SECRET)
        gateway.say("/users", group.room)
        socket.until("request_ended")
    heard = json.dumps(socket.frames)
    assert socket.data("status")
    assert [each for each in (SECRET, hidden, other.room, model.url, "pairing_code") if each in heard] == []


def test_a_member_works_under_their_own_name(gateway, member, group):
    name = member.api("GET", "/api/me")["name"]
    file = member.http.post("/api/files?name=notes.txt", content=b"my notes").json()
    assert member.http.get(f"/api/files/{file['id']}").content == b"my notes"
    with member.socket() as socket:
        task = member.new_room()
        socket.send("subscribe", task_id=task)
        socket.send("chat", task_id=task, content="@韩素梅 hello", files=[file])
        socket.until("request_ended")
    assert [message["sender"] for message in gateway.messages(task)][:2] == [name, "韩素梅"]
    assert name == "Mo"
    member.ask("@韩素梅 hello", group.room)
    assert [each.author for each in group.answers()[-2:]] == [name, "韩素梅"]


def test_a_socket_closes_when_its_rights_end(gateway, guest, group):
    with guest.socket(group.room) as socket:
        if name := getattr(guest, "name", None):
            gateway.api("DELETE", f"/api/tokens/{name}")
        else:
            group.say("/disallow")
        gateway.ask(SECRET, group.room)
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.until("request_ended", task_id="never")
    assert SECRET not in json.dumps(socket.frames)
    assert guest.http.get("/api/rooms").status_code == 401


def test_logging_out_ends_a_members_login(gateway, member, group):
    assert group.room in [login["task_id"] for login in gateway.api("GET", "/api/logins")]
    member.api("POST", "/api/logout")
    assert member.http.get("/api/me").status_code == 401
    assert group.room not in [login["task_id"] for login in gateway.api("GET", "/api/logins")]


def test_sockets_past_the_limit_are_refused(gateway, script):
    gateway.api("PUT", "/api/config", limits={"sockets_each": 1})
    try:
        with script.socket(), pytest.raises(InvalidStatus) as refusal, script.socket():
            pass
    finally:
        gateway.api("PUT", "/api/config", limits={"sockets_each": None})
    assert refusal.value.response.status_code == 429
    assert b"the limit is 1" in refusal.value.response.body

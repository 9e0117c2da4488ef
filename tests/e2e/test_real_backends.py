"""Different real programs on one team: questions, approvals, files, the console and the programs' lives."""

import json
import os
import re
import time

import httpx
import pytest
from filelock import FileLock

from agw_actors.settings.home import Home
from tests.gateway import PIXEL, Gateway, eventually, is_running, run_agw
from tests.peers.hermes import HermesServer
from tests.peers.nanobot import NanobotServer
from tests.peers.opencode import OPENCODE, OpenCodeServer, opencode_environment
from tests.ports import free_port
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, ScriptedModel, ToolCall, follow_cues, newest_message
from tests.workspaces import fill, git, picture

pytestmark = pytest.mark.timeout(400)

OWNER, MEMBER = "ou_owner", "ou_member"
RESET = "[[bash git reset --hard && echo ran >> runs.txt]]"


@pytest.fixture(scope="module")
def team_model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def model(team_model):
    team_model.requests.clear()
    yield team_model
    team_model.script = follow_cues
    team_model.release()


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, team_model):
    folder = tmp_path_factory.mktemp("team")
    environment = opencode_environment(team_model, permission={}) | {
        "HOME": str(folder),
        "A_SECRET": "sk-hidden",
        "PLAIN": "seen",
    }
    with (
        NanobotServer(team_model) as nanobot,
        HermesServer(team_model) as hermes,
        Gateway(folder / "home", "--no-dashboard", **environment) as gateway,
    ):
        gateway.add_agent("lead", "openai", endpoint=team_model.url, api_key="${A_SECRET}", is_master=True)
        gateway.add_agent("coder", "opencode")
        gateway.add_agent("editor", "acp", command="opencode")
        gateway.add_agent("nano", **nanobot.agent_settings)
        gateway.add_agent("hermes", **hermes.agent_settings)
        gateway.workspace = folder / "home-workspaces/coder"
        yield gateway


@pytest.fixture(scope="module")
def feishu(gateway):
    with FeishuSimulator() as simulator:
        gateway.add_feishu(simulator, owners=[OWNER], allowed_chats=["oc_coder", "oc_editor"])
        yield simulator


@pytest.fixture(scope="module")
def server(gateway, team_model):
    """An OpenCode that outlives the gateway, as the agent `direct`."""
    with OpenCodeServer(team_model) as server:
        gateway.add_agent("direct", **server.agent_settings)
        yield server


@pytest.fixture
def project(gateway, agent):
    """That agent's workspace, as a repository with uncommitted work."""
    root = fill(gateway.workspace.with_name(agent), {"app.py": "committed\n", "notes.txt": "roses\n"})
    for command in ("init -q", "add app.py", "commit -q --allow-empty -m start"):
        git(root, *command.split())
    return fill(root, {"app.py": b"uncommitted\r\n\xff"})


def calling(tool, **arguments):
    return lambda body: (
        follow_cues(body) if body["messages"][-1]["role"] == "tool" else Reply(tool=ToolCall(tool, arguments))
    )


def trail_of(gateway, room):
    return [(entry["kind"], entry["outcome"]) for entry in gateway.api("GET", f"/api/audit?task_id={room}")]


def question_in(gateway, room):
    return eventually(lambda: [q for q in gateway.api("GET", "/api/questions") if q["task_id"] == room], 120)[
        0
    ]


def approved(gateway, room, text):
    request = gateway.say(text, room)
    gateway.api(
        "POST", "/api/question", request_id=question_in(gateway, room)["request_id"], answer="approve"
    )
    return gateway.outcome(request)


def upload(gateway, name, data):
    return gateway.http.post("/api/files", params={"name": name}, content=data).raise_for_status().json()


def programs_of(gateway):
    return [
        process for process in gateway.processes() if is_running(process) and "opencode" in process.name()
    ]


def test_one_task_on_four_different_backends_each_using_the_results_before(gateway, room, model):
    members = ["coder", "nano", "hermes", "editor"]

    def script(body):
        asked = newest_message(body)
        if card := re.search(r"Your card:\n@(\w+)", asked):
            so_far = re.findall(r"chain(?:-\w+)+", asked) or ["chain"]
            return Reply(f"{so_far[-1]}-{card[1]}")
        if "Review the results" in asked:
            return Reply(re.findall(r"chain(?:-\w+)+", asked)[-1])
        return Reply(
            "\n".join(f"- @{name} go on" + f" (after #{n})" * bool(n) for n, name in enumerate(members))
        )

    model.script = script
    assert gateway.outcome(gateway.say("Build a chain", room))["answer"] == "chain-coder-nano-hermes-editor"


@pytest.mark.parametrize("agent", ["coder", "editor"])
def test_over_the_api_routine_work_goes_ahead_and_risky_work_waits(gateway, room, model, agent, project):
    before = picture(project)
    assert "notes.txt" in gateway.outcome(gateway.say(f"@{agent} [[bash ls]]", room))["answer"]
    model.script = calling("edit", filePath=str(project / "notes.txt"), oldString="roses", newString="tulips")
    [listing] = gateway.outcome(gateway.say(f"@{agent} edit", room))["changes"]
    model.script = follow_cues
    [file] = gateway.api("GET", f"/api/turns/{listing['turn_id']}/changes")["files"]
    assert (file["path"], "-roses\n+tulips" in file["diff"]) == ("notes.txt", True)
    assert (gateway.outcome(gateway.say("/undo", room))["state"], picture(project)) == ("completed", before)

    with gateway.socket(room) as socket:
        request = gateway.say(f"@{agent} {RESET}", room)
        asked = socket.until("question", action="new")["data"]
        assert (asked["risk"], asked["concerns"][0]["rule"]) == ("high", "git.discard")
        assert "admin undid what you changed" in json.dumps(model.requests[-1])
        socket.send("question_answer", request_id=asked["request_id"], answer="deny")
    assert "admin said no. [git.discard]" in gateway.outcome(request)["answer"]

    request = gateway.say(f"@{agent} {RESET}", room)
    late = {"request_id": question_in(gateway, room)["request_id"], "answer": "approve"}
    gateway.say(f"/cancel {agent}", room)
    assert gateway.http.post("/api/question", json=late).status_code == 404
    assert (gateway.outcome(request)["state"], picture(project)) == ("cancelled", before)

    approved(gateway, room, f"@{agent} {RESET}")
    assert [(project / name).read_text() for name in ("app.py", "runs.txt")] == ["committed\n", "ran\n"]
    assert (gateway.outcome(gateway.say("/undo", room))["state"], picture(project)) == ("completed", before)
    assert trail_of(gateway, room) == [
        *[("review", "allowed"), ("review", "allowed"), ("undo", "done")],
        *[("review", "asked"), ("approval", "denied"), ("review", "asked"), ("approval", "cancelled")],
        *[("review", "asked"), ("approval", "approved"), ("undo", "done")],
    ]


@pytest.mark.parametrize("agent", ["coder", "editor"])
def test_in_feishu_a_members_risky_step_needs_an_owner_and_a_quote_undoes_it(
    gateway, feishu, model, agent, project
):
    chat, before = f"oc_{agent}", picture(project)

    def say(text, **how):
        message_id = feishu.say(chat, MEMBER, text, **how)
        eventually(lambda: feishu.acks(message_id))

    def last_answer():
        eventually(gateway.is_at_rest)
        return [seen for seen in feishu.answers(chat) if seen.author == agent][-1]

    def approval():
        return eventually(lambda: [seen for seen in feishu.answers(chat) if "Approve" in seen.buttons])[0]

    say(f"@{agent} [[bash ls]]")
    assert "notes.txt" in last_answer().text
    say(f"@{agent} [[bash > notes.txt]]")  # OpenCode does not ask about this one.
    assert "`notes.txt` edited" in last_answer().text
    say("/undo")
    eventually(lambda: picture(project) == before)

    say(f"@{agent} {RESET}")
    card = approval()
    assert ("git reset --hard" in card.text, "git.discard" in card.text, card.mentions) == (
        True,
        True,
        {OWNER},
    )
    assert "Only the person who asked" in feishu.click(card.id, "ou_other", "Approve")
    assert "only an owner" in feishu.click(card.id, MEMBER, "Approve")
    feishu.click(card.id, MEMBER, "Deny")
    assert ("said no" in last_answer().text, picture(project)) == (True, before)

    say(f"@{agent} {RESET}")
    feishu.click(approval().id, OWNER, "Approve")
    answer = last_answer()
    assert ("`app.py` edited" in answer.text, (project / "runs.txt").read_text()) == (True, "ran\n")
    say(f"@{agent} thanks")
    last_answer()
    say("/undo", quote=answer.id)
    eventually(lambda: picture(project) == before)


def test_a_sub_agent_is_reviewed_and_leave_for_the_task_stays_in_agw(gateway, room, model):
    delegate = calling("task", description="help", prompt="[[bash git push]]", subagent_type="general")
    model.script = lambda body: (follow_cues if "[[" in newest_message(body) else delegate)(body)
    request = gateway.say("@coder delegate", room)
    asked = question_in(gateway, room)["request_id"]
    gateway.api("POST", "/api/question", request_id=asked, answer="approve_for_task")
    gateway.outcome(request)
    assert gateway.outcome(gateway.say("@coder delegate", room))["state"] == "completed"
    assert trail_of(gateway, room) == [
        ("review", "asked"),
        ("approval", "approved_for_task"),
        ("review", "allowed"),
    ]


def test_only_a_change_waits_for_the_snapshot_and_without_one_it_asks(gateway, room, model):
    gateway.ask("@coder [[bash touch kept]]", room)
    store = Home(gateway.home).snapshots(gateway.workspace)
    with FileLock(store / "lock"):
        assert gateway.ask("@coder [[say no tool]]", room) == [("coder", "no tool")]
        request = gateway.say("@coder [[bash rm kept]]", room)
        eventually(lambda: "rm kept" in json.dumps(model.requests))
        time.sleep(1)
        assert (gateway.workspace / "kept").exists()
    assert gateway.outcome(request)["changes"][0]["files"] == [
        {"path": "kept", "kind": "deleted", "outside": None}
    ]

    saved = (store / "checkpoints.db").rename(store / "aside")
    (store / "checkpoints.db").mkdir()
    request = gateway.say("@coder [[bash touch unsaved]]", room)
    assert question_in(gateway, room)["concerns"][0]["rule"] == "snapshot.failed"
    gateway.say("/approve", room)
    gateway.outcome(request)
    assert any("could not be recorded" in message["content"] for message in gateway.messages(room))
    (store / "checkpoints.db").rmdir()
    saved.rename(store / "checkpoints.db")


def test_hermes_is_reviewed_and_doctor_says_who_asks(gateway, room, model):
    request = gateway.say("@hermes [[bash git reset --hard]]", room)
    assert [each["rule"] for each in question_in(gateway, room)["concerns"]] == [
        "git.discard",
        "snapshot.none",
    ]
    gateway.say("/deny", room)
    gateway.outcome(request)
    found = {agent["name"]: agent["status"]["guardian"] for agent in gateway.api("GET", "/api/agents")}
    assert {name: each and tuple(each.values()) for name, each in found.items()} == {
        "lead": None,
        "coder": ("always", True, True),
        "editor": ("always", True, True),
        "nano": ("never", False, False),
        "hermes": ("partly", False, False),
    }
    assert re.search(r"agent nano .*does not ask.*only owners.*no undo", gateway.agw("doctor").stdout)


def test_a_question_is_answered_by_the_next_message(gateway, room, model):
    request = gateway.say("@coder [[question Go ahead?]]", room)
    question = question_in(gateway, room)
    assert (question["kind"], question["options"]) == ("question", ["yes", "no"])
    gateway.say("@coder only on Friday", room)
    assert "only on Friday" in gateway.outcome(request)["answer"]


def test_an_approval_that_is_answered_at_the_backend_is_closed(gateway, room, model, server):
    request = gateway.say("@direct [[bash git push; sleep 3]]", room)
    question_in(gateway, room)
    with gateway.socket(room) as socket:
        [asked] = server.get("/permission")
        url, login = f"{server.url}/permission/{asked['id']}/reply", ("opencode", server.password)
        httpx.post(url, json={"reply": "once"}, auth=login, trust_env=False).raise_for_status()
        socket.until("question", action="cancelled")
        assert socket.data("log", role="agent") == []
    assert gateway.outcome(request)["state"] == "completed"

    # This server runs `echo` unasked. What a person does during a turn with no tool is not the agent's.
    [listing] = gateway.outcome(gateway.say("@direct [[bash echo 1 > unasked]]", room))["changes"]
    request = gateway.say("@direct [[hold]]", room)
    model.wait_until_held()
    fill(server.workspace, {"by hand": ""})
    time.sleep(0.5)
    model.release()
    assert (listing["files"][0]["path"], gateway.outcome(request)["changes"]) == ("unasked", [])


def test_unanswered_work_is_parked_and_a_late_approval_runs_it_once(gateway, room, model):
    command = "[[bash date >> parked.txt; git push]]"
    model.script = lambda body: follow_cues(
        body
        if body["messages"][-1]["role"] == "tool"
        else {"messages": [{"role": "user", "content": command}]}
    )
    gateway.api("PUT", "/api/config", limits={"answer_seconds": 1})
    try:
        request = gateway.say("@coder log it", room)
        assert gateway.outcome(request)["state"] == "paused"
    finally:
        gateway.api("PUT", "/api/config", limits=None)
    assert (question_in(gateway, room)["parked"], (gateway.workspace / "parked.txt").exists()) == (
        True,
        False,
    )
    gateway.say("/approve", room)
    assert gateway.outcome(request)["state"] == "completed"
    assert len((gateway.workspace / "parked.txt").read_text().splitlines()) == 1


def test_a_program_gets_the_users_environment_and_none_of_agws(gateway, room, model):
    approved(gateway, room, "@coder [[bash env | sort > env.txt]]")
    names = dict(
        line.partition("=")[::2] for line in (gateway.workspace / "env.txt").read_text().splitlines()
    )
    assert (names["PLAIN"], names["HOME"]) == ("seen", str(gateway.home.parent))
    assert [name for name in names if name.startswith(("RAY_", "AGW_", "A_SECRET"))] == []


def test_files_go_in_by_content_or_by_path_and_the_room_hears_what_was_not_seen(gateway, room, model):
    files = [upload(gateway, "截图.png", PIXEL), upload(gateway, "../data.zip", b"PK not really")]
    gateway.api("POST", "/api/chat", content="", task_id=room, files=files)
    replies = gateway.ask("@lead @coder look", room)
    assert [text for sender, text in replies if sender == "AGW"] == [
        "lead cannot see data.zip, and was given only the name."
    ]
    assert ["data:image/png;base64," in json.dumps(body) for body in model.requests] == [True, True]
    [path] = gateway.workspace.glob(".agw-files/*/data.zip")
    assert (path.read_bytes(), str(path) in json.dumps(model.requests)) == (b"PK not really", True)


def test_files_come_back_only_from_inside_the_workspace(gateway, room, model):
    (gateway.workspace / "report.html").write_text("<script>1</script>")
    (gateway.workspace / "link").symlink_to(gateway.home / "secrets.json")
    (gateway.workspace / ".env").write_text("KEY=1")
    answer = (
        "[r](attach:report.html) [e](attach:.env) [s](attach:link) [c](attach:../../home/config.json) done"
    )
    [file] = gateway.outcome(gateway.say(f"@coder [[say {answer}]]", room))["files"]
    download = gateway.http.get(f"/api/files/{file['id']}", params={"name": file["name"]})
    assert download.text == "<script>1</script>"
    assert download.headers["content-disposition"] == "attachment; filename*=UTF-8''report.html"
    assert any(
        "could not send .env, link, ../../home/config.json" in m["content"] for m in gateway.messages(room)
    )


def test_bad_uploads_get_a_clear_error(gateway, room, tmp_path):
    for data, status in ((b"", 422), (b"x" * 30_000_001, 413), (b"x" * 29_000_000, 200)):
        assert gateway.http.post("/api/files?name=a", content=data).status_code == status
    message = {"content": "hi", "task_id": room, "files": [{"id": "../secrets.json", "name": "a"}]}
    assert gateway.http.post("/api/chat", json=message).status_code == 404
    (tmp_path / "note.txt").write_text("the note")
    assert gateway.agw("chat", "--room", room, "--file", tmp_path / "note.txt", "read").returncode == 0
    assert [file["name"] for file in gateway.messages(room)[0]["files"]] == ["note.txt"]


@pytest.mark.parametrize("agent", ["coder", "nano", "hermes", "editor"])
def test_the_console_talks_to_a_session_and_keeps_no_transcript(gateway, model, agent):
    base = f"/api/agents/{agent}"
    session = gateway.api("POST", f"{base}/sessions")["id"]
    with gateway.http.stream("GET", f"{base}/events") as stream:
        gateway.api("POST", f"{base}/sessions/{session}/prompt", content="/help [[say straight to you]]")
        events = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        end = next(event for event in events if event["type"] == "ended")
    assert (end["session_id"], end["outcome"], end["text"]) == (session, "completed", "straight to you")
    *earlier, last = gateway.api("GET", f"{base}/sessions/{session}/messages")
    assert (last["role"], last["content"]) == ("assistant", "straight to you")
    assert gateway.api("GET", f"{base}/sessions/{session}/messages?before={last['id']}") == earlier
    assert session in [listed["id"] for listed in gateway.api("GET", f"{base}/sessions")]
    assert "straight" not in str(gateway.messages())


def test_the_console_answers_questions_and_leaves_rooms_sessions_alone(gateway, room, model):
    base = "/api/agents/coder"
    gateway.ask("@coder hello", room)
    of_room = gateway.api("GET", f"{base}/sessions")[-1]["id"]
    assert gateway.http.post(f"{base}/sessions/{of_room}/prompt", json={"content": "hi"}).status_code == 409
    session = gateway.api("POST", f"{base}/sessions")["id"]
    with gateway.http.stream("GET", f"{base}/events") as stream:
        events = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        gateway.api("POST", f"{base}/sessions/{session}/prompt", content="[[question Sure?]]")
        question = next(event for event in events if event["type"] == "question")
        gateway.api("POST", f"{base}/questions/{question['id']}/reply", answer="quite")
        assert "quite" in next(event for event in events if event["type"] == "ended")["text"]
    gateway.api("DELETE", f"{base}/sessions/{session}")
    assert gateway.http.get(f"{base}/sessions/{session}/messages").status_code == 404
    assert gateway.http.get("/api/agents/lead/sessions").status_code == 422


def test_an_approval_outlives_a_killed_gateway_unless_its_backend_died_too(gateway, model, server):
    git(fill(server.workspace, {"app.py": "committed"}), "init", "-q")
    git(server.workspace, "add", "app.py")
    git(server.workspace, "commit", "-qm", "start")
    before = picture(fill(server.workspace, {"app.py": "uncommitted"}))
    rooms = {name: gateway.new_room() for name in ("direct", "editor")}
    requests = {name: gateway.say(f"@{name} {RESET}", room) for name, room in rooms.items()}
    asked = {name: question_in(gateway, room)["request_id"] for name, room in rooms.items()}
    model.script = lambda body: Reply("went on")
    gateway.kill()
    gateway.start()

    gateway.api("POST", "/api/question", request_id=asked["direct"], answer="approve")
    assert [gateway.outcome(request)["answer"] for request in requests.values()] == ["went on"] * 2
    assert (server.workspace / "runs.txt").read_text() == "ran\n"
    gateway.ask("/undo", rooms["direct"])
    assert picture(server.workspace) == before
    assert trail_of(gateway, rooms["editor"]) == [("review", "asked"), ("approval", "interrupted")]
    gateway.wait_for("agents", "coder", "online")


def test_programs_are_restarted_and_none_outlives_its_agent_or_a_killed_gateway(gateway, room, model):
    """This ends the gateway, so it is the last to use it."""
    assert gateway.agw("doctor").returncode == 0
    gateway.ask("@coder @editor remember the quince", room)
    for program in programs_of(gateway):
        program.kill()
    assert sorted(gateway.ask("@coder @editor [[say back]]", room))[-2:] == [
        ("coder", "back"),
        ("editor", "back"),
    ]
    assert all("quince" in json.dumps(body) for body in model.requests)

    programs = programs_of(gateway)
    assert len(programs) == 2
    gateway.api("DELETE", "/api/agents/editor")
    eventually(lambda: sum(map(is_running, programs)) == 1)
    gateway.kill()
    gateway.agw("down")
    assert not any(map(is_running, programs))


def test_add_and_doctor_name_what_is_wrong(tmp_path, model):
    home = tmp_path / "home"
    with ScriptedModel() as locked:
        locked.api_key = "right"
        cases = {
            "down": (f"--type openai --endpoint http://127.0.0.1:{free_port()}/v1", "running"),
            "key": (f"--type openai --endpoint {locked.url} --api-key wrong", "key"),
            "model": (f"--type openai --endpoint {model.url} --model gone", "gone"),
            "folder": ("--type opencode --workspace /no/such/folder", "/no/such/folder"),
            "program": ("--type acp --command no-such-program", "no-such-program"),
        }
        for name, (flags, words) in cases.items():
            assert words in run_agw(home, "agent", "add", name, *flags.split()).stdout.partition("failed")[2]
        report = run_agw(home, "doctor", "--json")
    problems = {finding["check"]: finding["problem"] for finding in json.loads(report.stdout)}
    assert [words in problems[f"agent {name}"] for name, (_, words) in cases.items()] == [True] * 5
    assert (report.returncode, model.requests) == (1, [])


def test_add_offers_the_programs_on_path(tmp_path):
    offered = run_agw(tmp_path, "agent", "add", PATH=f"{OPENCODE.parent}{os.pathsep}/bin").stdout
    assert ["--type opencode" in offered, "--type acp --command opencode" in offered] == [True, True]

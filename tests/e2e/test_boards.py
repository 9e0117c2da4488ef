"""Boards on the running gateway."""

import json
import uuid

import pytest

from tests.gateway import Gateway, eventually
from tests.peers.opencode import OpenCodeServer
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import Reply, ScriptedModel, follow_cues, newest_message

DEMO_BOARD = [
    ("travel", "completed", [], None),
    ("hotel", "cancelled", [], None),
    ("budget", "cancelled", [1, 2], None),
    ("hotel", "completed", [], 2),
    ("budget", "completed", [1, 4], 3),
]


def board_of(gateway, task):
    return gateway.api("GET", f"/api/tasks/{task}/board")


def states_of(gateway, task):
    return [card["state"] for card in board_of(gateway, task)]


def status_of(gateway, task):
    return next(found["status"] for found in gateway.api("GET", "/api/tasks") if found["id"] == task)


def shape_of(cards):
    return [(card["agent"], card["state"], card["depends_on"], card["replaces"]) for card in cards]


def team_script(plan, *, held=()):
    """The master answers a person with `plan`, and a review with a summary. Members report their card."""

    def script(body):
        asked = newest_message(body)
        if "Review the results" in asked:
            return Reply("The summary")
        if "Your card:" not in asked:
            return Reply(plan)
        work = asked.rpartition("Your card:")[2].split()[1]
        return Reply(f"result of {work}", hold=work in held)

    return script


@pytest.fixture
def model(model):
    yield model
    model.script = follow_cues


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Gateway(tmp_path_factory.mktemp("demo") / "home", "--demo", "--no-dashboard") as gateway:
        yield gateway


def test_the_demo_from_the_web(demo):
    with demo.socket("default") as socket:
        socket.send("chat", content="/createtask Company trip")
        command = socket.until("chat_ack")["message_id"]
        task = socket.until("tasks", action="switched", request_id=command)["data"]["id"]
        socket.send("subscribe", task_id=task)
        socket.send("chat", content="Plan it", task_id=task)
        request = socket.until("chat_ack")["message_id"]
        asked = socket.until("question", action="new")["data"]["request_id"]
        socket.send("question_answer", request_id=asked, answer="approve")
        socket.until("request_ended", request_id=request)
    boards = [frame["data"] for frame in socket.frames if frame["type"] == "board"]
    assert ["running", "running", "pending"] in [[card["state"] for card in board] for board in boards]
    assert shape_of(boards[-1]) == shape_of(board_of(demo, task)) == DEMO_BOARD
    assert "The trip is planned" in demo.outcome(request)["answer"]
    assert status_of(demo, task) == "done"
    with demo.socket(task) as socket:
        assert socket.subscribed["board"] == boards[-1]
    for command, files in (("/undo", []), ("/redo", ["old-town.md"])):
        demo.ask(command, task)
        assert [path.name for path in demo.home.with_name("home-workspaces").rglob("*.md")] == files


def test_the_demo_from_feishu(demo):
    with FeishuSimulator() as feishu:
        demo.add_feishu(feishu, allowed_chats=["oc_team"])
        feishu.say("oc_team", "ou_member", "/新建任务 公司出游\n安排一次出游")
        [approval] = eventually(
            lambda: [seen for seen in feishu.answers("oc_team") if "批准" in seen.buttons]
        )
        feishu.click(approval.id, "ou_member", "本任务内允许")
        eventually(lambda: any("已结束" in answer.text for answer in feishu.answers("oc_team")))
        eventually(lambda: demo.api("GET", "/api/channels")[0]["status"]["unsent"] == 0)
        answers = feishu.answers("oc_team")
    [board] = [answer for answer in answers if "看板" in answer.text]
    assert "已完成 · 3/3" in board.text
    assert any("执行中" in text for text in board.texts)
    *_, summary, ending = [answer for answer in answers if answer is not board]
    assert (summary.author, "行程已定" in summary.text) == ("planner · 公司出游", True)
    assert ending.mentions == {"ou_member"}
    assert not any(answer.streaming for answer in answers)
    assert shape_of(board_of(demo, demo.api("GET", "/api/tasks")[-1]["id"])) == DEMO_BOARD


def test_a_recalled_board_message_is_sent_anew(gateway, group, feishu, model):
    model.script = team_script("- @韩素梅 sweeping", held=["sweeping"])
    group.say(f"/createtask {group.id}\nclean up the house")
    [board] = eventually(lambda: [seen for seen in feishu.answers(group.id) if "Board" in seen.text])
    feishu.recall(board.id)
    model.release()
    assert ["done · 1/1" in seen.text for seen in group.answers() if "Board" in seen.text] == [True]


def test_cards_are_added_edited_reassigned_cancelled_and_retried_over_the_api(gateway, room, model):
    model.script = team_script("", held=["one"])
    cards = f"/api/tasks/{room}/cards"
    assert gateway.api("POST", f"/api/tasks/{room}/pause")["status"] == "paused"
    assert gateway.api("POST", cards, agent="韩素梅", brief="do one")["state"] == "ready"
    assert gateway.api("POST", cards, agent="韩素梅", brief="do it", depends_on=[1])["id"] == 2
    assert gateway.api("PUT", f"{cards}/2", brief="do two")["brief"] == "do two"
    assert gateway.api("POST", f"{cards}/2/reassign", agent="仙飘飘")["agent"] == "仙飘飘"
    for method, path, body, status in (
        ("PUT", "/1", {"depends_on": [2]}, 409),
        ("PUT", "/1", {"depends_on": [9]}, 422),
        ("PUT", "/9", {"brief": "x"}, 404),
        ("POST", "/1/retry", None, 409),
        ("POST", "", {"agent": "ghost", "brief": "x"}, 422),
        ("POST", "", {"agent": "lead", "brief": " "}, 422),
    ):
        assert gateway.http.request(method, cards + path, json=body).status_code == status
    assert model.requests == []

    gateway.api("POST", f"/api/tasks/{room}/resume")
    model.wait_until_held()
    gateway.api("POST", f"{cards}/1/cancel")
    model.wait_for_hang_up()
    assert states_of(gateway, room) == ["cancelled", "cancelled"]
    model.script = team_script("")
    for number in (1, 2):
        gateway.api("POST", f"{cards}/{number}/retry")
    eventually(lambda: states_of(gateway, room) == ["completed"] * 2 and status_of(gateway, room) == "done")
    assert [card["result"] for card in board_of(gateway, room)] == ["result of one", "result of two"]


def test_a_card_is_retried_when_its_time_has_come(gateway, room, model):
    script, errors = team_script("- @韩素梅 flaky"), [Reply("overloaded", status=529)]
    model.script = lambda body: (
        errors.pop() if errors and "Your card:" in newest_message(body) else script(body)
    )
    replies = gateway.ask("go", room)
    assert [sender for sender, _ in replies] == ["lead", "AGW", "韩素梅", "lead", "AGW"]
    assert "will try again" in replies[1][1]


@pytest.mark.parametrize(("answer", "limit"), [("ask @韩素梅 @仙飘飘", "100 turns"), ("done", "5 rounds")])
def test_endless_mentions_and_a_master_that_is_never_satisfied_stop_and_say_so(
    gateway, room, model, answer, limit
):
    model.script = lambda body: Reply(
        "@韩素梅 go" if "You are lead" in body["messages"][0]["content"] else answer
    )
    [notice] = [text for sender, text in gateway.ask("go", room) if sender == "AGW"]
    assert (status_of(gateway, room), limit in notice) == ("paused", True)


def test_a_board_goes_on_when_its_actor_is_killed(gateway, room, model):
    model.script = team_script("- @韩素梅 one\n- @仙飘飘 two (after #1)", held=["one"])
    request = gateway.say("go", room)
    model.wait_until_held()
    gateway.process_titled("ray::board").kill()
    model.release()
    assert gateway.outcome(request) == {
        "state": "completed",
        "answer": "The summary",
        "files": [],
        "changes": [],
    }


def test_agw_task(gateway, model):
    model.script = team_script("- @韩素梅 one")
    name = uuid.uuid4().hex
    task = json.loads(gateway.agw("task", "add", name, "--goal", "go", "--json").stdout)["id"]
    eventually(lambda: status_of(gateway, task) == "done")
    assert "completed" in gateway.agw("task", "board", name).stdout
    assert "paused" in gateway.agw("task", "set", name, "--name", f"new {name}", "--pause").stdout
    assert gateway.agw("task", "remove", f"new {name}").returncode == 0
    assert name not in gateway.agw("task", "list").stdout
    assert name in gateway.agw("task", "restore", task).stdout
    assert "done" in gateway.agw("task", "set", task, "--resume").stdout
    assert "The summary" in gateway.agw("chat", "--room", task, "again").stdout


@pytest.mark.timeout(500)
def test_a_board_of_real_opencode_servers_finishes_by_itself_after_kill_9(tmp_path):
    plan = "1. @coder api\n2. @tester cases\n3. @tester check (after #1, #2)"
    with (
        ScriptedModel(team_script(plan, held=["api"])) as model,
        OpenCodeServer(model) as lead,
        OpenCodeServer(model) as coder,
        OpenCodeServer(model) as tester,
        Gateway(tmp_path / "home", "--no-dashboard") as gateway,
    ):
        for name, server in {"lead": lead, "coder": coder, "tester": tester}.items():
            gateway.add_agent(
                name, "opencode", endpoint=server.url, password=server.password, is_master=server is lead
            )
        task = gateway.new_room()
        request = gateway.say("Build the API", task)
        model.wait_until_held(timeout=120)
        eventually(lambda: states_of(gateway, task) == ["running", "completed", "pending"], 120)

        gateway.kill()
        model.release()  # The card ends while nobody is looking.
        gateway.start()
        assert gateway.outcome(request) == {
            "state": "completed",
            "answer": "The summary",
            "files": [],
            "changes": [],
        }
        assert [card["result"] for card in board_of(gateway, task)] == [
            *("result of api", "result of cases", "result of check")
        ]
        *_, check, _ = prompts = [newest_message(body) for body in model.requests]
        assert len(prompts) == 5
        assert all(words in check for words in ("Build the API", "result of api", "result of cases"))

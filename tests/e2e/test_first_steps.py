"""A new home: the demo team, and then the backend in the manual, which replaces it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.test_boards import board_of, status_of
from tests.gateway import Gateway, eventually
from tests.simulators.feishu import FeishuSimulator

PAGE = Path(__file__).parents[2] / "docs/backends/your-own.md"
DEMO_BOARD = [
    ("travel", "completed", [], None),
    ("hotel", "cancelled", [], None),
    ("budget", "cancelled", [1, 2], None),
    ("hotel", "completed", [], 2),
    ("budget", "completed", [1, 4], 3),
]


def shape_of(cards):
    return [(card["agent"], card["state"], card["depends_on"], card["replaces"]) for card in cards]


def install_the_manuals_backend(package, site):
    for name, content in re.findall(r"`([\w.]+)`:\n\n```\w+\n(.*?)```", PAGE.read_text(), re.DOTALL):
        (package / name).write_text(content)
    options = ["--offline", "--no-build-isolation", "--python", sys.executable, "--target", site]
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", *options, package], check=True)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    package, site, folder = map(tmp_path_factory.mktemp, ("agw-notes", "site", "demo"))
    install_the_manuals_backend(package, site)
    with Gateway(folder / "home", "--demo", "--no-dashboard", PYTHONPATH=str(site)) as gateway:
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


def test_the_backend_in_the_manual_installs_and_answers(demo, tmp_path):
    """This ends the demo, so it comes last."""
    (tmp_path / "trip.md").write_text("The budget is 12,000.\nWe go by train.\n")
    assert "online" in demo.agw("agent", "add", "notes", "--type", "notes", "--workspace", tmp_path).stdout
    assert demo.ask("@notes budget") == [("notes", "- trip.md: The budget is 12,000.\n")]

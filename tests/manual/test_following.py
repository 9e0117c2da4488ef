"""A new home: the demo team, and then the manual's shell blocks, which replace it. The order matters."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.test_boards import board_of, status_of
from tests.gateway import AGW, PASSWORD, Gateway, eventually
from tests.manual.pages import PAGES, ROOT, files_in, shell_lines
from tests.peers.opencode import OPENCODE, OpenCodeServer, opencode_environment
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel

# Each page whose blocks are run, and something that they must print. One leaves the team that the next needs.
FOLLOWED = {
    "docs/backends/your-own.md": "notes: - trip.md: The budget is 12,000.",
    "docs/agents.md": r"ok +agent coder.*Removed coder",
    "docs/backends/acp.md": r"helper +acp",
    "docs/backends/hermes.md": r"hermes +hermes",
    "docs/backends/nanobot.md": r"nano +nanobot",
    "docs/backends/openclaw.md": r"claw +openclaw",
    "docs/backends/opencode.md": r"coder +opencode.*coder +opencode",
    "docs/backends/openai.md": r"writer +openai.*editor +openai.*helper +openai",
    "README.md": r"writer: echo: .*introduce yourselves.*Total",
    "README.zh.md": r"writer: echo: .*自我介绍.*Total",
    "docs/api.md": '"state":"completed".*hello',
    "docs/scripts.md": '"state": "completed".*build.log',
    "docs/tasks.md": r"Keep them under a page.*reviewer +opencode",
    "docs/approvals.md": r"coder +opencode +online",
    "docs/analytics.md": r"#42 .*Wrote \d+ rows to turns.csv",
    "docs/backups.md": r"Backed up (\d+) messages.*Restored \1 messages",
    "docs/cluster.md": "is running at",
    "docs/your-own-channel.md": r"folder +folder",
    "docs/guardian.md": "Every byte is back.*MCP server.*hook",
    "docs/guardian-review.md": r"risk\n.*risk\n",
}
# These lines are only parsed, by `test_examples.py`.
NOT_RUN = {
    r"(\w+=\S+ )*agw (up|join)\b|scp |agw agent add .* --node ": "It starts a gateway, or needs two hosts.",
    r"agw (setup|agent add|channel add feishu)$": "It waits for a person. Tests of its own play one.",
    r"agw voice download": "It downloads from outside. A test of its own uses a mirror.",
    r"(\w+=\S+ )*(hermes|nanobot|openclaw|opencode) ": "It starts another program. See `tests/peers`.",
    r"make |source |(\.venv/bin/)?(pip|pytest) ": "It installs, or runs tests.",
}
# All that these leave to run is `agw doctor`, which is run on the page about agents.
SAME_AS_OTHERS = ("docs/feishu.md", "docs/feishu.zh.md")
DEMO_BOARD = [
    ("travel", "completed", [], None),
    ("hotel", "cancelled", [], None),
    ("budget", "cancelled", [1, 2], None),
    ("hotel", "completed", [], 2),
    ("budget", "completed", [1, 4], 3),
]


def shape_of(cards):
    return [(card["agent"], card["state"], card["depends_on"], card["replaces"]) for card in cards]


def lines_to_run(page):
    return [line for line in shell_lines(page) if not any(re.match(pattern, line) for pattern in NOT_RUN)]


def install_the_package_of(page, package, site):
    for name, content in files_in(page).items():
        (package / name).write_text(content)
    options = ["--offline", "--no-build-isolation", "--python", sys.executable, "--target", site]
    subprocess.run([sys.executable, "-m", "uv", "pip", "install", *options, package], check=True)


@pytest.fixture(scope="module")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def user(tmp_path_factory, model):
    """The environment of somebody who has OpenCode, the manual's two packages and the files that it names."""
    home, site = map(tmp_path_factory.mktemp, ("user", "site"))
    for page in ("docs/backends/your-own.md", "docs/your-own-channel.md"):
        install_the_package_of(page, tmp_path_factory.mktemp("package"), site)
    for folder in ("notes", "project", "my-project"):
        (home / folder).mkdir()
    (home / "notes/trip.md").write_text("The budget is 12,000.\nWe go by train.\n")
    (home / "build.log").write_text("error: 1\n")
    (home / "configs").symlink_to(ROOT / "configs")
    return opencode_environment(model) | {
        "HOME": str(home),
        **{f"XDG_{kind}_HOME": str(home / kind) for kind in ("CONFIG", "DATA", "CACHE", "STATE")},
        "PATH": os.pathsep.join([str(Path(AGW).parent), str(OPENCODE.parent), "/usr/bin", "/bin"]),
        "PYTHONPATH": str(site),
        "OPENCODE_SERVER_PASSWORD": OpenCodeServer.password,
        **dict.fromkeys(("EXAMPLE_KEY", "HERMES_KEY", "NANOBOT_TOKEN"), "a-key"),
    }


@pytest.fixture(scope="module")
def demo(tmp_path_factory, user):
    with Gateway(tmp_path_factory.mktemp("demo") / "home", "--demo", "--no-dashboard", **user) as gateway:
        yield gateway


@pytest.fixture(scope="module")
def opencode(model):
    with OpenCodeServer(model) as server:
        yield server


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
    demo.api("DELETE", "/api/channels/feishu")


def test_each_page_with_something_to_run_is_followed():
    assert {page for page in PAGES if lines_to_run(page)} == {*FOLLOWED, *SAME_AS_OTHERS}
    assert {line for page in SAME_AS_OTHERS for line in lines_to_run(page)} == {"agw doctor"}


def with_own_addresses(line, gateway, model, opencode):
    """The model stands where Hermes, nanobot and OpenClaw would, so those agents are saved but offline."""
    own = {"localhost:9900": gateway.url, "agw.example.com": gateway.url, "127.0.0.1:4096": opencode.url}
    line = re.sub(
        r"(?:\w+://|(?=localhost:))([\w.:]+)",
        lambda found: own.get(found[1], model.url.removesuffix("/v1")),
        line,
    )
    return line.replace('"password": "..."', f'"password": "{PASSWORD}"')


def prepare(page, gateway):
    """What a page takes for granted."""
    if page == "README.md":
        for name in ("helper", "editor"):
            gateway.api("DELETE", f"/api/agents/{name}")
        gateway.api("PUT", "/api/agents/writer", is_master=True)
    elif page == "docs/scripts.md":
        gateway.api("POST", "/api/tasks", name="releases")
        gateway.api("PUT", "/api/agents/coder", open_chats=["token:ci"])
    elif page == "docs/tasks.md":
        gateway.api("POST", "/api/agents", name="reviewer", type="opencode", enabled=False)
    elif page == "docs/analytics.md":
        gateway.api("POST", "/api/tasks", name="Release notes")
        eventually(lambda: gateway.say("/status") >= 42)


@pytest.mark.parametrize("page", FOLLOWED)
def test_a_pages_commands_run(page, demo, user, model, opencode):
    prepare(page, demo)
    script = ["set -euo pipefail"]
    for line in lines_to_run(page):
        if added := re.match(r"agw agent add (\w+)", line):  # Pages use the same names.
            script.append(f"curl -s -X DELETE --oauth2-bearer {demo.token} {demo.url}/api/agents/{added[1]}")
        elif line.startswith("agw token create"):
            line = f"made=$({line})"
        elif line.startswith("agw guardian review"):
            line += " || [ $? = 1 ]"  # The examples are risky ones.
        script.append(with_own_addresses(line, demo, model, opencode).replace("agw_...", "$made"))
    ran = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=user["HOME"],
        env=user | {"AGW_HOME": str(demo.home)},  # No variable may lead `guardian install` to a real file.
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert re.search(FOLLOWED[page], ran.stdout, re.DOTALL), ran.stdout
    for agent in demo.api("GET", "/api/agents"):
        if agent["type"] in ("notes", "acp", "hermes", "nanobot", "openclaw"):
            demo.api("DELETE", f"/api/agents/{agent['name']}")


def test_the_manuals_channel_has_answered(user):
    desk = Path(user["HOME"], "desk")
    eventually(lambda: any("AGW: - **" in answer.read_text() for answer in desk.glob("*.md")))
    eventually(lambda: not (desk / "first.txt").exists())

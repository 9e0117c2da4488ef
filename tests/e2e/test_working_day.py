"""A team in Feishu, with real OpenCode agents on one repository: through a crash, and through a whole day."""

import json
import re
import signal
import subprocess
from base64 import b64encode
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.e2e.test_boards import board_of, states_of, status_of, team_script
from tests.gateway import AGW, PIXEL, Client, Gateway, environment_for, eventually, is_running, run_agw
from tests.peers.opencode import OpenCodeServer, opencode_environment
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import MODEL, Reply, ScriptedModel, ToolCall, follow_cues, newest_message, text_of
from tests.workspaces import fill, git

pytestmark = pytest.mark.timeout(600)

OWNER, ADA, BO, CY = "ou_owner", "ou_ada", "ou_bo", "ou_cy"
PATIENCE = 180
SECRET = "the merger is on Friday"
FILES = ("button.css", "guide.md")
REWRITE = "git reset --hard && printf new | tee guide.md button.css && git commit -qam guide"


class TeamsOpenCode(OpenCodeServer):
    """It always asks, so it serves members. The coder has a model of its own, which can be held apart."""

    def __init__(self, model, coder_model):
        super().__init__(model)
        self._coder_model = coder_model

    def configure(self):
        command, variables = super().configure()
        config, coders = (
            json.loads(opencode_environment(model)["OPENCODE_CONFIG_CONTENT"])
            for model in (self.model, self._coder_model)
        )
        config["provider"]["coding"] = coders["provider"]["scripted"]
        config |= {"enabled_providers": ["scripted", "coding"], "permission": {"bash": "ask", "edit": "ask"}}
        return command, variables | {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    """Set up from the command line, as the README has it."""
    folder = tmp_path_factory.mktemp("day").resolve()
    project = fill(folder / "shop", {"button.css": "grey\n", "guide.md": "old\n"})
    for command in (
        "init -q",
        "config user.name A",
        "config user.email a@b.test",
        "add .",
        "commit -qm start",
    ):
        git(project, *command.split())
    with (
        ScriptedModel() as model,
        ScriptedModel() as coder_model,
        ScriptedModel() as writer_model,
        TeamsOpenCode(model, coder_model) as opencode,
        FeishuSimulator() as feishu,
        Gateway(folder / "home") as gateway,
    ):
        backend = f"--type opencode --endpoint {opencode.url} --password {opencode.password}"
        isolated = f"{backend} --workspace {project} --isolation worktree"
        for command in (
            f"agent add lead {backend} --master",
            f"agent add coder {isolated} --model coding/{MODEL} --max-parallel 2",
            f"agent add reviewer {isolated}",
            f"agent add writer --type openai --endpoint {writer_model.url}",
            f"channel add feishu --app-id {feishu.app_id} --app-secret {feishu.app_secret}"
            f" --domain {feishu.url}",
        ):
            assert gateway.agw(*command.split()).returncode == 0
        feishu.names |= {OWNER: "Olive", ADA: "Ada", BO: "Bo", CY: "Cy"}
        feishu.say("oc_pairing", OWNER, eventually(lambda: re.search(r"/pair \w+", gateway.output)).group())
        assert "owner" in eventually(lambda: feishu.answers("oc_pairing"))[0].text
        yield SimpleNamespace(
            gateway=gateway,
            feishu=feishu,
            opencode=opencode,
            project=project,
            model=model,
            coder_model=coder_model,
            writer_model=writer_model,
        )


class Group:
    def __init__(self, office, chat):
        self._gateway, self._feishu, self.id = office.gateway, office.feishu, chat
        office.feishu.names[chat] = chat

    @property
    def room(self):
        return self.room_called(self.id)

    def room_called(self, name):
        def named():
            return [room["id"] for room in self._gateway.api("GET", "/api/rooms") if name in room["name"]]

        return eventually(named)[0]

    def say(self, person, text):
        message_id = self._feishu.say(self.id, person, text)
        eventually(lambda: self._feishu.acks(message_id))
        return message_id

    def posts(self, words=""):
        return [seen for seen in self._feishu.answers(self.id) if words in seen.text]

    def shown(self, words):
        """Waits for the bot's finished message."""
        return eventually(lambda: [seen for seen in self.posts(words) if not seen.streaming], PATIENCE)[-1]

    def press(self, person, button):
        [post] = eventually(lambda: [seen for seen in self.posts() if button in seen.buttons], PATIENCE)
        self._feishu.click(post.id, person, button)


def asked_of(model, words=""):
    """The prompts that began a turn."""
    starts = [body for body in model.requests if body["messages"][-1]["role"] == "user"]
    return [body for body in starts if words in newest_message(body)]


def test_agents_stream_at_once_and_go_on_in_their_sessions_and_on_their_board_after_kill_9(office):
    gateway, feishu, group = office.gateway, office.feishu, Group(office, "oc_crash")
    models = coder_model, writer_model = office.coder_model, office.writer_model
    board_script = team_script(
        "1. @reviewer api\n2. @coder cases\n3. @coder check (after #1, #2)", held=["api"]
    )
    office.model.script = board_script
    coder_model.script = lambda body: (board_script if "Your card:" in newest_message(body) else follow_cues)(
        body
    )

    def both_show(word, *, streaming):
        found = [card.author for card in group.posts(word) if card.streaming == streaming]
        return sorted(found) == ["coder", "writer"]

    def hold_both(text):
        message_id = group.say(OWNER, f"@coder @writer {text} [[hold]]")
        for model in models:
            model.wait_until_held(timeout=PATIENCE)
        eventually(lambda: both_show("echo", streaming=True))
        return message_id

    def release_both(word):
        for model in models:
            model.release()
        eventually(lambda: both_show(word, streaming=False))

    def sessions():
        found = office.opencode.get(f"/session?directory={office.project}")
        return [session["id"] for session in found if group.id in session["title"]]

    # Both are in the middle of their answers at once, in Feishu and on the web.
    hold_both("remember the marmalade")
    with gateway.socket(group.room) as web:
        so_far = {turn["agent"]: turn["text"] for turn in web.subscribed["turns"]}
        assert sorted(so_far) == ["coder", "writer"]
        assert all(so_far.values())
        release_both("marmalade")
        web.until("request_ended")
        for agent, start in so_far.items():
            rest = "".join(event["text"] for event in web.data("agent_event", agent=agent, kind="text"))
            assert [start + rest] == [log["content"] for log in web.data("log", sender=agent)]
    [session] = sessions()

    # The gateway dies amid a board and the next two answers, and Feishu delivers that message again.
    task = gateway.new_room()
    request = gateway.say("Build the API", task)
    office.model.wait_until_held(timeout=PATIENCE)
    eventually(lambda: states_of(gateway, task) == ["running", "completed", "pending"], PATIENCE)
    interrupted = hold_both("and the quince")
    old_processes = gateway.processes()
    gateway.kill()
    writer_model.wait_for_hang_up()
    office.model.release()  # The card ends while nobody is looking.
    gateway.start()
    assert not any(map(is_running, old_processes))
    feishu.redeliver(interrupted)
    writer_model.wait_until_held(timeout=PATIENCE)
    release_both("quince")
    assert len(asked_of(coder_model, "quince")) == 1  # OpenCode's turn was re-attached, not sent again.
    assert "interrupted" in writer_model.requests[-1]["messages"][-1]["content"]

    eventually(lambda: status_of(gateway, task) == "done", PATIENCE)
    assert gateway.outcome(request)["answer"].startswith("The summary")
    assert [card["result"] for card in board_of(gateway, task)] == [
        *("result of api", "result of cases", "result of check")
    ]
    _, check = map(newest_message, asked_of(coder_model, "Your card:"))
    assert all(words in check for words in ("Build the API", "result of api", "result of cases"))
    assert len(office.model.requests) == 3

    group.say(OWNER, "@coder @writer what was it again")
    eventually(lambda: both_show("again", streaming=False))
    assert sessions() == [session]
    for model in models:
        answers = [said["content"] for said in model.requests[-1]["messages"] if said["role"] == "assistant"]
        assert ["marmalade" in str(answers[0]), "quince" in str(answers[1])] == [True, True]
    assert (len(group.posts()), len(gateway.messages(group.room))) == (6, 9)
    assert (feishu.streaming(), feishu.open_connections()) == ([], 1)


def shell(command):
    return Reply(tool=ToolCall("bash", {"command": command, "description": "Does the work"}))


def coding(body):
    """It paints the button red, and lingers. Told to, it paints it blue. The guide needs a risky step."""
    asked, has_acted = newest_message(body), body["messages"][-1]["role"] == "tool"
    if "guide" in asked:
        return Reply("Rewritten.") if has_acted else shell(REWRITE)
    if "blue" in asked:
        return (
            Reply("It is blue.")
            if has_acted
            else shell("printf blue | tee button.css && git commit -qam blue")
        )
    return Reply("It is red.", hold=True) if has_acted else shell("printf red | tee button.css")


def planning_and_reviewing(body):
    asked = newest_message(body)
    if "Review the results" in asked:
        return Reply("All done.")
    if "Your card:" in asked:
        return Reply("Looks right.", hold="button" in asked.rpartition("Your card:")[2])
    if "nightly" in asked:
        return Reply("The nightly build is fine.")
    work = "button" if "button" in asked else "guide"
    return Reply(f"1. @coder fix the {work}\n2. @reviewer check the {work} (after #1)")


@contextmanager
def draining(gateway):
    with subprocess.Popen(
        [AGW, "down", "--drain"], env=environment_for(gateway.home), stdout=subprocess.PIPE, text=True
    ) as command:
        try:
            assert any("reviewer in Login" in line for line in command.stdout)
            yield command
        finally:
            command.kill()


def logged_in(office, group, person):
    office.gateway.api("PUT", "/api/config", api={"public_url": office.gateway.url})
    group.say(person, "/web")
    [link] = eventually(lambda: office.feishu.answers(person))
    eventually(lambda: not office.gateway.api("GET", "/api/channels")[0]["status"]["unsent"])  # Their name.
    member = Client(office.gateway.port)
    member.token = member.api("POST", "/api/login", code=re.search(r"/join/([\w-]+)", link.text)[1])["token"]
    member.http.headers["Authorization"] = f"Bearer {member.token}"
    return member


def check_out_of_reach(gateway, member, room, request_id):
    before = gateway.messages(room)
    named = {"task_id": room, "request_id": request_id, "message_id": request_id}
    body = {"task_id": room, "content": "hello", "text": "hello", "confirm": True}
    for path, methods in gateway.api("GET", "/openapi.json")["paths"].items():
        target = re.sub(r"{(\w+)}", lambda part: str(named.get(part[1], 1)), path)
        for method in methods if path not in ("/api/login", "/api/logout") else ():
            reply = member.http.request(method, target, params={"task_id": room}, json=body)
            assert SECRET not in reply.text
            assert reply.status_code in (403, 404) or not re.search("task_id|request_id", path), path
    with member.socket() as socket:
        socket.send("subscribe", task_id=room, after=0)
        assert "no room" in socket.until("error")["detail"]
        socket.send("chat", task_id=room, content="hello")
        assert not socket.until("chat_ack")["ok"]
    assert gateway.messages(room) == before


def test_a_working_day(office, tmp_path):
    gateway, group = office.gateway, Group(office, "oc_team")
    model, coder_model = office.model, office.coder_model
    model.script, coder_model.script = planning_and_reviewing, coding
    for each in (model, coder_model, office.writer_model):
        each.requests.clear()
    group.say(OWNER, "/allow")

    # Ada pastes a screenshot and asks for a fix, while others chat.
    group.say(ADA, "/createtask Login")
    group.say(OWNER, "Lunch, anyone?")
    office.feishu.share(group.id, ADA, PIXEL)
    login = group.room_called("Login")
    eventually(lambda: gateway.messages(login))
    group.say(ADA, "@lead this button looks wrong")
    coder_model.wait_until_held(timeout=PATIENCE)
    assert b64encode(PIXEL).decode() in json.dumps(coder_model.requests[0])

    # Bo starts a second task on the same repository. Its risky step is parked while Ada's coder is at work.
    gateway.api("PUT", "/api/config", limits={"answer_seconds": 1})
    group.say(BO, "/createtask Guide --confirm\nRewrite the guide")
    group.say(ADA, "Noodles, at noon")
    guide = group.room_called("Guide")
    group.press(BO, "Start")
    group.shown("got no answer")
    gateway.api("PUT", "/api/config", limits={"answer_seconds": 600})
    assert (states_of(gateway, login), states_of(gateway, guide)) == (["running", "pending"], ["pending"] * 2)

    # Cy watches on the web as Ada steers. The reviewer gets the diff.
    cy = logged_in(office, group, CY)
    with cy.socket(login) as watching:
        watching.send("watch")
        assert [turn["agent"] for turn in watching.subscribed["turns"]] == ["coder"]
        cy.say("/steer coder make it green", login)
        assert watching.until("log", role="user")["data"]["sender"] == "Cy"
        group.shown("Only an owner can correct")
        group.say(ADA, "/steer coder make it blue")
        model.wait_until_held(timeout=PATIENCE)
        assert watching.until("log", sender="coder")["data"]["changes"]["total"] == 1
        [review] = asked_of(model, "check the button")
        assert re.search(r"-grey\n\+red.*-red.*\+blue", text_of(review["messages"][-1]), re.DOTALL)
        assert "printf red" in json.dumps(coder_model.requests[-1])  # It was one session.
        assert [card["id"] for card in board_of(cy, login)] == [1, 2]

        # A CI token hands in a job and waits for it. That room is out of Cy's reach.
        nightly = gateway.new_room()
        token = gateway.agw("token", "create", "ci", "--room", nightly).stdout.strip()
        flags = f"--url {gateway.url} --room {nightly} --wait --json".split()
        job = run_agw(tmp_path / "no-home", "chat", *flags, f"Check the nightly; {SECRET}", AGW_TOKEN=token)
        assert (job.returncode, json.loads(job.stdout)["answer"]) == (0, "The nightly build is fine.")
        eventually(lambda: status_of(gateway, nightly) == "idle")
        check_out_of_reach(gateway, cy, nightly, gateway.messages(nightly)[0]["id"])
        watching.send("ping")
        watching.until("pong")
    assert [word for word in (nightly, SECRET) if word in json.dumps(watching.frames)] == []

    # The parked approval is answered, and exactly that goes ahead.
    group.press(OWNER, "Approve")
    eventually(lambda: states_of(gateway, guide) == ["completed", "ready"], PATIENCE)

    # A drain is thought better of. The next lets the reviewer finish, and keeps what comes meanwhile.
    with draining(gateway) as command:
        group.say(OWNER, "@writer first")
        group.shown("about to restart")
        command.send_signal(signal.SIGINT)
        assert command.wait(60) == 130
    group.shown("echo: [Olive] writer first")
    with draining(gateway) as command:
        group.say(OWNER, "@writer second")
        eventually(lambda: len(group.posts("about to restart")) == 2)
        model.release()
        assert command.wait(PATIENCE) == 0
    gateway.process.wait(60)
    assert [seen.streaming for seen in group.posts("Looks right.")] == [False]
    assert (len(office.writer_model.requests), asked_of(model, "Review the results")) == (1, [])
    gateway.start()

    # Both tasks finish on their own branches.
    group.shown("echo: [Olive] writer second")
    branches = {task["id"]: task["branch"] for task in gateway.api("GET", "/api/tasks")}
    for task, name, creator, files in ((login, "Login", ADA, b"blueold\n"), (guide, "Guide", BO, b"newnew")):
        ending = group.shown(f"{name} is done")
        assert (ending.mentions, branches[task] in ending.text) == ({creator}, True)
        assert [seen.author for seen in group.posts(f"Branch: `{branches[task]}`")] == [f"lead · {name}"]
        assert git(office.project, "show", *(f"{branches[task]}:{file}" for file in FILES)) == files
    assert [(office.project / file).read_text() for file in FILES] == ["grey\n", "old\n"]
    assert git(office.project, "status", "--porcelain") == b""
    assert len(asked_of(model, "Your card:")) == 2
    assert "Lunch" not in json.dumps([model.requests, coder_model.requests])

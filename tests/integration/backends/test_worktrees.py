"""`isolation: worktree` with real git, OpenCode and `opencode acp`, and the actors in one process."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from agw_actors.actors.agent.worktrees import Repository
from agw_actors.backends.opencode.backend import OpenCodeBackend
from agw_actors.backends.protocol import Attempt, BackendError
from agw_actors.domain.access import ADMIN
from agw_actors.domain.errors import Invalid
from agw_actors.domain.messages import Inbound
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.worktrees import branch_for
from agw_actors.settings.home import Home
from agw_actors.store.files import get_file
from agw_actors.usecases import retention, tasks, team, web_actions
from agw_actors.usecases.accept import accept_message
from agw_actors.usecases.views import request_result
from tests.gateway import eventually
from tests.office import Office
from tests.peers.opencode import OpenCodeServer, opencode_environment
from tests.simulators.model import Reply, follow_cues, newest_message
from tests.workspaces import fill, git

pytestmark = pytest.mark.timeout(400)


@pytest.fixture
def project(tmp_path):
    root = fill(tmp_path.resolve() / "my project", {"app.py": "start\n", "docs/index.md": "hello\n"})
    for command in ("init -q", "add .", "commit -q -m start"):
        git(root, *command.split())
    return root


@pytest.fixture
def open_repository(tmp_path):
    return lambda workspace, **variables: Repository(
        str(workspace), Home(tmp_path / "home"), os.environ | variables
    )


@pytest.fixture
def office(tmp_path, monkeypatch, model):
    for name, value in (opencode_environment(model, permission={}) | {"HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    with Office(tmp_path / "home", None) as office:
        yield office
    for program in psutil.Process().children():  # An office's end does not wait for its agents' programs.
        with suppress(psutil.NoSuchProcess):
            if Path(program.cwd()).is_relative_to(tmp_path.resolve()):
                program.kill()


def say(office, room, text):
    return office.run(accept_message, Inbound(id=uuid.uuid4().hex, where=room, sender=ADMIN, text=text))


def outcome(office, request):
    eventually(lambda: office.run(request_result, request).state != "running", 180)
    return office.run(request_result, request)


def worktree_of(office, task):
    [worktree] = office.run(tasks.get_task, task).worktrees
    return Path(worktree.path)


@pytest.mark.parametrize("kind", ["opencode", "acp"])
def test_two_tasks_edit_one_file_side_by_side_and_each_undoes_and_sends_its_own(
    office, opencode, model, project, kind
):
    backend = opencode.agent_settings if kind == "opencode" else {"type": "acp", "command": "opencode"}
    office.add_agent("coder", workspace=str(project), isolation="worktree", max_parallel=2, **backend)
    one, two = (office.run(web_actions.create_task, f"task-{n}", n, "").id for n in ("one", "two"))

    def script(body):
        is_done = body["messages"][-1]["role"] == "tool"
        return Reply("[it](attach:app.py)", hold=True) if is_done else follow_cues(body)

    model.script = script
    requests = [say(office, task, f"@coder [[bash printf {task} | tee app.py]]") for task in (one, two)]
    model.wait_until_held(2, timeout=180)
    say(office, two, "/steer coder [[say stopped]]")
    assert outcome(office, requests[1]).answer == "stopped"
    assert model.held == 1
    assert "Changed" not in newest_message(model.requests[-1])
    # The other task's turn is in another folder, so it neither stops this undo nor shares its changes.
    assert outcome(office, say(office, two, "/undo")).state == "completed"
    model.release()
    done = outcome(office, requests[0])
    assert office.wait(office.client.read(get_file, done.files[0].id)) == b"task-one"
    assert [(change.files[0].path, change.overlapped) for change in done.changes] == [("app.py", False)]
    folders = [project, worktree_of(office, one), worktree_of(office, two)]
    assert [(folder / "app.py").read_text() for folder in folders] == ["start\n", "task-one", "start\n"]

    office.run(tasks.delete_task, one)
    office.run(retention.purge_task, one)
    assert (folders[1] / "app.py").read_text() == "task-one"

    model.script = follow_cues
    shutil.rmtree(folders[2])
    assert "start" in outcome(office, say(office, two, "@coder [[bash cat app.py]]")).answer
    assert str(project) in outcome(office, say(office, "default", "@coder [[bash pwd]]")).answer


def test_a_turn_fails_with_the_cause_and_a_backend_that_cannot_is_refused(office, opencode, model, tmp_path):
    plain = fill(tmp_path / "plain", {"notes.txt": "mine"})
    office.add_agent("coder", workspace=str(plain), isolation="worktree", **opencode.agent_settings)
    task = office.run(web_actions.create_task, "task-1", "One", "").id
    failed = outcome(office, say(office, task, "@coder hello"))
    assert (failed.state, "needs a git repository" in failed.answer, model.requests) == ("failed", True, [])
    with pytest.raises(Invalid, match="cannot have isolation"):
        office.run(
            team.add_agent, {"name": "a", "type": "mock", "endpoint": model.url, "isolation": "worktree"}
        )


def test_a_worktree_in_which_opencode_would_not_ask_is_refused(office, model, project):
    """Its rules are in a file that git does not track."""
    fill(project, {"opencode.json": '{"permission": {"bash": "ask", "edit": "ask"}}'})
    with TakesProjectRules(model) as server:
        office.add_agent("coder", workspace=str(project), isolation="worktree", **server.agent_settings)
        task = office.run(web_actions.create_task, "task-1", "One", "").id
        assert "would act without asking" in outcome(office, say(office, task, "@coder hello")).answer


class TakesProjectRules(OpenCodeServer):
    def configure(self):
        command, variables = super().configure()
        variables |= opencode_environment(self.model, permission={})
        del variables["OPENCODE_DISABLE_PROJECT_CONFIG"]
        return command, variables


async def test_opencode_drops_the_folders_that_were_used_longest_ago(
    opencode, connect, tmp_path, monkeypatch
):
    monkeypatch.setattr("agw_actors.backends.opencode.api._FOLDERS_HELD", 1)
    backend = connect(OpenCodeBackend, opencode.url, password=opencode.password)
    one, two = (backend.in_folder(str(fill(tmp_path.resolve() / name, {"a": ""}))) for name in "12")
    session = await one.open_session("kept")
    first = await one._api()
    stream = await first.events()
    await two.probe()
    assert not stream.is_open
    events = [
        event async for event in one.run(Attempt(uuid.uuid4().hex, session), Prompt(briefing="", text="hi"))
    ]
    assert events[-1].text == "echo: hi"


def test_what_is_missing_is_named(open_repository, project, tmp_path):
    with pytest.raises(BackendError, match="git, which is not installed"):
        open_repository(project, PATH=str(tmp_path))
    with pytest.raises(BackendError, match="there is no folder"):
        open_repository(tmp_path / "gone")
    git(fill(tmp_path / "new", {"a": ""}), "init", "-q")
    with pytest.raises(BackendError, match="a commit to start from"):
        open_repository(tmp_path / "new")


def test_any_name_makes_a_branch(open_repository, project):
    names = [
        "发布 2.0",
        "../../x.lock",
        "@{-1} ~^:?*[\\",
        "🎉",
        "HEAD",
        "$(rm -rf) `x`",
        "𠀀" * 100,
        "a" * 39 + " b",
    ]
    repository = open_repository(project)
    for number, name in enumerate(names):
        assert (
            repository.worktree(f"task-{number}", branch_for(f"task-00000{number}", name)) / "app.py"
        ).exists()
    assert branch_for("task-0123456789abcdef", names[0]) == "agw/发布-2-0-abcdef"


def test_agents_of_one_repository_share_a_worktree_that_is_never_cleaned(open_repository, project):
    repository, inner = open_repository(project), open_repository(project / "docs")
    worktree = repository.worktree("task-1", "agw/one")
    fill(worktree, {"app.py": "committed\n"})
    git(worktree, "commit", "-qam", "work")
    fill(worktree, {"new/a": "", "new/b": ""})
    assert inner.workspace_in(inner.worktree("task-1", "agw/one")) == worktree / "docs"
    assert repository.uncommitted(worktree) == 2

    worktree.with_suffix(".unfinished").touch()  # As after a crash in the middle of a checkout.
    assert (repository.worktree("task-1", "agw/one") / "app.py").read_text() == "committed\n"
    assert len(list(worktree.parent.glob("*/new/a"))) == 1

    git(worktree, "switch", "-qc", "elsewhere")
    with pytest.raises(BackendError, match="is on elsewhere"):
        repository.worktree("task-1", "agw/one")
    git(project, "worktree", "remove", str(worktree))
    git(project, "switch", "-q", "agw/one")
    with pytest.raises(BackendError, match="already"):
        repository.worktree("task-1", "agw/one")

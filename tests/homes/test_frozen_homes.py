"""A home of any released storage version opens whole, and its work goes on."""

import json

import pytest

from agw_actors.actors.agent.vault import Vault
from agw_actors.settings.home import Home
from agw_actors.store.files import get_file
from agw_actors.usecases.agent_reports import configuration_of
from cli.api import open_api
from tests.desk import GROUP, Desk
from tests.homes.frozen import API_KEY, ATTACHMENT, FOLDER, PASSWORD, TOKEN, WORKSPACE, move_snapshots, thaw


@pytest.fixture(params=sorted(FOLDER.glob("*.tar.xz")), ids=lambda path: path.name)
def home(request, tmp_path):
    return thaw(request.param, tmp_path)


@pytest.fixture
def desk(home):
    desk = Desk(home, on_disk=True)
    desk.now = desk.sql("SELECT max(created_at) FROM messages")[0][0] + 1
    for name in ("lead", "coder", "写手"):
        desk.start_actor(name)
    yield desk
    desk.writer.close()


def as_far_as(known, answer):
    """A later version may add fields."""
    if isinstance(known, dict) and isinstance(answer, dict):
        return {name: as_far_as(known[name], value) for name, value in answer.items() if name in known}
    if isinstance(known, list) and isinstance(answer, list) and len(known) == len(answer):
        return list(map(as_far_as, known, answer))
    return answer


def test_the_api_answers_as_it_did(home):
    frozen = json.loads(home.with_name("answers.json").read_text())
    with open_api(home) as api:
        assert as_far_as(frozen, {route: api("GET", *route.split("/")) for route in frozen}) == frozen
        assert (
            api("GET", "tasks", "default", "messages")[-1]["content"] == "One more thing"
        )  # From the journal.
        assert [task["name"] for task in api("GET", "tasks", deleted=True)] == ["Dropped"]
        config = api("GET", "config")
        assert (config["name"], config["limits"]["rounds"]) == ("Frozen 团队", 4)
        assert api("POST", "login", body={"password": PASSWORD})["token"]
        api.token = TOKEN
        assert [room["id"] for room in api("GET", "rooms")] == ["default"]


def test_its_secrets_attachments_and_unsent_answers_are_there(desk):
    assert desk.run(configuration_of, "coder").agent.api_key == API_KEY
    [attached] = [file for message in desk.transcript() for file in message.files]
    assert desk.read(get_file, attached.id) == ATTACHMENT
    assert any("Rewritten." in delivery.post.text for delivery in desk.outbox())


def test_its_open_work_goes_on(desk):
    desk.answer("lead", "Noted.")
    desk.say("/approve", "task-release")
    assert desk.sql("SELECT granted FROM questions ORDER BY id") == [(True,), (True,)]
    for name in ("coder", "写手", "lead"):
        desk.answer(name)
    assert (desk.states("task-release"), desk.status("task-release")) == (["completed"] * 3, "done")
    desk.wait(86_400)
    assert desk.working() == ["写手"]  # The schedule.


async def test_its_changes_can_be_undone(home, desk):
    desk.answer("coder", where="task-release")
    desk.say("/undo " + str(desk.sql("SELECT turn_id FROM change_sets")[0][0]), GROUP)
    [restore] = desk.run(lambda tx: list(tx.store.restores))
    project = home.with_name("project")
    move_snapshots(Home(home), WORKSPACE, project)
    await Vault(Home(home), str(project)).revert(*restore.spans)
    assert (project / "notes.md").read_text() == "before\n"

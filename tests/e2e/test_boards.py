"""Boards on the running gateway."""

import json
import uuid

import pytest

from tests.gateway import eventually
from tests.simulators.model import Reply, follow_cues, newest_message


def board_of(gateway, task):
    return gateway.api("GET", f"/api/tasks/{task}/board")


def states_of(gateway, task):
    return [card["state"] for card in board_of(gateway, task)]


def status_of(gateway, task):
    return next(found["status"] for found in gateway.api("GET", "/api/tasks") if found["id"] == task)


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
    outcome = gateway.outcome(request)
    assert (outcome["state"], outcome["answer"]) == ("completed", "The summary")


def test_agw_task(gateway, model):
    model.script = team_script("- @韩素梅 one")
    name = uuid.uuid4().hex
    task = json.loads(gateway.agw("task", "add", name, "--goal", "go", "--confirm", "--json").stdout)["id"]
    eventually(lambda: status_of(gateway, task) == "paused")
    assert "planned" in gateway.agw("task", "plan", name).stdout
    assert gateway.http.post(f"/api/tasks/{task}/plan/start?plan_id=0").status_code == 409
    assert gateway.agw("task", "plan", name, "--start").returncode == 0
    eventually(lambda: status_of(gateway, task) == "done")
    assert "completed" in gateway.agw("task", "board", name).stdout
    assert (
        "paused"
        in gateway.agw("task", "set", name, "--name", f"new {name}", "--pause", "--no-confirm").stdout
    )
    assert gateway.agw("task", "remove", f"new {name}").returncode == 0
    assert name not in gateway.agw("task", "list").stdout
    assert name in gateway.agw("task", "restore", task).stdout
    assert "done" in gateway.agw("task", "set", task, "--resume").stdout
    assert "The summary" in gateway.agw("chat", "--room", task, "again").stdout

"""Statistics, budgets, schedules, backups and metrics on a real gateway, through its command line."""

import csv
import io
import json
import os
import subprocess
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.gateway import AGW, eventually, run_agw


def output(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_what_a_request_did_and_cost_shows_everywhere(gateway, room, new_agent, model, tmp_path):
    agent = new_agent("openai", endpoint=model.url, input_price=1_000, output_price=2_000)
    word = f"报表{uuid.uuid4().hex}"
    gateway.ask(f"@{agent} {word}", room)
    request, answer = gateway.messages(room)

    # The model reports 10 tokens in and 5 out.
    row = output(gateway.agw("stats", "--room", room, "--since", "2d")).splitlines()[1].split()
    assert (row[:3], row[-3:]) == ([agent, "1", "0"], ["10", "5", "$0.02"])
    found = json.loads(output(gateway.agw("logs", word.upper(), "--sender", "admin", "--json")))
    assert [message["id"] for message in found] == [request["id"]]
    trace = output(gateway.agw("trace", answer["id"]))
    assert "It went to the agents that it names." in trace
    assert f"of {agent} (talk): completed" in trace
    assert "█" in output(gateway.agw("timeline", room))
    query = f"SELECT sender, cost FROM messages m JOIN turns t ON t.id = turn_id WHERE m.task_id = '{room}'"
    assert json.loads(output(gateway.agw("sql", query, "--json"))) == [{"sender": agent, "cost": 0.02}]
    refused = gateway.agw("sql", "FROM agents")
    assert (refused.returncode, "cannot be read" in refused.stderr) == (1, True)

    output(gateway.agw("export", tmp_path / "room.md", "--room", room))
    assert f"> @{agent} {word}" in (tmp_path / "room.md").read_text()
    [export] = gateway.api("POST", f"/api/exports?view=turns&task_id={room}")
    fetched = gateway.http.get(f"/api/exports/{export['id']}").content.decode("utf-8-sig")
    assert [turn["cost"] for turn in csv.DictReader(io.StringIO(fetched))] == ["0.02"]
    assert gateway.http.get(f"/api/exports/{export['id']}").status_code == 404


def test_logs_can_be_followed(gateway, room):
    gateway.say("/quiet", room)
    command = [AGW, "logs", "--follow", "--json", "--room", room, "--sender", "admin", "--home", gateway.home]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["content"] == "/quiet"
            gateway.say("/users")
            gateway.say("/status", room)
            assert json.loads(follower.stdout.readline())["content"] == "/status"
        finally:
            follower.kill()


def test_an_agent_pauses_at_its_cap_until_that_is_raised(gateway, room, new_agent, model):
    agent = new_agent("openai", endpoint=model.url, day_tokens=15)
    gateway.ask(f"@{agent} one", room)
    held = gateway.say(f"@{agent} two", room)
    assert gateway.outcome(held)["state"] == "paused"
    assert "1,000 tokens" in output(gateway.agw("budget", "raise", agent, "1k"))
    assert gateway.outcome(held)["state"] == "completed"


def test_a_schedule_made_in_a_chat_is_answered_there(gateway, group):
    def made():
        return [each for each in gateway.api("GET", "/api/schedules") if each["task_id"] == group.room]

    group.say("/schedule in 1s @lead [[say good morning]]")
    eventually(lambda: made() and (made()[0]["last_run"] or {}).get("delivery") == "delivered")
    [schedule] = made()
    assert (schedule["state"], group.answers()[-1].author) == ("done", "lead")
    assert "Delivered on feishu" in output(gateway.agw("trace", schedule["last_run"]["request_id"]))


def test_a_backup_under_load_restores_every_message_acknowledged_before_it(gateway, model, tmp_path):
    rooms, acknowledged, enough = [gateway.new_room() for _ in range(3)], {}, threading.Event()
    data = os.urandom(100_000)
    file = gateway.http.post("/api/files?name=a.bin", content=data).json()
    gateway.api("POST", "/api/chat", content="/status", task_id=rooms[0], files=[file])

    def keep_talking(room):
        while not enough.is_set():
            message_id = gateway.say(text := uuid.uuid4().hex, room)
            acknowledged[message_id] = text
            gateway.outcome(message_id)

    with ThreadPoolExecutor() as pool:
        talkers = [pool.submit(keep_talking, room) for room in rooms]
        try:
            eventually(lambda: len(acknowledged) > 30)
            before = dict(acknowledged)
            output(gateway.agw("backup", tmp_path / "agw.zip"))
        finally:
            enough.set()
    assert [talker.exception() for talker in talkers] == [None] * 3
    assert len(acknowledged) > len(before)

    home = tmp_path / "restored"
    assert "channel feishu" in output(run_agw(home, "restore", tmp_path / "agw.zip"))
    restored = [json.loads(line) for line in output(run_agw(home, "export")).split("\n")[:-1]]
    assert before.items() <= {message["id"]: message["content"] for message in restored}.items()
    assert (home / "files" / file["id"]).read_bytes() == data
    assert "already running" in gateway.agw("restore", tmp_path / "agw.zip", "--force").stderr


@pytest.mark.parametrize(
    "request_line",
    [
        "GET /api/stats?since=2030-02-01&until=2030-01-01",
        "GET /api/stats?until=9999-12-31",
        "GET /api/stats?time_zone=../etc",
        "GET /api/exports/..%2Fsecrets.json",
        "POST /api/exports?format=md",
        "POST /api/tasks/default/purge",
        "GET /api/schedules/preview?when=9999-12-31T23:59-12:00",
    ],
)
def test_bad_input_is_told_why(gateway, request_line):
    response = gateway.http.request(*request_line.split())
    assert response.status_code in (404, 422)
    assert response.json()["detail"]


def test_prometheus_gets_the_metrics_through_ray(gateway, room, model):
    def sample(name, **labels):
        lines = [line for line in gateway.http.get("/metrics").text.splitlines() if "ray_agw_" in line]
        samples = (
            each for family in text_string_to_metric_families("\n".join(lines)) for each in family.samples
        )
        return [each.value for each in samples if each.name == name and labels.items() <= each.labels.items()]

    gateway.ask("@韩素梅 hello", room)
    eventually(lambda: sum(sample("ray_agw_turn_seconds_count", agent="韩素梅")) >= 1)
    eventually(lambda: sum(sample("ray_agw_turns_total", agent="韩素梅", outcome="completed")) >= 1)
    eventually(lambda: sample("ray_agw_channel_state", channel="feishu", state="connected") == [1])
    eventually(lambda: sample("ray_agw_outbox_age_seconds", channel="feishu") == [0])
    eventually(lambda: sample("ray_agw_open_turns", agent="lead", state="queued") == [0])

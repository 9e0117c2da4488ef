"""One run: traffic and kills, then peace, then the evidence."""

import random
import time
from contextlib import nullcontext, suppress

from tests.chaos.evidence import Evidence
from tests.chaos.killer import Killer
from tests.chaos.team import Team, script
from tests.chaos.traffic import OWNER, PATIENCE, Traffic
from tests.gateway import Gateway, eventually
from tests.peers.opencode import OpenCodeServer
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel


def run_chaos(folder, victims, seed, *, overlap=0, with_opencode=False, progress=lambda line: None):
    """Kills `victims` in a shuffled order. Gives the evidence, and the count of kills.

    `overlap` is the share of kills that do not wait until the gateway is at work again.
    """
    evidence, chance = Evidence(), random.Random(seed)
    with (
        ScriptedModel(script, record=False) as model,
        OpenCodeServer(model) if with_opencode else nullcontext() as opencode,
        FeishuSimulator(redelivery_gaps=(1,) * PATIENCE) as feishu,
        Gateway(folder / "home", "--no-dashboard") as gateway,
    ):
        team, killer = Team(folder, model, opencode), Killer(gateway, opencode, evidence, chance)
        gateway.api("POST", "/api/team", agents=team.agents)
        gateway.add_feishu(feishu, owners=[OWNER])
        for agent in team.agents:
            gateway.wait_for("agents", agent["name"], "online")
        with Traffic(gateway, feishu, team, evidence, seed) as traffic:
            for number, victim in enumerate(chance.sample(victims, len(victims)), 1):
                if chance.random() >= overlap:
                    _wait_until_at_work(victim, evidence, feishu, team)
                time.sleep(chance.uniform(0, 0.5))
                killer.kill(victim)
                progress(f"{number:4}  {victim:20}{len(evidence.requests)} messages so far")
            traffic.stop_writing()
            with suppress(AssertionError):
                eventually(lambda: not _unfinished(traffic, evidence), PATIENCE)
            evidence.unfinished = _unfinished(traffic, evidence)
            _collect(evidence, traffic, feishu, team)
        processes = gateway.processes()
    killer.note_survivors(processes)
    return evidence, killer.kills


def _wait_until_at_work(victim, evidence, feishu, team):
    if victim in ("program", "agent:worker"):
        team.wait_for_worker()
    else:
        count, begun = len(evidence.requests), {card.id for card in feishu.streaming()}
        eventually(lambda: len(evidence.requests) > count, PATIENCE)
        eventually(lambda: {card.id for card in feishu.streaming()} - begun, PATIENCE)


def _unfinished(traffic, evidence):
    status = traffic.call("GET", "/api/status").json()
    tasks = traffic.call("GET", "/api/tasks?limit=1000").json()
    work = [task for task in tasks if task["status"] == "running"]
    for member in (*status["agents"], *status["channels"]):
        state = member["status"]
        if any(map(state.get, ("running", "queued", "unsent"))) or state["state"] not in (
            "online",
            "connected",
        ):
            work.append({member["name"]: state})
    for name, followed in evidence.followed.items():
        [room] = [task["id"] for task in tasks if task["name"] == name]
        newest = traffic.call("GET", f"/api/tasks/{room}/messages?limit=1").json()
        if [message["id"] for message in newest] != [message["id"] for message in followed[-1:]]:
            work.append(f"the socket of {name}")
    return list(map(str, work))


def _collect(evidence, traffic, feishu, team):
    rooms = traffic.call("GET", "/api/rooms?limit=1000").json()
    for name in {request.room for request in evidence.requests}:
        [room] = [room for room in rooms if name in room["name"]]
        evidence.transcripts[name] = _transcript(traffic, room["id"])
        if room["kind"] == "task":
            evidence.boards[name] = traffic.call("GET", f"/api/tasks/{room['id']}/board").json()
    for chat in {request.chat for request in evidence.requests} - {None}:
        evidence.chats[chat] = [
            {"author": seen.author and seen.author.split()[0], "text": seen.text, "streaming": seen.streaming}
            for seen in feishu.answers(chat)
        ]
    evidence.prompts, evidence.deeds = team.prompts(), team.deeds()


def _transcript(traffic, room):
    messages, before = [], ""
    while page := traffic.call("GET", f"/api/tasks/{room}/messages?limit=1000{before}").json():
        messages, before = page + messages, f"&before={page[0]['id']}"
    return messages

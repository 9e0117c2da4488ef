"""People in Feishu and on the web. Each writes again once acknowledged, and repeats what was not."""

import json
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
from websockets.exceptions import WebSocketException

from tests.chaos.evidence import Request
from tests.gateway import eventually

OWNER = "ou_owner"
PATIENCE = 300

_GONE = (OSError, WebSocketException)
_MOST_WAITING = 4  # Turns in one agent's queue.


class Traffic:
    def __init__(self, gateway, feishu, team, evidence, seed):
        self._gateway, self._feishu, self._team = gateway, feishu, team
        self._evidence, self._seed = evidence, seed
        self._numbers = count(1)
        self._quiet, self._over = threading.Event(), threading.Event()
        self._threads = ThreadPoolExecutor(16)

    def __enter__(self):
        rooms = {name: self._new_task(name) for name in ("by-http", "by-socket")}
        self._writers = [
            self._threads.submit(self._keep, write, name)
            for write, name in (
                (self._talk_in_feishu, "oc_one"),
                (self._talk_in_feishu, "oc_two"),
                (self._ask_for_essays, "oc_essays"),
                (self._talk_by_http, rooms["by-http"]),
                (self._talk_by_socket, rooms["by-socket"]),
                (self._plan_in_feishu, "oc_plans"),
                (self._plan_on_the_web, "plans"),
            )
        ]
        self._others = [
            self._threads.submit(self._answer_approvals),
            self._threads.submit(self._follow, "by-socket", rooms["by-socket"]),
        ]
        return self

    def __exit__(self, *_):
        self._quiet.set()
        self._over.set()
        self._threads.shutdown()
        for thread in self._others:
            thread.result()

    def stop_writing(self):
        self._quiet.set()
        for thread in self._writers:
            thread.result()

    def call(self, method, path, **body):
        """Until it is known what became of it."""

        def attempt():
            assert not self._over.is_set(), "The run has ended."
            with suppress(httpx.TransportError):
                response = self._gateway.http.request(method, path, json=body or None)
                assert response.status_code != 500, response.text
                if response.status_code not in (429, 503):
                    return response
            self._over.wait(0.2)
            return None

        return eventually(attempt, PATIENCE)

    def _keep(self, write, where):
        chance = random.Random(f"{self._seed} {write.__name__} {where if '_' in where else ''}")
        while not self._quiet.wait(chance.uniform(0.3, 2)):
            agents = self.call("GET", "/api/status").json()["agents"]
            if all(agent["status"]["queued"] <= _MOST_WAITING for agent in agents):
                write(where, f"m{next(self._numbers)}", chance)

    def _talk(self, mark, chance):
        agent = chance.choice(["writer", "writer", "writer", *self._team.with_tools])
        kind = chance.choice(["job", "risky"]) if agent in self._team.with_tools else "job"
        return agent, f"@{agent} {kind} {mark}"

    def _talk_in_feishu(self, chat, mark, chance):
        agent, text = self._talk(mark, chance)
        self._say(chat, text)
        self._evidence.requests.append(Request(mark, chat, agent, chat=chat))

    def _ask_for_essays(self, chat, mark, chance):
        """They take long enough to stream."""
        self._say(chat, f"@writer essay {mark}")
        self._evidence.requests.append(Request(mark, chat, "writer", chat=chat))
        self._quiet.wait(2)

    def _talk_by_http(self, room, mark, chance):
        agent, text = self._talk(mark, chance)
        self._evidence.requests.append(Request(mark, "by-http", agent, self._post(room, text, mark)))

    def _talk_by_socket(self, room, mark, chance):
        agent, text = self._talk(mark, chance)

        def attempt():
            with suppress(*_GONE), self._gateway.socket() as socket:
                socket.send("chat", content=text, task_id=room, client_id=mark)
                return socket.until("chat_ack").get("message_id")
            self._over.wait(0.2)
            return None

        self._evidence.requests.append(Request(mark, "by-socket", agent, eventually(attempt, PATIENCE)))

    def _plan_in_feishu(self, chat, mark, chance):
        self._say(chat, f"/createtask {(name := _task_name(mark))}")
        self._say(chat, f"project {mark}")
        self._evidence.requests.append(Request(mark, name, None, chat=chat))
        self._quiet.wait(8)

    def _plan_on_the_web(self, _, mark, chance):
        room = self._new_task(name := _task_name(mark))
        self._evidence.requests.append(Request(mark, name, None, self._post(room, f"project {mark}", mark)))
        self._quiet.wait(8)

    def _say(self, chat, text):
        message_id = self._feishu.say(chat, OWNER, text)
        eventually(lambda: any(ack.code == 200 for ack in self._feishu.acks(message_id)), PATIENCE)

    def _post(self, room, text, mark):
        return self.call("POST", "/api/chat", content=text, task_id=room, client_id=mark).json()["message_id"]

    def _new_task(self, name):
        self.call("POST", "/api/tasks", name=name)  # A repeat is refused, since the name is taken.
        return next(
            task["id"] for task in self.call("GET", "/api/tasks?limit=1000").json() if task["name"] == name
        )

    def _answer_approvals(self):
        chance, decided = random.Random(self._seed), {}
        while not self._over.wait(0.5):
            with suppress(httpx.TransportError):
                response = self._gateway.http.get("/api/questions")
                for question in response.json() if response.is_success else ():
                    asked = question["request_id"]
                    answer = decided.setdefault(asked, chance.choice(["approve", "approve", "deny"]))
                    if answer == "approve":
                        self._evidence.approvals[asked] = question["message_id"]
                    self._gateway.http.post("/api/question", json={"request_id": asked, "answer": answer})

    def _follow(self, name, room):
        messages = self._evidence.followed[name] = []
        while not self._over.wait(0.2):
            with suppress(*_GONE), self._gateway.socket() as socket:
                socket.send("subscribe", task_id=room, after=messages[-1]["id"] if messages else 0)
                while not self._over.is_set():
                    with suppress(TimeoutError):
                        frame = json.loads(socket.connection.recv(0.5))
                        if frame["type"] == "error":
                            break
                        if frame["type"] == "log":
                            messages.append(frame["data"])


def _task_name(mark):
    return f"task-{mark[1:]}-"

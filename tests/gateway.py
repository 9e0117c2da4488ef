"""A real `agw up`, driven as a user would: by its command line, its API and its socket."""

import json
import os
import subprocess
import sys
import time
import uuid
from base64 import b64decode
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from websockets.sync.client import connect

from tests.ports import free_port

AGW = str(Path(sys.executable).with_name("agw"))
PASSWORD = "a test password"
PIXEL = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)


def eventually(check, seconds=60):
    """Returns the first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still {result!r} after {seconds} s"
        time.sleep(0.05)
    return result


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def run_agw(home, *arguments, stdin="", wrapper=(), program=AGW, **environment):
    return subprocess.run(
        [*wrapper, program, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env=environment_for(home) | environment,
        timeout=120,
    )


def environment_for(home):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("AGW_")}
    return inherited | {"AGW_HOME": str(home)}


class Client:
    """The API and the socket of a gateway that runs somewhere."""

    def __init__(self, port, host="127.0.0.1"):
        self.port = port
        self.url = f"http://{host}:{port}"
        self.http = httpx.Client(base_url=self.url, timeout=90, trust_env=False)
        self.token = ""

    def log_in(self, password=PASSWORD):
        self.token = self.api("POST", "/api/login", password=password)["token"]
        self.http.cookies.clear()
        self.http.headers["Authorization"] = f"Bearer {self.token}"

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success
        return False

    def api(self, method, path, /, **body):
        response = self.http.request(method, path, json=body or None)
        assert response.is_success, f"{response.status_code}: {response.text}"
        return response.json()

    def add_agent(self, name, type, **settings):
        self.api("POST", "/api/agents", name=name, type=type, **settings)
        self.wait_for("agents", name, "online")

    def add_feishu(self, simulator, name="feishu", **settings):
        app = {"app_id": simulator.app_id, "app_secret": simulator.app_secret, "domain": simulator.url}
        self.api("POST", "/api/channels", name=name, type="feishu", **app, **settings)
        self.wait_for("channels", name, "connected")

    def wait_for(self, kind, name, state):
        eventually(lambda: self.api("GET", f"/api/{kind}/{name}/config")["status"]["state"] == state)

    def is_at_rest(self):
        """Whether all work has ended and the outbox is empty."""
        status = self.api("GET", "/api/status")
        work = [agent["status"]["running"] + agent["status"]["queued"] for agent in status["agents"]]
        return not any(work + [channel["status"]["unsent"] for channel in status["channels"]])

    def new_room(self):
        return self.api("POST", "/api/tasks", name=uuid.uuid4().hex)["id"]

    def say(self, content, room="default"):
        return self.api("POST", "/api/chat", content=content, task_id=room)["message_id"]

    def outcome(self, request_id):
        return self.api("GET", f"/api/requests/{request_id}?wait=60")

    def ask(self, content, room="default"):
        """All the replies to one message, as (sender, content), once its work has ended."""
        request_id = self.say(content, room)
        assert self.outcome(request_id)["state"] != "running"
        return [
            (message["sender"], message["content"])
            for message in self.messages(room)
            if message["request_id"] == request_id and message["role"] != "user"
        ]

    def messages(self, room="default"):
        return self.api("GET", f"/api/tasks/{room}/messages?limit=1000")

    @contextmanager
    def socket(self, room=None, **subscription):
        url = f"ws{self.url.removeprefix('http')}/ws?token={self.token}"
        with connect(url, proxy=None, max_size=None, max_queue=None) as connection:
            socket = Socket(connection)
            if room:
                socket.send("subscribe", task_id=room, **subscription)
                socket.subscribed = socket.until("subscribed")
            yield socket


class Socket:
    def __init__(self, connection):
        self.connection = connection
        self.frames = []

    def send(self, type, **fields):
        self.connection.send(json.dumps({"type": type, **fields}))

    def until(self, type, **wanted):
        """Reads on to the next frame of that type that has these fields, itself or in its `data`."""
        while True:
            self.frames.append(frame := json.loads(self.connection.recv(60)))
            data = frame["data"] if isinstance(frame.get("data"), dict) else {}
            if frame["type"] == type and wanted.items() <= (frame | data).items():
                return frame

    def data(self, type, **wanted):
        found = [frame["data"] for frame in self.frames if frame["type"] == type]
        return [data for data in found if wanted.items() <= data.items()]


class Gateway(Client):
    def __init__(self, home, *flags, host=None, wrapper=(), program=AGW, **environment):
        """With a `host`, the `wrapper` leads to the machine that has that address."""
        super().__init__(free_port(), host or "127.0.0.1")
        flags, self._way_there = (("--host", host, *flags), wrapper) if host else (flags, ())
        self.home = Path(home)
        self.process = None
        self._command = [*wrapper, program, "up", "--port", str(self.port), "--password", PASSWORD, *flags]
        self._environment = environment_for(home) | environment
        self._output = self.home.with_suffix(".out")

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.http.close()
        assert self.agw("down").returncode == 0
        self.process.wait(30)

    @property
    def output(self):
        return self._output.read_text()

    def start(self):
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=output, env=self._environment, start_new_session=True
            )
        eventually(lambda: "AGW is ready" in self.output or self.process.poll() is not None, 120)
        assert self.process.poll() is None, self.output
        self.log_in()

    def kill(self):
        """`kill -9` of `agw up` alone."""
        self.process.kill()
        self.process.wait()

    def processes(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def process_titled(self, title):
        [found] = [p for p in self.processes() if is_running(p) and " ".join(p.cmdline()).startswith(title)]
        return found

    def agw(self, *arguments, **options):
        return run_agw(self.home, *arguments, wrapper=self._way_there, **options)

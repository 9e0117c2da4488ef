"""Real programs that tests run, each kept off the network and inside a temporary folder."""

import json
import os
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
import psutil

from tests.simulators.model import MODEL, ScriptedModel

OPENCODE = Path(__file__).parents[1] / ".tools/opencode/node_modules/.bin/opencode"
_START_SECONDS = 90
# Without these it fetches a model list and packages, and reads configuration from around it.
_OFFLINE = {
    "npm_config_offline": "true",
    "OPENCODE_PURE": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_DISABLE_MODELS_FETCH": "1",
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class OpenCodeServer:
    """`opencode serve` on a scripted model. It asks before any edit, and any command but `echo`."""

    password = "opencode-test-password"
    model_name = f"scripted/{MODEL}"

    def __init__(self, model: ScriptedModel) -> None:
        self.model = model
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix="agw-opencode-")
        self._home = Path(self._folder.name).resolve()
        self.workspace = self._home / "workspace"
        self.workspace.mkdir()
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_) -> None:
        self.kill()
        self._folder.cleanup()

    @property
    def agent_settings(self) -> dict[str, str]:
        """The fields of an agent that uses it."""
        return {"type": "opencode", "endpoint": self.url, "password": self.password}

    def start(self) -> None:
        """Returns once it answers. After `kill()`, it comes back with the same port and sessions."""
        if not OPENCODE.exists():
            raise FileNotFoundError(f"OpenCode is not installed at {OPENCODE}; `make test` installs it")
        environment = {
            **opencode_environment(self.model),
            "HOME": str(self._home),
            "TMPDIR": str(self._home),
            "OPENCODE_SERVER_PASSWORD": self.password,
        }
        with (self._home / "output.log").open("ab") as log:
            self._process = subprocess.Popen(
                [OPENCODE, "serve", "--hostname", "127.0.0.1", "--port", str(self.port)],
                cwd=self.workspace,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._healthy():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"OpenCode did not start:\n{(self._home / 'output.log').read_text()}")
            time.sleep(0.1)

    def kill(self) -> None:
        """SIGKILL, to its shells as well: they have process groups of their own."""
        process, self._process = self._process, None
        if process is None or process.poll() is not None:
            return
        server = psutil.Process(process.pid)
        server.suspend()  # So that it starts no child after they are listed.
        for member in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

    def get(self, path: str, timeout: float = 30) -> Any:
        """Reads from its API, to check what it holds."""
        auth = ("opencode", self.password)
        response = httpx.get(self.url + path, auth=auth, timeout=timeout, trust_env=False)
        return response.raise_for_status().json()

    def _healthy(self) -> bool:
        try:
            # A request that it accepts while starting may never be answered.
            return self.get("/global/health", timeout=1)["healthy"]
        except httpx.TransportError:
            return False


def opencode_environment(model: ScriptedModel) -> dict[str, str]:
    """Makes an OpenCode that is started with it use the scripted model, offline. Give it a HOME too."""
    return {
        **_OFFLINE,
        "PATH": f"{OPENCODE.parent}{os.pathsep}{os.environ['PATH']}",
        "OPENCODE_CONFIG_CONTENT": json.dumps(_opencode_config(model)),
    }


def _opencode_config(model: ScriptedModel) -> dict[str, Any]:
    abilities = {
        "limit": {"context": 100_000, "output": 4_000},
        "cost": {"input": 1, "output": 2},
        "modalities": {"input": ["text", "image"], "output": ["text"]},
    }
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": model.url, "apiKey": "test"},
        "models": {MODEL: abilities},
    }
    return {
        "model": OpenCodeServer.model_name,
        "small_model": OpenCodeServer.model_name,
        "enabled_providers": ["scripted"],
        "provider": {"scripted": provider},
        "permission": {"bash": {"*": "ask", "echo *": "allow"}, "edit": "ask"},
        "agent": {"title": {"disable": True}},
        "autoupdate": False,
        "share": "disabled",
        "lsp": False,
        "formatter": False,
    }

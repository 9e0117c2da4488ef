"""The real OpenClaw, kept off the network and inside a temporary folder."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import httpx
import psutil

from tests.programs import free_port
from tests.simulators.model import MODEL, ScriptedModel

NODE = Path(__file__).parents[2] / ".tools/node24/bin/node"
OPENCLAW = Path(__file__).parents[2] / ".tools/openclaw/node_modules/openclaw/openclaw.mjs"
_START_SECONDS = 150
_QUIET = {
    "OPENCLAW_DISABLE_BONJOUR": "1",
    "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0",
    "OPENCLAW_NO_AUTO_UPDATE": "1",
    "OPENCLAW_NO_RESPAWN": "1",
    "OPENCLAW_SKIP_CHANNELS": "1",
}


class OpenClawServer:
    """`openclaw gateway` on a scripted model. It asks before any command."""

    token = "openclaw-test-token"

    def __init__(self, model: ScriptedModel) -> None:
        self.model = model
        self.port = free_port()
        self.url = f"ws://127.0.0.1:{self.port}"
        self.agent_settings = {"type": "openclaw", "endpoint": self.url, "api_key": self.token}
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._folder = tempfile.TemporaryDirectory(prefix="agw-openclaw-")
        self._home = Path(self._folder.name).resolve()
        self.workspace = self._home / "workspace"
        self.workspace.mkdir()
        (self._home / ".openclaw").mkdir()
        (self._home / ".openclaw/openclaw.json").write_text(json.dumps(self._config()))
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_) -> None:
        self.kill()
        self._folder.cleanup()

    def start(self) -> None:
        """Returns once it is ready. After `kill()`, it comes back with the same port and sessions."""
        if not OPENCLAW.exists():
            raise FileNotFoundError(f"OpenClaw is not installed at {OPENCLAW}; run `make install-all`")
        environment = {
            **_QUIET,
            "HOME": str(self._home),
            "TMPDIR": str(self._home),
            "PATH": f"{NODE.parent}{os.pathsep}{os.environ['PATH']}",
        }
        with (self._home / "output.log").open("ab") as log:
            self._process = subprocess.Popen(
                [NODE, OPENCLAW, "gateway"],
                cwd=self.workspace,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not self._ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"OpenClaw did not start:\n{(self._home / 'output.log').read_text()}")
            time.sleep(0.2)

    def kill(self) -> None:
        """SIGKILL, to its shells as well."""
        process, self._process = self._process, None
        if process is None or process.poll() is not None:
            return
        server = psutil.Process(process.pid)
        server.suspend()  # So that it starts no child after they are listed.
        for member in (*server.children(recursive=True), server):
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()

    def _ready(self) -> bool:
        try:
            return httpx.get(f"http://127.0.0.1:{self.port}/readyz", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def _config(self) -> dict[str, Any]:
        model = {
            "id": MODEL,
            "name": MODEL,
            "contextWindow": 128_000,
            "input": ["text", "image"],
            "reasoning": True,
            "cost": {"input": 1, "output": 2, "cacheRead": 0, "cacheWrite": 0},
        }
        provider = {"baseUrl": self.model.url, "apiKey": "test", "api": "openai-completions"}
        return {
            "gateway": {
                "mode": "local",
                "port": self.port,
                "bind": "loopback",
                "auth": {"mode": "token", "token": self.token},
            },
            "models": {"providers": {"scripted": {**provider, "models": [model]}}},
            "agents": {
                "defaults": {
                    "model": {"primary": f"scripted/{MODEL}"},
                    "workspace": str(self.workspace),
                    "skipBootstrap": True,
                    "heartbeat": {"every": "0m"},
                    "maxConcurrent": 8,
                }
            },
            "tools": {"exec": {"host": "gateway", "security": "allowlist", "ask": "always"}},
            "logging": {"file": str(self._home / "openclaw.log")},
            "update": {"checkOnStart": False},
        }

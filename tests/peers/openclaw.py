"""The real OpenClaw, which `make install-all` installs."""

import json
import os
from typing import Any

import httpx

from tests.peers.server import TOOLS, PeerServer
from tests.simulators.model import MODEL

NODE = TOOLS / "node24/bin/node"
_QUIET = {
    "OPENCLAW_DISABLE_BONJOUR": "1",
    "OPENCLAW_EXEC_SHELL_SNAPSHOT": "0",
    "OPENCLAW_NO_AUTO_UPDATE": "1",
    "OPENCLAW_NO_RESPAWN": "1",
    "OPENCLAW_SKIP_CHANNELS": "1",
}


class OpenClawServer(PeerServer):
    """`openclaw gateway`. It asks before any command."""

    program = TOOLS / "openclaw/node_modules/openclaw/openclaw.mjs"
    token = "openclaw-test-token"

    @property
    def agent_settings(self) -> dict[str, str]:
        return {"type": "openclaw", "endpoint": self.url, "api_key": self.token}

    def configure(self):
        config = self.home / ".openclaw/openclaw.json"
        if not config.exists():  # OpenClaw adds to it.
            config.parent.mkdir()
            config.write_text(json.dumps(self._config()))
        path = f"{NODE.parent}{os.pathsep}{os.environ['PATH']}"
        return [NODE, self.program, "gateway"], {**_QUIET, "PATH": path}

    def is_ready(self) -> bool:
        try:
            return httpx.get(f"{self.url}/readyz", trust_env=False).is_success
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
            "logging": {"file": str(self.home / "openclaw.log")},
            "update": {"checkOnStart": False},
        }

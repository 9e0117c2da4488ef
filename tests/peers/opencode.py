"""The real OpenCode, kept off the network."""

import json
import os
from typing import Any

import httpx

from tests.peers.server import TOOLS, PeerServer
from tests.simulators.model import MODEL, ScriptedModel

OPENCODE = TOOLS / "opencode/node_modules/.bin/opencode"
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


class OpenCodeServer(PeerServer):
    """`opencode serve` on a scripted model. It asks before any edit, and any command but `echo`."""

    program = OPENCODE
    password = "opencode-test-password"
    model_name = f"scripted/{MODEL}"

    @property
    def agent_settings(self) -> dict[str, str]:
        """The fields of an agent that uses it."""
        return {"type": "opencode", "endpoint": self.url, "password": self.password}

    def configure(self):
        command = [OPENCODE, "serve", "--hostname", "127.0.0.1", "--port", str(self.port)]
        return command, opencode_environment(self.model) | {"OPENCODE_SERVER_PASSWORD": self.password}

    def get(self, path: str, timeout: float = 30) -> Any:
        """Reads from its API, to check what it holds."""
        auth = ("opencode", self.password)
        response = httpx.get(self.url + path, auth=auth, timeout=timeout, trust_env=False)
        return response.raise_for_status().json()

    def is_ready(self) -> bool:
        try:
            # A request that it accepts while starting may never be answered.
            return self.get("/global/health", timeout=1)["healthy"]
        except httpx.TransportError:
            return False


def opencode_environment(model: ScriptedModel, **config: Any) -> dict[str, str]:
    """Makes an OpenCode that is started with it use the scripted model, offline. Give it a HOME too."""
    return {
        **_OFFLINE,
        "PATH": f"{OPENCODE.parent}{os.pathsep}{os.environ['PATH']}",
        "OPENCODE_CONFIG_CONTENT": json.dumps(_opencode_config(model) | config),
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

"""The real nanobot."""

import json

from tests.peers.server import TOOLS, PeerServer
from tests.ports import free_port
from tests.simulators.model import MODEL

TOKENIZERS = TOOLS / "nanobot/tokenizer/litellm/litellm_core_utils/tokenizers"


def nanobot_config(model_url: str, port: int, token: str) -> dict:
    """Its defaults, less tracing and the jobs that it runs on a timer."""
    agent = {"provider": "custom", "model": MODEL, "dream": {"enabled": False}, "langfuseEnabled": False}
    return {
        "agents": {"defaults": agent},
        "providers": {"custom": {"apiBase": model_url, "apiKey": "unused"}},
        "gateway": {"host": "127.0.0.1", "port": free_port(), "heartbeat": {"enabled": False}},
        "channels": {"websocket": {"host": "127.0.0.1", "port": port, "token": token}},
    }


class NanobotServer(PeerServer):
    """`nanobot gateway`. It runs commands without asking."""

    program = TOOLS / "nanobot/bin/nanobot"
    token = "nanobot-test-token"

    @property
    def agent_settings(self) -> dict[str, str]:
        return {"type": "nanobot", "endpoint": self.url, "api_key": self.token}

    def configure(self):
        config = self.home / "config.json"
        config.write_text(json.dumps(nanobot_config(self.model.url, self.port, self.token)))
        command = [self.program, "gateway", "--foreground", "--config", config, "--workspace", self.workspace]
        return command, {"TIKTOKEN_CACHE_DIR": str(TOKENIZERS)}

"""The real Hermes."""

import httpx
import yaml

from tests.peers.server import TOOLS, PeerServer
from tests.simulators.model import MODEL


class HermesServer(PeerServer):
    """`hermes gateway run`. It asks before a risky command, such as `rm -rf`."""

    program = TOOLS / "hermes/bin/hermes"
    key = "hermes-test-key-0123456789"

    @property
    def agent_settings(self) -> dict[str, str]:
        return {"type": "hermes", "endpoint": self.url, "api_key": self.key}

    def get(self, path: str):
        """Reads from its API, to check what it holds."""
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx.get(self.url + path, headers=headers, trust_env=False).raise_for_status().json()

    def configure(self):
        config = self.home / ".hermes/config.yaml"
        config.parent.mkdir(exist_ok=True)
        config.write_text(yaml.safe_dump(self._config()))
        variables = {
            "API_SERVER_ENABLED": "true",
            "API_SERVER_KEY": self.key,
            "API_SERVER_PORT": str(self.port),
        }
        return [self.program, "gateway", "run"], variables

    def _config(self) -> dict:
        model = {"provider": "custom", "default": MODEL, "base_url": self.model.url, "api_key": "unused"}
        return {
            "model": {**model, "context_length": 128_000, "supports_vision": True},
            "terminal": {"cwd": str(self.workspace)},
            "approvals": {"mode": "manual"},
            # It would download a scanner and packages, and call the model between turns.
            "security": {"tirith_enabled": False, "allow_lazy_installs": False},
            "memory": {"nudge_interval": 0},
            "skills": {"creation_nudge_interval": 0},
        }

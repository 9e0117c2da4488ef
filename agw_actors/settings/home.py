"""The folder that holds all of one gateway's state."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from agw_actors.domain.errors import Invalid
from agw_actors.settings.disk import whole_or_not_at_all
from agw_actors.settings.lines import place_in


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: Path) -> "Home":
        return cls(path.expanduser().resolve())

    def create(self) -> None:
        for folder in (self.path, self.logs, self.run, self.ray, self.ray_token.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    @property
    def config(self) -> Path:
        return self.path / "config.json"

    @property
    def secrets(self) -> Path:
        return self.path / "secrets.json"

    @property
    def ledger(self) -> Path:
        return self.path / "ledger.duckdb"

    @property
    def files(self) -> Path:
        return self.path / "files"

    @property
    def exports(self) -> Path:
        """Where the ledger leaves exports and copies of itself, until they are fetched."""
        return self.path / "exports"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def agent(self, name: str) -> Path:
        """Private to that agent's adapter."""
        return self.path / "agents" / name

    def workspace(self, name: str) -> Path:
        """An agent's default one. It is outside the home, which agents have no business in."""
        return self.path.with_name(f"{self.path.name}-workspaces") / name

    def snapshots(self, workspace: Path) -> Path:
        """Agents that share a workspace share its snapshots."""
        return self.path / "snapshots" / sha256(bytes(workspace)).hexdigest()[:16]

    @property
    def ray(self) -> Path:
        """What Ray's own processes take for the user's home."""
        return self.path / "ray"

    @property
    def ray_token(self) -> Path:
        return self.ray / ".ray" / "auth_token"

    @property
    def join_file(self) -> Path:
        """The address and keys of this gateway's cluster."""
        return self.path / "join.json"

    @property
    def joined_file(self) -> Path:
        """The join file of another gateway, whose node this machine is."""
        return self.path / "joined.json"

    @property
    def run(self) -> Path:
        return self.path / "run"

    @property
    def lock(self) -> Path:
        """Held by whoever has the ledger open: `agw up`, or a command while the gateway is stopped."""
        return self.run / "lock"

    @property
    def gateway(self) -> Path:
        """The running gateway's process id and addresses."""
        return self.run / "gateway.json"

    @property
    def processes(self) -> Path:
        return self.run / "processes.json"


def read_json(path: Path) -> dict[str, Any]:
    """A file that is missing or empty holds nothing."""
    try:
        content = json.loads(path.read_bytes() or b"{}", object_pairs_hook=partial(_object, path))
    except FileNotFoundError:
        return {}
    except json.JSONDecodeError as error:
        raise Invalid(f"{path} is not valid JSON: {error.msg} at line {error.lineno}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text.") from None
    if not isinstance(content, dict):
        raise Invalid(f"{path} must hold a JSON object, in {{ }}.")
    return content


def _object(path: Path, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise Invalid(f"{place_in(path, [key, key])}: {key} is given twice.")
    return dict(pairs)


def write_json(path: Path, content: dict[str, Any]) -> None:
    with whole_or_not_at_all(path) as file:
        file.write(json.dumps(content, indent=2, ensure_ascii=False).encode() + b"\n")

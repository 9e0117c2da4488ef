"""The folders from which each host's files are found."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Places:
    home: Path
    project: Path
    variables: Mapping[str, str] = field(default_factory=dict)
    platform: str = sys.platform
    disk: Path = Path("/")  # Where the system's own folders are.

    @classmethod
    def here(cls, project: Path) -> "Places":
        return cls(Path.home(), project, os.environ)

    def moved(self, variable: str, default: Path) -> Path:
        return self.expand(value) if (value := self.variables.get(variable)) else default

    def expand(self, path: str, base: Path | None = None) -> Path:
        if path == "~" or path.startswith("~/"):
            return self.home / path[2:]
        return (base or self.project) / path

    def system(self, linux: str, elsewhere: str, windows_folder: str = "ProgramData") -> Path:
        if self.platform == "win32":
            return self.moved(windows_folder, self.disk / windows_folder) / elsewhere
        if self.platform == "darwin":
            return self.disk / "Library/Application Support" / elsewhere
        return self.disk / "etc" / linux

    @property
    def xdg(self) -> Path:
        return self.moved("XDG_CONFIG_HOME", self.home / ".config")

    @property
    def applications(self) -> Path:
        if self.platform == "win32":
            return self.moved("APPDATA", self.home / "AppData/Roaming")
        return self.home / "Library/Application Support" if self.platform == "darwin" else self.xdg

    @property
    def local_applications(self) -> Path:
        """On Windows."""
        return self.moved("LOCALAPPDATA", self.home / "AppData/Local")

    @property
    def claude(self) -> Path:
        return self.moved("CLAUDE_CONFIG_DIR", self.home / ".claude")

    @property
    def claude_json(self) -> Path:
        return self.moved("CLAUDE_CONFIG_DIR", self.home) / ".claude.json"

    @property
    def codex(self) -> Path:
        return self.moved("CODEX_HOME", self.home / ".codex")

    @property
    def gemini(self) -> Path:
        return self.moved("GEMINI_CLI_HOME", self.home) / ".gemini"

    @property
    def windsurf(self) -> Path:
        return self.home / ".codeium/windsurf"

    @property
    def openclaw(self) -> Path:
        return self.moved("OPENCLAW_STATE_DIR", self.home / ".openclaw")

    @property
    def hermes(self) -> Path:
        default = self.local_applications / "hermes" if self.platform == "win32" else self.home / ".hermes"
        return self.moved("HERMES_HOME", default)

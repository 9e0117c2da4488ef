"""The workspace in which each session was made. A program may resume it there, whichever it is asked for."""

from contextlib import suppress
from pathlib import Path

from agw_actors.backends.protocol import SessionGone
from agw_actors.settings.home import read_json, write_json


class Workspaces:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "workspaces.json"

    def note(self, session_id: str, workspace: str) -> None:
        with suppress(OSError):  # A full disk must not stop the agent.
            write_json(self._file, read_json(self._file) | {session_id: workspace})

    def check(self, session_id: str, wanted: str) -> None:
        if (workspace := read_json(self._file).get(session_id, wanted)) != wanted:
            raise SessionGone(f"the session belongs to another workspace, {workspace}")

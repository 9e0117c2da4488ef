"""Sessions that were opened, but not yet spoken in."""

from pathlib import Path
from uuid import uuid4

from agw_actors.backends.nanobot.api import checked
from agw_actors.backends.protocol import Session


class UnusedSessions:
    """nanobot makes a session on its first message. Only this list tells a new one from one that is gone."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, session_id: str) -> bool:
        return (self._folder / checked(session_id)).exists()

    def all(self) -> list[Session]:
        return [Session(path.name, path.read_text("utf-8")) for path in self._folder.glob("*")]

    def add(self, title: str) -> str:
        session_id = f"agw-{uuid4().hex}"
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / session_id).write_text(title, "utf-8")
        return session_id

    def discard(self, session_id: str) -> None:
        (self._folder / checked(session_id)).unlink(missing_ok=True)

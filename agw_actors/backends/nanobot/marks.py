"""What AGW must remember of a session, because nanobot cannot be asked for it."""

from pathlib import Path

from agw_actors.backends.nanobot.api import checked


class Marks:
    """A set of sessions that outlasts the process, each with a note."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, session_id: str) -> bool:
        return (self._folder / checked(session_id)).exists()

    def notes(self) -> dict[str, str]:
        return {path.name: path.read_text("utf-8") for path in self._folder.glob("*")}

    def add(self, session_id: str, note: str = "") -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        (self._folder / checked(session_id)).write_text(note, "utf-8")

    def discard(self, session_id: str) -> None:
        (self._folder / checked(session_id)).unlink(missing_ok=True)

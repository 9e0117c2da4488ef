"""What AGW must remember of a run, because Hermes cannot be asked for it."""

from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from agw_actors.domain.stream import Ask
from agw_actors.settings.disk import whole_or_not_at_all


class Receipt(Struct):
    session_id: str
    attempt_key: str
    run_id: str = ""  # Empty while the prompt is on its way.
    ask: Ask | None = None
    asked_at: float = 0
    over: bool = False


class Receipts:
    """One for each session. It outlasts its run, since AGW may go down before it has stored the answer."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def latest(self, session_id: str) -> Receipt | None:
        try:
            return msgspec.json.decode(self._path(session_id).read_bytes(), type=Receipt)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def keep(self, receipt: Receipt) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with whole_or_not_at_all(self._path(receipt.session_id)) as file:
            file.write(msgspec.json.encode(receipt))

    def discard(self, session_id: str) -> None:
        self._path(session_id).unlink(missing_ok=True)

    def _path(self, session_id: str) -> Path:
        return self._folder / f"{sha256(session_id.encode()).hexdigest()[:32]}.json"

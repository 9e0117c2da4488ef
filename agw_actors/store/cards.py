"""The cards. The boards that were used last are held in memory."""

from agw_actors.domain.board import Board, Card
from agw_actors.store.database import Database
from agw_actors.store.table import Table

_BOARDS_HELD = 256


class Cards(Table[Card]):
    def __init__(self, database: Database) -> None:
        super().__init__(database, "cards", Card)
        self._boards: dict[str, list[Card]] = {}  # The one that was used longest ago comes first.
        # Most rooms have no cards, and finding that out should cost no query.
        self._rooms = {room_id for (room_id,) in self.query("SELECT DISTINCT room_id FROM cards")}

    def board(self, room_id: str) -> Board:
        """A copy: it does not show later changes."""
        return tuple(self._held(room_id))

    def card(self, room_id: str, number: int) -> Card:
        return self._held(room_id)[number - 1]

    def add(self, row: Card) -> Card:
        """Replaces the card of the same number."""
        board = self._held(row.room_id)
        self._rooms.add(row.room_id)
        self._record(board[row.number - 1] if row.number <= len(board) else None, row)
        board[row.number - 1 : row.number] = [row]
        return row

    def purge(self, condition: str, *parameters: object) -> int:
        self._boards.clear()
        return super().purge(condition, *parameters)

    def _held(self, room_id: str) -> list[Card]:
        board = self._boards.pop(room_id, None)
        if board is None:
            board = (
                self.select("WHERE room_id = ? ORDER BY number", room_id) if room_id in self._rooms else []
            )
        self._boards[room_id] = board
        if len(self._boards) > _BOARDS_HELD:
            del self._boards[next(iter(self._boards))]
        return board

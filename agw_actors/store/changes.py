"""What turns have changed. The open change sets are held in memory."""

from msgspec.structs import replace

from agw_actors.domain.changes import ChangedFile, ChangeSet, share_files
from agw_actors.store.database import Database
from agw_actors.store.table import LiveTable

_HAS_FILES = "state IN ('applied', 'undone')"


class ChangeSets(LiveTable[ChangeSet]):
    def __init__(self, database: Database) -> None:
        super().__init__(
            database,
            "change_sets",
            ChangeSet,
            load="WHERE state = 'open'",
            stays=lambda row: row.state == "open",
        )
        # So that a turn that changed nothing costs no query.
        self.turn_ids = {
            turn_id for (turn_id,) in self.query(f"SELECT turn_id FROM change_sets WHERE {_HAS_FILES}")
        }

    def add(self, row: ChangeSet) -> ChangeSet:
        if row.state == "applied":
            self.turn_ids.add(row.turn_id)
        return super().add(row)

    def revise(self, ended: ChangeSet, **fields: object) -> None:
        self._record(ended, replace(ended, **fields))

    def open_for(self, attempt_key: str | None) -> ChangeSet | None:
        return next((each for each in self if each.attempt_key == attempt_key), None)

    def with_files(self, condition: str, *parameters: object) -> list[ChangeSet]:
        return self.select(f"WHERE {_HAS_FILES} AND {condition} ORDER BY id", *parameters)

    def of_turn(self, turn_id: int) -> list[ChangeSet]:
        return self.with_files("turn_id = ?", turn_id) if turn_id in self.turn_ids else []

    def overlapping(self, one: ChangeSet, ended_at: float) -> list[ChangeSet]:
        """The ended ones that may have written to the same files in the same time."""
        others = self.with_files("ended_at > ? AND began_at < ? AND id != ?", one.began_at, ended_at, one.id)
        return [other for other in others if share_files(one.workspace, other.workspace)]


def files_of_turn(database: Database, turn_id: int) -> list[ChangedFile]:
    return database.rows(ChangedFile, "FROM changed_files WHERE turn_id = ? ORDER BY id", [turn_id])
